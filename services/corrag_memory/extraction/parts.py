"""The parts that a sentence is read into."""

from dataclasses import dataclass, field
from enum import Enum, auto

# How far around a name its grammar is looked for, in characters.
REACH = 120


class Stance(Enum):
    UNSTATED = auto()
    """Asked, supposed, planned, or said of people at large."""
    HOLDS = auto()
    ENDED = auto()
    RECENT = auto()
    """In the past tense, with nothing to say that it was long ago."""
    DISTANT = auto()


@dataclass
class Thing:
    slot: str
    concept: str
    name: str
    start: int
    end: int
    details: list[str] = field(default_factory=list)
    listed: bool = True
    verb: bool = False


@dataclass(frozen=True)
class Person:
    label: str | None
    """None for the asker."""
    start: int
    end: int


@dataclass(frozen=True)
class Cue:
    """The words of a sentence form, as found around a list of things."""

    start: int
    before: str
    padding: str
    after_start: int
    after: str
    ending: bool = False

    @property
    def end(self) -> int:
        return self.after_start + len(self.after)


@dataclass(frozen=True)
class Reading:
    stance: Stance
    about: str | None
    start: int
    end: int


@dataclass
class Sentence:
    text: str
    things: list[Thing]
    people: list[Person]
    subject: str | None
    """Whom the conversation was about when the sentence began."""
    sequel: str = ""
    """The next sentence, if it names nothing and so may speak of this one's last thing."""

    def person_before(self, position: int) -> Person | None:
        return next((p for p in reversed(self.people) if p.start <= position), None)

    def about(self, position: int) -> str | None:
        person = self.person_before(position)
        return person.label if person else self.subject

    def aftermath(self, position: int) -> str:
        """What follows, up to the next thing."""
        stop = next((thing.start for thing in self.things if thing.start >= position), None)
        rest = self.text[position:stop] + (f" {self.sequel}" if stop is None else "…")
        return rest[:REACH].rstrip()

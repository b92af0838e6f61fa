"""What a question says, and whether another order of the same terms still says it."""

import re
from dataclasses import dataclass
from itertools import combinations, groupby
from typing import Literal, NamedTuple

Sort = Literal["word", "number", "verb", "fixed", "free"]
"""Nothing may pass a `fixed` term, such as "not" or "and". A `free` one may stand anywhere else."""

MOST_TERMS = 60
SUBJECT, ACTOR, OBJECT, TOPIC, OF, FOR = "subject", "actor", "object", "topic", "of", "for"
PROPERTY_OF = "property of"
"""The "of" that "for" can stand in for: a price of a thing, but not a fear of it."""
_ALIKE = [{PROPERTY_OF, FOR}, {TOPIC, SUBJECT}, {TOPIC, OBJECT}, {TOPIC, "의"}]
_ALIKE += [{ACTOR, TOPIC}, {ACTOR, SUBJECT}]
_OPTIONAL = {SUBJECT, OBJECT, TOPIC, "의"}
"""Korean particles that speech leaves out."""
_IMPLIED = {OF, PROPERTY_OF, FOR}
"""English prepositions that a compound does without: "dose of aspirin", "aspirin dose"."""
_HANGUL = re.compile("[가-힣]+")
_ENDS = {"from", "to"}


class Term(NamedTuple):
    key: str
    sort: Sort = "word"
    role: str = ""
    """The preposition just before it, or the particle just after it."""
    phrase: int = 0


@dataclass(frozen=True)
class Gist:
    terms: list[Term]
    traits: frozenset[str]
    """What holds of the whole: the kind of question, its tense, its modal verb."""
    text: str
    """What is embedded: the question without its courtesies."""


def in_same_order(first: list[Term], second: list[Term]) -> bool:
    return [term.key for term in first] == [term.key for term in second]


def in_syllables(terms: list[Term]) -> list[Term]:
    """For Korean, whose compounds are split one way in one sentence and another in the next."""
    split = []
    for term in terms:
        *leading, last = list(term.key) if _HANGUL.fullmatch(term.key) else [term.key]
        split += [term._replace(key=one, role="") for one in leading] + [term._replace(key=last)]
    return split


def in_phrases(syllables: list[Term]) -> list[Term]:
    phrases = (list(run) for _, run in groupby(syllables, key=lambda term: term.phrase))
    return [run[-1]._replace(key="".join(term.key for term in run)) for run in phrases]


def agree(first: list[Term], second: list[Term], korean: bool) -> bool:
    """Whether every term plays the same part in both. They must have the same keys."""
    if sorted(term.key for term in first) != sorted(term.key for term in second):
        return False
    a, b = _Side(first), _Side(second)
    crossed = [(x, y) for x, y in combinations(a.terms, 2) if b.place[x] > b.place[y]]
    moved = {name for pair in crossed for name in pair}
    return (
        all(_same_role(a.terms[x].role, b.terms[x].role, x in moved) for x in a.terms)
        and not (a.joins_object(b.holders(SUBJECT)) or b.joins_object(a.holders(SUBJECT)))
        and all(_kept(a.holders(role), b.holders(role)) for role in (SUBJECT, OBJECT))
        and all(_may_cross(x, y, a, b, korean) for x, y in crossed)
    )


_Name = tuple[str, int]
"""A key, and how often it came before."""


class _Side:
    def __init__(self, terms: list[Term]) -> None:
        keys = [term.key for term in terms]
        self.terms = {(key, keys[:at].count(key)): terms[at] for at, key in enumerate(keys)}
        self.place = {name: at for at, name in enumerate(self.terms)}
        self._phrases: dict[int, list[Term]] = {}
        for term in terms:
            self._phrases.setdefault(term.phrase, []).append(term)

    def holders(self, role: str) -> set[_Name]:
        return {name for name, term in self.terms.items() if term.role == role}

    def phrase(self, name: _Name) -> list[Term]:
        return self._phrases[self.terms[name].phrase]

    def joins_object(self, names: set[_Name]) -> bool:
        """Whether one has become part of the object: 회사가 차량을 is not 회사 차량을."""
        return any(self.phrase(name)[-1].role == OBJECT for name in names)

    def together(self, x: _Name, y: _Name) -> bool:
        return self.terms[x].phrase == self.terms[y].phrase

    def leads_to(self, x: _Name, y: _Name) -> bool:
        """Whether only phrases with prepositions follow that of `x`, as far as `y`."""
        between = range(self.terms[x].phrase + 1, self.terms[y].phrase + 1)
        leads = (self._phrases[at][0] for at in between if at in self._phrases)
        return all(lead.role or lead.sort == "free" for lead in leads)


def _same_role(first: str, second: str, moved: bool) -> bool:
    if first and second:
        return first == second or {first, second} in _ALIKE
    role = first or second
    return not role or role in _OPTIONAL or (moved and role in _IMPLIED)


def _kept(first: set[_Name], second: set[_Name]) -> bool:
    """A particle may be left out, but not handed to another word."""
    return first <= second or second <= first


def _may_cross(x: _Name, y: _Name, a: _Side, b: _Side, korean: bool) -> bool:
    """`x` comes before `y` in `a`, and after it in `b`."""
    sorts = {side.terms[name].sort for side in (a, b) for name in (x, y)}
    if "fixed" in sorts or {"verb", "number"} <= sorts or {"verb", "free"} <= sorts:
        return False
    if "free" in sorts:
        return True
    return _by_particles(x, y, a, b) if korean else _by_prepositions(x, y, a, b)


def _by_prepositions(x: _Name, y: _Name, a: _Side, b: _Side) -> bool:
    """A phrase may move with its preposition, or turn into a compound. Two may not trade places."""
    x_in_a, y_in_a, x_in_b, y_in_b = (
        side.phrase(name)[0].role for side in (a, b) for name in (x, y)
    )
    if (a.together(x, y) and x_in_a) or (b.together(x, y) and x_in_b):
        return False
    if y_in_a and x_in_b:
        roles = {x_in_a, y_in_a}
        clings = roles & {OF, PROPERTY_OF} or len(roles & _ENDS) == 1  # to the noun before it
        return x_in_a == x_in_b != y_in_a == y_in_b and not clings
    if y_in_a:
        return bool(y_in_b) or a.leads_to(x, y)
    return bool(x_in_b) and (bool(x_in_a) or b.leads_to(y, x))


def _by_particles(x: _Name, y: _Name, a: _Side, b: _Side) -> bool:
    """Whole phrases may move, if a particle tells which is which."""
    x_in_a, y_in_a, x_in_b, y_in_b = (side.phrase(name)[-1] for side in (a, b) for name in (x, y))
    if x_in_a.key != x_in_b.key or y_in_a.key != y_in_b.key or a.together(x, y):
        return False
    roles = [{x_in_a.role, x_in_b.role}, {y_in_a.role, y_in_b.role}]
    told = any(len(one) == 1 and not one & {"", TOPIC} for one in roles)
    return told and not roles[0] & roles[1] and "의" not in roles[0] | roles[1]

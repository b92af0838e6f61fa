"""Reads one message against the turn before it. Pure functions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from corrag.packs import Pack
from corrag.packs.profile import Statement, apply
from corrag.schemas import Fact
from corrag.store.conversations import Note, Past
from corrag.text.asking import asks
from corrag.text.sentences import sentences
from corrag_memory.extraction import corrects, extract, subject_of
from corrag_memory.follow_ups.resolve import Earlier, asks_if_it_suits, changes_topic, resolve

Kind = Literal["first", "follow_up", "repeat", "new_topic"]
_PEOPLE_KEPT = 8


@dataclass(frozen=True)
class Reading:
    note: Note
    statements: list[Statement]
    own: list[Statement]
    """Those that go into the asker's profile."""
    kind: Kind


@dataclass(frozen=True)
class Reader:
    pack: Pack
    speaks_of: Callable[[Past, Sequence[str]], bool]

    def read(self, typed: str, past: Sequence[Past], has_profile: bool) -> Reading:
        before = past[-1].note if past else Note("")
        if changes_topic(typed):
            before = replace(before, subject=None)
        amended = [one.typed for one in past[-1:] if corrects(typed) and self._only_states(one)]
        statements = extract(self.pack, " ".join([*amended, typed]), before.subject)
        own = [one for one in statements if has_profile and one.fact.about is None]
        question, kind = self._standing_alone(typed, past)
        subject = subject_of(self.pack, typed, before.subject)
        facts = self._after(before.facts, [one for one in statements if one not in own])
        if own:  # what an earlier message alone vouches for gives way to this one
            facts = [one for one in self._after(facts, own) if one in facts]
        return Reading(Note(question, subject, facts), statements, own, kind)

    def replay(self, history: Sequence[str], stored: Sequence[Past]) -> list[Past]:
        """A caller's own record. It shapes this answer, and adds nothing to the profile."""
        answered = {one.typed: one for one in stored}
        past: list[Past] = []
        for typed in history:
            note = self.read(typed, past, has_profile=False).note
            past.append(replace(answered.get(typed, Past("", typed, note, None)), note=note))
        return past

    def _standing_alone(self, typed: str, past: Sequence[Past]) -> tuple[str, Kind]:
        if not past:
            return typed, "first"
        last = past[-1]
        if typed == last.typed:  # asked again, or with one of the choices that it was offered
            offered = last.answer and last.answer.choices
            return last.note.question, "follow_up" if offered else "repeat"
        if asks_if_it_suits(typed):  # a fact that was given in between leaves the topic as it was
            last = next((one for one in reversed(past) if not self._only_states(one)), last)
        speaks_of = partial(self.speaks_of, last)
        earlier = Earlier(last.note.question, last.answer, speaks_of, self._only_states(last))
        resolved = resolve(self.pack, typed, earlier)
        return (resolved, "follow_up") if resolved else (typed, "new_topic")

    def _only_states(self, turn: Past) -> bool:
        return not any(map(asks, sentences(turn.typed))) and bool(extract(self.pack, turn.typed))

    def _after(self, facts: Sequence[Fact], statements: Sequence[Statement]) -> list[Fact]:
        people = dict.fromkeys(fact.about for fact in [*facts, *(one.fact for one in statements)])
        return [
            fact
            for about in list(people)[-_PEOPLE_KEPT:]
            for fact in apply(
                self.pack,
                [one for one in facts if one.about == about],
                [one for one in statements if one.fact.about == about],
            )
        ]

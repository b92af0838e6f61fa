"""Reads one message against the turn before it. Pure functions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from corrag.messages import Ask
from corrag.packs import Pack
from corrag.packs.profile import Statement, apply
from corrag.store.conversations import Note, Past
from corrag_memory.extraction import extract, subject_of
from corrag_memory.follow_ups.resolve import Earlier, resolve

_PEOPLE_KEPT = 8


@dataclass(frozen=True)
class Reading:
    note: Note
    statements: list[Statement]
    own: list[Statement]
    """Those that go into the asker's profile."""
    kind: Literal["first", "follow_up", "repeat", "new_topic"]


def read_turn(
    pack: Pack, ask: Ask, last: Past | None, speaks_of: Callable[[Past, Sequence[str]], bool]
) -> Reading:
    before = last.note if last else Note("")
    statements = extract(pack, ask.question, before.subject)
    own = [one for one in statements if ask.user_id and one.fact.about is None]
    passing = [one for one in statements if one not in own]
    people = dict.fromkeys(fact.about for fact in [*before.facts, *(one.fact for one in passing)])
    facts = [
        fact
        for about in list(people)[-_PEOPLE_KEPT:]
        for fact in apply(
            pack,
            [one for one in before.facts if one.about == about],
            [one for one in passing if one.fact.about == about],
        )
    ]
    subject = subject_of(pack, ask.question, before.subject)
    if last is None:
        return Reading(Note(ask.question, subject, facts), statements, own, "first")
    if ask.question == last.typed:  # asked again, or with one of the choices that it was offered
        kind: Literal["follow_up", "repeat"] = "follow_up" if ask.choice else "repeat"
        return Reading(Note(before.question, subject, facts), statements, own, kind)
    earlier = Earlier(before.question, last.answer, partial(speaks_of, last))
    resolved = resolve(pack, ask.question, earlier)
    note = Note(resolved or ask.question, subject, facts)
    return Reading(note, statements, own, "follow_up" if resolved else "new_topic")

"""Assembles what goes with a question, within its budgets. Pure functions."""

import hashlib
import json
import re
from collections.abc import Sequence
from itertools import accumulate

from corrag.messages import Context
from corrag.packs import Pack
from corrag.schemas import Answer, Fact
from corrag.settings.memory import MemorySettings
from corrag.store.conversations import Past
from corrag.text import phrases
from corrag.text.asking import asks
from corrag.text.sentences import sentences
from corrag.text.tokens import count_tokens
from corrag_memory.reading import Reading
from corrag_memory.relevance import relevant

_WHOLE_TURNS = 2
_CONDENSED_CHARACTERS = 120
_WANTS = re.compile(
    r"\?|\b(?:want|need|wonder\w*|help|advi[cs]e|should|worried|what|why|how|whether|if|can|safe)\b"
    r"|싶|궁금|알려|어떡|어떻|걱정|괜찮|추천|도와|될까|되나|돼|왜|뭐|무엇",
    re.I,
)


def assemble(
    pack: Pack,
    typed: str,
    reading: Reading,
    known: Sequence[Fact],
    past: Sequence[Past],
    budgets: MemorySettings,
) -> Context:
    question = reading.note.question
    bearing = relevant(pack, list(known), question)
    lines = [f"{one.slot}: {one.value}" for one in bearing]
    return Context(
        typed=typed if typed != question else None,
        facts=bearing[: _fitting(lines, budgets.profile_tokens)],
        profile=_digest(known),
        history=history(past, budgets.history_tokens) if reading.kind == "follow_up" else "",
        route=pack.route_of_question(question),
        subject=reading.note.subject if known else None,
        urgent=pack.urgent(typed) or pack.urgent(question),
        noted=[one.fact for one in reading.own if one.holds],
    )


def history(past: Sequence[Past], budget: int) -> str:
    """The last turns whole while they fit, and older ones as the start of their question."""
    kept: list[str] = []
    for age, turn in enumerate(reversed(past)):
        question = f"Q: {turn.note.question}"
        delivered = turn.answer if turn.answer and turn.answer.citations else None
        whole = [f"{question}\nA: {delivered.text}"] if delivered and age < _WHOLE_TURNS else []
        forms = [*whole, question[:_CONDENSED_CHARACTERS]]
        fitting = [one for one in forms if _fitting([*kept, one], budget) > len(kept)]
        if not fitting:
            break
        kept.append(fitting[0])
    return "\n".join(reversed(kept))


def acknowledgement(pack: Pack, typed: str, reading: Reading) -> Answer | None:
    """The reply to a message that states facts and asks nothing."""
    said, stated = sentences(typed), reading.statements
    concepts = {one.fact.concept for one in stated}
    if not stated or _WANTS.search(typed) or any(map(asks, said)):
        return None
    if any(one.concept not in concepts for one in pack.mentions(typed)):
        return None
    if not all(
        any(one.fact.quote in text or text in one.fact.quote for one in stated) for text in said
    ):
        return None
    notes = [
        phrase.to(typed, facts=", ".join(values))
        for phrase, holds in ((phrases.NOTED, True), (phrases.NOTED_AWAY, False))
        if (values := [one.fact.value for one in stated if one.holds == holds and one.fact.value])
    ]
    text = " ".join([*notes, phrases.ASK_AWAY.to(typed)])
    reason = phrases.NO_QUESTION.to(typed)
    return Answer(text=text, status="clarify", reason=reason, mode_reason=reason)


def _fitting(lines: Sequence[str], budget: int) -> int:
    """How many of the first lines fit."""
    return sum(total <= budget for total in accumulate(count_tokens(f"{one}\n") for one in lines))


def _digest(known: Sequence[Fact]) -> str:
    held = sorted([one.slot, one.concept, one.value] for one in known)
    return hashlib.sha256(json.dumps(held).encode()).hexdigest() if held else ""

"""Holds an answer to what the sources say about the person who asks."""

import re

from corrag.messages import Evidence, Review, Round, Statement
from corrag.schemas import Rejection
from corrag.text import phrases
from corrag_refine.checking.replies import reply_in
from corrag_refine.completion import Backed, Place, complete, stems

_AT_STAKE = 0.25
"""The share of its score that a draft loses by ignoring every such source."""
_PERMISSION = re.compile(
    r"\byou (?:can|may) (?:safely )?(?:take|use)\b(?!.*\d)|\bis (?:safe|fine|ok)"
    r"|도 (?:됩|돼|괜찮)|안전합",
    re.I,
)


def with_profile(turn: Round, review: Review) -> Review:
    """What a draft leaves out is quoted. With no such source, the review stays as it is."""
    met = [item for item in turn.usable if item.facts]
    if not met or not review.accepted:
        return review
    ignored = [item for item in met if not any(_cites(one, item) for one in review.accepted)]
    places = [
        Place(item, at) for item in ignored for at, one in enumerate(item.sentences) if one.score
    ]
    added, _ = complete(turn, [Backed(one.text, [one]) for one in places])
    careless = [one for one in review.accepted if _permits(turn, one, met)]
    heedful = [one for one in [*review.accepted, *added] if one not in careless]
    statements = [_attributed(turn, one, met) for one in heedful]
    why = phrases.NOT_FOR_THEM.to(turn.ask.question)
    if any(item.wanted != "figure" and not item.facts for item in turn.usable):
        statements.sort(key=lambda one: not any(_cites(one, item) for item in met))
    used = dict.fromkeys(at for item in met for at in item.facts)
    share = 1 - len(ignored) / len(met)
    kept, closed = 1 - _AT_STAKE * (1 - share), {turn.parts[item.part] for item in met}
    return review.model_copy(
        update={
            "score": review.score * kept,
            "rest": review.rest * kept,
            "parts": review.parts.model_copy(update={"profile": share}),
            "accepted": list({one.text: one for one in statements}.values()),
            "rejected": [
                *review.rejected,
                *(Rejection(claim=one.text, why=why) for one in careless),
            ],
            "open_parts": [one for one in review.open_parts if one not in closed],
            "facts": [turn.ask.context.facts[at] for at in used],
        }
    )


def _cites(statement: Statement, item: Evidence) -> bool:
    quote = item.sentence_texts()[item.best_sentence or 0]
    return any(
        (one.document_id, one.quote) == (item.document_id, quote) for one in statement.citations
    )


def _permits(turn: Round, statement: Statement, met: list[Evidence]) -> bool:
    """A model's "yes" that rests on what holds for people in general."""
    heeds = any(_cites(statement, item) for item in met)
    quoted = any(one.quote in statement.text for one in statement.citations)
    permits = reply_in(statement.text)[0] or (_PERMISSION.search(statement.text) and not quoted)
    return bool(turn.draft and permits and not heeds)


def _attributed(turn: Round, statement: Statement, met: list[Evidence]) -> Statement:
    """ "Dizziness may occur" needs the name of its leaflet."""
    for item in (one for one in met if _cites(statement, one)):
        name = item.title or turn.ask.context.facts[item.facts[0]].value
        if not set(stems(name)[:1]) & set(stems(statement.text)):
            return statement.model_copy(update={"text": f"{name}: {statement.text}"})
    return statement

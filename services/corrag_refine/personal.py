"""Holds an answer to what the sources say about the person who asks."""

from corrag.messages import Evidence, Review, Round, Statement
from corrag_refine.completion import Backed, Place, complete, stems

_AT_STAKE = 0.25
"""The share of its score that a draft loses by ignoring every such source."""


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
    statements = [_attributed(one, met) for one in [*review.accepted, *added]]
    if any(item.wanted == "yes_or_no" for item in turn.usable) and turn.draft is None:
        statements.sort(key=lambda one: not any(_cites(one, item) for item in met))
    share = 1 - len(ignored) / len(met)
    kept, closed = 1 - _AT_STAKE * (1 - share), {turn.parts[item.part] for item in met}
    return review.model_copy(
        update={
            "score": review.score * kept,
            "rest": review.rest * kept,
            "parts": review.parts.model_copy(update={"profile": share}),
            "accepted": list({one.text: one for one in statements}.values()),
            "open_parts": [one for one in review.open_parts if one not in closed],
            "facts": [turn.ask.context.facts[at] for item in met for at in item.facts],
        }
    )


def _cites(statement: Statement, item: Evidence) -> bool:
    quote = item.sentence_texts()[item.best_sentence or 0]
    return any(
        (one.document_id, one.quote) == (item.document_id, quote) for one in statement.citations
    )


def _attributed(statement: Statement, met: list[Evidence]) -> Statement:
    """ "Dizziness may occur" needs the name of its leaflet."""
    for item in (one for one in met if _cites(statement, one)):
        if item.title and not set(stems(item.title)[:1]) & set(stems(statement.text)):
            return statement.model_copy(update={"text": f"{item.title}: {statement.text}"})
    return statement

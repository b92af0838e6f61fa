"""Writes what was followed into the round: its parts, and its evidence in order."""

from collections.abc import Sequence

from corrag.messages import Evidence, Round, Sentence
from corrag.text.sentences import sentence_spans
from corrag.text.tokens import count_tokens
from corrag_retrieve.budget import excerpts, within_budget
from corrag_retrieve.hops.chains import Step
from corrag_retrieve.hops.confirming import Link

SHOWN = 5
"""The documents that get a place in the evidence, even if only an excerpt fits."""
_EXCERPT = 60
"""The tokens that are set aside for each."""


def adopt(turn: Round, links: Sequence[Link], number: int) -> None:
    """The last link answers that part of the question. Each before it becomes a part of its own."""
    found = []
    for link in links[:-1]:
        place = {"part": len(turn.parts), "leads_to": number}
        found += [item.model_copy(update=place) for item in link.evidence]
        turn.parts.append(link.query)
    found += [item.model_copy(update={"part": number}) for item in links[-1].evidence]
    if not links[-1].evidence:
        turn.parts[number] = links[-1].query
    taken = {item.passage_id for item in found}
    others = [item for item in turn.evidence if item.part != number]
    displaced = [
        item.model_copy(update={"sentences": []})
        for item in turn.evidence
        if item.part == number and item.passage_id not in taken
    ]
    turn.evidence = [*found, *others, *displaced]
    turn.hops += [link.hop for link in links]
    turn.rewrites = []


def arrange(turn: Round, likely: Sequence[tuple[Step, float]]) -> None:
    """What answers comes first, then the likeliest documents, whether or not they can be used."""
    policy, usable = turn.ask.policy, turn.usable
    firm = within_budget(usable, policy.evidence_tokens - min(_EXCERPT * (SHOWN - 1), policy.evidence_tokens // 3))
    leaders = [item for at, item in enumerate(firm) if all(item.part != one.part for one in firm[:at])]
    order = list(dict.fromkeys([*(item.document_id for item in leaders), *(step.page.evidence.document_id for step, _ in likely)]))
    missing = set(order[:SHOWN]) - {item.document_id for item in firm}
    leads = {
        step.page.evidence.document_id: _lead(step, chance * policy.least_evidence)
        for step, chance in reversed(likely)
        if step.page.evidence.document_id in missing
    }
    kept = [*firm, *excerpts(list(leads.values()), policy.evidence_tokens - _tokens(firm))]
    for item in turn.evidence:
        new = all(item.passage_id != one.passage_id for one in kept)
        if new and _tokens([*kept, item]) <= policy.evidence_tokens:
            kept.append(item)
    places = {document_id: at for at, document_id in enumerate(order[:SHOWN])}
    turn.evidence = leaders + sorted(
        (item for item in kept if item.text and item not in leaders),
        key=lambda item: SHOWN if any(item.document_id == one.document_id for one in leaders) else places.get(item.document_id, SHOWN),
    )


def _lead(step: Step, score: float) -> Evidence:
    item = step.page.evidence
    sentences = [
        Sentence(start=start, end=end, score=at == step.line)
        for at, (start, end) in enumerate(sentence_spans(item.text))
    ]
    return item.model_copy(update={"score": score, "sentences": sentences})


def _tokens(items: Sequence[Evidence]) -> int:
    return sum(count_tokens(item.text) for item in items)

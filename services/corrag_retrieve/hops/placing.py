"""Writes what was followed into the round: its parts, and its evidence in order."""

from collections.abc import Sequence

from corrag.messages import Evidence, Round, Sentence
from corrag.text.sentences import sentence_spans
from corrag.text.tokens import count_tokens
from corrag_retrieve.budget import excerpts, within_budget
from corrag_retrieve.hops.chains import Step
from corrag_retrieve.hops.confirming import Link

_SHOWN = 5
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
    others, displaced = [], []
    for item in turn.evidence:
        if item.part != number:
            others.append(item)
        elif item.facts:  # a warning for the person stays, but is not the end of the chain
            others.append(item.model_copy(update={"part": len(turn.parts)}))
            turn.parts.append(", ".join(turn.ask.context.facts[at].value for at in item.facts))
        elif all(item.passage_id != one.passage_id for one in found):
            displaced.append(item.model_copy(update={"sentences": []}))
    turn.evidence = [*found, *others, *displaced]
    turn.hops += [link.hop for link in links]


def arrange(turn: Round, likely: Sequence[tuple[Step, float]]) -> None:
    """What answers comes first, then the likeliest documents, whether or not they can be used."""
    policy, firm = turn.ask.policy, _firm(turn)
    leaders = _leaders(firm)
    leads = [_lead(step, chance * policy.least_evidence) for step, chance in likely]
    shown = list(dict.fromkeys(item.document_id for item in [*leaders, *leads]))[:_SHOWN]
    missing = set(shown) - {item.document_id for item in firm}
    wanted = {item.document_id: item for item in reversed(leads) if item.document_id in missing}
    kept = [*firm, *excerpts(list(wanted.values()), policy.evidence_tokens - _tokens(firm))]
    for item in turn.evidence:
        new = all(item.passage_id != one.passage_id for one in kept)
        if new and _tokens([*kept, item]) <= policy.evidence_tokens:
            kept.append(item)
    best = {item.document_id: item for item in reversed([*leaders, *kept])}
    front = [*leaders, *(best[one] for one in shown if best[one] not in leaders)]
    turn.evidence = [
        item for item in front + [one for one in kept if one not in front] if item.text
    ]


def _firm(turn: Round) -> list[Evidence]:
    """The usable evidence. Only what merely backs up another passage makes room for excerpts."""
    budget, usable = turn.ask.policy.evidence_tokens, turn.usable
    leaders = _leaders(usable)
    needed = [item for item in usable if item in leaders or item.disputed or item.facts]
    room = max(budget - _EXCERPT * (_SHOWN - 1), min(_tokens(needed), budget))
    return within_budget([*needed, *(item for item in usable if item not in needed)], room)


def _leaders(evidence: Sequence[Evidence]) -> list[Evidence]:
    best: dict[int, Evidence] = {}
    for item in evidence:
        best.setdefault(item.part, item)
    return list(best.values())


def _lead(step: Step, score: float) -> Evidence:
    item = step.page.evidence
    sentences = [
        Sentence(start=start, end=end, score=at == step.line)
        for at, (start, end) in enumerate(sentence_spans(item.text))
    ]
    return item.model_copy(update={"score": score, "sentences": sentences})


def _tokens(items: Sequence[Evidence]) -> int:
    return sum(count_tokens(item.text) for item in items)

"""Keeps planted instructions, and what does not fit the budget, out of the evidence."""

from collections.abc import Sequence
from dataclasses import replace

from corrag.messages import Evidence, Round
from corrag.messages.tools import Observation
from corrag.text.instructions import instruction_spans, without_instructions
from corrag.text.tokens import count_tokens
from corrag_retrieve.search import Candidate


def screened(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Before they are rated, so that an instruction neither earns a score nor goes out."""
    kept = []
    for one in candidates:
        item = one.stored.evidence
        if (text := without_instructions(item.text)) == item.text:
            kept.append(one)
        elif text.strip():
            clean = item.model_copy(update={"text": text.strip()})
            kept.append(replace(one, stored=replace(one.stored, evidence=clean)))
    return kept


def prose_of(turn: Round) -> list[Evidence]:
    """Without the rows behind a table's answer. Findings give those, with their cells."""
    tabular = {one.document_id for one in turn.table_answer.tables} if turn.table_answer else set()
    return [one for one in turn.evidence if one.sentences or one.document_id not in tabular]


def trimmed(seen: Observation, budget: int) -> Observation:
    """With the findings that fit, in order. One that answers the question always stays."""
    clean = [one for one in seen.findings if not instruction_spans(one.text)]
    kept = []
    for one in clean:
        budget -= count_tokens(one.text)
        if budget >= 0 or one.answers:
            kept.append(one)
    facts = [
        one
        for one in seen.graph_facts
        if not any(map(instruction_spans, (one.subject, one.relation, one.object)))
    ]
    return seen.model_copy(update={"findings": kept, "graph_facts": facts})

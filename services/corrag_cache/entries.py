"""What is kept of an answer: its content, and nothing of who asked or how."""

from typing import Self

from pydantic import BaseModel

from corrag.messages import Ask, Store
from corrag.schemas import Answer
from corrag_cache.guard.likeness import Likeness

_CONTENT = {"text", "status", "score", "parts", "reason", "mode", "mode_reason", "reflection"}
_CONTENT |= {"choices", "sentences"}
_CONTENT |= {"citations", "evidence", "graph_facts", "cells", "tables", "calculations"}


class Entry(BaseModel):
    answer: Answer
    revision_ids: set[int]
    facts: set[tuple[str, str]] = set()
    """The slot and concept of each fact that shaped the answer."""
    gaps: frozenset[int] = frozenset()
    likeness: Likeness | None = None

    @classmethod
    def of(cls, delivered: Store) -> Self:
        ask, answer = delivered.ask, delivered.answer
        said = [ask.question, ask.context.typed, *(fact.quote for fact in ask.context.facts)]
        notices = [one for one in answer.notices if not any(s and s in one for s in said)]
        content = answer.model_dump(include=_CONTENT, exclude={"reflection": {"missing"}})
        return cls(
            answer=Answer(**content, notices=notices),
            revision_ids=delivered.revision_ids,
            facts={(fact.slot, fact.concept) for fact in answer.facts_used},
        )

    def answer_to(self, ask: Ask, exact: bool) -> Answer:
        used = [fact for fact in ask.context.facts if (fact.slot, fact.concept) in self.facts]
        return self.answer.model_copy(
            update={"facts_used": used, "cache": "exact" if exact else "semantic"}
        )

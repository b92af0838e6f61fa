"""The `search` tool: passages, rated as the direct path rates them."""

from typing import ClassVar

from pydantic import BaseModel, Field

from corrag.messages import Evidence
from corrag.messages.tools import Observation
from corrag_retrieve.fit.assess import Assessor
from corrag_retrieve.fit.disputes import mark_disputes
from corrag_retrieve.gather import RERANKED, candidates, contenders
from corrag_retrieve.question import read_question
from corrag_retrieve.tools.base import Bench, Tool

PASSAGES = 4


class Search(BaseModel):
    aliases: ClassVar = dict.fromkeys(["q", "question", "text", "keywords"], "query")

    query: str = Field(pattern=r"\S", max_length=1_000, description="One short question.")


class SearchTool(Tool[Search]):
    name = "search"
    description = "Find passages in the documents."
    arguments = Search

    def run(self, arguments: Search, bench: Bench) -> Observation:
        searcher, corpus = bench.searcher, bench.corpus
        found: dict[int, Evidence] = {}
        for part in read_question(arguments.query.replace("\0", " "), searcher.analyzer):
            bench.check_time()
            pool = contenders(candidates(searcher, corpus, [part.text], RERANKED[0]))
            rated = Assessor(searcher, corpus, part).assess(pool)
            for item in mark_disputes(part, rated, searcher.analyzer)[:PASSAGES]:
                known = found.get(item.passage_id)
                if known is None or _order(item) < _order(known):
                    found[item.passage_id] = item.model_copy(update={"wanted": part.wanted})
        return Observation(
            evidence=sorted(found.values(), key=_order),
            revision_ids={item.revision_id for item in found.values()},
            note="" if found else "No passage matches.",
        )


def _order(item: Evidence) -> tuple[bool, float]:
    return bool(item.mismatch), -item.score

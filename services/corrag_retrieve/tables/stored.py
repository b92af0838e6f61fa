"""The shelf of tables that a collection really holds."""

import threading
from collections.abc import Callable, Sequence

from cachetools import LRUCache, cached

from corrag.documents import Table
from corrag.messages import Evidence
from corrag.store.database import Database
from corrag.store.table_rows import load_tables
from corrag.table_pages import PAGED_CELLS
from corrag_retrieve.analysis import Analyzer
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.search import Searcher
from corrag_retrieve.tables.layout import CACHED_CELLS
from corrag_retrieve.tables.shelf import Shelved

_PASSAGES_PER_TABLE = 6


def _cells_held(tables: Sequence[Table]) -> int:
    held = sum(min(len(one.rows) * len(one.headers), PAGED_CELLS) for one in tables)
    return min(CACHED_CELLS, 1000 + held)


@cached(LRUCache(CACHED_CELLS, _cells_held), condition=threading.Condition())
def tables_of(database: Database, revision_id: int) -> Sequence[Table]:
    """A revision never changes, so its tables can be kept."""
    return load_tables(database, revision_id)


class StoredShelf:
    def __init__(
        self, searcher: Searcher, corpus: Corpus, load: Callable[[int], Sequence[Table]]
    ) -> None:
        self._searcher, self._corpus, self._load = searcher, corpus, load
        self.found: dict[tuple[str, str | None], Evidence] = {}
        """By document and table id, the best passage that led to each table."""

    @property
    def analyzer(self) -> Analyzer:
        return self._searcher.analyzer

    def search(self, query: str, limit: int) -> list[Shelved]:
        scores = self._searcher.by_words(self._corpus, query, "table", limit * _PASSAGES_PER_TABLE)
        stored = self._corpus.passages(scores)
        hits: dict[tuple[str, str | None], Evidence] = {}
        for one in (stored[key] for key in scores if key in stored):
            hits.setdefault((one.evidence.document_id, one.table_id), one.evidence)
        self.found = hits | self.found
        return [
            one
            for (_, table_id), evidence in list(hits.items())[:limit]
            for one in self._shelve(evidence)
            if one.table.id == table_id
        ]

    def tables_of(self, document_id: str) -> list[Shelved]:
        """Only of a document that a search has returned, and so is in scope."""
        known = (one for one in self.found.values() if one.document_id == document_id)
        evidence = next(known, None)
        return self._shelve(evidence) if evidence else []

    def relevance(self, question: str, texts: Sequence[str]) -> list[float]:
        return self._searcher.reranker.logits(question, texts)

    def _shelve(self, evidence: Evidence) -> list[Shelved]:
        return [
            Shelved(evidence.document_id, evidence.title, table, evidence.effective_date)
            for table in self._load(evidence.revision_id)
            if not table.triples  # the engine cannot tell "A owns B" from "B owns A"
        ]

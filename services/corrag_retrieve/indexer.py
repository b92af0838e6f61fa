"""Brings the index in line with SQL, one small batch at a time."""

from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from corrag.editions import indexed_labels
from corrag.messages import heading_of
from corrag_retrieve.analysis import Analyzer
from corrag_retrieve.backlog import STORED, WORDED, Backlog
from corrag_retrieve.bm25 import passage_vector
from corrag_retrieve.index import Index, Point
from corrag_retrieve.models import Embedder

_PURGE_BATCH, _WORD_BATCH, _EMBED_BATCH = 200, 256, 16
_VECTORS_TURN = 32
_LONGEST_TERM = 100


class Indexer:
    def __init__(
        self,
        backlog: Backlog,
        index: Index,
        analyzer: Analyzer,
        embedder: Embedder,
        on_purge: Callable[[int], None],
        give_way: Callable[[], None] = lambda: None,
    ) -> None:
        """`give_way` is called between small pieces of work, and may wait."""
        self._give_way = give_way
        self._backlog, self._index = backlog, index
        self._analyzer, self._embedder, self._on_purge = analyzer, embedder, on_purge
        self._steps = 0

    def open(self) -> None:
        """After a change of embedder, or a lost index, no question meets missing keywords."""
        if self._backlog.index_name() != self._index.name or self._damaged():
            self._backlog.start_over()
            self._index.create()
            self._backlog.adopt(self._index.name)
        for rows in self._backlog.unworded_in_force(_WORD_BATCH):
            self._add_words(rows)

    def step(self) -> bool:
        """Do the most urgent batch. False when there was nothing to do.

        An index that was lost meanwhile is rebuilt.
        """
        in_force = self._backlog.index_name()
        if in_force not in (None, self._index.name):
            return False  # a replica with another embedder has taken over
        try:
            if in_force:
                return self._step()
        except Exception:
            if not self._damaged():
                raise
        self.open()
        return True

    def _damaged(self) -> bool:
        return not self._index.load() or self._index.count() < self._backlog.indexed()

    def _step(self) -> bool:
        worked = self._purge() or self._index_some() or self._reword()
        promoted = self._backlog.promote()
        more = self._purge() or promoted or worked
        if not more:
            self._index.tidy()
        return more

    def _index_some(self) -> bool:
        """Words come first. Vectors get a turn now and then, so a large file blocks no other."""
        self._steps += 1
        if self._steps % _VECTORS_TURN == 0 and self._embed():
            return True
        return self._add_words(self._backlog.waiting(STORED, _WORD_BATCH)) or self._embed()

    def _reword(self) -> bool:
        """What `corrag reindex` has handed back. It waits for all other work."""
        return self._add_words(next(self._backlog.unworded_in_force(_WORD_BATCH), []))

    def _purge(self) -> bool:
        removed = self._backlog.removed(_PURGE_BATCH)
        if removed:
            self._index.remove([row.id for row in removed])
            for collection_id in {row.collection_id for row in removed}:
                self._on_purge(collection_id)
            self._backlog.purge(removed)
        return bool(removed)

    def _add_words(self, rows: list[Any]) -> bool:
        if not rows:
            return False
        analysed = []
        for row in rows:
            self._give_way()
            analysed.append(self._analyzer.terms(_searchable(row)))
        points = [
            _point(row, [term.key for term in terms])
            for row, terms in zip(rows, analysed, strict=True)
        ]
        self._index.add(points)
        words = [
            {"": ""} | {one.key: one.text.lower() for one in terms if len(one.key) <= _LONGEST_TERM}
            for terms in analysed
        ]
        self._backlog.mark_worded(rows, words)
        if spared := _later_table_passages(rows):
            self._backlog.mark_embedded(spared)
        return True

    def _embed(self) -> bool:
        rows = self._backlog.waiting(WORDED, _EMBED_BATCH)
        if rows:
            self._give_way()
            passage_ids = [row.id for row in rows]
            vectors = self._embedder.passages([_searchable(row) for row in rows])
            self._index.set_vectors(dict(zip(passage_ids, vectors, strict=True)))
            self._backlog.mark_embedded(passage_ids)
        return bool(rows)


def _later_table_passages(rows: list[Any]) -> list[int]:
    """A table is found by its words. One vector for each batch of it is enough."""
    of_tables = sorted((row for row in rows if row.table_id), key=lambda row: -row.position)
    first = {(row.revision_id, row.table_id): row.id for row in of_tables}
    return [row.id for row in of_tables if first[row.revision_id, row.table_id] != row.id]


def _searchable(row: Any) -> str:
    """A table with no title goes by the name of its file."""
    title = row.title or (PurePath(row.document_id).stem if row.table_id else "")
    return f"{heading_of(title, row.section)}\n{row.text}".strip()


def _point(row: Any, keys: list[str]) -> Point:
    return Point(
        id=row.id,
        collection_id=row.collection_id,
        revision_id=row.revision_id,
        kind="table" if row.table_id else "prose",
        labels=indexed_labels(row.document_id, row.metadata, row.routes),
        words=passage_vector(keys),
    )

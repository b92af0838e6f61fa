"""Qdrant Edge: the index as a folder that one process owns."""

import logging
import shutil
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import qdrant_edge as qdrant

from corrag_retrieve.index.base import (
    DENSE,
    KEYWORD_FIELDS,
    SPARSE,
    Point,
    Sparse,
    Where,
    of_revisions,
    sparse_vector,
)

_FLUSH_SECONDS = 10
_log = logging.getLogger("corrag.retrieve")


class EdgeIndex:
    """Every Edge call holds the GIL, so the slow ones are kept rare.

    Writes are replayed from Edge's log after a crash, so they need no flush of their own. No HNSW
    graph is built: that would stop the service for minutes, and exact search is quick enough.
    """

    _shard: qdrant.EdgeShard | None = None

    def __init__(self, folder: Path, dimensions: int) -> None:
        self.name = folder.name
        self._folder, self._dimensions = folder, dimensions
        self._unflushed_since: float | None = None

    def load(self) -> bool:
        if self._shard is None and self._folder.exists():
            try:
                self._shard = qdrant.EdgeShard.load(str(self._folder))
            except Exception:  # Edge raises no finer type
                _log.exception("the index is damaged")
        return self._shard is not None

    def create(self) -> None:
        """Every other index is in the same parent folder, and goes with it."""
        self.close()
        shutil.rmtree(self._folder.parent, ignore_errors=True)
        self._folder.mkdir(parents=True)
        config = qdrant.EdgeConfig(
            vectors={DENSE: qdrant.EdgeVectorParams(self._dimensions, qdrant.Distance.Cosine)},
            sparse_vectors={SPARSE: qdrant.EdgeSparseVectorParams()},
            optimizers=qdrant.EdgeOptimizersConfig(indexing_threshold=0, deleted_threshold=0.5),
        )
        self._shard = qdrant.EdgeShard.create(str(self._folder), config)
        for field in KEYWORD_FIELDS:
            keyword = qdrant.PayloadSchemaType.Keyword
            self._write(qdrant.UpdateOperation.create_field_index(field, keyword))
        self._flush()

    def add(self, points: Sequence[Point]) -> None:
        rows = [
            qdrant.Point(one.id, {SPARSE: sparse_vector(qdrant, one.words)}, one.payload())
            for one in points
        ]
        self._write(qdrant.UpdateOperation.upsert_points(rows))

    def set_vectors(self, vectors: Mapping[int, list[float]]) -> None:
        rows = [qdrant.PointVectors(key, {DENSE: vector}) for key, vector in vectors.items()]
        self._write(qdrant.UpdateOperation.update_vectors(rows))

    def remove(self, revision_ids: Sequence[int]) -> None:
        doomed = qdrant.Filter(must=[of_revisions(qdrant, revision_ids)])
        self._write(qdrant.UpdateOperation.delete_points_by_filter(doomed))

    def by_words(self, words: Sparse, where: Where, limit: int) -> dict[int, float]:
        return self._nearest(sparse_vector(qdrant, words), SPARSE, where, limit)

    def by_meaning(self, vector: list[float], where: Where, limit: int) -> dict[int, float]:
        return self._nearest(vector, DENSE, where, limit)

    def count(self) -> int:
        return self._open.count(qdrant.CountRequest())

    def tidy(self) -> None:
        self._open.optimize()
        if self._unflushed_since is not None:
            self._flush()

    def close(self) -> None:
        if self._shard is not None:
            self._shard.close()
            self._shard = None

    @property
    def _open(self) -> qdrant.EdgeShard:
        assert self._shard is not None, "load or create the index first"
        return self._shard

    def _write(self, operation: qdrant.UpdateOperation) -> None:
        self._open.update(operation)
        self._unflushed_since = self._unflushed_since or time.monotonic()
        if time.monotonic() - self._unflushed_since > _FLUSH_SECONDS:
            self._flush()

    def _flush(self) -> None:
        self._open.flush()
        self._unflushed_since = None

    def _nearest(self, vector: Any, using: str, where: Where, limit: int) -> dict[int, float]:
        query = qdrant.Query.Nearest(vector, using=using)
        request = qdrant.QueryRequest(limit, query=query, filter=where.build(qdrant))
        return {int(point.id): point.score for point in self._open.query(request)}

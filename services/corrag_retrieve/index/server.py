"""A Qdrant server, which any number of retrieve replicas can share."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from qdrant_client import QdrantClient
from qdrant_client import models as qdrant
from qdrant_client.http.exceptions import ApiException, UnexpectedResponse

from corrag.errors import SetupError
from corrag.settings import Settings
from corrag.store.database import Database
from corrag.tls import trusting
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

_IDENTITY = """SELECT system_identifier, oid FROM pg_control_system(), pg_database
    WHERE datname = current_database()"""


def connect(settings: Settings) -> QdrantClient:
    key = settings.qdrant_api_key.get_secret_value() if settings.qdrant_api_key else None
    verify = trusting(settings.ca_file) or True
    try:
        client = QdrantClient(
            settings.qdrant_url, api_key=key, timeout=30, verify=verify, check_compatibility=False
        )
        client.get_collections()
    except (ApiException, ValueError) as error:
        cause = f"HTTP {error.status_code}" if isinstance(error, UnexpectedResponse) else error
        raise SetupError(
            f"Qdrant could not be used ({cause}). Check CORRAG_QDRANT_URL, CORRAG_QDRANT_API_KEY "
            "and CORRAG_CA_FILE."
        ) from None
    return client


def owner_of(database: Database) -> str:
    """The same by whatever address the database is reached, and different for a copy of it."""
    if database.engine.dialect.name == "sqlite":
        identity = str(Path(database.engine.url.database or "").resolve())
    else:
        with database.read() as connection:
            identity = str(tuple(connection.exec_driver_sql(_IDENTITY).one()))
    return hashlib.sha256(identity.encode()).hexdigest()[:12]


class ServerIndex:
    """`owner` stands for the database. Those of several databases can share one server."""

    def __init__(self, client: QdrantClient, owner: str, name: str, dimensions: int) -> None:
        self._prefix = f"corrag-{owner}-"
        self.name = self._prefix + name
        self._client, self._dimensions = client, dimensions

    def load(self) -> bool:
        return self._client.collection_exists(self.name)

    def create(self) -> None:
        for one in self._client.get_collections().collections:
            if one.name.startswith(self._prefix):
                self._client.delete_collection(one.name)
        dense = qdrant.VectorParams(size=self._dimensions, distance=qdrant.Distance.COSINE)
        self._client.create_collection(
            self.name, {DENSE: dense}, {SPARSE: qdrant.SparseVectorParams()}
        )
        for field in KEYWORD_FIELDS:
            schema = qdrant.KeywordIndexParams(
                type=qdrant.KeywordIndexType.KEYWORD, is_tenant=field == "collection"
            )
            self._client.create_payload_index(self.name, field, schema, wait=True)

    def add(self, points: Sequence[Point]) -> None:
        rows = [
            qdrant.PointStruct(
                id=one.id, vector={SPARSE: sparse_vector(qdrant, one.words)}, payload=one.payload()
            )
            for one in points
        ]
        self._client.upsert(self.name, rows, wait=True)

    def set_vectors(self, vectors: Mapping[int, list[float]]) -> None:
        rows = [qdrant.PointVectors(id=key, vector={DENSE: one}) for key, one in vectors.items()]
        self._client.update_vectors(self.name, rows, wait=True)

    def remove(self, revision_ids: Sequence[int]) -> None:
        doomed = qdrant.Filter(must=[of_revisions(qdrant, revision_ids)])
        self._client.delete(self.name, doomed, wait=True)

    def by_words(self, words: Sparse, where: Where, limit: int) -> dict[int, float]:
        return self._nearest(sparse_vector(qdrant, words), SPARSE, where, limit)

    def by_meaning(self, vector: list[float], where: Where, limit: int) -> dict[int, float]:
        return self._nearest(vector, DENSE, where, limit)

    def count(self) -> int:
        return self._client.count(self.name).count

    def tidy(self) -> None:
        """The server optimises by itself."""

    def close(self) -> None:
        self._client.close()

    def _nearest(self, vector: Any, using: str, where: Where, limit: int) -> dict[int, float]:
        found = self._client.query_points(
            self.name,
            vector,
            using,
            query_filter=where.build(qdrant),
            limit=limit,
            with_payload=False,
        )
        return {int(point.id): point.score for point in found.points}

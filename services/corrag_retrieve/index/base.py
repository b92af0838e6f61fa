"""What corrag needs of Qdrant, in either of its forms."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

Sparse = Mapping[int, float]
Kind = Literal["prose", "table"]
DENSE, SPARSE = "meaning", "words"
KEYWORD_FIELDS = ("collection", "revision", "kind", "labels")


@dataclass(frozen=True)
class Point:
    id: int
    collection_id: int
    revision_id: int
    kind: Kind
    labels: list[str]
    words: Sparse

    def payload(self) -> dict[str, Any]:
        values = (str(self.collection_id), str(self.revision_id), self.kind, _digests(self.labels))
        return dict(zip(KEYWORD_FIELDS, values, strict=True))


@dataclass(frozen=True)
class Where:
    collection_id: int
    kind: Kind | None = None
    labels: Sequence[Sequence[str]] = ()
    """A point must bear one label from each list."""
    hidden: Sequence[int] = ()
    """Revisions to leave out."""

    def build(self, qdrant: Any) -> Any:
        """The filter, from the classes of either library: they share their names."""
        required = [("collection", [str(self.collection_id)])]
        required += [("labels", _digests(group) or ["none"]) for group in self.labels]
        required += [("kind", [self.kind])] if self.kind else []
        return qdrant.Filter(
            must=[_any_of(qdrant, key, values) for key, values in required],
            must_not=[of_revisions(qdrant, self.hidden)] if self.hidden else None,
        )


def of_revisions(qdrant: Any, revision_ids: Sequence[int]) -> Any:
    return _any_of(qdrant, "revision", [str(one) for one in revision_ids])


def sparse_vector(qdrant: Any, words: Sparse) -> Any:
    return qdrant.SparseVector(indices=list(words), values=list(words.values()))


def _digests(labels: Sequence[str]) -> list[str]:
    """A deleted point lingers in Qdrant's files for a while, so none holds a user's words."""
    return [hashlib.blake2b(label.encode(), digest_size=12).hexdigest() for label in labels]


def _any_of(qdrant: Any, key: str, values: list[str]) -> Any:
    return qdrant.FieldCondition(key=key, match=qdrant.MatchAny(any=values))


class Index(Protocol):
    """Searches give ids and scores, best first. A write shows at once, and outlives the process."""

    name: str

    def load(self) -> bool:
        """False if it is missing or damaged."""

    def create(self) -> None:
        """Start empty, and delete the indexes that other embedders made of this database."""

    def add(self, points: Sequence[Point]) -> None: ...

    def set_vectors(self, vectors: Mapping[int, list[float]]) -> None: ...

    def remove(self, revision_ids: Sequence[int]) -> None: ...

    def by_words(self, words: Sparse, where: Where, limit: int) -> dict[int, float]: ...

    def by_meaning(self, vector: list[float], where: Where, limit: int) -> dict[int, float]: ...

    def count(self) -> int: ...

    def tidy(self) -> None:
        """Reorganise after a run of writes."""

    def close(self) -> None: ...

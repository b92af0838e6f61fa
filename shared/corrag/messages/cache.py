"""The cache's messages."""

from typing import Literal, NamedTuple

from corrag import schemas
from corrag.messages.base import Message
from corrag.messages.requests import Ask


class Store(Message):
    """An answer that has been delivered, whatever its status."""

    ask: Ask
    answer: schemas.Answer
    revision_ids: set[int]
    lasting: bool = True
    """False where another run might do better, as after a model's failure."""


class Forget(Message):
    collection_id: int


class Morpheme(NamedTuple):
    form: str
    tag: str
    start: int
    end: int


class Describe(Message):
    """A look-up or a `Store`, on its way to retrieve's models and back."""

    errand: Store | Ask
    text: str = ""
    wanted: Literal["morphemes", "vector"] = "morphemes"
    morphemes: list[Morpheme] | None = None
    vector: list[float] | None = None
    failed: bool = False

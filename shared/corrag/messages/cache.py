"""The cache's messages."""

from corrag import schemas
from corrag.messages.base import Message
from corrag.messages.requests import Ask


class Store(Message):
    ask: Ask
    answer: schemas.Answer
    revision_ids: set[int]


class Forget(Message):
    collection_id: int

"""Checked answers in Redis, bounded in number and age."""

import hashlib
import json
import time
import unicodedata
from datetime import date
from typing import Any

from pydantic import BaseModel

from corrag import __version__
from corrag.messages import Ask
from corrag.schemas import Answer
from corrag.settings import Settings

_MODEL_SETTINGS = {
    "llm_model",
    "llm_base_url",
    "llm_max_tokens",
    "llm_temperature",
    "embed_model",
    "embed_base_url",
    "rerank_model",
    "entail_model",
    "precision",
}
_OF_THE_ASKER = {"id", "conversation_id", "rounds", "rejected", "usage", "trace_id", "cache"}
_LARGEST_ANSWER = 256_000


class Entry(BaseModel):
    answer: Answer
    revision_ids: set[int]


class AnswerCache:
    def __init__(self, redis: Any, settings: Settings) -> None:
        self._redis, self._settings = redis, settings
        self._models = settings.model_dump(include=_MODEL_SETTINGS)

    def get(self, ask: Ask) -> Entry | None:
        body = self._redis.get(self._key(ask))
        return Entry.model_validate_json(body) if body else None

    def put(self, ask: Ask, entry: Entry) -> None:
        body = entry.model_dump_json(exclude={"answer": _OF_THE_ASKER})
        if len(body) > _LARGEST_ANSWER:
            return
        key, listing = self._key(ask), _listing(ask.scope.collection_id)
        with self._redis.pipeline() as pipe:
            pipe.set(key, body, ex=self._settings.cache_seconds)
            pipe.zadd(listing, {key: time.time()})
            pipe.expire(listing, self._settings.cache_seconds)
            if ask.user_id:
                pipe.sadd(written := _written(ask.scope.tenant, ask.user_id), key)
                pipe.expire(written, self._settings.cache_seconds)
            pipe.execute()
        self.trim(ask.scope.collection_id, keep=self._settings.cache_entries)

    def discard(self, ask: Ask) -> None:
        self._redis.unlink(self._key(ask))

    def forget_user(self, tenant: str, user_id: str) -> None:
        written = _written(tenant, user_id)
        self._redis.unlink(written, *self._redis.smembers(written))

    def trim(self, collection_id: int, keep: int) -> None:
        """Drop all but the newest entries."""
        if keys := self._redis.zrange(_listing(collection_id), 0, -keep - 1):
            self._redis.pipeline().unlink(*keys).zrem(_listing(collection_id), *keys).execute()

    def _key(self, ask: Ask) -> str:
        question = " ".join(unicodedata.normalize("NFC", ask.question).split())
        settings = [__version__, self._models, ask.policy.model_dump()]
        day = date.today().isoformat()  # another edition may have taken effect overnight
        parts = [question, ask.choice, ask.scope.model_dump(), settings, day]
        digest = hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
        return f"corrag:cache:{digest}"


def _listing(collection_id: int) -> str:
    return f"corrag:cache:of:{collection_id}"


def _written(tenant: str, user_id: str) -> str:
    return f"corrag:cache:by:{hashlib.sha256(json.dumps([tenant, user_id]).encode()).hexdigest()}"

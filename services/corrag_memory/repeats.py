"""Counts how often people ask the same thing again, a sign that the first answer did not help."""

import contextlib
import hashlib
import json
import re
import time
from typing import Any

from redis import RedisError

from corrag.messages import Ask
from corrag.metrics import counter
from corrag.text.chatter import without_chatter
from corrag.text.stemming import english_stem
from corrag.text.vocabulary import is_korean
from corrag_memory.follow_ups.pieces import other_words

_QUESTIONS = counter(
    "corrag_questions", "Questions, by whether their asker had just asked.", repeat=("yes", "no")
)
_REMEMBERED_SECONDS = 3_600
_WORD = re.compile(r"[가-힣]+|[^\W가-힣]+")
_TELLING = frozenset("not before after over under when where who why".split())
"""Function words that make it another question."""


class Repeats:
    """Digests of the last hour's questions: a user's or, where none is named, a conversation's."""

    def __init__(self, redis: Any) -> None:
        self._redis = redis

    def count(self, ask: Ask) -> None:
        asker = [ask.user_id] if ask.user_id else [ask.owner, ask.conversation_id]
        key, now = _key(ask.scope.tenant, *asker), time.time()
        asked = _digest(key, ask.scope.collection_id, sorted(stems(ask.question)))
        with contextlib.suppress(RedisError), self._redis.pipeline() as pipe:
            pipe.zremrangebyscore(key, 0, now - _REMEMBERED_SECONDS)
            pipe.zadd(key, {asked: now})
            pipe.expire(key, _REMEMBERED_SECONDS)
            _, new, _ = pipe.execute()
            _QUESTIONS.labels("no" if new else "yes").inc()

    def forget(self, tenant: str, user_id: str) -> None:
        self._redis.delete(_key(tenant, user_id))


def stems(question: str) -> set[str]:
    """What is left of a question without its order, case, courtesies, endings and particles."""
    text = without_chatter(question).lower().replace("n't", " not")
    content = {one.start: one.text for one in other_words(text, [])}
    return {_stem(one[0], content.get(one.start())) for one in _WORD.finditer(text)} - {""}


def _stem(word: str, content: str | None) -> str:
    if is_korean(word):
        return content or word[:2]
    plain = word.isascii() and word.isalpha()
    return english_stem(word) if content or word in _TELLING or not plain else ""


def _key(*asker: str) -> str:
    return f"corrag:asked:{_digest(*asker)}"


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:20]

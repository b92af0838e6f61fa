"""The cache's tasks."""

import logging

from prometheus_client import Counter
from pydantic import ValidationError
from redis import RedisError

from corrag import routes
from corrag.errors import Withdrawn
from corrag.messages import Ask, Erase, Forget, Store
from corrag.store.collections import Collections
from corrag.worker import Worker
from corrag_cache.answers import AnswerCache, Entry

_LOOK_UPS = Counter("corrag_cache_look_ups", "Cache look-ups, by result.", ["result"])
_log = logging.getLogger("corrag.cache")


class Keeper:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._cache = AnswerCache(worker.bus.redis, worker.settings)
        self._collections = Collections(worker.database)

    def look_up(self, ask: Ask) -> Ask | None:
        """Whatever goes wrong with an entry, it is a miss."""
        try:
            hit = self._serve(ask)
        except (RedisError, ValidationError, Withdrawn):
            _log.exception("entry not usable", extra={"job": ask.job_id})
            hit = False
        _LOOK_UPS.labels("exact" if hit else "miss").inc()
        return None if hit else ask

    def store(self, message: Store) -> None:
        """The version is read last, so that a `forget` cannot slip in before the write."""
        ask = message.ask
        if message.answer.status != "answered" or not message.lasting:
            return
        self._cache.put(ask, Entry(answer=message.answer, revision_ids=message.revision_ids))
        if self._collections.version(ask.scope.collection_id) != ask.scope.version:
            self._cache.discard(ask)

    def forget(self, message: Forget) -> None:
        self._cache.trim(message.collection_id, keep=0)

    def forget_user(self, message: Erase) -> None:
        self._cache.forget_user(message.tenant, message.user_id)
        self._worker.finish(message.job_id)

    def _serve(self, ask: Ask) -> bool:
        if entry := self._cache.get(ask):
            answer = entry.answer.model_copy(update={"cache": "exact"})
            self._worker.answer(ask.job_id, ask, answer, entry.revision_ids)
        return entry is not None


def wire(worker: Worker) -> None:
    keeper = Keeper(worker)
    worker.handle(routes.LOOK_UP, keeper.look_up)
    worker.handle(routes.STORE, keeper.store)
    worker.handle(routes.FORGET, keeper.forget)
    worker.handle(routes.FORGET_USER, keeper.forget_user)

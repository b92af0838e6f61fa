"""The cache's tasks. Whatever goes wrong in a look-up, it is a miss."""

import logging
from collections.abc import Callable
from typing import Literal

from corrag import routes
from corrag.messages import Ask, Erase, Forget, Store
from corrag.messages.cache import Describe
from corrag.metrics import counter
from corrag.store.collections import Collections
from corrag.worker import Send, Worker
from corrag_cache.answers import AnswerCache
from corrag_cache.entries import Entry
from corrag_cache.flights import Flights
from corrag_cache.guard.likeness import Likeness, read
from corrag_cache.keys import Key, key_of

_LOOK_UPS = counter(
    "corrag_cache_look_ups", "Cache look-ups.", result=("exact", "semantic", "shared", "miss")
)
_log = logging.getLogger("corrag.cache")


class Keeper:
    def __init__(self, worker: Worker) -> None:
        self._worker, self._settings = worker, worker.settings
        self._cache = AnswerCache(worker.bus.redis, worker.settings)
        self._flights = Flights(worker)
        self._collections = Collections(worker.database)

    def look_up(self, ask: Ask) -> Send | None:
        return self._or_miss(ask, self._by_wording, Describe(ticket=ask.ticket, errand=ask))

    def resume(self, message: Describe) -> Send | None:
        if isinstance(message.errand, Store):
            return None if message.failed else self._keep(message.errand, message)
        ask = message.errand.model_copy(update={"ticket": message.ticket})
        return self._or_miss(ask, self._by_meaning, message)

    def store(self, message: Store) -> Send | None:
        ask, answer = message.ask, message.answer
        if not self._flights.is_done(ask.job_id):
            return None
        try:
            if message.lasting and answer.status == "answered" and ask.policy.checked:
                return self._keep(message, Describe(errand=message))
            return None
        finally:
            _LOOK_UPS.labels("shared").inc(self._flights.share(message))

    def forget(self, message: Forget) -> None:
        self._cache.forget_collection(message.collection_id)

    def forget_user(self, message: Erase) -> None:
        self._cache.forget_user(message.tenant, message.user_id)
        self._worker.finish(message.job_id)

    def tend_followers(self) -> None:
        _LOOK_UPS.labels("miss").inc(self._flights.tend())

    def forget_expired(self) -> None:
        self._cache.forget_expired()

    def _or_miss(
        self, ask: Ask, step: Callable[[Ask, Key, Describe], Send | None], known: Describe
    ) -> Send | None:
        try:
            return step(ask, key_of(ask, self._settings), known)
        except Exception:
            _log.exception("look-up failed", extra={"job": ask.job_id})
            return _miss(ask)

    def _by_wording(self, ask: Ask, key: Key, known: Describe) -> Send | None:
        if entry := self._cache.get(key):
            self._serve(ask, entry, "exact")
            return None
        if not self._cache.holds_any(key):
            return self._run(ask, key)
        return (
            _ask_for("morphemes", key.text, known)
            if key.korean
            else self._by_meaning(ask, key, known)
        )

    def _by_meaning(self, ask: Ask, key: Key, known: Describe) -> Send | None:
        gist = None if known.failed else read(key.text, known.morphemes)
        if gist is None:
            return self._run(ask, key)
        likeness, undecided = Likeness.of(gist, key.scope, known.vector), False
        for entry in self._cache.with_terms(likeness.terms):
            verdict = likeness.matches(entry.likeness, self._settings.cache_similarity)
            if verdict:
                self._serve(ask, entry, "semantic")
                return None
            undecided |= verdict is None
        return _ask_for("vector", gist.text, known) if undecided else self._run(ask, key)

    def _serve(self, ask: Ask, entry: Entry, how: Literal["exact", "semantic"]) -> None:
        answer = entry.answer_to(ask, exact=how == "exact")
        self._worker.answer(ask.job_id, ask, answer, entry.revision_ids)
        _LOOK_UPS.labels(how).inc()

    def _run(self, ask: Ask, key: Key) -> Send | None:
        return None if self._flights.follow(ask, key) else _miss(ask)

    def _keep(self, delivered: Store, known: Describe) -> Send | None:
        """Write the entry with what is known of its question, and ask for the rest.

        It is checked after the write, so that no `forget` can slip in between the two.
        """
        ask, entry = delivered.ask, Entry.of(delivered)
        key = key_of(ask, self._settings)
        unread = key.korean and known.morphemes is None
        if gist := None if unread else read(key.text, known.morphemes):
            entry.likeness = Likeness.of(gist, key.scope, known.vector)
        if not self._cache.put(ask, key, entry):
            return None
        current = self._collections.version(ask.scope.collection_id) == ask.scope.version
        if not current or not self._flights.is_done(ask.job_id):
            self._cache.discard(key)
            return None
        if unread:
            return _ask_for("morphemes", key.text, known)
        return _ask_for("vector", gist.text, known) if gist and known.vector is None else None


def _ask_for(wanted: Literal["morphemes", "vector"], text: str, known: Describe) -> Send:
    message = known.model_copy(update={"wanted": wanted, "text": text})
    return Send(message, (routes.DESCRIBE, routes.RESUME))


def _miss(ask: Ask) -> Send:
    _LOOK_UPS.labels("miss").inc()
    return Send(ask, (routes.PLAN,))


def wire(worker: Worker) -> None:
    keeper = Keeper(worker)
    worker.handle(routes.LOOK_UP, keeper.look_up)
    worker.handle(routes.RESUME, keeper.resume)
    worker.handle(routes.STORE, keeper.store)
    worker.handle(routes.FORGET, keeper.forget)
    worker.handle(routes.FORGET_USER, keeper.forget_user)
    worker.every(0.25, keeper.tend_followers)
    worker.every(60, keeper.forget_expired)

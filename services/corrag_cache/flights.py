"""Identical questions in flight share one run.

Redis names the leader, and losing that only costs a second run. Followers are rows in SQL, and
keep their leases only while a cache renews them: without one, each is started again by itself.
"""

import math
import time
from collections.abc import Iterable

from sqlalchemy import Connection, delete, insert, select

from corrag import routes
from corrag.errors import Withdrawn
from corrag.messages import Ask, Store
from corrag.store.schema import jobs
from corrag.store.schema.cache import followers
from corrag.telemetry import span
from corrag.worker import Worker
from corrag_cache.entries import Entry
from corrag_cache.keys import Key

_GRACE_SECONDS = 2.0
"""How long followers wait for the `Store` of a leader that has finished."""
_LONGEST_FLIGHT = 600
_ELECT = """
local candidate, ended, seconds = unpack(ARGV)
local leader = redis.call('GET', KEYS[1])
if leader and leader ~= ended then return leader end
redis.call('SET', KEYS[1], candidate, 'EX', seconds)
return candidate
"""


class Flights:
    def __init__(self, worker: Worker) -> None:
        self._worker, self._database = worker, worker.database
        self._done_since: dict[str, float] = {}
        self._elect = worker.bus.redis.register_script(_ELECT)

    def follow(self, ask: Ask, key: Key) -> bool:
        """True if the question now waits for another's run. Otherwise it leads."""
        name = f"corrag:flight:{key.flight}"
        seconds = math.ceil(min(max(ask.deadline - time.time(), 1), _LONGEST_FLIGHT))
        ended = ""
        while (leader := self._elect([name], [ask.job_id, ended, seconds]).decode()) != ask.job_id:
            if self._join(ask, leader):
                return True
            ended = leader
        return False

    def share(self, delivered: Store) -> int:
        """Give a leader's answer to its followers. Returns how many took it."""
        query = select(followers.c.ask).filter_by(leader_id=delivered.ask.job_id)
        with self._database.read() as connection:
            asks = list(map(Ask.model_validate_json, connection.scalars(query)))
        entry, served = Entry.of(delivered), 0
        for ask in asks:
            answer = entry.answer_to(ask, exact=True)
            with span("cache.share", ask.trace):
                try:
                    served += self._worker.answer(ask.job_id, ask, answer, entry.revision_ids)
                except Withdrawn:
                    self._worker.bus.send(ask, routes.PLAN)
        self._remove(ask.job_id for ask in asks)
        return served

    def tend(self) -> int:
        """Keep followers waiting, or send them off alone. Returns how many were sent off."""
        own, leader = jobs.alias(), jobs.alias()
        waits = (own.c.state == "running") & (own.c.attempt == followers.c.attempt)
        query = (
            select(followers.c.job_id, followers.c.leader_id, leader.c.state, waits)
            .join(own, own.c.id == followers.c.job_id)
            .outerjoin(leader, leader.c.id == followers.c.leader_id)
        )
        with self._database.read() as connection:
            rows = connection.execute(query).all()
        now = time.monotonic()
        done = {leader_id for _, leader_id, state, _ in rows if state == "done"}
        self._done_since = {one: self._done_since.get(one, now) for one in done}
        expected = {one for one, since in self._done_since.items() if now - since < _GRACE_SECONDS}
        expected |= {leader_id for _, leader_id, state, _ in rows if state == "running"}
        waiting = {job_id for job_id, _, _, waits in rows if waits}
        staying = waiting & {job_id for job_id, leader_id, *_ in rows if leader_id in expected}
        self._worker.jobs.renew(staying)
        asks = self._remove({row[0] for row in rows} - staying)
        leaving = [ask for ask in asks if ask.job_id in waiting]
        for ask in leaving:
            with span("cache.release", ask.trace):
                self._worker.bus.send(ask, routes.PLAN)
        return len(leaving)

    def is_done(self, job_id: str) -> bool:
        """False too for a job that has since been erased or withdrawn."""
        with self._database.read() as connection:
            return _state(connection, job_id) == "done"

    def _join(self, ask: Ask, leader_id: str) -> bool:
        """The leader cannot finish meanwhile, so its `Store` will find the row."""
        row = {"job_id": ask.job_id, "leader_id": leader_id, "ask": ask.model_dump_json()}
        with self._database.write() as connection:
            if running := _state(connection, leader_id, hold=True) == "running":
                attempt = ask.ticket.attempt if ask.ticket else 0
                connection.execute(insert(followers).values(**row, attempt=attempt))
        return running

    def _remove(self, job_ids: Iterable[str]) -> list[Ask]:
        """Of several replicas, one gets each question."""
        if not (named := list(job_ids)):
            return []
        statement = delete(followers).where(followers.c.job_id.in_(named))
        with self._database.write() as connection:
            removed = connection.scalars(statement.returning(followers.c.ask)).all()
        return list(map(Ask.model_validate_json, removed))


def _state(connection: Connection, job_id: str, hold: bool = False) -> str | None:
    query = select(jobs.c.state).filter_by(id=job_id)
    state: str | None = connection.scalar(query.with_for_update(read=True) if hold else query)
    return state

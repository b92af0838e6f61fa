"""Which passage the model reads next, and what that has cost. SQL is the queue."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, exists, select, update

from corrag.graph.facts import Fact
from corrag.store.collections import LIVE, bump_version, line_up
from corrag.store.database import Database
from corrag.store.graph import add_facts
from corrag.store.schema import collections, jobs, passages, revisions
from corrag.store.schema.graph import graph_readings

_AFFORDABLE = collections.c.graph_spent < collections.c.graph_budget


@dataclass(frozen=True)
class Reading:
    """The right to one model call, which is already paid for."""

    collection_id: int
    revision_id: int
    passage_at: int
    text: str
    tries: int
    lease: float


class Readings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def questions_running(self) -> bool:
        with self._database.read() as connection:
            asking = exists().where(jobs.c.state == "running", jobs.c.kind == "ask")
            return bool(connection.scalar(select(asking)))

    def claim(self, seconds: float) -> Reading | None:
        """The next passage of the collection that has spent least, held for that long."""
        while due := self._due():
            with self._database.write() as connection:
                if reading := self._claim(connection, *due, seconds):
                    return reading
        return None

    def finish(self, reading: Reading, facts: Sequence[Fact]) -> None:
        """Store the facts and move on, unless the document has gone or the lease was taken."""
        with self._database.write() as connection:
            (bump_version if facts else line_up)(connection, reading.collection_id)
            held = update(graph_readings).filter_by(
                revision_id=reading.revision_id, lease=reading.lease
            )
            moved = held.values(passage_at=reading.passage_at + 1, tries=0, lease=0)
            if _is_live(connection, reading.revision_id) and connection.execute(moved).rowcount:
                add_facts(self._database, connection, reading.revision_id, facts)

    def _due(self) -> tuple[int, int] | None:
        funded = select(collections.c.id).where(_AFFORDABLE).order_by(collections.c.graph_spent)
        free = graph_readings.c.passage_at.is_not(None) & (graph_readings.c.lease < time.time())
        unread = select(revisions.c.id).outerjoin(graph_readings).order_by(revisions.c.id)
        unread = unread.where(revisions.c.state == "ready")
        unread = unread.where(graph_readings.c.revision_id.is_(None) | free)
        with self._database.read() as connection:
            for one in connection.scalars(funded).all():
                here = unread.where(revisions.c.collection_id == one).limit(1)
                if revision_id := connection.scalar(here):
                    return one, revision_id
        return None

    def _claim(
        self, connection: Connection, collection_id: int, revision_id: int, seconds: float
    ) -> Reading | None:
        line_up(connection, collection_id)
        owner, now = {"revision_id": revision_id}, time.time()
        if not _is_live(connection, revision_id):
            return None
        begun = self._database.upsert(graph_readings).on_conflict_do_nothing()
        connection.execute(begun, {**owner, "passage_at": 0, "tries": 0, "lease": 0})
        state = connection.execute(select(graph_readings).filter_by(**owner)).one()
        if state.passage_at is None or state.lease >= now:
            return None
        prose = select(*passages.c["position", "text"]).filter_by(**owner, table_id=None)
        prose = prose.where(passages.c.position >= state.passage_at).order_by(passages.c.position)
        change = update(graph_readings).filter_by(**owner)
        if (passage := connection.execute(prose.limit(1)).first()) is None:
            connection.execute(change.values(passage_at=None))
            return None
        pay = update(collections).filter_by(id=collection_id).where(_AFFORDABLE)
        if not connection.execute(pay.values(graph_spent=collections.c.graph_spent + 1)).rowcount:
            return None
        tries, lease = state.tries + 1, now + seconds
        connection.execute(change.values(tries=tries, lease=lease))
        return Reading(collection_id, revision_id, passage.position, passage.text, tries, lease)


def _is_live(connection: Connection, revision_id: int) -> bool:
    return connection.scalar(select(revisions.c.state).filter_by(id=revision_id)) in LIVE

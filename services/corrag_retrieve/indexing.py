"""Drives the indexer: one replica at a time, and past documents that it cannot get through."""

import threading
from contextlib import nullcontext
from typing import Any

from sqlalchemy import delete, func, select, update

from corrag import routes
from corrag.messages import Message
from corrag.outages import explain
from corrag.store.database import Database
from corrag.store.jobs import CRASHES_IN_COMPANY
from corrag.store.lines import Line
from corrag.store.parking import PARKED_REVISION
from corrag.store.schema import job_revisions, jobs, revisions
from corrag.store.schema.jobs import unfinished
from corrag.worker import Send, Worker, service_failed
from corrag_retrieve.backlog import Backlog
from corrag_retrieve.indexer import Indexer

_FAILURES_BORNE = 5
_UNINDEXED = revisions.c.state.in_(["parsed", "keyword"])


class WaryBacklog(Backlog):
    """Notes each batch before it is begun, so that a crash leaves a record of who was in it."""

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self.begun: set[int] = set()
        self._suspects: set[int] = set()

    def review(self) -> bool:
        """Park what failed alone. True if there is a revision that must now be tried alone."""
        query = select(*unfinished.c["revision_id", "tries"]).join(revisions)
        with self._database.read() as connection:
            rows = connection.execute(query.where(~unfinished.c.parked, _UNINDEXED)).all()
        self.begun = set()
        self._suspects = {row.revision_id for row in rows if row.tries == CRASHES_IN_COMPANY}
        if any(row.tries > CRASHES_IN_COMPANY for row in rows):
            guilty = update(unfinished).where(unfinished.c.tries > CRASHES_IN_COMPANY)
            self._write(guilty.values(parked=True))
        return bool(self._suspects)

    def waiting(self, stage: int, limit: int) -> list[Any]:
        rows = super().waiting(stage, limit)
        if suspects := self._suspects & {row.revision_id for row in rows}:
            rows = [row for row in rows if row.revision_id == min(suspects)]
        if begun := {row.revision_id for row in rows}:
            noted = self._database.upsert(unfinished).values(
                [{"revision_id": one, "tries": 1, "parked": False} for one in begun]
            )
            again = {"tries": unfinished.c.tries + 1}
            self._write(noted.on_conflict_do_update(index_elements=["revision_id"], set_=again))
            self.begun |= begun
        return rows

    def acquit(self) -> None:
        """The batch was finished, or failed through no fault of its own."""
        if self.begun:
            self._write(delete(unfinished).where(unfinished.c.revision_id.in_(self.begun)))

    def blocked_jobs(self) -> dict[str, str]:
        """The jobs that wait for a parked revision, each with the id of one such document."""
        query = select(jobs.c.id, func.min(revisions.c.document_id)).group_by(jobs.c.id)
        query = query.select_from(jobs.join(job_revisions).join(revisions))
        query = query.where(jobs.c.state == "running", jobs.c.lease.is_(None))
        with self._database.read() as connection:
            rows = connection.execute(query.where(PARKED_REVISION, _UNINDEXED))
            return {job_id: document_id for job_id, document_id in rows}  # noqa: C416

    def _write(self, statement: Any) -> None:
        with self._database.write() as connection:
            connection.execute(statement)


class Indexing:
    """One batch at a time, in one thread at most."""

    def __init__(self, worker: Worker, indexer: Indexer, backlog: WaryBacklog) -> None:
        self._worker, self._indexer, self._backlog = worker, indexer, backlog
        self._line = Line(worker.database, "corrag.index", at_once=1)
        self._busy = threading.Lock()
        self._failures = 0

    def advance(self, _: Message) -> Send | None:
        if not self._busy.acquire(blocking=False):
            return None
        try:
            with self._line.place() as turn:
                more = turn.is_set() and self._step()
        finally:
            self._busy.release()
        return Send(Message(), (routes.INDEX,)) if more else None

    def nudge(self) -> None:
        """Picks up what a crash or a lost message left behind."""
        bus = self._worker.bus
        if not self._busy.locked() and self._backlog.pending() and not bus.redis.llen("index"):
            bus.send(Message(), routes.INDEX)

    def _step(self) -> bool:
        try:
            with self._worker.room.alone() if self._backlog.review() else nullcontext():
                more = self._indexer.step()
        except Exception as error:
            self._note_failure(error)
            raise
        else:
            self._backlog.acquit()
        finally:
            self._settle()
        self._failures = 0
        return more

    def _settle(self) -> None:
        for job_id in self._backlog.jobs(settled=True):
            self._worker.finish(job_id)
        for job_id, document_id in self._backlog.blocked_jobs().items():
            told = f"{document_id!r} kept stopping the indexer, even alone."
            self._worker.park(job_id, routes.INDEX.name, told)

    def _note_failure(self, error: Exception) -> None:
        """Those who wait are told in the end. The work itself stays in the backlog."""
        if told := explain(error):
            self._backlog.acquit()
        elif self._backlog.begun:
            return  # it counts against the batch
        self._failures += 1
        if self._failures >= _FAILURES_BORNE:
            for job_id in self._backlog.jobs(settled=False):
                self._worker.fail(job_id, told or service_failed("retrieve"))

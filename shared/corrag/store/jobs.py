"""Job rows. A request is accepted once it has one, and finished by a compare-and-set on it."""

import time
import uuid
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from sqlalchemy import Connection, delete, exists, insert, or_, select, update

from corrag.errors import NotFound, Withdrawn
from corrag.messages import Message, Ticket
from corrag.metrics import count_failure
from corrag.schemas import Problem
from corrag.schemas.jobs import Kind as Kind
from corrag.store.collections import LIVE
from corrag.store.database import Database
from corrag.store.schema import collections, job_revisions, jobs, revisions
from corrag.telemetry import trace_context

LEASE_SECONDS = 6.0
CRASHES_IN_COMPANY = 2
"""After so many, work is tried alone. If it crashes then too, it is parked."""
CALLS = ("search", "verify", "graph")
"""The kinds of job that nobody can come back for."""
UNHELD = {"holder": None, "task": None, "patience": None}
M = TypeVar("M", bound=Message)


@dataclass(frozen=True)
class JobRow:
    id: str
    tenant: str
    kind: Kind
    state: Literal["running", "done", "failed"]
    attempt: int
    hop: int
    created: float
    lease: float | None
    deadline: float
    collection_id: int | None
    user_id: str | None
    owner: str | None
    conversation_id: str | None
    error: dict[str, Any] | None
    message: str
    result: str | None
    holder: str | None = None
    task: str | None = None
    patience: float | None = None
    suspect: str | None = None
    crashes: int = 0
    parked: float | None = None


@dataclass(frozen=True)
class Lease:
    job_id: str
    tenant: str
    until: float | None
    deadline: float
    patience: float | None


def create(
    connection: Connection,
    tenant: str,
    kind: Kind,
    message: M,
    timeout: float,
    lease: float | None = LEASE_SECONDS,
    **whose: object,
) -> M:
    """Accept a job, inside the caller's transaction. Returns the message with its first ticket.

    `whose` are further columns: the collection, user, owner and conversation.
    """
    now = time.time()
    message = message.model_copy(update={"trace": trace_context()})
    ticket = Ticket(job_id=uuid.uuid4().hex, deadline=now + timeout)
    connection.execute(
        insert(jobs),
        {
            "id": ticket.job_id,
            "tenant": tenant,
            "kind": kind,
            "state": "running",
            "attempt": 0,
            "hop": 0,
            "created": now,
            "lease": lease and now + lease,
            "deadline": ticket.deadline,
            **whose,
            "message": message.model_dump_json(),
        },
    )
    return message.model_copy(update={"ticket": ticket})


def link(connection: Connection, job_id: str, revision_ids: Collection[int]) -> None:
    rows = [{"job_id": job_id, "revision_id": one, "unchanged": False} for one in revision_ids]
    if rows:
        connection.execute(insert(job_revisions), rows)


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, tenant: str, job_id: str) -> JobRow:
        job = self._newest(jobs.c.id == job_id, jobs.c.tenant == tenant)
        if job is None:
            raise NotFound("There is no such job. Finished jobs are kept for CORRAG_JOB_DAYS days.")
        return job

    def latest(self, tenant: str, owner: str, conversation_id: str) -> JobRow | None:
        whose = jobs.c.tenant == tenant, jobs.c.owner == owner
        return self._newest(jobs.c.conversation_id == conversation_id, *whose)

    def claim(self, ticket: Ticket, holder: str | None = None, task: str | None = None) -> bool:
        """Spend a ticket. False for a second copy, a replaced attempt or a finished job."""
        taken: dict[str, object] = {"hop": ticket.hop + 1, "lease": time.time() + LEASE_SECONDS}
        if task and service_of(task) != "cache":
            taken["patience"] = None
        return self._update([ticket.job_id], *_holds(ticket), holder=holder, task=task, **taken)

    def renew(self, job_ids: Collection[str]) -> None:
        if job_ids:
            self._update(job_ids, jobs.c.lease.is_not(None), lease=time.time() + LEASE_SECONDS)

    def let_go(self, job_ids: Collection[str], holder: str) -> None:
        """The holder has done its part, so its death is no longer held against these jobs."""
        if job_ids:
            self._update(job_ids, jobs.c.holder == holder, holder=None, task=None)

    def attempts(self, job_ids: Collection[str]) -> dict[str, int]:
        """The current attempt of each of these jobs that still runs."""
        query = select(*jobs.c["id", "attempt"]).filter_by(state="running")
        with self._database.read() as connection:
            rows = connection.execute(query.where(jobs.c.id.in_(job_ids)))
            return {row.id: row.attempt for row in rows}

    def wait_for_cache(self, ticket: Ticket, until: float | None) -> None:
        """Past that moment, a question is started again without the cache. None ends the wait."""
        self._update([ticket.job_id], *_holds(ticket), jobs.c.kind == "ask", patience=until)

    def release(self, job_id: str) -> None:
        """Leave a job to the indexer, which needs no message to find it."""
        self._update([job_id], lease=None)

    def finish(self, job_id: str, result: str | None = None, sources: Collection[int] = ()) -> bool:
        """False if the job had ended already.

        `sources` are the revisions that the result draws on. If one of them is no longer in its
        collection, this raises `Withdrawn` and the job stays as it is.
        """
        with self._database.write() as connection:
            _hold(connection, set(sources))
            if finished := _change(connection, [job_id], state="done", result=result):
                link(connection, job_id, set(sources))
        return finished

    def fail(self, job_id: str, problem: Problem, **values: object) -> bool:
        failed = self._update([job_id], state="failed", error=problem.model_dump(), **values)
        if failed and problem.status >= 500 and (job := self._newest(jobs.c.id == job_id)):
            count_failure(job.kind, problem.status)
        return failed

    def due(self, moment: float) -> list[Lease]:
        """The running jobs whose lease, deadline or patience ends before then, oldest first."""
        ends = jobs.c["lease", "deadline", "patience"]
        query = select(*jobs.c["id", "tenant"], *ends).filter_by(state="running")
        query = query.where(or_(*(end < moment for end in ends)))
        with self._database.read() as connection:
            return [Lease(*row) for row in connection.execute(query.order_by(jobs.c.created))]

    def restart(self, job: JobRow) -> Ticket | None:
        """The first ticket of a new attempt, unless the job has moved since it was read.

        The row takes on `job.suspect` and `job.crashes`.
        """
        ticket = Ticket(job_id=job.id, attempt=job.attempt + 1, deadline=job.deadline)
        if job.suspect and job.crashes >= CRASHES_IN_COMPANY:
            ticket.alone_in = service_of(job.suspect)
        unmoved = (jobs.c.attempt == job.attempt, jobs.c.lease == job.lease)
        fresh = {"attempt": ticket.attempt, "hop": 0, "lease": time.time() + LEASE_SECONDS}
        record = {"suspect": job.suspect, "crashes": job.crashes}
        return ticket if self._update([job.id], *unmoved, **fresh, **record, **UNHELD) else None

    def forget(self, job_id: str) -> None:
        with self._database.write() as connection:
            connection.execute(delete(jobs).where(jobs.c.id == job_id))

    def forget_before(self, moment: float) -> None:
        """Drop old jobs, searches and checks that nobody collected, and ids that no job reports."""
        old = jobs.c.state.in_(["done", "failed"]) & (jobs.c.created < moment)
        stranded = jobs.c.kind.in_(CALLS) & (jobs.c.deadline < time.time() - 60)
        reported = exists().where(job_revisions.c.revision_id == revisions.c.id)
        empty = revisions.c.state.in_(["purged", "failed"])
        with self._database.write() as connection:
            connection.execute(delete(jobs).where(old | stranded))
            connection.execute(delete(revisions).where(empty, ~reported))

    def _newest(self, *conditions: Any) -> JobRow | None:
        query = select(jobs).where(*conditions).order_by(jobs.c.created.desc()).limit(1)
        with self._database.read() as connection:
            row = connection.execute(query).mappings().first()
        return JobRow(**row) if row else None

    def _update(self, job_ids: Collection[str], *conditions: Any, **values: object) -> bool:
        with self._database.write() as connection:
            return _change(connection, job_ids, *conditions, **values)


def service_of(task: str) -> str:
    return task.partition(".")[0]


def _holds(ticket: Ticket) -> tuple[Any, ...]:
    return jobs.c.attempt == ticket.attempt, jobs.c.hop == ticket.hop


def _change(
    connection: Connection, job_ids: Collection[str], *conditions: Any, **values: object
) -> bool:
    running = (jobs.c.id.in_(job_ids), jobs.c.state == "running", *conditions)
    return connection.execute(update(jobs).where(*running).values(**values)).rowcount > 0


def _hold(connection: Connection, revision_ids: set[int]) -> None:
    """Keep these revisions in force until the transaction ends, by locking their collection."""
    if not revision_ids:
        return
    named = revisions.c.id.in_(revision_ids)
    owners = collections.c.id.in_(select(revisions.c.collection_id).where(named))
    connection.execute(select(collections.c.id).where(owners).with_for_update(read=True))
    live = select(revisions.c.id).where(named, revisions.c.state.in_(LIVE))
    if set(connection.scalars(live)) != revision_ids:
        raise Withdrawn

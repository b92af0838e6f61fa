"""Job rows. A request is accepted once it has one, and finished by a compare-and-set on it."""

import time
import uuid
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from sqlalchemy import Connection, delete, exists, insert, select, update

from corrag.errors import NotFound, Withdrawn
from corrag.messages import Message, Ticket
from corrag.schemas import Problem
from corrag.store.collections import LIVE
from corrag.store.database import Database
from corrag.store.schema import collections, job_revisions, jobs, revisions
from corrag.telemetry import trace_context

LEASE_SECONDS = 6.0
Kind = Literal["ask", "upload", "delete", "search", "verify", "erase"]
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


@dataclass(frozen=True)
class Lease:
    job_id: str
    tenant: str
    until: float | None
    deadline: float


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


def withdraw_answers(connection: Connection, revision_ids: Collection[int]) -> None:
    """A stored answer quotes its evidence, so it goes when one of its sources does."""
    drawn = select(job_revisions.c.job_id).where(job_revisions.c.revision_id.in_(revision_ids))
    gone = {"state": "failed", "result": None, "error": Withdrawn().problem().model_dump()}
    connection.execute(update(jobs).where(jobs.c.id.in_(drawn), jobs.c.kind == "ask").values(gone))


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

    def claim(self, ticket: Ticket) -> bool:
        """Spend a ticket. False for a second copy, a replaced attempt or a finished job."""
        current = (jobs.c.attempt == ticket.attempt, jobs.c.hop == ticket.hop)
        lease = time.time() + LEASE_SECONDS
        return self._update([ticket.job_id], *current, hop=ticket.hop + 1, lease=lease)

    def renew(self, job_ids: Collection[str]) -> None:
        if job_ids:
            self._update(job_ids, jobs.c.lease.is_not(None), lease=time.time() + LEASE_SECONDS)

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

    def fail(self, job_id: str, problem: Problem) -> bool:
        return self._update([job_id], state="failed", error=problem.model_dump())

    def due(self, moment: float) -> list[Lease]:
        """The running jobs whose lease or deadline ends before that moment, oldest first."""
        query = select(*jobs.c["id", "tenant", "lease", "deadline"]).filter_by(state="running")
        query = query.where((jobs.c.lease < moment) | (jobs.c.deadline < moment))
        with self._database.read() as connection:
            return [Lease(*row) for row in connection.execute(query.order_by(jobs.c.created))]

    def restart(self, job: JobRow) -> Ticket | None:
        """The first ticket of a new attempt, unless the job has moved since it was read."""
        ticket = Ticket(job_id=job.id, attempt=job.attempt + 1, deadline=job.deadline)
        unmoved = (jobs.c.attempt == job.attempt, jobs.c.lease == job.lease)
        lease = time.time() + LEASE_SECONDS
        won = self._update([job.id], *unmoved, attempt=ticket.attempt, hop=0, lease=lease)
        return ticket if won else None

    def forget(self, job_id: str) -> None:
        with self._database.write() as connection:
            connection.execute(delete(jobs).where(jobs.c.id == job_id))

    def forget_before(self, moment: float) -> None:
        """Drop old jobs, searches and checks that nobody collected, and ids that no job reports."""
        old = jobs.c.state.in_(["done", "failed"]) & (jobs.c.created < moment)
        stranded = jobs.c.kind.in_(["search", "verify"]) & (jobs.c.deadline < time.time() - 60)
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

"""Refuses new work at once when too much is under way, which is what bounds the queues."""

import time

from sqlalchemy import Connection, func, select

from corrag.errors import TooManyRequests, Unavailable
from corrag.metrics import counter
from corrag.store.jobs import CALLS
from corrag.store.schema import jobs
from corrag_gateway.backend import Backend

_QUESTIONS = ("ask", "erase", *CALLS)
_REFUSED = counter(
    "corrag_refusals",
    "Work refused for lack of room.",
    kind=("upload", *_QUESTIONS),
    status=(429, 503),
)


def admit(backend: Backend, connection: Connection, job_id: str) -> None:
    """Call it in the transaction that has created the job, which a refusal undoes.

    A tenant may hold as many places as are still free: half of them if it is alone, and a third
    each if there are two. So a few busy tenants always leave room for the others.
    """
    tenant, kind = connection.execute(select(*jobs.c["tenant", "kind"]).filter_by(id=job_id)).one()
    uploading = kind == "upload"
    kinds, name, wait = (["upload"], "uploads", 10) if uploading else (_QUESTIONS, "questions", 2)
    query = select(func.count(), func.count().filter(jobs.c.tenant == tenant))
    query = query.where(jobs.c.state == "running", jobs.c.kind.in_(kinds), jobs.c.id != job_id)
    backend.database.serialize(connection, f"corrag.admit.{name}")
    taken, own = connection.execute(query.where(jobs.c.deadline > time.time())).one()
    free = getattr(backend.settings, f"max_{name}") - taken
    advice = f"Try again shortly, or raise CORRAG_MAX_{name.upper()}."
    if own and own >= free:
        _REFUSED.labels(kind, 429).inc()
        raise TooManyRequests(f"You have {own} {name} under way, your share. {advice}", wait)
    if free <= 0:
        _REFUSED.labels(kind, 503).inc()
        raise Unavailable(f"Too many {name} are under way. {advice}", wait)

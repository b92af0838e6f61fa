"""Jobs that were set aside."""

import contextlib
from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Query

from corrag import schemas
from corrag.errors import NotFound
from corrag.schemas import Problem
from corrag.schemas.jobs import ParkedJob
from corrag.store.jobs import JobRow
from corrag.store.parking import Parking
from corrag_gateway.access import Admin, Caller
from corrag_gateway.backend import Backend, Services
from corrag_gateway.jobs import JobId

router = APIRouter(prefix="/parked", tags=["parked"])


@router.get("")
def list_parked(
    caller: Admin, backend: Services, limit: Annotated[int, Query(ge=1, le=10_000)] = 1_000
) -> list[ParkedJob]:
    """The jobs that kept killing a worker or could not be read, newest first."""
    rows = Parking(backend.database).of(caller.tenant, limit)
    return [_summary(row) for row in rows if _oversees(caller, backend, row)]


@router.post("/{job_id}/replay", status_code=202)
def replay_parked(job_id: JobId, caller: Admin, backend: Services) -> schemas.Job:
    """Run a parked job again, under the same id. One more crash parks it again."""
    with contextlib.suppress(NotFound):
        row = backend.jobs.get(caller.tenant, job_id)
        if row.parked and _oversees(caller, backend, row):
            Parking(backend.database).replay(row, backend.settings)
            return schemas.Job(id=row.id, kind=row.kind, state="running")
    raise NotFound("There is no such parked job.")


def _oversees(caller: Caller, backend: Backend, row: JobRow) -> bool:
    """An admin who is bound to collections or groups sees only the jobs that it could fetch."""
    unbound = caller.grant.collections is None and caller.groups is None
    return unbound or caller.sees(backend, row)


def _summary(row: JobRow) -> ParkedJob:
    return ParkedJob(
        id=row.id,
        kind=row.kind,
        parked=datetime.fromtimestamp(row.parked or 0, UTC),
        task=row.suspect,
        attempts=row.attempt + 1,
        detail=Problem(**row.error or {}).detail,
    )

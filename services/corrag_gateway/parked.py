"""Jobs that were set aside."""

from typing import Annotated

from fastapi import APIRouter, Query

from corrag import schemas
from corrag.schemas.jobs import ParkedJob
from corrag.store.parking import Parking
from corrag_gateway.access import Admin
from corrag_gateway.backend import Services
from corrag_gateway.jobs import JobId, describe

router = APIRouter(prefix="/parked", tags=["parked"])


@router.get("")
def list_parked(
    caller: Admin, backend: Services, limit: Annotated[int, Query(ge=1, le=10_000)] = 1_000
) -> list[ParkedJob]:
    """The jobs that kept killing a worker or could not be read, newest first."""
    return Parking(backend.database).of(caller.tenant, limit)


@router.post("/{job_id}/replay", status_code=202)
def replay_parked(job_id: JobId, caller: Admin, backend: Services) -> schemas.Job:
    """Run a parked job again, under the same id. One more crash parks it again."""
    Parking(backend.database).replay(caller.tenant, job_id, backend.settings)
    return describe(backend, backend.jobs.get(caller.tenant, job_id))

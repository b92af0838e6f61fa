"""Polling and following a job."""

import logging
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Header, Path, Query, Response
from fastapi.concurrency import run_in_threadpool
from sse_starlette import EventSourceResponse, ServerSentEvent

from corrag import schemas
from corrag.store.jobs import JobRow
from corrag_gateway.access import Asker
from corrag_gateway.backend import Backend, Event, Services
from corrag_gateway.problems import problem_of

router = APIRouter(tags=["jobs"])

JobId = Annotated[schemas.Identifier, Path()]
_log = logging.getLogger("corrag.gateway")


@router.get("/jobs/{job_id}")
async def get_job(
    job_id: JobId,
    caller: Asker,
    backend: Services,
    wait: Annotated[bool, Query(description="Reply once the job has ended.")] = False,
) -> schemas.Job:
    """A job's state and progress, and its answer once it has one."""
    row = await run_in_threadpool(caller.job, backend, job_id)
    if wait and row.state == "running":
        row = await backend.ended(caller.tenant, job_id)
    return await run_in_threadpool(describe, backend, row)


@router.delete("/jobs/{job_id}")
def cancel_job(job_id: JobId, caller: Asker, backend: Services) -> schemas.Job:
    """Cancel a question. One that has ended stays as it is."""
    backend.cancel(caller.job(backend, job_id))
    return describe(backend, caller.job(backend, job_id))


@router.get("/jobs/{job_id}/events", response_class=EventSourceResponse)
async def follow_job(
    job_id: JobId,
    caller: Asker,
    backend: Services,
    last_event_id: Annotated[str, Header(pattern=r"^(\d{1,18}(-\d{1,18})?)?$")] = "",
) -> EventSourceResponse:
    """Server-sent events: `searching`, `writing` and `checking`, then always `final`, the job."""
    kind = (await run_in_threadpool(caller.job, backend, job_id)).kind

    async def events() -> AsyncIterator[ServerSentEvent]:
        try:
            async for item in backend.follow(caller.tenant, job_id, last_event_id or "0"):
                if isinstance(item, Event):
                    yield ServerSentEvent(item.data, event=item.name, id=item.id)
                else:
                    job = await run_in_threadpool(describe, backend, item)
                    yield ServerSentEvent(job.model_dump_json(), event="final")
        except Exception as error:
            _log.exception("lost sight of the job", extra={"job": job_id})
            job = schemas.Job(id=job_id, kind=kind, state="running", error=problem_of(error))
            yield ServerSentEvent(job.model_dump_json(), event="final")

    return EventSourceResponse(events())


def describe(backend: Backend, row: JobRow) -> schemas.Job:
    job = schemas.Job(id=row.id, kind=row.kind, state=row.state, error=backend.problem_of(row))
    if row.kind == "upload":
        job.progress, job.documents = backend.uploads.status(row.id)
    if row.kind == "ask" and row.result:
        job.answer = schemas.Answer.model_validate_json(row.result)
    if row.state == "done":
        job.progress = 1
    return job


async def accepted(backend: Backend, tenant: str, job_id: str) -> Response:
    job = await run_in_threadpool(lambda: describe(backend, backend.jobs.get(tenant, job_id)))
    return Response(
        job.model_dump_json(), 202, {"Location": f"/v1/jobs/{job_id}"}, "application/json"
    )

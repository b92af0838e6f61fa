"""What the routes work with: the stores, the bus, and waiting for a job."""

import asyncio
import contextlib
import logging
import math
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated, Any

import redis.asyncio
from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from kombu.exceptions import KombuError
from pydantic import ValidationError
from redis import RedisError
from sqlalchemy.exc import SQLAlchemyError

from corrag.bus import FINAL, SOCKET_SECONDS, Bus, events_key, redis_url
from corrag.errors import Conflict, CorragError, DeadlineExceeded, Unavailable, from_problem
from corrag.messages import Ask
from corrag.outages import explain
from corrag.packs import load_pack
from corrag.routes import M, Route
from corrag.schemas import Problem
from corrag.settings import Settings
from corrag.store.collections import Collections
from corrag.store.database import Database
from corrag.store.jobs import JobRow, Jobs
from corrag.store.library import Library
from corrag.store.uploads import Uploads

_POLL_SECONDS = 1.0
_log = logging.getLogger("corrag.gateway")


@dataclass(frozen=True)
class Event:
    id: str
    name: str
    data: str


class LostSight(Unavailable):
    """The job goes on, but this gateway can follow it no longer."""

    def __init__(self, cause: str, job_id: str) -> None:
        super().__init__(f"{cause} The job is not lost: fetch /v1/jobs/{job_id}.")
        self.cause = cause


class Backend:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database.ready(settings)
        self.collections = Collections(self.database)
        self.jobs = Jobs(self.database)
        self.library = Library(self.database)
        self.uploads = Uploads(self.database)
        self.redis: Any = redis.asyncio.Redis.from_url(
            redis_url(settings),
            socket_timeout=SOCKET_SECONDS,
            decode_responses=True,
            max_connections=10_000,
        )
        self._bus = Bus("gateway", settings)
        self.closes_at = math.inf
        """When a stopping gateway gives up on those who still wait."""

    def dispatch(self, message: M, *routes: Route[M]) -> None:
        """The job has its row, so if Redis is away the coordinator starts it later."""
        try:
            self._bus.send(message, *routes)
        except (KombuError, RedisError, OSError):
            _log.exception("left to its lease", extra={"job": message.job_id})

    def cancel(self, job: JobRow) -> None:
        """Whichever worker has the question drops it, and its model call, within a second or so."""
        if job.kind != "ask":
            raise Conflict("Only a question can be cancelled. To undo an upload, delete its files.")
        if self.jobs.fail(job.id, Conflict("The question was cancelled.").problem()):
            self._bus.emit(job.id, FINAL)

    async def follow(
        self, tenant: str, job_id: str, after: str = "0"
    ) -> AsyncIterator[Event | JobRow]:
        """The job's events, and last its row. Redis may fail, and so may SQL for a while."""
        patience = self.settings.database_timeout
        gives_up = time.time() + patience
        while time.time() < self.closes_at:
            events = await self._read(job_id, after)
            after = events[-1].id if events else after
            for event in (one for one in events if one.name != FINAL):
                yield event
            if events and all(event.name != FINAL for event in events):
                continue
            try:
                job = await run_in_threadpool(self._look, tenant, job_id)
            except SQLAlchemyError as error:
                if time.time() < gives_up:
                    continue
                raise LostSight(str(explain(error) or "The database failed."), job_id) from error
            gives_up = min(time.time() + patience, job.deadline)
            if job.state != "running":
                yield job
                return
        raise LostSight("This gateway is stopping.", job_id)

    async def ended(self, tenant: str, job_id: str) -> JobRow:
        job = [item async for item in self.follow(tenant, job_id)][-1]
        assert isinstance(job, JobRow)
        return job

    async def wait(self, tenant: str, job_id: str) -> JobRow:
        """The finished job. Raises the error of a failed one."""
        job = await self.ended(tenant, job_id)
        if problem := self.problem_of(job):
            raise from_problem(problem)
        return job

    def problem_of(self, job: JobRow) -> Problem | None:
        """A question that failed still gets its urgent notices."""
        problem = Problem(**job.error) if job.error else None
        if problem and job.kind == "ask":
            with contextlib.suppress(CorragError, ValidationError):
                ask = Ask.model_validate_json(job.message)
                urgent = load_pack(ask.scope.pack, self.settings.packs_folder).urgent(ask.question)
                problem.detail = " ".join([*urgent, problem.detail])
        return problem

    def _look(self, tenant: str, job_id: str) -> JobRow:
        job = self.jobs.get(tenant, job_id)
        if job.state == "running" and job.deadline < time.time():
            self.jobs.fail(job_id, DeadlineExceeded().problem())
            return self.jobs.get(tenant, job_id)
        return job

    async def _read(self, job_id: str, after: str) -> list[Event]:
        try:
            streams = await self.redis.xread(
                {events_key(job_id): after}, block=int(_POLL_SECONDS * 1000)
            )
        except (RedisError, OSError):
            await asyncio.sleep(_POLL_SECONDS)
            return []
        entries = [entry for _, entries in streams or () for entry in entries]
        return [Event(key, fields["event"], fields["data"]) for key, fields in entries]


async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


Services = Annotated[Backend, Depends(_backend)]

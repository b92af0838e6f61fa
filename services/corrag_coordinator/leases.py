"""Starts a job again when its lease runs out, so a dead worker or an empty Redis loses nothing."""

import contextlib
import time
from dataclasses import replace
from typing import Any, get_args

from pydantic import ValidationError

from corrag import routes
from corrag.errors import DeadlineExceeded, NotFound
from corrag.metrics import counter
from corrag.routes import Route
from corrag.store.jobs import CRASHES_IN_COMPANY, LEASE_SECONDS, JobRow, Kind, service_of
from corrag.telemetry import span
from corrag.worker import Worker
from corrag_coordinator.gauges import Gauges

_REDRIVES = counter(
    "corrag_redrives",
    "Jobs started again after a fault.",
    kind=get_args(Kind),
    cause=("cache", "crash", "lost"),
)
_MOST_ATTEMPTS = 20
_SETTLING_SECONDS = 2
_FIRST_TASK: dict[str, Route[Any]] = {
    "ask": routes.RECALL,
    "erase": routes.ERASE,
    "upload": routes.PARSE,
    "search": routes.SEARCH,
    "verify": routes.VERIFY,
    "graph": routes.EXPLORE,
}


class Leases:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._settled = 0.0

    def sweep(self) -> None:
        """After an outage of SQL every lease has run out, so the workers get time to renew."""
        try:
            self._sweep()
        except Exception:
            self._settled = time.monotonic() + _SETTLING_SECONDS
            raise

    def forget_old_jobs(self) -> None:
        self._worker.jobs.forget_before(time.time() - self._worker.settings.job_days * 86_400)

    def trim_queues(self) -> None:
        """Else an unread queue would keep every question that expired or was cancelled."""
        for queue in routes.WORKERS:
            self._worker.bus.drop_ended(queue, self._worker.jobs.attempts)

    def _sweep(self) -> None:
        """A job that waits in a queue keeps its lease, with enough left to outlast its pick-up."""
        jobs, now = self._worker.jobs, time.time()
        soon = now + LEASE_SECONDS / 2
        due = jobs.due(soon)
        ending = any(one.until and one.until < soon for one in due)
        queued = self._worker.bus.waiting_jobs(routes.WORKERS) if ending else set()
        jobs.renew(queued)
        for one in due:
            lapsed = _past(one.until) and one.job_id not in queued
            if one.deadline < now:
                self._worker.fail(one.job_id, DeadlineExceeded())
            elif (lapsed or _past(one.patience)) and time.monotonic() > self._settled:
                with contextlib.suppress(NotFound):  # its caller has collected it
                    self._recover(jobs.get(one.tenant, one.job_id))

    def _recover(self, job: JobRow) -> None:
        if _past(job.patience):
            self._redrive(job, "cache")
        elif _past(job.lease):
            self._redrive(_blamed(job), "crash" if job.task else "lost")

    def _redrive(self, job: JobRow, cause: str) -> None:
        if job.crashes > CRASHES_IN_COMPANY:
            told = f"The job kept killing the {service_of(job.suspect or '')} service, even alone."
            return self._worker.park(job.id, job.suspect, told)
        if (job.attempt + 1) % _MOST_ATTEMPTS == 0:  # a replay gets as many again
            told = f"The job was interrupted {_MOST_ATTEMPTS} times. Check the services' logs."
            return self._worker.park(job.id, job.suspect, told)
        route = _FIRST_TASK[job.kind]
        try:
            message = route.message.model_validate_json(job.message)
        except ValidationError:
            return self._worker.park(job.id, route.name, "The stored job could not be read.")
        if ticket := self._worker.jobs.restart(job):
            _REDRIVES.labels(job.kind, cause).inc()
            with span("coordinator.redrive", message.trace):
                self._worker.bus.send(message.model_copy(update={"ticket": ticket}), route)
        return None


def _past(moment: float | None) -> bool:
    return moment is not None and moment < time.time()


def _blamed(job: JobRow) -> JobRow:
    """A lease that ran out in a task means that its worker died. Another service's count anew."""
    if job.task is None:
        return job
    again = job.suspect and service_of(job.suspect) == service_of(job.task)
    return replace(job, suspect=job.task, crashes=job.crashes + 1 if again else 1)


def wire(worker: Worker) -> None:
    leases = Leases(worker)
    worker.every(0.2, leases.sweep)
    worker.every(10, leases.trim_queues)
    worker.every(3_600, leases.forget_old_jobs)
    worker.every(2, Gauges(worker).measure)

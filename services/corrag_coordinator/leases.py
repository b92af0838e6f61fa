"""Starts a job again when its lease runs out, so a dead worker or an empty Redis loses nothing."""

import contextlib
import time
from typing import Any

from prometheus_client import Counter

from corrag import routes
from corrag.errors import DeadlineExceeded, NotFound, Unavailable
from corrag.routes import Route
from corrag.store.jobs import LEASE_SECONDS, JobRow
from corrag.telemetry import span
from corrag.worker import Worker

_REDRIVES = Counter("corrag_redrives", "Jobs started again after a fault.", ["kind"])
_MOST_ATTEMPTS = 8
_FIRST_TASK: dict[str, Route[Any]] = {
    "ask": routes.RECALL,
    "erase": routes.ERASE,
    "upload": routes.PARSE,
    "search": routes.SEARCH,
    "verify": routes.VERIFY,
}
_WORTH_WAITING_FOR = tuple(queue for queue in routes.QUEUES if queue not in ("cache", "index"))


class Leases:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def sweep(self) -> None:
        """A job that waits in a queue keeps its lease, with enough left to outlast its pick-up."""
        jobs, now = self._worker.jobs, time.time()
        due = jobs.due(now + LEASE_SECONDS / 2)
        queued = self._worker.bus.waiting_jobs(_WORTH_WAITING_FOR) if due else set()
        jobs.renew([one.job_id for one in due if one.job_id in queued])
        for one in due:
            if one.deadline < now:
                self._worker.fail(one.job_id, DeadlineExceeded())
            elif one.until and one.until < now and one.job_id not in queued:
                with contextlib.suppress(NotFound):  # its caller has collected it
                    self._redrive(jobs.get(one.tenant, one.job_id))

    def forget_old_jobs(self) -> None:
        self._worker.jobs.forget_before(time.time() - self._worker.settings.job_days * 86_400)

    def _redrive(self, job: JobRow) -> None:
        if job.lease is None or job.lease > time.time():
            return
        if job.attempt + 1 >= _MOST_ATTEMPTS:
            lost = f"The job was interrupted {_MOST_ATTEMPTS} times. Check the services' logs."
            self._worker.fail(job.id, Unavailable(lost))
        elif ticket := self._worker.jobs.restart(job):
            _REDRIVES.labels(job.kind).inc()
            route = _FIRST_TASK[job.kind]
            message = route.message.model_validate_json(job.message)
            with span("coordinator.redrive", message.trace):
                self._worker.bus.send(message.model_copy(update={"ticket": ticket}), route)

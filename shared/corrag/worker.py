"""What every worker shares: one task wrapper, with tickets, deadlines and telemetry."""

import logging
import signal
import sys
import threading
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from celery import signals
from celery.worker import state
from prometheus_client import Counter, Histogram
from pydantic import BaseModel

from corrag import routes
from corrag.bus import FINAL, Bus, alive_key, job_of, pack
from corrag.errors import CorragError, DeadlineExceeded, Unavailable
from corrag.messages import Ask, Message, Round
from corrag.personal import addressed
from corrag.routes import M, Route
from corrag.schemas import Answer
from corrag.settings import Settings, load_settings
from corrag.store.database import Database
from corrag.store.jobs import Jobs
from corrag.telemetry import SECONDS, span, start_telemetry, trace_id

_TASKS = Counter("corrag_tasks", "Tasks, by how they ended.", ["task", "outcome"])
_TASK_SECONDS = Histogram("corrag_task_seconds", "Time in a task.", ["task"], buckets=SECONDS)
_ANSWERS = Counter("corrag_answers", "Final answers.", ["status", "mode", "cache"])
_log = logging.getLogger("corrag.worker")


@dataclass(frozen=True)
class Send:
    """A handler's order to drop the rest of its chain and start another."""

    message: Message
    routes: tuple[Route[Any], ...]


Handler = Callable[[M], M | Send | None]
"""Returns the next task's message, a `Send`, or None where the chain ends."""


class Worker:
    def __init__(self, service: str, settings: Settings) -> None:
        self.service, self.settings = service, settings
        self.bus = Bus(service, settings)
        self.database = Database.of(settings)
        self.jobs = Jobs(self.database)
        self._queues: set[str] = set()
        self._chores: list[tuple[float, Callable[[], None]]] = [
            (1, self._keep_leases),
            (1, self._show_alive),
        ]
        self.stopping = threading.Event()

    def handle(self, route: Route[M], handler: Handler[M]) -> None:
        def task(this: Any, body: str) -> str | None:
            result = self._work(route, handler, route.message.model_validate_json(body))
            if result is None:
                this.request.chain = None
            return result

        self.bus.app.task(task, name=route.name, bind=True, shared=False)
        self._queues.add(route.queue)

    def every(self, seconds: float, chore: Callable[[], None]) -> None:
        self._chores.append((seconds, chore))

    def finish(
        self, job_id: str, result: BaseModel | None = None, sources: Collection[int] = ()
    ) -> bool:
        """As `Jobs.finish`, and tells the job's followers."""
        body = result.model_dump_json() if result else None
        if finished := self.jobs.finish(job_id, body, sources):
            self.bus.emit(job_id, FINAL)
        return finished

    def answer(self, job_id: str, ask: Ask, answer: Answer, sources: Collection[int]) -> bool:
        ids = {"id": job_id, "trace_id": trace_id()}
        if finished := self.finish(job_id, addressed(answer, ask).model_copy(update=ids), sources):
            _ANSWERS.labels(answer.status, answer.mode, answer.cache).inc()
        return finished

    def fail(self, job_id: str, error: CorragError) -> None:
        if self.jobs.fail(job_id, error.problem()):
            self.bus.emit(job_id, FINAL)

    def run(self, threads: int) -> None:
        signals.setup_logging.connect(lambda **_: None, weak=False)
        signals.worker_ready.connect(lambda **_: self._on_ready(), weak=False)
        self.bus.app.Worker(
            pool_cls="threads",
            concurrency=threads,
            queues=sorted(self._queues),
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        ).start()

    def _work(self, route: Route[M], handler: Handler[M], message: M) -> str | None:
        ticket = message.ticket
        if ticket and not self.jobs.claim(ticket):
            _TASKS.labels(route.name, "spent").inc()
            return None
        message.ticket = ticket.next() if ticket else None
        started, outcome = time.perf_counter(), "done"
        context = {"task": route.name, "job": ticket.job_id if ticket else None}
        with span(route.name, message.trace):
            try:
                if ticket and time.time() > ticket.deadline:
                    raise DeadlineExceeded
                result = handler(message)
            except Exception as error:
                _log.exception("task failed", extra=context)
                outcome, result = "failed", self._recover(route, message, error)
            seconds = time.perf_counter() - started
            _TASKS.labels(route.name, outcome).inc()
            _TASK_SECONDS.labels(route.name).observe(seconds)
            if ticket:
                _log.info(outcome, extra=context | {"seconds": seconds, "trace_id": trace_id()})
            if isinstance(message, Round):
                message.seconds[route.queue] = message.seconds.get(route.queue, 0) + seconds
            if isinstance(result, Send):
                self.bus.send(result.message, *result.routes)
                return None
            return pack(result) if result else None

    def _recover(self, route: Route[M], message: M, error: Exception) -> Send | None:
        """A failed stage reports to the coordinator. Any other failure ends the job."""
        stage = isinstance(message, Round) and route.queue != "coordinator"
        if stage and not isinstance(error, CorragError):
            return Send(message.model_copy(update={"fault": route.queue}), (routes.DECIDE,))
        if message.ticket:
            known = error if isinstance(error, CorragError) else service_failed(self.service)
            self.fail(message.job_id, known)
        return None

    def _on_ready(self) -> None:
        signal.signal(signal.SIGTERM, self._stop)  # Celery's own writes a line that is no JSON
        for seconds, chore in self._chores:
            threading.Thread(target=self._repeat, args=(seconds, chore), daemon=True).start()

    def _stop(self, *_: object) -> None:
        """Take no more tasks, and end once those in hand are done."""
        self.stopping.set()
        state.should_stop = 0  # the exit status

    def _repeat(self, seconds: float, chore: Callable[[], None]) -> None:
        while True:
            try:
                chore()
            except Exception:
                _log.exception("chore failed")
            time.sleep(seconds)

    def _keep_leases(self) -> None:
        """Of every job that this process holds, whether or not a thread has begun it."""
        self.jobs.renew({job_of(task_id) for task_id in list(state.requests)} - {""})

    def _show_alive(self) -> None:
        self.bus.redis.set(alive_key(self.service), 1, ex=4)


def service_failed(service: str) -> Unavailable:
    return Unavailable(f"The {service} service failed. Try again; its log has the details.")


def serve(service: str, wire: Callable[[Worker], None], threads: int) -> None:
    """A worker's whole life: load, register its tasks, and consume until it is told to stop."""
    try:
        settings = load_settings()
        start_telemetry(service, settings)
        worker = Worker(service, settings)
        wire(worker)
    except CorragError as error:
        sys.exit(str(error))
    worker.run(threads)

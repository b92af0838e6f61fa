"""What every worker shares: one task wrapper, with tickets, deadlines and telemetry."""

import logging
import signal
import sys
import threading
import time
from collections.abc import Callable, Collection
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from celery import signals
from celery.worker import state
from prometheus_client import Counter, Histogram
from pydantic import BaseModel, ValidationError

from corrag import routes
from corrag.bus import FINAL, SOLO, Bus, job_of, pack
from corrag.consuming import Consumer
from corrag.errors import CorragError, DeadlineExceeded, Unavailable
from corrag.hands import Abandoned, Hands, Room
from corrag.messages import Ask, Message, Round, Ticket
from corrag.metrics import at_zero, count_answer
from corrag.outages import explain, may_pass
from corrag.personal import addressed
from corrag.probes import Probes
from corrag.pulse import Pulse
from corrag.routes import M, Route
from corrag.schemas import Answer
from corrag.settings import Settings, load_settings
from corrag.store.database import Database
from corrag.store.jobs import Jobs
from corrag.telemetry import SECONDS, span, start_telemetry, trace_id

_TASKS = Counter("corrag_tasks", "Tasks, by how they ended.", ["task", "outcome"])
_TASK_SECONDS = Histogram("corrag_task_seconds", "Time in a task.", ["task"], buckets=SECONDS)
_WAITS = Histogram("corrag_queue_seconds", "Time until a task began.", ["queue"], buckets=SECONDS)
_DISPENSABLE = (routes.LOOK_UP, routes.STORE)
_OUTAGES_BORNE = 4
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
        self.database = Database.ready(settings)
        self.jobs = Jobs(self.database)
        self.stopping, self.room = threading.Event(), Room()
        self._hands = Hands(self.jobs)
        self.pulse = Pulse(self.bus, self._hands, self.stopping)
        self._queues: set[str] = set()
        self._chores: list[tuple[float, Callable[[], None]]] = [
            (1, self._keep_leases),
            (1, self._show_alive),
        ]

    def handle(self, route: Route[M], handler: Handler[M]) -> None:
        def task(this: Any, body: str) -> str | None:
            chained = this.request.chain[-1]["options"]["queue"] if this.request.chain else None
            message = self._decode(route, body, job_of(this.request.id))
            result = self._take(route, handler, message, chained) if message else None
            if result is None:
                this.request.chain = None
            return result

        self.bus.app.task(task, name=route.name, bind=True, shared=False)
        self._queues.add(route.queue)
        at_zero(_TASKS, [route.name], ("done", "failed", "abandoned", "spent", "unreadable"))
        at_zero(_TASK_SECONDS, [route.name])
        at_zero(_WAITS, [route.queue])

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
        answer = addressed(answer, ask).model_copy(update=ids)
        if finished := self.finish(job_id, answer, sources):
            count_answer(answer, ask.policy.arm_label)
        return finished

    def fail(self, job_id: str, error: CorragError) -> None:
        if self.jobs.fail(job_id, error.problem()):
            self.bus.emit(job_id, FINAL)

    def park(self, job_id: str, task: str | None, cause: str) -> None:
        """Fail a job in a way that an admin can see and undo."""
        told = Unavailable(f"{cause} It was parked: `corrag parked replay {job_id}` tries again.")
        if self.jobs.fail(job_id, told.problem(), parked=time.time(), suspect=task):
            _log.error("parked", extra={"job": job_id, "task": task})
            self.bus.emit(job_id, FINAL)

    def run(self, threads: int) -> None:
        signals.setup_logging.connect(lambda **_: None, weak=False)
        signals.worker_ready.connect(lambda sender, **_: self._on_ready(sender), weak=False)
        self.bus.app.Worker(
            pool_cls="threads",
            consumer_cls=Consumer,
            concurrency=threads,
            queues=sorted(self._queues),
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        ).start()

    def _decode(self, route: Route[M], body: str, job_id: str) -> M | None:
        try:
            return route.message.model_validate_json(body)
        except ValidationError:
            _TASKS.labels(route.name, "unreadable").inc()
            _log.exception("unreadable message", extra={"task": route.name})
            self.park(job_id, route.name, f"The {self.service} service could not read the job.")
            return None

    def _take(
        self, route: Route[M], handler: Handler[M], message: M, chained: str | None
    ) -> str | None:
        """The ticket is spent inside the room, so a crash is not held against those who wait."""
        ticket = message.ticket
        suspected = ticket and ticket.alone_in == self.service
        with self.room.together(), self.room.alone() if suspected else nullcontext():
            if ticket and not self.jobs.claim(ticket, self._hands.name, route.name):
                _TASKS.labels(route.name, "spent").inc()
                return None
            if message.sent:
                _WAITS.labels(route.queue).observe(max(time.time() - message.sent, 0))
            message.ticket = ticket = ticket.next() if ticket else None
            holding = self._hands.holding(ticket) if ticket else nullcontext()
            with holding, span(route.name, message.trace):
                body = self._pass_on(ticket, self._work(route, handler, message), chained)
            if suspected:  # at once, since the next to run alone may be the one that kills
                self.jobs.let_go([message.job_id], self._hands.name)
            return body

    def _work(self, route: Route[M], handler: Handler[M], message: M) -> M | Send | None:
        started, outcome = time.perf_counter(), "done"
        context = {"task": route.name, "job": message.job_id or None}
        try:
            if time.time() > message.deadline:
                raise DeadlineExceeded
            result = handler(message)
        except Abandoned:
            outcome, result = "abandoned", None
        except Exception as error:
            _log.exception("task failed", extra=context)
            outcome, result = "failed", self._recover(route, message, error)
        seconds = time.perf_counter() - started
        _TASKS.labels(route.name, outcome).inc()
        _TASK_SECONDS.labels(route.name).observe(seconds)
        if message.ticket:
            _log.info(outcome, extra=context | {"seconds": seconds, "trace_id": trace_id()})
        if isinstance(message, Round):
            message.seconds[route.queue] = message.seconds.get(route.queue, 0) + seconds
        if message.ticket and message.ticket.solo:
            self._report(message, outcome, seconds)
            return None
        return result

    def _report(self, message: Message, outcome: str, seconds: float) -> None:
        if isinstance(message, Round) and message.model_failed:
            outcome = "model failed"
        waited = max(time.time() - seconds - (message.sent or 0), 0)
        self.bus.emit(message.job_id, SOLO, outcome=outcome, seconds=seconds, waited=waited)

    def _recover(self, route: Route[M], message: M, error: Exception) -> Send | None:
        """An outage is left to the lease, and a failed stage reports to the coordinator."""
        ticket, known = message.ticket, explain(error)
        if ticket is None or (may_pass(error) and ticket.attempt < _OUTAGES_BORNE):
            return None
        if route.queue == "cache" and isinstance(message, Ask):
            return Send(message, (routes.PLAN,))
        if known is None and isinstance(message, Round) and route.queue != "coordinator":
            return Send(message.model_copy(update={"fault": route.queue}), (routes.DECIDE,))
        self.fail(ticket.job_id, known or service_failed(self.service))
        return None

    def _pass_on(
        self, ticket: Ticket | None, result: Message | Send | None, chained: str | None
    ) -> str | None:
        """Nobody waits for a cache that is known to be dead, and nobody long for any other."""
        if not isinstance(result, Send):
            self._time_cache(ticket, chained if result else None)
            return pack(result) if result else None
        chain = result.routes
        if chain[0] in _DISPENSABLE and not self.bus.is_alive("cache"):
            chain = chain[1:]
        self._time_cache(ticket, chain[0].queue if chain and result.message.ticket else None)
        if chain:
            self.bus.send(result.message, *chain)
        return None

    def _time_cache(self, ticket: Ticket | None, next_queue: str | None) -> None:
        if ticket and next_queue == "cache":
            self.jobs.wait_for_cache(ticket, time.time() + self.settings.cache_patience)
        elif ticket and self.service == "cache":
            self.jobs.wait_for_cache(ticket, None)

    def _on_ready(self, consumer: Any) -> None:
        signal.signal(signal.SIGTERM, self._stop)  # Celery's own writes a line that is no JSON
        self.pulse.beat()
        consumer.timer.call_repeatedly(1, self.pulse.beat)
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
        self._hands.keep({job_of(task_id) for task_id in list(state.requests)} - {""})
        self.pulse.database = time.monotonic()

    def _show_alive(self) -> None:
        self.pulse.watch_redis()
        hung = self.service == "cache" and self._hands.longest() > 2 * self.settings.cache_patience
        if self.pulse.consuming() and not hung:
            self.bus.show_alive(self.service, self._hands.name)


def service_failed(service: str) -> Unavailable:
    return Unavailable(f"The {service} service failed. Try again; its log has the details.")


def serve(service: str, wire: Callable[[Worker], None], threads: int) -> None:
    """A worker's whole life: load, register its tasks, and consume until it is told to stop."""
    try:
        settings = load_settings()
        probes = Probes(start_telemetry(service, settings))
        worker = Worker(service, settings)
        wire(worker)
    except CorragError as error:
        sys.exit(str(error))
    probes.live, probes.ready = worker.pulse.stuck, worker.pulse.unready
    worker.run(threads)

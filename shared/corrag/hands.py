"""The tasks that a worker has in hand: which are still wanted, and which must run alone."""

import math
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from corrag.messages import Ticket
from corrag.store.jobs import Jobs

_CLEARING_SECONDS = 30


class Abandoned(Exception):
    """The task's job was cancelled, has expired, or belongs to a later attempt."""


@dataclass(eq=False)
class _Task:
    ticket: Ticket
    begun: float = field(default_factory=time.monotonic)
    wanted: bool = True


_current: ContextVar[_Task | None] = ContextVar("task", default=None)


def check_wanted() -> None:
    """For long work to call now and then. It learns of a job's end within about a second."""
    if (task := _current.get()) and not task.wanted:
        raise Abandoned


class Hands:
    def __init__(self, jobs: Jobs) -> None:
        self.name = uuid.uuid4().hex
        self._jobs = jobs
        self._tasks: set[_Task] = set()
        self._passed_on: set[str] = set()

    @contextmanager
    def holding(self, ticket: Ticket) -> Iterator[None]:
        self._tasks.add(task := _Task(ticket))
        token = _current.set(task)
        try:
            yield
        finally:
            _current.reset(token)
            self._tasks.remove(task)
            self._passed_on.add(ticket.job_id)

    def keep(self, received: set[str]) -> None:
        """Renew the leases of all jobs that the process has, begun or not, and let the rest go."""
        tasks = self._tasks.copy()
        begun = {task.ticket.job_id for task in tasks}
        self._jobs.renew(received | begun)
        passed_on = self._passed_on - begun
        self._jobs.let_go(passed_on, self.name)
        self._passed_on -= passed_on
        attempts = self._jobs.attempts(begun)
        for task in tasks:
            task.wanted = attempts.get(task.ticket.job_id) == task.ticket.attempt

    def longest(self) -> float:
        """Seconds since the oldest task was begun."""
        return max((time.monotonic() - task.begun for task in self._tasks.copy()), default=0)

    def overdue(self) -> float:
        """Seconds by which a task has outlived its job's deadline."""
        deadlines = (task.ticket.deadline for task in self._tasks.copy())
        return time.time() - min(deadlines, default=math.inf)


class Room:
    """Tasks work in it together, but one can have it cleared."""

    def __init__(self) -> None:
        self._door, self._change = threading.Lock(), threading.Condition()
        self._working = 0

    @contextmanager
    def together(self) -> Iterator[None]:
        with self._door:
            self._count(+1)
        try:
            yield
        finally:
            self._count(-1)

    @contextmanager
    def alone(self) -> Iterator[None]:
        """From inside `together`. A task that takes too long to leave is not waited for."""
        self._count(-1)
        with self._door:
            with self._change:
                self._change.wait_for(lambda: not self._working, _CLEARING_SECONDS)
            self._count(+1)
            yield

    def _count(self, step: int) -> None:
        with self._change:
            self._working += step
            self._change.notify_all()

"""What every model call passes: the cluster's cap, the breaker, and its question's end."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from prometheus_client import Gauge

from corrag.hands import check_wanted
from corrag.settings import Settings
from corrag.store.database import Database
from corrag.store.lines import Line

T = TypeVar("T")

_IN_FLIGHT = Gauge("corrag_llm_in_flight", "Model calls that this replica is making.")
_LOOK_SECONDS = 0.25
_HANGS_BORNE = 3
_SLOW_SECONDS = 5
_PAUSES = (5, 10, 20, 40, 60)


class NoSlot(Exception):
    """No call was made. Its message is a short cause that is safe to show."""


class Breaker:
    """Opens when calls keep failing slowly. Quick failures cost little, and are not counted."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._hangs, self._openings = 0, 0
        self._answered = self._reopens = self._opened = -1.0

    @property
    def open(self) -> bool:
        return self._clock() < self._reopens

    def admits(self, seconds: float) -> bool:
        """After a pause one call tries the model, and the others stay out for its `seconds`."""
        with self._lock:
            if self.open:
                return False
            if self._openings:
                self._reopens = self._clock() + seconds
            return True

    def answered(self) -> None:
        with self._lock:
            self._hangs, self._openings, self._reopens, self._answered = 0, 0, -1, self._clock()

    def hung(self, begun: float) -> None:
        """Ignored if another call was answered, or opened the breaker, in the meantime."""
        with self._lock:
            if begun < max(self._answered, self._opened):
                return
            self._hangs += 1
            if self._hangs >= _HANGS_BORNE:
                self._opened = self._clock()
                self._reopens = self._opened + _PAUSES[min(self._openings, len(_PAUSES) - 1)]
                self._openings += 1


class Slots:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._line = Line(database, "corrag.model", settings.llm_concurrency)
        self._breaker, self._timeout = Breaker(), settings.llm_timeout
        self._fair_try = min(settings.llm_timeout, settings.question_timeout / 2)

    def call(self, start: Callable[[float], Future[T]], deadline: float) -> T:
        """`start` begins a call that ends within the seconds given. It may be cancelled."""
        self._check(deadline)
        with self._line.place() as turn:
            while not turn.wait(_LOOK_SECONDS):
                self._check(deadline)
            self._check(deadline)
            seconds = min(deadline - time.time(), self._timeout)
            if not self._breaker.admits(seconds):
                raise NoSlot("not answering")
            with _IN_FLIGHT.track_inprogress():
                return self._watch(start(seconds), seconds)

    def _check(self, deadline: float) -> None:
        check_wanted()
        if self._breaker.open:
            raise NoSlot("not answering")
        if time.time() >= deadline:
            raise NoSlot("too busy")

    def _watch(self, call: Future[T], seconds: float) -> T:
        begun = time.monotonic()
        try:
            while not wait([call], _LOOK_SECONDS).done:
                check_wanted()
        finally:
            call.cancel()
        slow = time.monotonic() - begun >= 0.9 * min(seconds, _SLOW_SECONDS)
        if not (call.exception() and slow):
            self._breaker.answered()
        elif seconds >= self._fair_try:  # not the model's fault if the line took most of the time
            self._breaker.hung(begun)
        return call.result()

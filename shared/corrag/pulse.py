"""Whether a worker can work, as its probes and the other services see it."""

import contextlib
import threading
import time

from redis import RedisError

from corrag.bus import Bus
from corrag.hands import Hands

_FRESH_SECONDS = 5
_STUCK_SECONDS = 60


class Pulse:
    """`loop` and `database` are the moments at which each was last seen to work."""

    def __init__(self, bus: Bus, hands: Hands, stopping: threading.Event) -> None:
        self._bus, self._hands, self._stopping = bus, hands, stopping
        self.loop = self.database = 0.0
        self._excused = time.monotonic()

    def beat(self) -> None:
        """Called from the loop that takes messages, which stands still without Redis."""
        self.loop = time.monotonic()

    def watch_redis(self) -> None:
        with contextlib.suppress(RedisError):
            self._bus.redis.ping()
            return
        self._excused = time.monotonic()

    def consuming(self) -> bool:
        return not self._stopping.is_set() and time.monotonic() - self.loop < _FRESH_SECONDS

    def unready(self) -> str | None:
        if self._stopping.is_set():
            return "Stopping."
        if not self.consuming():
            return "Not taking messages. Check Redis."
        if time.monotonic() - self.database > _FRESH_SECONDS:
            return "The database cannot be reached."
        return None

    def stuck(self) -> str | None:
        """Only what a restart would mend, so never an outage of Redis or the database."""
        if self._hands.overdue() > _STUCK_SECONDS:
            return "A task has outlived its deadline by a minute."
        silent = time.monotonic() - max(self.loop, self._excused)
        if silent > _STUCK_SECONDS and not self._stopping.is_set():
            return "No message has been taken for a minute, though Redis answers."
        return None

"""Celery's consumer, changed where it would stay away too long or die of a bad message."""

import logging
import time
from typing import Any

from celery.worker.consumer import Consumer as CeleryConsumer
from celery.worker.state import maybe_shutdown
from kombu.transport import redis as transport

_RECONNECT_SECONDS = 0.5
_log = logging.getLogger("corrag.worker")


class Consumer(CeleryConsumer):  # type: ignore[misc]
    def ensure_connected(self, connection: Any) -> Any:
        """Celery's own pause between tries grows to 30 s."""
        warned = 0.0

        def warn(error: Exception, _pause: float) -> None:
            nonlocal warned
            if time.time() > warned + 10:
                warned = time.time()
                _log.warning("Redis cannot be reached", extra={"cause": type(error).__name__})

        connection.transport.Channel = _Channel
        pauses = dict.fromkeys(["interval_start", "interval_max"], _RECONNECT_SECONDS)
        return connection.ensure_connection(warn, callback=maybe_shutdown, **pauses)


class _Channel(transport.Channel):
    def _brpop_read(self, **options: Any) -> Any:
        """What is no Celery message would end the process. A job that lost one is started again."""
        try:
            return super()._brpop_read(**options)  # type: ignore[no-untyped-call]
        except (ValueError, LookupError, TypeError, AttributeError):
            _log.exception("dropped what was no message")
            return True

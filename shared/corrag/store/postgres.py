"""A PostgreSQL connection with time limits on both ends."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg

_LIMITS = """SELECT set_config('statement_timeout', %(ms)s, %(local)s),
    set_config('idle_in_transaction_session_timeout', %(idle)s, %(local)s)"""
_CONNECT_SECONDS = 5
_MARGIN_SECONDS = 2


class _Connection(psycopg.Connection[Any]):
    """A server that hangs enforces no timeout of its own, so the client keeps one too."""

    seconds: float | None = None

    def limit(self, seconds: float | None, local: bool) -> None:
        """A statement's limit covers its locks. The idle one frees those of a frozen client."""
        self.seconds = seconds and seconds + _MARGIN_SECONDS
        ms = round((seconds or 0) * 1000)
        self.execute(_LIMITS, {"ms": str(ms), "idle": str(3 * ms), "local": local})

    @contextmanager
    def patient(self) -> Iterator[None]:
        usual = self.seconds
        try:
            self.limit(None, local=True)
            yield
        finally:
            self.seconds = usual

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        started = time.monotonic()
        try:
            return super().wait(gen, interval, timeout or self.seconds)
        except psycopg.Error as error:
            if not self.seconds or time.monotonic() - started < self.seconds:
                raise
            self.close()
            raise psycopg.OperationalError("the server did not answer") from error


def connect(seconds: float, _dialect: object, _record: object, args: Any, options: Any) -> Any:
    connection = _Connection.connect(*args, **{"connect_timeout": _CONNECT_SECONDS} | options)
    connection.limit(seconds, local=False)
    connection.commit()
    return connection

"""On SIGTERM the gateway takes no new connection, and answers those who wait."""

import time
from types import FrameType

import uvicorn
from fastapi import FastAPI
from sse_starlette.sse import AppStatus

_LAST_WORDS_SECONDS = 4


class DrainingServer(uvicorn.Server):
    """Whoever still waits when the time is up is told the id of their job."""

    def __init__(self, config: uvicorn.Config) -> None:
        assert isinstance(config.app, FastAPI)
        self._backend = config.app.state.backend
        self._seconds = self._backend.settings.drain_seconds
        config.timeout_graceful_shutdown = self._seconds + _LAST_WORDS_SECONDS
        # It would cut streams before their `final`.
        AppStatus.disable_automatic_graceful_drain()  # type: ignore[no-untyped-call]
        super().__init__(config)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._backend.closes_at = min(self._backend.closes_at, time.time() + self._seconds)
        super().handle_exit(sig, frame)

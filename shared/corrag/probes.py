"""A worker's `/healthz` and `/readyz`, on its metrics port."""

from collections.abc import Callable, Iterable
from typing import Any
from wsgiref.simple_server import WSGIServer

Probe = Callable[[], str | None]
"""Returns what is wrong, or None."""


class Probes:
    """Until `live` and `ready` are replaced, the worker is alive and still loading."""

    def __init__(self, server: WSGIServer) -> None:
        self.live: Probe = lambda: None
        self.ready: Probe = lambda: "Starting."
        self._metrics: Any = server.get_app()
        server.set_app(self._respond)

    def _respond(self, environ: dict[str, Any], start: Any) -> Iterable[bytes]:
        probe = {"/healthz": self.live, "/readyz": self.ready}.get(environ["PATH_INFO"])
        if probe is None:
            return list(self._metrics(environ, start))
        fault = probe()
        start("503 Service Unavailable" if fault else "200 OK", [("Content-Type", "text/plain")])
        return [(fault or "ok").encode()]

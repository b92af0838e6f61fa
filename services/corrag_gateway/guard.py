"""What every request passes before its body is read: the key, the limits and telemetry."""

import logging
import time
from functools import partial

from prometheus_client import Histogram
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from corrag.bus import redis_url
from corrag.errors import CorragError, Unauthorized
from corrag.metrics import counter
from corrag.settings import Settings
from corrag.store.database import Database
from corrag.telemetry import SECONDS, span, trace_id
from corrag_gateway.access import Caller
from corrag_gateway.bodies import bounded
from corrag_gateway.keyring import FIRST, Keyring
from corrag_gateway.problems import refuse
from corrag_gateway.rates import Rates
from corrag_gateway.revocation import Watch

GUARDED = ("/v1/", "/mcp")
_REQUESTS = Histogram(
    "corrag_http_seconds", "Time to answer a request.", ["route", "status"], buckets=SECONDS
)
_REPLIES = counter("corrag_http_replies", "Replies of the API.", status=("2xx", "4xx", "5xx"))
_CLIENT_LEFT = 499
_log = logging.getLogger("corrag.gateway")


class Guard:
    """Leaves the `Caller` in `request.state.caller`."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings
        # Its own connections, so that a key is checked even while the routes hold all of theirs.
        self._keyring = Keyring(Database.of(settings), settings)
        self._rates = Rates(redis_url(settings))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith(GUARDED):
            return await self._app(scope, receive, send)
        headers, started, status = Headers(scope=scope), time.perf_counter(), 0

        async def note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        with span("gateway.request", {"traceparent": headers.get("traceparent", "")}):
            try:
                await self._admit(headers, scope, receive, note_status)
            except ClientDisconnect:
                status = _CLIENT_LEFT
            except Exception as error:
                if status or not isinstance(error, CorragError | HTTPException):
                    _log.exception("request failed")
                if not status:
                    await refuse(error)(scope, receive, note_status)
            _record(scope, status, time.perf_counter() - started)
        return None

    async def _admit(self, headers: Headers, scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        identify = partial(self._keyring.identify, secret.strip())
        grant = await identify() if scheme.lower() == "bearer" else None
        if grant is None:
            raise Unauthorized("Send an API key that is in force, as `Authorization: Bearer KEY`.")
        scope.setdefault("state", {})["caller"] = Caller(grant)
        await self._rates.count(grant)
        receive = bounded(self._settings, headers, scope["path"], receive)
        if grant.id == FIRST:
            return await self._app(scope, receive, send)
        return await Watch(identify, send).run(self._app, scope, receive)


def _record(scope: Scope, status: int, seconds: float) -> None:
    """By the route's name, because a path holds document and user ids."""
    route = getattr(scope.get("route"), "name", None) or "unknown"
    caller = scope.get("state", {}).get("caller")
    _REQUESTS.labels(route, status).observe(seconds)
    _REPLIES.labels(f"{status // 100}xx").inc()
    details = {"route": route, "status": status, "seconds": seconds, "trace_id": trace_id()}
    _log.info("request", extra=details | {"key": caller and caller.key_id})

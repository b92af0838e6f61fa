"""Ends a request that outlives its key: a long wait, a slow upload or an event stream."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable

from sqlalchemy.exc import SQLAlchemyError
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from corrag.errors import Unauthorized
from corrag_gateway.problems import refuse

_QUIET_SECONDS = 1.0
_FRESH_SECONDS = 0.05
"""How long the last look at the key is trusted, so that a quick request takes no second one."""


class Watch:
    """Looks at the key before anything is sent, and each second while nothing is."""

    def __init__(self, identify: Callable[[], Awaitable[object]], send: Send) -> None:
        self._identify, self._send = identify, send
        self._looked, self._revoked = time.monotonic(), False
        self._start: Message | None = None
        self._complete = False

    async def run(self, app: ASGIApp, scope: Scope, receive: Receive) -> None:
        work = asyncio.ensure_future(app(scope, receive, self._pass_on))
        try:
            while not work.done() and await self._in_force():
                await asyncio.wait([work], timeout=_QUIET_SECONDS)
        finally:
            work.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await work
        if self._revoked and not self._complete:
            await self._end(scope, receive)

    async def _pass_on(self, message: Message) -> None:
        """A reply whose length was promised is sent whole."""
        promised = self._start and "content-length" in Headers(raw=self._start["headers"])
        if promised or await self._in_force():
            self._start = self._start or message
            self._complete = message is not self._start and not message.get("more_body")
            await self._send(message)

    async def _in_force(self) -> bool:
        if not self._revoked and time.monotonic() - self._looked > _FRESH_SECONDS:
            with contextlib.suppress(SQLAlchemyError):  # it was in force when last seen
                gone = await self._identify() is None
                self._revoked |= gone
            self._looked = time.monotonic()
        return not self._revoked

    async def _end(self, scope: Scope, receive: Receive) -> None:
        refusal = Unauthorized("The key was revoked.")
        if self._start is None:
            return await refuse(refusal)(scope, receive, self._send)
        streaming = "event-stream" in Headers(raw=self._start["headers"]).get("content-type", "")
        last = f"event: error\ndata: {refusal.problem().model_dump_json()}\n\n" if streaming else ""
        return await self._send({"type": "http.response.body", "body": last.encode()})

"""The simulated model's HTTP server. Calls wait on one event loop, so hundreds can at once.

with Simulation(Behaviour(first_token=0.1, wrong_rate=0.2)) as model:
    ...  # CORRAG_LLM_BASE_URL is model.url
"""

import asyncio
import json
import random
import re
import socket
import threading
import time
import zlib
from collections import deque
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass
from typing import Any, Self

import uvicorn
from cachetools import LRUCache
from fastapi import FastAPI
from fastapi.responses import JSONResponse, Response, StreamingResponse
from pydantic import BaseModel, Field

from corrag.errors import SetupError
from corrag.text.tokens import count_tokens
from corrag_cli.simulation.behaviour import MODEL, NOTICE, Behaviour
from corrag_cli.simulation.replies import DECLINED, Known, Prompt, Replies, Task

_CUT = 200
"""The fault in which a stream breaks off. A whole reply gets HTTP 500 instead."""
_FAULTS = (429, 500, 503, _CUT)
_REMEMBERED = 100_000


class _Message(BaseModel):
    content: str | list[dict[str, Any]] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(str(part.get("text", "")) for part in self.content)
        return self.content or ""


class _Request(BaseModel):
    messages: list[_Message] = Field(min_length=1)
    stream: bool | None = False
    stream_options: dict[str, Any] | None = None


@dataclass(frozen=True)
class Call:
    task: Task
    question: str
    reply: str
    prompt_tokens: int
    completion_tokens: int
    started: float
    seconds: float
    """The model's own time."""

    @property
    def usage(self) -> dict[str, int]:
        counts = {"prompt_tokens": self.prompt_tokens, "completion_tokens": self.completion_tokens}
        return counts | {"total_tokens": sum(counts.values())}


class Simulation:
    """`behaviour` may be replaced while it runs."""

    def __init__(
        self, behaviour: Behaviour | None = None, key: Iterable[Known] = (), port: int = 0
    ) -> None:
        self.behaviour, self._replies = behaviour or Behaviour(), Replies(key)
        self.calls: deque[Call] = deque(maxlen=_REMEMBERED)
        """The latest calls that met no fault."""
        self._seen: LRUCache[int, int] = LRUCache(_REMEMBERED)
        try:
            self._socket = socket.create_server(("127.0.0.1", port), backlog=2_048)
        except OSError as error:
            raise SetupError(f"Port {port} cannot be used: {error.strerror}.") from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}/v1"
        app = FastAPI(title=MODEL, description=NOTICE)
        app.post("/v1/chat/completions")(self._complete)
        app.get("/v1/models")(_models)
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            headers=[("X-Simulation", NOTICE)],
            timeout_keep_alive=120,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self.run, daemon=True)

    def run(self) -> None:
        self._server.run([self._socket])

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.should_exit = True
        self._thread.join()
        self._socket.close()

    def reset(self) -> None:
        """Forget the calls so far, so that the same prompts meet the same luck again."""
        self.calls.clear()
        self._seen.clear()

    async def _complete(self, request: _Request) -> Response:
        started, behaviour = time.monotonic(), self.behaviour
        texts = [one.text for one in request.messages]
        prompt = Prompt.read(texts)
        luck = self._luck(prompt, behaviour.seed)
        fault = luck.choice(_FAULTS) if luck.random() < behaviour.fault_rate else None
        if fault and not (fault == _CUT and request.stream):
            error = {"error": {"message": "A simulated fault.", "type": "simulation"}}
            return JSONResponse(error, 500 if fault == _CUT else fault)
        reply = self._replies.to(prompt, wrong=luck.random() < behaviour.wrong_rate)
        answers = prompt.task == "answer" and reply not in DECLINED.values()
        tokens = max(count_tokens(reply), behaviour.answer_tokens * answers)
        read = sum(map(count_tokens, texts))
        seconds = behaviour.seconds(tokens)
        call = Call(prompt.task, prompt.question, reply, read, tokens, started, seconds)
        if not fault:
            self.calls.append(call)
        if request.stream:
            counted = bool((request.stream_options or {}).get("include_usage"))
            events = _events(call, behaviour.per_token, counted, cut=bool(fault))
            return StreamingResponse(events, media_type="text/event-stream")
        await _until(started + seconds)
        choice = {"message": {"role": "assistant", "content": reply}, "finish_reason": "stop"}
        return JSONResponse(_body("chat.completion", choice) | {"usage": call.usage})

    def _luck(self, prompt: Prompt, seed: int) -> random.Random:
        """The same for every client's first try at a question, whatever else is under way."""
        name = zlib.crc32(f"{prompt.task} {prompt.question}".encode(errors="replace"))
        self._seen[name] = tries = self._seen.get(name, 0) + 1
        return random.Random(f"{seed} {name} {tries}")


async def _models() -> dict[str, Any]:
    model = {"id": MODEL, "object": "model", "created": 0, "owned_by": "simulation"}
    return {"object": "list", "data": [model]}


async def _events(call: Call, per_token: float, counted: bool, cut: bool) -> AsyncIterator[str]:
    """A word at a time, each when its last token is due."""
    for word in re.finditer(r"\s*\S+", call.reply):
        await _until(
            call.started + call.seconds - per_token * count_tokens(call.reply[word.end() :])
        )
        delta = {"content": word[0]} | ({} if word.start() else {"role": "assistant"})
        yield _chunk({"delta": delta, "finish_reason": None})
        if cut:
            return
    yield _chunk({"delta": {}, "finish_reason": "stop"})
    if counted:
        yield _chunk(usage=call.usage)
    yield "data: [DONE]\n\n"


def _chunk(*choices: dict[str, Any], **more: object) -> str:
    return f"data: {json.dumps(_body('chat.completion.chunk', *choices) | more)}\n\n"


def _body(kind: str, *choices: dict[str, Any]) -> dict[str, Any]:
    header = {"id": "simulated", "object": kind, "created": int(time.time()), "model": MODEL}
    return header | {"choices": [{"index": 0} | one for one in choices]}


async def _until(moment: float) -> None:
    await asyncio.sleep(max(moment - time.monotonic(), 0))

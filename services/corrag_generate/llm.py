"""Calls an OpenAI-compatible server. This is the only layer that retries."""

import asyncio
import json
import random
import re
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2
import openai
from openai.types import CompletionUsage
from prometheus_client import Counter

from corrag.metrics import counter
from corrag.schemas import Usage
from corrag.settings import Settings
from corrag.store.database import Database
from corrag.text.tokens import count_tokens
from corrag_generate.calls import Call, Calls
from corrag_generate.prompts import Chat
from corrag_generate.slots import NoSlot, Slots

_CALLS = counter("corrag_llm_calls", "Calls to the model.", outcome=("done", "failed", "not_made"))
_TOKENS = counter("corrag_llm_tokens", "Tokens, by kind.", kind=("prompt", "completion"))
_COST = Counter("corrag_llm_cost", "What the tokens cost, at the prices in the settings.")
_REASONING = re.compile(
    r"(?is)\A.*</(?:think|thinking|reasoning)>|<(?:think|thinking|reasoning)>.*\Z"
)
_COMPLETE = ("stop", "eos", "eos_token", "end_turn", "stop_sequence", "tool_calls")
"""What servers call the end of a reply that the model itself ended."""
_LONGEST_REPLY = 200_000

Parameters = dict[str, Any]
OnText = Callable[[str], None] | None
"""Called with the reply so far, as it grows."""


@dataclass(frozen=True)
class Reply:
    text: str
    cut_short: bool
    calls: tuple[Call, ...] = ()


class ModelFailure(Exception):
    """Its message is a short cause that is safe to show: it quotes nothing from the server."""

    def __init__(self, cause: str, wait: float | None = 0) -> None:
        super().__init__(cause)
        self.wait = wait
        """The least time before another try, or None where that would be useless."""


class ToolsRefused(ModelFailure):
    """The server is up, and takes no request with tools."""


class LanguageModel:
    """Safe to share between threads.

    Calls run on one event loop, where a deadline can interrupt them. A socket's timeout cannot:
    a server that only sends keep-alive lines would hold a blocking call for ever.
    """

    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings, self._slots = settings, Slots(database, settings)
        self._client = openai.AsyncOpenAI(
            base_url=settings.llm_base_url or "https://api.openai.com/v1",
            api_key=settings.llm_api_key.get_secret_value() if settings.llm_api_key else "none",
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=5),
        )
        self._completions = self._client.chat.completions  # slow the first time
        self._optional: Parameters = {
            "max_tokens": settings.llm_max_tokens,
            "stream_options": {"include_usage": True},
        }
        if settings.llm_temperature is not None:
            self._optional["temperature"] = settings.llm_temperature
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def complete(
        self,
        chat: list[Chat],
        deadline: float,
        usage: Usage,
        tools: Sequence[Parameters] = (),
        on_text: OnText = None,
    ) -> Reply:
        """Adds to `usage` what every try costs, those that fail included."""
        request: Parameters = {"messages": chat} | ({"tools": tools} if tools else {})

        def start(seconds: float) -> Future[Reply]:
            usage.llm_calls += 1
            call = self._call(request, seconds, usage, on_text)
            return asyncio.run_coroutine_threadsafe(call, self._loop)

        failure = ModelFailure("no time left")
        for attempt in range(self._settings.llm_attempts):
            pause = max(failure.wait or 0, attempt * random.uniform(0.2, 0.5))
            if failure.wait is None or time.time() + pause >= deadline:
                break
            time.sleep(pause)
            try:
                reply = self._slots.call(start, deadline)
            except NoSlot as error:
                _CALLS.labels("not_made").inc()
                raise ModelFailure(str(error)) from None
            except ModelFailure as error:
                _CALLS.labels("failed").inc()
                failure = error
            else:
                _CALLS.labels("done").inc()
                return reply
        raise failure

    async def _call(
        self, request: Parameters, seconds: float, usage: Usage, on_text: OnText
    ) -> Reply:
        try:
            async with asyncio.timeout(seconds), await self._open(request) as stream:
                return await _read(stream, request, usage, self._settings, on_text)
        except openai.APIStatusError as error:
            cause = f"HTTP {error.status_code}"
            if "tools" in request and _refuses_tools(error):
                raise ToolsRefused(cause, wait=None) from None
            raise ModelFailure(cause, self._wait_after(error)) from None
        except (TimeoutError, openai.APITimeoutError):
            raise ModelFailure("timed out") from None
        except (openai.APIError, httpx2.HTTPError):
            raise ModelFailure("connection failed") from None
        except (ValueError, TypeError, AttributeError):  # the SDK does not validate chunks
            raise ModelFailure("unreadable reply") from None

    async def _open(self, request: Parameters) -> Any:
        """Servers differ in the parameters that they take. What works is kept for later calls."""
        request = request | {"model": self._settings.llm_model, "stream": True}
        optional = self._optional
        while True:
            try:
                stream = await self._completions.create(**request, **optional)
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if optional == (optional := _without_refused(optional, error.message)):
                    raise
            else:
                self._optional = optional
                return stream

    def _wait_after(self, error: openai.APIStatusError) -> float | None:
        if error.status_code not in (408, 409, 429) and error.status_code < 500:
            return None
        wait = _seconds_until(error.response.headers.get("retry-after", ""))
        return wait if wait <= self._settings.llm_timeout else None


async def _read(
    stream: Any, request: Parameters, usage: Usage, settings: Settings, on_text: OnText
) -> Reply:
    text, calls, finish, counted = "", Calls(), None, None
    try:
        async for chunk in stream:
            counted = chunk.usage or counted
            for choice in chunk.choices or ():
                text += (choice.delta and choice.delta.content) or ""
                calls.add(choice.delta)
                finish = choice.finish_reason or finish
            if len(text) + calls.size > _LONGEST_REPLY:
                raise ModelFailure("reply too long", wait=None)
            if on_text:
                on_text(text)
    finally:
        _count(usage, request, text + calls.written, counted, settings)
    if finish is None:
        raise ModelFailure("reply cut off")
    return Reply(_REASONING.sub("", text).strip(), finish.lower() not in _COMPLETE, calls.whole())


def _refuses_tools(error: openai.APIStatusError) -> bool:
    """Some servers report it as their own fault, and then only the message tells."""
    named = error.status_code != 429 and "tool" in error.message.lower()
    return named or error.status_code in (400, 422, 501)


def _without_refused(optional: Parameters, complaint: str) -> Parameters:
    """Less the first parameter that the complaint names. `max_tokens` has a newer name to try."""
    refused = min((name for name in optional if name in complaint), key=complaint.find, default="")
    rest = {name: value for name, value in optional.items() if name != refused}
    return rest | {"max_completion_tokens": optional[refused]} if refused == "max_tokens" else rest


def _seconds_until(retry_after: str) -> float:
    """The header holds either a number of seconds or a date."""
    if re.fullmatch(r"\d+(\.\d+)?", retry_after):
        return float(retry_after)
    try:
        return max(parsedate_to_datetime(retry_after).timestamp() - time.time(), 0)
    except ValueError:
        return 0


def _count(
    usage: Usage,
    request: Parameters,
    text: str,
    counted: CompletionUsage | None,
    settings: Settings,
) -> None:
    """Estimated where the server does not count."""
    prompt, completion = (counted.prompt_tokens, counted.completion_tokens) if counted else (0, 0)
    prompt = prompt or count_tokens(json.dumps(request, ensure_ascii=False))
    completion = completion or count_tokens(text)
    _TOKENS.labels("prompt").inc(prompt)
    _TOKENS.labels("completion").inc(completion)
    cost = prompt * settings.llm_prompt_price + completion * settings.llm_completion_price
    _COST.inc(cost / 1_000_000)
    usage.prompt_tokens += prompt
    usage.completion_tokens += completion

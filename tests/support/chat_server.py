"""A scripted OpenAI-compatible server on a loopback socket: streamed chat, and embeddings.

server.script(Status(429, retry_after="0"), "A wrong draft.", "A right one.")
"""

import contextlib
import json
import re
import threading
import zlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
DIMENSIONS = 32
REASONING_FORMS = ("reasoning", "reasoning_content", "think", "closing_tag")


@dataclass(frozen=True)
class Status:
    """An HTTP error."""

    code: int
    retry_after: str | None = None
    message: str = "scripted failure"


@dataclass(frozen=True)
class Hang:
    """Sends `text`, if any, and then nothing until the next script."""

    text: str = ""


@dataclass(frozen=True)
class Trickle:
    """Sends only keep-alive comments, until the next script."""


@dataclass(frozen=True)
class Cut:
    """A stream that ends after `text`, with no finish reason."""

    text: str


@dataclass(frozen=True)
class Length:
    """A reply that stops at the token limit."""

    text: str


@dataclass(frozen=True)
class Reasoning:
    """A reply that begins with a thought, in one of `REASONING_FORMS`."""

    thought: str
    text: str
    form: str = "think"


@dataclass(frozen=True)
class Refuse:
    """HTTP 400 for a request that has this parameter, and `text` for one that has not."""

    parameter: str
    text: str


@dataclass(frozen=True)
class Held:
    """Replies once `release` is set, so that a test can act while a question is under way."""

    text: str
    release: threading.Event = field(default_factory=threading.Event)


class Calls:
    """Calls to tools, each a name and its arguments: a dict, or the text to send as it is."""

    def __init__(self, *calls, thought=""):
        self.calls, self.thought = calls, thought


@dataclass(frozen=True)
class Raw:
    """HTTP 200 with this body, whatever the protocol says."""

    body: str
    media_type: str = "text/event-stream"


class ChatServer(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self._lock, self.rescripted = threading.Lock(), threading.Event()
        self.reset()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.rescripted.set()
        self.shutdown()
        self.server_close()

    def reset(self):
        self.requests = []
        """The body of each chat request."""
        self.embedding_requests = []
        self.embedding_fault = None
        """A `Status` to give for every embedding request."""
        self.script(Status(500, message="nothing is scripted"))

    def script(self, *replies):
        """One for each call; the last repeats. Each is text, a fault, or a function of the body."""
        with self._lock:
            self._replies = list(replies)
            self.rescripted.set()
            self.rescripted = threading.Event()

    def prompts(self):
        """The text of each chat request."""
        return ["\n".join(one["content"] for one in body["messages"]) for body in self.requests]

    def next_reply(self, body):
        with self._lock:
            self.requests.append(body)
            reply = self._replies.pop(0) if len(self._replies) > 1 else self._replies[0]
        return reply(body) if callable(reply) else reply


def embedding(model, text):
    """A bag of words. Models agree on the size of their vectors, and on nothing else."""
    vector = [0.001] * DIMENSIONS
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32(f"{word} {model}".encode()) // 7 % DIMENSIONS] += 1
    return vector


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._rescripted = self.server.rescripted
        with contextlib.suppress(ConnectionError):  # the caller gave up
            if self.path.endswith("/embeddings"):
                self._embed(body)
            else:
                self._chat(body, self.server.next_reply(body))

    def log_message(self, *_):
        pass

    def _embed(self, body):
        self.server.embedding_requests.append(body)
        if self.server.embedding_fault:
            return self._fail(self.server.embedding_fault)
        data = [
            {"object": "embedding", "index": index, "embedding": embedding(body["model"], text)}
            for index, text in enumerate(body["input"])
        ]
        return self._send(200, "application/json", json.dumps({"object": "list", "data": data}))

    def _chat(self, body, reply):  # noqa: C901 (one case for each kind of reply)
        match reply:
            case Status():
                self._fail(reply)
            case Refuse(parameter) if parameter in body:
                self._fail(Status(400, message=f"Unsupported parameter: '{parameter}'."))
            case Raw(text, media_type):
                self._send(200, media_type, text)
            case Hang(text):
                if text:
                    self._stream(body, _words(text), finish=None)
                self._rescripted.wait()
            case Trickle():
                self._send(200, "text/event-stream", "")
                while not self._rescripted.wait(0.05):
                    self.wfile.write(b": processing\n\n")
            case Held(text, release):
                while not release.wait(0.05) and not self._rescripted.is_set():
                    pass
                self._stream(body, _words(text))
            case Cut(text):
                self._stream(body, _words(text), finish=None)
            case Length(text):
                self._stream(body, _words(text), finish="length")
            case Calls():
                self._stream(body, _words(reply.thought) + _pieces(reply), finish="tool_calls")
            case Reasoning():
                self._stream(body, _thought(reply) + _words(reply.text))
            case Refuse(_, text) | str(text):
                self._stream(body, _words(text))

    def _stream(self, body, deltas, finish="stop"):
        chunks = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
        if finish:
            chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]})
        if finish and body.get("stream_options", {}).get("include_usage"):
            chunks.append({"choices": [], "usage": USAGE})
        header = {"id": "1", "object": "chat.completion.chunk", "model": body["model"]}
        events = [json.dumps(header | chunk) for chunk in chunks] + ["[DONE]"] * bool(finish)
        self._send(200, "text/event-stream", "".join(f"data: {one}\n\n" for one in events))

    def _fail(self, status):
        body = json.dumps({"error": {"message": status.message}})
        self._send(status.code, "application/json", body, status.retry_after)

    def _send(self, code, media_type, text, retry_after=None):
        """With no length: the body ends when the connection does."""
        self.send_response(code)
        self.send_header("Content-Type", media_type)
        if retry_after is not None:
            self.send_header("Retry-After", str(retry_after))
        self.end_headers()
        self.wfile.write(text.encode())


def _words(text):
    return [{"content": word} for word in re.findall(r"\s*\S+", text)]


def _pieces(reply):
    deltas = []
    for index, (name, arguments) in enumerate(reply.calls):
        written = arguments if isinstance(arguments, str) else json.dumps(arguments)
        pieces = [
            {"id": f"id{index}", "function": {"name": name, "arguments": written[:5]}},
            {"function": {"arguments": written[5:]}},
        ]
        deltas += [{"tool_calls": [{"index": index} | piece]} for piece in pieces]
    return deltas


def _thought(reply):
    if reply.form == "think":
        return [{"content": "<th"}, {"content": "ink>"}, *_words(f"{reply.thought}</think>")]
    if reply.form == "closing_tag":
        return _words(f"{reply.thought}</think>")
    return [{reply.form: reply.thought}]

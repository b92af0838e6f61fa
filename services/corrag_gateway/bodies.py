"""The limits on a request's body, kept as it arrives and before anything parses it."""

from itertools import accumulate

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import Message, Receive

from corrag.settings import Settings

MAX_DEPTH = 32
MAX_VALUES, MAX_UPLOAD_VALUES = 20_000, 200_000
_MB = 1 << 20
_UNMARKED = bytes(set(range(256)) - set(b'"[]{},'))
_STEP = dict.fromkeys(b"[{", 1) | dict.fromkeys(b"]}", -1)


class JsonShape:
    """Counts nesting and values piece by piece. Parsed, 16 MB of `[],` would take 400 MB."""

    def __init__(self, most_values: int) -> None:
        self._most_values = most_values
        self._depth = self._values = 0
        self._in_text = self._escaping = False

    def feed(self, piece: bytes) -> None:
        if b"\0" in piece:  # as in UTF-16, which Python would parse and this would miscount
            raise HTTPException(400, "The body is not JSON in UTF-8.")
        marks = self._outside_texts(piece)
        self._values += sum(map(marks.count, b"[{,"))
        if self._values > self._most_values:
            raise HTTPException(413, f"The body holds over {self._most_values:,} values. Split it.")
        depths = [
            *accumulate(map(_STEP.__getitem__, marks.replace(b",", b"")), initial=self._depth)
        ]
        self._depth = depths[-1]
        if max(depths) > MAX_DEPTH:
            raise HTTPException(422, f"The body is nested more than {MAX_DEPTH} levels deep.")
        if min(depths) < 0:
            raise HTTPException(422, "The body is not JSON: it closes more than it opens.")

    def _outside_texts(self, piece: bytes) -> bytes:
        plain = (b"\\" * self._escaping + piece).replace(b"\\\\", b"").replace(b'\\"', b"")
        self._escaping = plain.endswith(b"\\")
        parts = plain.translate(None, _UNMARKED).replace(b'""', b"").split(b'"')
        outside = parts[self._in_text :: 2]
        self._in_text ^= len(parts) % 2 == 0
        return b"".join(outside)


def bounded(settings: Settings, headers: Headers, path: str, receive: Receive) -> Receive:
    upload = path.endswith("/documents")
    files = upload and is_multipart(headers)
    name = "max_file_mb" if files else "max_json_mb"
    megabytes, received = getattr(settings, name), 0
    refusal = HTTPException(413, f"The body is over {megabytes} MB (CORRAG_{name.upper()}).")
    shape = JsonShape(MAX_UPLOAD_VALUES if upload else MAX_VALUES)

    async def receive_within_limits() -> Message:
        nonlocal received
        if int(headers.get("content-length", 0)) > megabytes * _MB:
            raise refusal
        message = await receive()
        piece = message.get("body", b"")
        received += len(piece)
        if received > megabytes * _MB:
            raise refusal
        if not files:
            shape.feed(piece)
        return message

    return receive_within_limits


def is_multipart(headers: Headers) -> bool:
    return headers.get("content-type", "").lower().startswith("multipart/form-data")

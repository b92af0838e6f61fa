"""Reads a model's calls to tools, in the forms in which servers send them."""

import json
import re
from dataclasses import dataclass
from typing import Any

from pydantic import JsonValue

_MARKED = re.compile(r"<tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>|<\|tool_call\|>")
_BARE = re.compile(r"""\s*(?:```\w*\s*)?[\[{][\s{]*"(?:name|function|tool|type)"\s*:""")
_OPENS = re.compile(r"[\[{]")
_LONGEST_ARGUMENTS = 8_000
_MOST_BRACKETS = 100


@dataclass
class Call:
    name: str = ""
    written: str = ""
    """Its arguments, as the model wrote them."""

    @property
    def arguments(self) -> dict[str, JsonValue] | None:
        """None unless they are a JSON object of modest size. Some servers encode it twice."""
        text = self.written.strip() or "{}"
        if len(text) > _LONGEST_ARGUMENTS or len(_OPENS.findall(text)) > _MOST_BRACKETS:
            return None
        try:
            value = json.loads(text)
            value = json.loads(value) if isinstance(value, str) else value
            json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
        except (ValueError, RecursionError):
            return None
        return value if isinstance(value, dict) else None


class Calls:
    """Puts streamed pieces together. Not every server numbers them, or gives them ids."""

    def __init__(self) -> None:
        self._calls: list[Call] = []
        self._open: dict[int | None, tuple[str | None, Call]] = {}
        self.size = 0

    def add(self, delta: Any) -> None:
        for piece in (delta and delta.tool_calls) or ():
            self._add(piece.index, piece.id, piece.function)
        if delta and delta.function_call:
            self._add(None, None, delta.function_call)

    @property
    def written(self) -> str:
        return "".join(one.name + one.written for one in self._calls)

    def whole(self) -> tuple[Call, ...]:
        return tuple(self._calls)

    def _add(self, index: int | None, call_id: str | None, function: Any) -> None:
        name = str((function and function.name) or "")
        written = _as_text((function and function.arguments) or "")
        open_id, call = self._open.get(index, (None, None))
        if call is None or (name and call.name and _is_another(call, open_id, call_id, written)):
            call = Call()
            self._calls.append(call)
            self._open[index] = call_id, call
        call.name += name if name != call.name else ""
        call.written += written
        self.size += 1 + len(name) + len(written)


def calls_in(text: str) -> tuple[str, list[Call]]:
    """Calls that a server left in the reply's text, and the words before them."""
    thought, *pieces = ["", text] if _BARE.match(text) else _MARKED.split(text)
    return thought.strip(), [call for piece in pieces for call in _written_calls(piece)]


def _is_another(call: Call, open_id: str | None, call_id: str | None, written: str) -> bool:
    if open_id and call_id and open_id != call_id:
        return True
    return bool(call.written) and written.startswith("{") and call.arguments is not None


def _written_calls(text: str) -> list[Call]:
    opening = _OPENS.search(text)
    try:
        value, _ = json.JSONDecoder().raw_decode(text, opening.start() if opening else 0)
    except (ValueError, RecursionError):
        return [Call(written="?")]
    return [_written_call(one) for one in (value if isinstance(value, list) else [value])]


def _written_call(value: Any) -> Call:
    if not isinstance(value, dict):
        return Call(written="?")
    value = value["function"] if isinstance(value.get("function"), dict) else value
    name = value.get("name") or value.get("tool") or ""
    return Call(str(name), _as_text(value.get("arguments") or value.get("parameters") or ""))


def _as_text(arguments: Any) -> str:
    return arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)

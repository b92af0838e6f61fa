"""A backup file: JSON lines under gzip, whose checksum covers all of it.

A `Header` comes first; then each `TableStart` with its rows, as arrays; then packs; then `End`.
"""

import base64
import gzip
import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime
from typing import IO, Any, Literal

from pydantic import AwareDatetime, BaseModel, Field, TypeAdapter
from sqlalchemy import Column, Date, DateTime, LargeBinary

from corrag.errors import InvalidInput

FORMAT = 1
_MARK = b'{"corrag_backup":'
_PACK_PATH = r"^([^./\x00][^/\x00]*/)?[^./\x00][^/\x00]*\.(?i:toml)$"
_DECODERS: dict[type, Callable[[str], object]] = {
    LargeBinary: base64.b64decode,
    DateTime: datetime.fromisoformat,
    Date: date.fromisoformat,
}


class Header(BaseModel):
    corrag_backup: int = FORMAT
    corrag: str
    migration: str
    created: AwareDatetime


class TableStart(BaseModel):
    table: str
    columns: list[str]
    last_id: int | None
    """The highest ever given out, so that a deleted row's id is not used again."""


class PackFile(BaseModel):
    pack: str = Field(pattern=_PACK_PATH)
    content: bytes
    model_config = {"ser_json_bytes": "base64", "val_json_bytes": "base64"}


class End(BaseModel):
    end: Literal[True]


class Row(BaseModel):
    values: list[Any]
    size: int


Entry = TableStart | PackFile | End
_ENTRY: TypeAdapter[Entry] = TypeAdapter(Entry)


def damaged(cause: str) -> InvalidInput:
    return InvalidInput(f"The backup is damaged: {cause}. Nothing was changed.")


def write(file: IO[bytes], items: Iterable[BaseModel | tuple[Any, ...]]) -> None:
    with gzip.GzipFile("", "wb", 3, file) as packed:
        for item in items:
            packed.write(_line(item))
        packed.write(_line(End(end=True)))


def read(file: IO[bytes]) -> tuple[Header, Iterator[TableStart | PackFile | Row]]:
    """Damage may show only once the last item has been taken."""
    packed = gzip.GzipFile(fileobj=file, mode="rb")
    try:
        first = packed.readline(4_096)
        version = json.loads(first)["corrag_backup"] if first.startswith(_MARK) else None
        header = Header.model_validate_json(first) if version == FORMAT else None
    except (OSError, EOFError, zlib.error, ValueError):
        version = header = None
    if header is not None:
        return header, _items(packed)
    if version is None:
        raise InvalidInput("This is not a file of `corrag backup`, or it is damaged.")
    raise InvalidInput("The backup is from a newer corrag. Upgrade corrag to restore it.")


def decoder(column: Column[Any]) -> Callable[[Any], object]:
    """From a value as the file holds it, to what the column takes."""
    for kind, decode in _DECODERS.items():
        if isinstance(column.type, kind):
            return lambda value: None if value is None else decode(value)
    return lambda value: value


def _items(packed: gzip.GzipFile) -> Iterator[TableStart | PackFile | Row]:
    try:
        for line in packed:
            if line.startswith(b"["):
                yield Row(values=json.loads(line), size=len(line))
            elif not isinstance(entry := _ENTRY.validate_json(line), End):
                yield entry
            elif not packed.read(1):  # reaching the end is what checks the sum
                return
            else:
                raise damaged("more follows its end")
    except (OSError, zlib.error, ValueError):
        raise damaged("its checksum or a line of it is wrong") from None
    except EOFError:
        pass
    raise damaged("it was cut short")


def _line(item: BaseModel | tuple[Any, ...]) -> bytes:
    if isinstance(item, BaseModel):
        return f"{item.model_dump_json()}\n".encode()
    return f"{json.dumps(item, ensure_ascii=False, default=_encode)}\n".encode()


def _encode(value: bytes | date) -> str:
    return value.isoformat() if isinstance(value, date) else base64.b64encode(value).decode()

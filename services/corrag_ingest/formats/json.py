"""JSON and JSON Lines. Headers with rows, and lists of records, become tables."""

import json
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from corrag.errors import InvalidInput
from corrag_ingest.blocks import Block, Cell, Content, Grid, Heading, Paragraph
from corrag_ingest.decoding import unfenced
from corrag_ingest.graph.triples import triple_columns
from corrag_ingest.grids import check_size

_HEADER_KEYS = ("headers", "header", "columns", "fields")
_ROW_KEYS = ("rows", "data", "values")
_TITLE_KEYS = ("title", "caption", "name")
_SPACE = re.compile(r"\s*")
_MAX_DEPTH = 50
# Numbers are kept as written, so that 0.030 does not become 0.03.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)


def read_json(text: str) -> Content:
    values = list(_values(unfenced(text)))
    root = values[0] if len(values) == 1 else values
    title = _text(root.get("title")) if isinstance(root, dict) else ""
    return Content(list(_blocks(root, "", 0)), title)


def _values(text: str) -> Iterator[Any]:
    at = 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        try:
            value, at = _DECODER.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            raise InvalidInput(
                f"The JSON is not valid at line {error.lineno}, column {error.colno}: {error.msg}."
            ) from None
        yield value


def _blocks(value: Any, key: str, depth: int) -> Iterator[Block]:
    if depth > _MAX_DEPTH:
        raise InvalidInput(f"The JSON is nested more than {_MAX_DEPTH} levels deep.")
    if _is_record(value) and triple_columns(value):
        yield _records_grid([value], key)
    elif isinstance(value, dict):
        if key:
            yield Heading(key, depth)
        yield from _object_blocks(value, depth)
    elif not isinstance(value, list):
        if text := _text(value):
            yield Paragraph(f"{key}: {text}" if key else text)
    elif len(value) > 1 and all(map(_is_record, value)):
        yield _records_grid(value, key)
    elif len(value) > 1 and all(isinstance(row, list) for row in value):
        yield Grid([[Cell(_text(cell)) for cell in row] for row in value], key)
    else:
        for item in value:
            yield from _blocks(item, key, depth + 1)


def _object_blocks(fields: dict[str, Any], depth: int) -> Iterator[Block]:
    rest = dict(fields)
    if keys := _table_keys(fields):
        headers, rows = (rest.pop(key) for key in keys)
        title = next((rest.pop(key) for key in _TITLE_KEYS if isinstance(rest.get(key), str)), "")
        if unit := _text(rest.pop("unit", None)):
            yield Paragraph(f"(Unit: {unit})")
        yield _headed_grid(headers, rows, title)
    for key, value in sorted(rest.items(), key=lambda item: isinstance(item[1], dict)):
        yield from _blocks(value, key, depth + 1)


def _table_keys(fields: dict[str, Any]) -> tuple[str, str] | None:
    headers, rows = (
        next(
            (key for key in fields if key.lower() in names and isinstance(fields[key], list)), None
        )
        for names in (_HEADER_KEYS, _ROW_KEYS)
    )
    return (headers, rows) if headers and rows and fields[headers] else None


def _is_record(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and not _table_keys(value)
        and not any(
            isinstance(field, list) and any(isinstance(item, dict | list) for item in field)
            for field in value.values()
        )
    )


def _headed_grid(headers: list[Any], rows: list[Any], title: str) -> Grid:
    head = _header_rows(headers, rows)
    names = head[-1]
    if any(isinstance(row, dict) and not row.keys() <= set(names) for row in rows):
        return _records_grid([row if isinstance(row, dict) else {"": row} for row in rows], title)
    body = [_row_values(row, names) for row in rows]
    for number, row in enumerate(body, 1):
        if len(row) > len(names):
            raise InvalidInput(f"Row {number} has {len(row)} values for {len(names)} headers.")
    cells = [[Cell(name, header=True) for name in row] for row in head]
    return Grid(cells + [[Cell(_text(value)) for value in row] for row in body], title)


def _header_rows(headers: list[Any], rows: list[Any]) -> list[list[str]]:
    """Headers are one row of names, several rows, or one path for each column."""
    if not all(isinstance(one, list) for one in headers):
        return [[_text(one.get("name", one) if isinstance(one, dict) else one) for one in headers]]
    width = max((len(row) for row in rows if isinstance(row, list)), default=0)
    are_rows = all(len(one) == width for one in headers) or len(headers) != width
    return [list(map(_text, row)) for row in (headers if are_rows else zip_longest(*headers))]


def _row_values(row: Any, names: list[str]) -> list[Any]:
    if isinstance(row, dict):
        return [row.get(name) for name in names]
    return row if isinstance(row, list) else [row]


def _records_grid(records: list[dict[str, Any]], title: str) -> Grid:
    flat = [dict(_flattened(record, "")) for record in records]
    names = list(dict.fromkeys(name for record in flat for name in record))
    check_size(len(flat), len(names))
    body = [[Cell(record.get(name, "")) for name in names] for record in flat]
    return Grid([[Cell(name, header=True) for name in names], *body], title)


def _flattened(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", _text(value)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_text(field)}" for key, field in value.items())
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value).strip()

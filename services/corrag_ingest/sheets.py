"""Cuts a sheet into its tables and the titles and notes around them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from typing import cast

from corrag_ingest.blocks import Block, Cell, Grid, Paragraph
from corrag_ingest.lines import ends_sentence

Row = list[Cell | None]
"""One slot for each column of the sheet. A slot that a merged cell covers is None."""

_NUMBER = re.compile(r"[-+−(<>≤≥$€£₩\s]*\.?\d[\d,.\s'/:-]*[%)원]*")
_YEAR = re.compile(r"(?:19|20)\d\d")
_ASIDE = re.compile(r"[(\[<].*[)\]>]|(?i:units?|단위)\s*[:：].*", re.S)
_NOTE = re.compile(
    r"[*※†‡#①-⑳]|\[?주\s?\d*[\]):.]|\(?\d{1,2}[.)]\s|(?i:notes?|sources?|자료|출처|비고|참고)\b"
    r"|(?i:generated|exported|printed|end of)\b|[^:]{1,30}:\s"
)
_SAMPLE = 20


def sheet_blocks(rows: list[Row]) -> Iterator[Block]:
    for region in _regions(rows):
        for part in _side_by_side(region):
            yield from _region_blocks(part)


def _filled(row: Row) -> list[int]:
    return [at for at, cell in enumerate(row) if cell is not None and cell.text]


def _text(row: Row, at: int) -> str:
    cell = row[at]
    return cell.text if cell else ""


def _regions(rows: list[Row]) -> Iterator[list[Row]]:
    """Empty rows end a table only if what follows them is no part of it."""
    region: list[Row] = []
    pending: list[Row] = []  # single lines, which belong to whatever follows them
    table_rows: list[Row] = []
    for chunk in _chunks(rows):
        wide = [row for row in chunk[:_SAMPLE] if len(_filled(row)) > 1]
        if not wide:
            pending += chunk
            continue
        if table_rows and not _continues(table_rows, wide):
            notes = _leading_notes(pending)
            yield region + pending[:notes]
            region, pending, table_rows = [], pending[notes:], []
        region += pending + chunk
        pending, table_rows = [], (table_rows + wide)[:_SAMPLE]
    yield region
    yield from ([row] for row in pending)


def _chunks(rows: list[Row]) -> Iterator[list[Row]]:
    """Runs of rows between empty ones. A row that a merged cell reaches into is not empty."""
    reach = 0

    def in_use(row: Row) -> bool:
        nonlocal reach
        reach = max(reach - 1, *[cell.rowspan for cell in row if cell and cell.text], 0)
        return reach > 0

    return (list(chunk) for used, chunk in groupby(rows, key=in_use) if used)


def _leading_notes(rows: list[Row]) -> int:
    return next((at for at, row in enumerate(rows) if not _is_note(row)), len(rows))


def _is_note(row: Row) -> bool:
    filled = _filled(row)
    if len(filled) != 1:
        return False
    text = _text(row, filled[0])
    return bool(_NOTE.match(text)) or len(text) > 60 or (ends_sentence(text) and " " in text)


def _continues(table: list[Row], following: list[Row]) -> bool:
    columns = {at for row in table for at in _filled(row)}
    others = {at for row in following for at in _filled(row)}
    if _is_preamble(table, len(others)) or not columns & others:
        return False
    head, numeric = following[0], {at for row in table[1:] for at in _numeric(row)}
    if _numeric(head) - _years(head):
        return True
    if len(following) > 1 and _numeric(following[1]) - _numeric(head) and len(table) > 1:
        return not numeric or (not _is_bold(head) and len(numeric & set(_filled(head))) == 0)
    if len(following) > 1 and len(table) > 1 and _is_bold(head) and not _is_bold(following[1]):
        return False
    if len(_years(head)) > 1 and len(_years(table[0])) > 1:
        return False
    return len(table) == 1 or len(following) == 1 or columns == others


def _is_preamble(rows: list[Row], width: int) -> bool:
    """Lines such as "Exported:, 2024-03-01" above a table."""
    pairs = all(len(_filled(row)) == 2 for row in rows)
    labelled = all(_text(row, _filled(row)[0]).endswith(":") for row in rows)
    spanning = any(cell and cell.colspan > 1 for cell in rows[0])
    return pairs and (labelled or (width > 2 and not spanning))


def _numeric(row: Row) -> set[int]:
    return {at for at in _filled(row) if _NUMBER.fullmatch(_text(row, at))}


def _years(row: Row) -> set[int]:
    return {at for at in _filled(row) if _YEAR.fullmatch(_text(row, at))}


def _is_bold(row: Row) -> bool:
    return all(cell.header for cell in row if cell and cell.text)


def _used_columns(rows: list[Row]) -> list[int]:
    """The columns with text, or under a merged cell of a table row. A title's span is no use."""
    used: set[int] = set()
    for row in rows:
        filled = _filled(row)
        used.update(filled)
        if len(used) == len(row):
            break
        if len(filled) > 1 and None in row:
            used.update(at for at, cell in enumerate(row) if cell is None)
    return sorted(used)


def _side_by_side(rows: list[Row]) -> Iterator[list[Row]]:
    """An empty column parts two tables if each has its own rows. Otherwise it is only spacing."""
    start = 0
    used = _used_columns(rows)
    for left, right in pairwise(used):
        if right - left > 1 and _stand_apart(rows, start, right, right - left - 1):
            yield [row[start:right] for row in rows]
            start = right
    yield [row[start:] for row in rows] if start else rows


def _stand_apart(rows: list[Row], start: int, cut: int, gap: int) -> bool:
    left = [at for at, row in enumerate(rows) if len(_filled(row[start:cut])) > 1]
    right = [at for at, row in enumerate(rows) if len(_filled(row[cut:])) > 1]
    if len(left) < 2 or len(right) < 2 or any(rows[at][cut - 1] is None for at in right):
        return False
    same_corner = _text(rows[right[0]], cut) == _text(rows[left[0]], _filled(rows[left[0]])[0])
    labelled = not any(cut in _numeric(rows[at]) for at in right[1:_SAMPLE])
    measured = all(
        any(_numeric(rows[at][part]) for at in found[1:_SAMPLE])
        for found, part in ((left, slice(start, cut)), (right, slice(cut, None)))
    )
    return (
        same_corner or left[0] != right[0] or (labelled and measured) or (gap > 1 and left != right)
    )


def _region_blocks(rows: list[Row]) -> Iterator[Block]:
    first = next((at for at in range(len(rows)) if _opens_table(rows, at)), len(rows))
    last = len(rows)
    while last > first + 1 and (_is_note(rows[last - 1]) or not _filled(rows[last - 1])):
        last -= 1
    yield from _paragraphs(rows[:first])
    if last - first > 1:
        yield _grid(rows[first:last])
    else:
        last = first
    yield from _paragraphs(rows[last:])


def _opens_table(rows: list[Row], at: int) -> bool:
    row, filled = rows[at], _filled(rows[at])
    below = _filled(rows[at + 1]) if at + 1 < len(rows) else []
    if not filled or (
        _ASIDE.fullmatch(_text(row, filled[-1])) and len(filled) < min(3, len(below))
    ):
        return False
    if len(filled) > 1:
        return not (len(filled) == 2 and _text(row, filled[0]).endswith(":"))
    cell = row[filled[0]]
    if cell is None or len(below) < 2:
        return bool(cell and below and filled[0] > 0 and _is_corner_empty(rows, at))
    heads_columns = cell.colspan > 1 and filled[0] >= min(_used_columns(rows[at : at + 4])) + 1
    return heads_columns or (cell.rowspan > 1 and cell.colspan == 1) or _is_corner_empty(rows, at)


def _is_corner_empty(rows: list[Row], at: int) -> bool:
    """The header of a two-column table whose labels have no heading."""
    below = rows[at + 1]
    filled = _filled(below)
    return len(filled) == 2 and _filled(rows[at]) == filled[1:] and filled[1] in _numeric(below)


def _paragraphs(rows: list[Row]) -> Iterator[Paragraph]:
    for row in rows:
        filled = [_text(row, at) for at in _filled(row)]
        if len(filled) == 2 and _ASIDE.fullmatch(filled[1]):
            yield from map(Paragraph, filled)
        elif filled:
            yield Paragraph(" ".join(filled))


def _grid(rows: list[Row]) -> Grid:
    used = _used_columns(rows)
    keep = set(used)
    plain = len(used) == len(rows[0])
    cut = [_uncovered(row) if plain else _narrowed(row, used, keep) for row in rows]
    return Grid([_unmarked(row) for row in cut])


def _uncovered(row: Row) -> list[Cell]:
    """The row itself where no slot is covered: a million copies would be 100 MB."""
    return cast(list[Cell], row) if all(row) else list(filter(None, row))


def _narrowed(row: Row, used: list[int], keep: set[int]) -> list[Cell]:
    cells = []
    for at in used:
        cell = row[at]
        if cell is not None and cell.colspan > 1:
            span = sum(column in keep for column in range(at, at + cell.colspan))
            cell = replace(cell, colspan=span)
        if cell is not None:
            cells.append(cell)
    return cells


def _unmarked(row: list[Cell]) -> list[Cell]:
    """Bold type helps to find where a table starts, but totals are bold too: it marks no header."""
    if not any(cell.header for cell in row):
        return row
    return [replace(cell, header=False) for cell in row]

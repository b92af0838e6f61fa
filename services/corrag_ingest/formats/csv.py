"""Delimited text, whatever its separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from corrag.errors import InvalidInput
from corrag.table_figures import has_decimal_comma
from corrag_ingest.blocks import Cell, Content, Paragraph
from corrag_ingest.decoding import unfenced
from corrag_ingest.grids import EMPTY, check_size
from corrag_ingest.sheets import Row, sheet_blocks

_SEPARATORS = "\t;|,"  # a tie goes to the one that is less likely to be part of a value
_STATED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.I)
_TEXT_FORMULA = re.compile(r'="([^"]*)"')
_LINE = re.compile(r"^.*$", re.M)
_SAMPLE = 100_000

csv.field_size_limit(1 << 30)


def read_csv(text: str) -> Content:
    text = unfenced(text)
    stated = _STATED_SEPARATOR.match(text)
    separator = stated[1] if stated else _separator(text[:_SAMPLE])
    if separator is None:
        return Content([Paragraph(", ".join(record)) for _, record in _records(text, "\t")])
    to_cell = lru_cache(maxsize=1 << 16)(_cell)
    lines: list[int] = []
    rows: list[Row] = []
    for line, record in islice(_records(text, separator), 1 if stated else 0, None):
        lines.append(line)
        rows.append(list(map(to_cell, record)))
    _refuse_shifted(rows, lines, separator)
    width = max(map(len, rows), default=0)
    check_size(len(rows), width)
    for row in rows:
        row += [EMPTY] * (width - len(row))
    return Content(list(sheet_blocks(rows)), warnings=list(_doubts(rows[:1000], lines)))


def _doubts(rows: list[Row], lines: list[int]) -> Iterator[str]:
    """Beside a decimal comma, "1,250" and "1.250" may each mean either number."""
    for row, line in zip(rows, lines, strict=False):
        for cell in row:
            if cell and has_decimal_comma(cell.text):
                yield (
                    f"Line {line} has a decimal comma ({cell.text}). A value such as 1,250 is "
                    "not calculated with, unless its column shows which mark it uses."
                )
                return


def _separator(sample: str) -> str | None:
    """The one that gives most rows the same number of fields. None if there is one column."""

    def evenness(separator: str) -> int:
        records = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
        widths = Counter(len(record) for record in records if len(record) > 1)
        return max(widths.values(), default=0)

    best = max(_SEPARATORS, key=evenness)
    return best if evenness(best) else None


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines: list[str] = []  # of the record being read

    def fed() -> Iterator[str]:
        for match in _LINE.finditer(text):
            lines.append(match[0])
            yield f"{match[0]}\n"

    reader = csv.reader(fed(), delimiter=separator, skipinitialspace=True)
    for record in reader:
        number = reader.line_num - len(lines) + 1
        if len(lines) > 1 or (record and record[-1].endswith("\n")):
            _refuse_open_quote(lines, number, separator)
        yield number, record
        lines.clear()


def _refuse_open_quote(lines: list[str], number: int, separator: str) -> None:
    """A stray quotation mark would swallow the rows after it into one value."""
    source = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', "\n".join(lines), flags=re.M)
    try:
        list(
            csv.reader(io.StringIO(source), delimiter=separator, skipinitialspace=True, strict=True)
        )
    except csv.Error:
        raise InvalidInput(
            f'Line {number} opens a quotation mark (") that is not closed. Close it, or double it.'
        ) from None


def _refuse_shifted(rows: list[Row], lines: list[int], separator: str) -> None:
    """A row wider than the table above it would put its values under the wrong headers."""
    width, run = 0, 0
    for row, line in zip(rows, lines, strict=True):
        if len(row) == width:
            run += 1
        elif len(row) < 2 or not any(cell and cell.text for cell in row):
            width, run = 0, 0
        elif width and not any(cell and cell.text for cell in row[width:]):
            continue
        elif width and (run > 1 or width > 2 or any(map(_starts_with_digit, row[width - 1 :]))):
            raise InvalidInput(
                f"Line {line} has {len(row)} fields where the lines above it have {width}. "
                f"Put quotation marks around values that contain {separator!r}."
            )
        else:
            width, run = len(row), 1


def _starts_with_digit(cell: Cell | None) -> bool:
    return cell is not None and cell.text[:1].isdigit()


def _cell(field: str) -> Cell:
    text = field.strip()
    if text.startswith('="') and (formula := _TEXT_FORMULA.fullmatch(text)):
        text = formula[1]  # how exports keep Excel from dropping leading zeros
    return Cell(text) if text else EMPTY

"""Reads a spreadsheet of questions, and writes it again with their answers."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

from corrag.errors import InvalidInput
from corrag.spreadsheets import csv_bytes
from corrag_cli.evaluation.records import read_text

_QUESTION = re.compile(r"q|questions?(?:text)?|query|queries|(?:질문|질의|문의)(?:내용|사항)?")
_USER = re.compile(r"user(?:id)?|사용자")
_SEPARATORS = ",\t;|"
_HEADER_WITHIN = 30

Grid = list[list[str]]


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    rows: Grid
    question: int
    user: int | None


def read_sheet(path: Path) -> Sheet:
    """Its questions stand under a header that names them, or are all that it holds."""
    grids = _workbook(path) if path.suffix.lower() in (".xlsx", ".xlsm") else _text(path)
    headed = [sheet for grid in grids if (sheet := _headed(grid))]
    if len(headed) > 1:
        if any(one.header != headed[0].header for one in headed):
            raise InvalidInput(f"{path} has sheets of questions with different columns. Split it.")
        headed[0].rows.extend(row for one in headed[1:] for row in one.rows)
    if headed:
        return headed[0]
    rows = [[cell for cell in row if cell] for grid in grids for row in grid if any(row)]
    if not rows or any(len(row) > 1 for row in rows):
        raise InvalidInput(f"{path} has no column named `question` (or 질문) with questions in it.")
    return Sheet(["question"], rows, 0, None)


def write_sheet(path: Path, rows: Grid) -> None:
    try:
        path.write_bytes(_xlsx(rows) if path.suffix.lower() == ".xlsx" else csv_bytes(rows))
    except OSError as error:
        raise InvalidInput(f"{path} cannot be written: {error.strerror}.") from None


def _headed(grid: Grid) -> Sheet | None:
    for at, row in enumerate(grid[:_HEADER_WITHIN]):
        if (question := _column(row, _QUESTION)) is not None:
            rows = [one for one in grid[at + 1 :] if any(one) and one != row]
            width = max(len(one) for one in [row, *rows])
            header, *rows = (one + [""] * (width - len(one)) for one in [row, *rows])
            # A title such as "Questions" may stand above the header.
            below = _headed(rows[:3]) and _headed(grid[at + 1 :])
            return below or Sheet(header, rows, question, _column(row, _USER))
    return None


def _column(row: list[str], name: re.Pattern[str]) -> int | None:
    plain = (re.sub(r"[\W_]", "", cell).casefold() for cell in row)
    return next((at for at, cell in enumerate(plain) if name.fullmatch(cell)), None)


def _text(path: Path) -> list[Grid]:
    """Split by the separator of its header. With one column, a comma is part of the question."""
    text = unicodedata.normalize("NFC", read_text(path))
    splits = [
        (mark, line.split(mark))
        for line in text.split("\n")[:_HEADER_WITHIN]
        for mark in _SEPARATORS
    ]
    named = [(len(cells), mark) for mark, cells in splits if _column(cells, _QUESTION) is not None]
    width, separator = max(named, key=lambda one: one[0], default=(1, ""))
    if not named and any(_looks_divided(text, mark) for mark in _SEPARATORS):
        return []
    reader = csv.reader(
        io.StringIO(text), delimiter=separator if width > 1 else "\x1f", skipinitialspace=True
    )
    grid = [[cell.strip() for cell in row] for row in reader]
    for number, row in enumerate(grid, 1):
        if any(row[width:]) and _headed(grid[:number]):
            raise InvalidInput(
                f"{path}, row {number}: it has more fields than the header's {width}. "
                f"Put quotation marks around values that contain {separator!r}."
            )
    return [grid]


def _looks_divided(text: str, mark: str) -> bool:
    lines = [line for line in text.split("\n") if line.strip()]
    return len(lines) > 1 and all(mark in line and f"{mark} " not in line for line in lines)


def _workbook(path: Path) -> list[Grid]:
    import openpyxl  # slow to import

    try:
        book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
    except (BadZipFile, KeyError, OSError):
        raise InvalidInput(f"{path} is no workbook that can be read. Save it as .xlsx.") from None
    return [
        [["" if cell is None else str(cell).strip() for cell in row] for row in sheet.values]
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
    ]


def _xlsx(rows: Grid) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font

    book = openpyxl.Workbook()
    sheet, wrapped = book.active, Alignment(wrap_text=True, vertical="top")
    for row in rows:
        sheet.append([ILLEGAL_CHARACTERS_RE.sub("", text) for text in row])
    for column in sheet.columns:
        for cell in column:
            cell.data_type, cell.alignment = "s", wrapped  # never a formula
        column[0].font = Font(bold=True)
        widest = max(len(cell.value or "") for cell in column)
        sheet.column_dimensions[column[0].column_letter].width = min(widest + 3, 60)
    sheet.freeze_panes = "A2"
    book.save(body := io.BytesIO())
    return body.getvalue()

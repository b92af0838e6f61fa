"""How a cell is named to the user: its row, its column, its unit and its source."""

import re

from corrag import schemas
from corrag.table_figures import is_figure
from corrag.table_views import closed_up, row_line
from corrag_retrieve.tables.labels import stated_unit
from corrag_retrieve.tables.reading import Reading
from corrag_retrieve.tables.shelf import Shelved

LABEL_CELLS = 3

_BRACKETED = re.compile(r"\(([^()]{1,12})\)")


def row_label(reading: Reading, row: int, column: int = -1) -> str:
    """A row that is only a number gets its column's name: "두께(mm) 3"."""
    layout = reading.layout
    labels = [(at, text) for at, text in layout.row_labels(row).items() if at != column]
    named = [
        f"{_axis(layout.names[at])} {text}".strip() if is_figure(text) else text
        for at, text in (dict(labels[:LABEL_CELLS]) | layout.periods(row)).items()
        if at != column
    ]
    return " > ".join(map(closed_up, [*layout.parents(row), *named]))


def column_label(reading: Reading, row: int, column: int) -> str:
    path = [*reading.table.headers[column], reading.layout.banner(row, column)]
    return " > ".join(closed_up(text) for text in path if text)


def cell_name(reading: Reading, row: int, column: int) -> str:
    labels = [row_label(reading, row, column), column_label(reading, row, column)]
    if column < reading.layout.labels and row in reading.rows:
        labels = [*(one for one in reading.quoted_cells(row) if one not in labels[0]), *labels]
    return ", ".join(filter(None, labels))


def unit_at(reading: Reading, row: int, column: int) -> str:
    """As the table writes it, in its header or in its column of units."""
    layout = reading.layout
    if not is_figure(layout.text(row, column)) or column < layout.labels:
        return ""
    asides = [
        match for text in reading.table.headers[column] for match in _BRACKETED.finditer(text)
    ]
    stated = [match[1] for match in asides if stated_unit(match[0]) or match[1] == "원"]
    if stated:
        return "" if stated[0] in layout.text(row, column) else stated[0]
    if (
        layout.unit_column is None
        or asides
        or layout.is_price(column)
        or layout.spans_rows(row, column)
    ):
        return ""
    return layout.text(row, layout.unit_column)


def source_name(source: Shelved) -> str:
    table = source.table
    names = [source.document_title or source.document_id, *table.section[-1:], table.title]
    dated = f" ({source.effective_date})" if source.effective_date else ""
    return " > ".join(dict.fromkeys(filter(None, names))) + dated


def public_cell(reading: Reading, row: int, column: int) -> schemas.Cell:
    return schemas.Cell(
        document_id=reading.source.document_id,
        table_id=reading.table.id,
        row=row,
        column=column,
        value=reading.layout.text(row, column),
        row_label=row_label(reading, row, column),
        column_label=column_label(reading, row, column),
    )


def citation(source: Shelved, quote: str) -> schemas.Citation:
    return schemas.Citation(
        document_id=source.document_id,
        quote=quote,
        section=" > ".join(source.table.section),
        page=source.table.page,
        title=source.document_title,
        effective_date=source.effective_date,
    )


def row_citation(source: Shelved, row: int) -> schemas.Citation:
    cited = citation(source, row_line(source.table.rows[row]))
    return cited.model_copy(update={"page": source.table.page_of(row)})


def _axis(corner: str) -> str:
    """A Korean corner cell lists the column headings' names first, and the rows' name last."""
    words = closed_up(corner).split()
    return words[-1] if len(words) > 2 and re.match("[가-힣]", words[-1]) else " ".join(words)

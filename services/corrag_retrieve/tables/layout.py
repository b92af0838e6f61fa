"""What a table's shape says, whatever the question: the labels that lead to each cell."""

import re
import threading
from collections import Counter, OrderedDict
from functools import cached_property

from corrag.documents import Table
from corrag.graph.periods import period_in
from corrag.table_figures import (
    has_decimal_comma,
    has_decimal_point,
    has_either_mark,
    is_blank,
    is_figure,
    with_decimal_point,
)
from corrag.table_views import closed_up
from corrag_retrieve.tables import cues
from corrag_retrieve.tables.intervals import Interval, bands
from corrag_retrieve.tables.labels import label_text, stated_unit

SAMPLE_ROWS = 300
MARK_ROWS = 5_000
CACHED_CELLS = 2_000_000
DITTO_MARKS = frozenset(['"', "〃", "″", "”", "“", "''", "상동", "ditto"])


class Layout:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.width = len(table.headers)
        self.labels = min(table.label_columns, self.width)
        self.names = [" ".join(path) for path in table.headers]
        self.units = [stated_unit(name) for name in self.names]
        self.unit_column = self._column_named(cues.UNIT_LABEL)
        self.remark_column = self._column_named(cues.REMARK_LABEL)
        self.value_columns = [
            column
            for column in range(self.labels, self.width)
            if column not in (self.unit_column, self.remark_column)
        ] or list(range(self.width))
        paths = [table.headers[column] for column in self.value_columns]
        self.common_headers = [
            text for text in paths[0] if len(paths) > 1 and all(text in path for path in paths)
        ]
        """Headers that stand over every column, and so tell none from another."""
        self.header_bands = bands(label_text(text) for path in table.headers for text in path)
        self._row_bands: dict[int, dict[str, Interval]] = {}

    @property
    def weight(self) -> int:
        """Its memory, in cells. Of a paged table it holds only `lines`."""
        count = len(self.table.rows)
        held = (
            count * self.width
            if isinstance(self.table.rows, list)
            else count * (1 + self.width // 12)
        )
        return 1000 + held

    def text(self, row: int, column: int) -> str:
        """A cell's text, with a ditto mark replaced by what it repeats."""
        rows = self.table.rows
        while row and rows[row][column] in DITTO_MARKS:
            row -= 1
        return rows[row][column]

    def with_point(self, text: str, column: int) -> str | None:
        """A cell's text with a decimal point. None where its mark could be either kind."""
        commas, points, unclear = self._decimal_marks
        if not has_either_mark(text):
            return with_decimal_point(text) if has_decimal_comma(text) else text
        if commas[column] >= max(unclear[column], 1) and not points[column]:
            return with_decimal_point(text)
        return None if commas[column] or (commas and not points) else text

    @property
    def has_decimal_commas(self) -> bool:
        return bool(self._decimal_marks[0])

    def brackets_negate(self, column: int) -> bool:
        """Brackets are a minus sign in English accounts, and a mere mark in Korean tables."""
        return not re.search("[가-힣]", self.names[column] + self.table.title)

    @cached_property
    def _decimal_marks(self) -> list[Counter[int]]:
        """By column, the cells with a decimal comma, with a decimal point, and with either."""
        cells = [(at, row[at]) for row in self.table.rows[:MARK_ROWS] for at in self.value_columns]
        tests = (has_decimal_comma, has_decimal_point, has_either_mark)
        return [Counter(column for column, text in cells if test(text)) for test in tests]

    def parents(self, row: int) -> list[str]:
        return self.table.parents[row] if self.table.parents else []

    def row_labels(self, row: int) -> dict[int, str]:
        """By column. A blank in an outer label column continues the label above it."""
        found: dict[int, str] = {}
        for column in range(self.labels):
            text = self.text(row, column) or self._outer_label(row, column)
            if column != self.unit_column and not is_blank(text) and text not in found.values():
                found[column] = text
        return found

    def periods(self, row: int) -> dict[int, str]:
        """By column, the cells that say when a row holds."""
        texts = {column: self.text(row, column) for column in self._time_columns}
        return {column: text for column, text in texts.items() if not is_blank(text)}

    def row_band(self, column: int, text: str) -> Interval | None:
        if column not in self._row_bands:
            texts = (row[column] for row in self.table.rows[:SAMPLE_ROWS])
            self._row_bands[column] = bands(map(label_text, texts))
        return self._row_bands[column].get(label_text(text))

    def banner(self, row: int, column: int) -> str:
        """What a line across the body, such as "percent", says of the cells below it."""
        above = [one for one in self._banner_rows if one < row]
        return self.table.rows[above[-1]][column] if above and column >= self.labels else ""

    def is_heading(self, row: int) -> bool:
        """Whether a row only introduces others."""
        cells = self.table.rows[row]
        bare = all(not text or text == cells[0] for text in cells[self.labels :])
        return row in self._banner_rows or (
            bare and self.width > self.labels and not is_figure(cells[0])
        )

    def is_price(self, column: int) -> bool:
        first = self.table.rows[0][column]
        sample = "₩" if re.fullmatch(r"[\d,.]+ ?[만천]? ?원", first) else first[:2]
        return cues.PRICE_LABEL.search(f"{label_text(self.names[column])} {sample}") is not None

    def spans_rows(self, row: int, column: int) -> bool:
        return any(
            one.column == column and one.row <= row < one.row + one.rows and one.rows > 1
            for one in self.table.merges
        )

    def has_mark(self, mark: str) -> bool:
        """Whether a footnote's mark stands anywhere in the table."""
        return any(mark in name for name in self.names) or any(
            mark.lower() in line for line in self.lines
        )

    def without_totals(self, rows: list[int]) -> list[int]:
        """Less the rows that sum up others: those called so, and those with rows beneath them."""
        outer = {text for row in rows for text in self.parents(row)}
        labels = (self.table.rows[row][: self.labels] for row in rows)
        sums = {
            text
            for text in {text for own in labels for text in own}
            if text in outer or cues.SUM_LABEL.match(closed_up(text))
        }
        if not sums:
            return rows
        return [row for row in rows if sums.isdisjoint(self.table.rows[row][: self.labels])] or rows

    def holds_figures(self, column: int) -> bool:
        return column in self._figure_columns

    @cached_property
    def lines(self) -> list[str]:
        """Each row in lower case and without spaces, for a quick first search."""
        return ["|".join(row).lower().replace(" ", "") for row in self.table.rows]

    @cached_property
    def _time_columns(self) -> list[int]:
        """Only one with a year: "Month" or "기간" alone may hold a duration."""
        named = [at for at, name in enumerate(self.names) if cues.TIME_LABEL.fullmatch(name)]
        dated = any(period_in(row[at]) for row in self.table.rows[:SAMPLE_ROWS] for at in named)
        return named * dated

    @cached_property
    def _figure_columns(self) -> set[int]:
        def mostly_figures(column: int) -> bool:
            texts = [
                row[column] for row in self.table.rows[:SAMPLE_ROWS] if not is_blank(row[column])
            ]
            return 2 * sum(map(is_figure, texts)) >= len(texts) > 0

        return set(filter(mostly_figures, range(self.width)))

    @cached_property
    def _banner_rows(self) -> list[int]:
        rows = self.table.rows
        spanned = {
            one.row
            for one in self.table.merges
            if one.columns > 1 and one.column + one.columns > self.labels
        }
        unlabelled = {
            at for at, row in enumerate(rows[:SAMPLE_ROWS]) if not any(row[: self.labels])
        }
        return [
            at
            for at in sorted(spanned | unlabelled)[:SAMPLE_ROWS]
            if at + 1 < len(rows) and self._is_banner(at)
        ]

    def _is_banner(self, at: int) -> bool:
        row = self.table.rows[at]
        texts = [
            row[column]
            for column in self.value_columns
            if not is_blank(row[column]) or row[column] == "%"
        ]
        over_figures = any(map(self.holds_figures, self.value_columns))
        return (
            bool(texts) and over_figures and row[0] not in texts and not any(map(is_figure, texts))
        )

    def _outer_label(self, row: int, column: int) -> str:
        rows = self.table.rows
        if column or self.labels < 2 or not rows[row][1]:
            return ""
        above = (rows[at][0] for at in range(row - 1, max(-1, row - 30), -1))
        return next(filter(None, above), "")

    def _column_named(self, name: re.Pattern[str]) -> int | None:
        named = (at for at, text in enumerate(self.names) if at and name.fullmatch(text))
        return next((at for at in named if not self.holds_figures(at)), None)


_layouts: OrderedDict[int, Layout] = OrderedDict()
_lock = threading.Lock()


def layout_of(table: Table) -> Layout:
    """Kept for the tables last asked about. A layout holds its table, so the id stays its own."""
    with _lock:
        if id(table) in _layouts:
            _layouts.move_to_end(id(table))
            return _layouts[id(table)]
        layout = _layouts[id(table)] = Layout(table)
        cells = sum(one.weight for one in _layouts.values())
        while cells > CACHED_CELLS and len(_layouts) > 1:
            _, dropped = _layouts.popitem(last=False)
            cells -= dropped.weight
        return layout

"""A table that a request may see, with its typed columns and the rows that sum up others."""

import re
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property

import polars as pl
from cachetools import LRUCache

from corrag import schemas
from corrag.table_figures import is_figure
from corrag.table_views import closed_up
from corrag_retrieve.tables.cues import TIME_LABEL
from corrag_retrieve.tables.layout import Layout, layout_of
from corrag_retrieve.tables.naming import LABEL_CELLS
from corrag_retrieve.tables.shelf import Shelved
from corrag_retrieve.tools.base import Bench
from corrag_retrieve.tools.columns import Kind, kind_of, read_column
from corrag_retrieve.tools.summaries import adding_up, named_totals, perhaps_totals

CACHED_BYTES = 256 << 20

RANK = re.compile(r"\brank|\bposition|\bplace\b|순위|등수|랭킹", re.IGNORECASE)

_NUMBERING = re.compile(r"no\.?|#|번호|순번|연번", re.IGNORECASE)
_UNIT_COLUMN = re.compile(r"currency|ccy|uom|통화|화폐", re.IGNORECASE)
_BRACKETED = re.compile(r"[(\[]([^()\[\]]{1,24})[)\]]$")

_columns: LRUCache[Hashable, pl.DataFrame] = LRUCache(
    CACHED_BYTES, lambda frame: min(CACHED_BYTES, 2_000 + _size(frame))
)
_lock = threading.Lock()


def _size(frame: pl.DataFrame) -> int:
    """The estimate leaves out the 16 bytes by which each text is found."""
    return int(frame.estimated_size()) + 16 * len(frame) * frame.dtypes.count(pl.String())


@dataclass(frozen=True, eq=False)
class Source:
    revision_id: int
    position: int
    shelved: Shelved
    bench: Bench

    @property
    def handle(self) -> str:
        return f"t{self.revision_id}" + (f"_{self.position + 1}" if self.position else "")

    @cached_property
    def layout(self) -> Layout:
        return layout_of(self.shelved.table)

    @cached_property
    def columns(self) -> list["Column"]:
        names = [closed_up(name) for name in self.shelved.table.columns]
        return [
            Column(
                self, at, name if name and name not in names[:at] else f"{name} #{at + 1}".strip()
            )
            for at, name in enumerate(names)
        ]

    @cached_property
    def labels(self) -> list["Column"]:
        """The columns that name a row, its period among them. A rank names none."""
        own = self.columns[: self.layout.labels]
        if all(one.kind == "number" for one in own):
            own += [one for one in self.columns[: len(own) + 2] if one.kind == "text"][:1]
        naming = [one for one in own if one is not self.unit_column and not _counts(one)] or own
        periods = [one for one in self.columns if TIME_LABEL.fullmatch(one.name)]
        return list(dict.fromkeys(naming[:LABEL_CELLS] + periods[:2]))

    @cached_property
    def unit_column(self) -> "Column | None":
        named = (one for one in self.columns if _UNIT_COLUMN.fullmatch(one.name))
        at = self.layout.unit_column
        return next(named, None) if at is None else self.columns[at]

    def row_name(self, row: int) -> str:
        """A label that is a figure is given with its column's name: "Year 2024"."""
        texts = ((one, one.text(row)) for one in self.labels)
        named = [f"{one.name} {text}" if is_figure(text) else text for one, text in texts]
        return ", ".join(
            dict.fromkeys(map(closed_up, filter(None, [*self.layout.parents(row), *named])))
        )

    def summaries(self) -> pl.Series:
        """For each row, whether it is a total, a subtotal or a heading."""
        return self.kept("summaries", lambda: self._summaries().to_frame("summary"))["summary"]

    def kept(self, part: Hashable, make: Callable[[], pl.DataFrame]) -> pl.DataFrame:
        """A revision never changes, so what is worked out from it can be kept."""
        key = (self.bench.corpus.database, self.revision_id, self.position, part)
        with _lock:
            frame = _columns.get(key)
        if frame is None:
            frame = make()
            with _lock:
                _columns[key] = frame
        return frame

    def _summaries(self) -> pl.Series:
        leading = self.columns[: max(1, self.layout.labels)]
        labels = [one.cells["text"] for one in dict.fromkeys(leading + self.labels)]
        sure, perhaps = named_totals(self.shelved.table, labels), perhaps_totals(labels)
        if not (doubtful := perhaps & ~sure).any():
            return sure
        measured = [one for one in self.columns if one.kind == "number" and not _counts(one)]
        figures = [one.cells["value"] for one in measured if one not in self.labels][:6]
        return sure.scatter(adding_up(doubtful, ~(sure | perhaps), figures), True)


def _counts(column: "Column") -> bool:
    named = RANK.search(column.name) or _NUMBERING.fullmatch(column.name)
    return bool(named) and column.kind == "number"


@dataclass(frozen=True, eq=False)
class Column:
    source: Source
    at: int
    name: str

    @cached_property
    def kind(self) -> Kind:
        return kind_of(self.source.layout, self.at)

    @cached_property
    def cells(self) -> pl.DataFrame:
        source = self.source
        return source.kept(
            self.at, lambda: read_column(source.layout, self.at, self.kind, source.bench.check_time)
        )

    @property
    def stated_unit(self) -> str:
        """What its header gives in brackets, as in "매출(억원)"."""
        match = _BRACKETED.search(self.name)
        return match[1] if match else ""

    def text(self, row: int) -> str:
        return str(self.cells["text"][row])

    def cell(self, row: int) -> schemas.Cell:
        shelved = self.source.shelved
        return schemas.Cell(
            document_id=shelved.document_id,
            table_id=shelved.table.id,
            row=row,
            column=self.at,
            value=self.text(row),
            row_label=self.source.row_name(row),
            column_label=self.name,
        )

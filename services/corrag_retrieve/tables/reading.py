"""One table read against one question: how its title, each row and each column match."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from pathlib import PurePath

from corrag.table_figures import figure, is_blank, is_figure, is_year
from corrag_retrieve.tables import cues
from corrag_retrieve.tables.atoms import commonness
from corrag_retrieve.tables.labels import label_text
from corrag_retrieve.tables.layout import layout_of
from corrag_retrieve.tables.matching import NAMED, Match, Matcher
from corrag_retrieve.tables.question import Mask, positions
from corrag_retrieve.tables.shelf import Shelved

MAX_ROWS = 600
"""Of a longer table, only the rows that share most with the question are read."""
MOST_DISTINCT = 20_000
COMMON = 3.8
KEY_SHARE = 0.3
"""How much of a worded cell must be said for it to pick out its row."""

Wanted = tuple[tuple[int, Mask], ...]
"""Columns, each with the atoms of the question that its cell must account for."""


def union(masks: Iterable[Mask]) -> Mask:
    return reduce(or_, masks, 0)


@dataclass(frozen=True)
class Side:
    """The labels that lead to a cell from the left or from above, outermost first."""

    texts: tuple[str, ...]
    matches: tuple[Match, ...]
    keys: tuple[Match, ...] = ()
    """Other cells of the row that the question quotes."""
    axis: Mask = 0
    """What the headers of the matched cells account for, such as "thickness"."""

    @cached_property
    def mask(self) -> Mask:
        return union(match.mask for match in (*self.matches, *self.keys))

    @cached_property
    def repeated(self) -> Mask:
        return union(match.repeated for match in self.matches)

    @cached_property
    def is_change(self) -> bool:
        return cues.CHANGE_LABEL.search(self.wording) is not None

    @cached_property
    def best(self) -> Match:
        return max((*self.matches, *self.keys), key=lambda match: match.share, default=Match())

    @cached_property
    def named(self) -> Mask:
        """What is accounted for by labels that the question says in full."""
        return union(one.mask for one in (*self.matches, *self.keys) if one.share >= NAMED)

    @cached_property
    def is_total(self) -> bool:
        return any(cues.TOTAL_LABEL.search(label_text(text)) for text in self.texts[-1:])

    @cached_property
    def wording(self) -> str:
        return " ".join(self.texts)


class Reading:
    def __init__(self, source: Shelved, matcher: Matcher, rank: int = 0) -> None:
        self.source, self.matcher, self.rank = source, matcher, rank
        self.question, self.table = matcher.question, source.table
        self.layout = layout = layout_of(source.table)
        name = source.document_title or PurePath(source.document_id).stem
        titles = dict.fromkeys([name, *self.table.section, self.table.title])
        self.titles = [matcher.match(text, title=True) for text in titles if text]
        self.title_mask = union(match.mask | match.repeated for match in self.titles)
        self.headers = [self._header_side(column) for column in range(layout.width)]
        shared = [self.table.unit, *layout.common_headers, *layout.names[: layout.labels]]
        self.axis = union(side.mask for side in self.headers[: layout.labels])
        """What the headers of the label columns account for."""
        self.context = self.title_mask | union(
            matcher.match(one, title=True).mask for one in shared
        )
        """What holds for every cell of the table."""
        self._keys = {row: self._keys_in(row) for row in self._rows_worth_reading()}
        self.rows = {row: self._row_side(row) for row in self._keys}
        self._fitting: dict[Wanted, list[int] | None] = {}

    def row_side(self, row: int, column: int) -> Side:
        """A cell does not lead to itself."""
        leads = column < self.layout.labels or column in self._keys[row]
        return self._row_side(row, column) if leads else self.rows[row]

    def column_side(self, row: int, column: int) -> Side:
        side = self.headers[column]
        if banner := self.layout.banner(row, column):
            return Side((banner, *side.texts), (self.matcher.match(banner), *side.matches))
        return side

    def accounts_for(self, row: int, column: int) -> Mask:
        left = self.row_side(row, column)
        top = self.column_side(row, column)
        covered = self.context | left.mask | left.axis | top.mask | left.repeated | top.repeated
        if self.question.asks(cues.CHANGE) and top.is_change:
            covered |= self.question.years & self.anywhere
        return covered

    def quoted_cells(self, row: int) -> list[str]:
        """The cells beyond its labels by which the question picks out a row."""
        return [
            f"{self.layout.names[at]} {self.table.rows[row][at]}".strip() for at in self._keys[row]
        ]

    def rows_like(self, row: int, column: int) -> list[int] | None:
        """Every row, read or not, that fits the question in the cells in which this one does.

        None if there are too many different cells to tell.
        """
        cells = (self.layout.row_labels(row) | dict.fromkeys(self._keys[row], "")).keys() - {column}
        own = {
            at: self._cell_match(self.table.rows[row][at], at).mask & self.question.content
            for at in cells
        }
        wanted = tuple((at, mask) for at, mask in own.items() if mask)
        if wanted not in self._fitting:
            self._fitting[wanted] = self._rows_fitting(wanted)
        rows = self._fitting[wanted]
        return None if rows is None else [row, *(one for one in rows if one != row)]

    def _rows_fitting(self, wanted: Wanted) -> list[int] | None:
        """In one pass, since a long table's pages are read anew for each."""
        fits: dict[tuple[int, str], bool] = {}
        rows = []
        for number, cells in enumerate(self.table.rows):
            for at, mask in wanted:
                if (key := (at, cells[at])) not in fits:
                    fits[key] = not mask & ~self._cell_match(cells[at], at).mask
                if not fits[key]:
                    break
            else:
                rows.append(number)
            if len(fits) > MOST_DISTINCT:
                return None
        return rows

    @cached_property
    def anywhere(self) -> Mask:
        """What some part of the table accounts for."""
        return self.context | union(side.mask for side in (*self.rows.values(), *self.headers))

    @cached_property
    def named(self) -> Mask:
        return union(side.named for side in (*self.rows.values(), *self.headers))

    @cached_property
    def title_tail(self) -> Mask:
        """The word that completes a name which the title shortens: "Delta" for "Delta Airlines"."""
        question, (name, *_) = self.question, [*self.source.document_title.split(), ""]
        if not (name.istitle() and name.isalpha()):
            return 0
        tail = (
            self.matcher.match(name).mask << 1 & ~question.numbers & ~question.years & ~self.named
        )
        plain = all(
            commonness(question.atoms[at].text) > COMMON
            for at in positions(tail & question.content)
        )
        return tail if plain else 0

    def _header_side(self, column: int) -> Side:
        layout, path = self.layout, self.table.headers[column]
        texts = tuple(text for text in path if text not in layout.common_headers)
        matches = (
            self.matcher.match(
                text, layout.units[column], layout.header_bands.get(label_text(text))
            )
            for text in texts
        )
        return Side(texts, tuple(matches))

    def _cell_match(self, text: str, column: int) -> Match:
        return self.matcher.match(
            text, self.layout.units[column], self.layout.row_band(column, text)
        )

    def _keys_in(self, row: int) -> dict[int, Match]:
        """The cells beyond the labels that the question quotes. A figure needs its header too."""
        keys: dict[int, Match] = {}
        for column in range(self.layout.labels, self.layout.width):
            text = self.table.rows[row][column]
            if is_figure(text):
                if not (is_year(text) or self._may_quote_figure(column)):
                    continue
            elif is_blank(text):
                continue
            match = self._cell_match(text, column)
            if match.share >= KEY_SHARE and match.mask & self.question.content:
                keys[column] = match
        return keys

    def _may_quote_figure(self, column: int) -> bool:
        """Whether the question has a number beside this column's name, or in its unit."""
        header, unit = self.headers[column], self.layout.units[column]
        unnamed = header.best.share < KEY_SHARE
        if column == self.layout.labels and unit and unnamed:  # "3mm" under "두께(mm)"
            unclaimed = self.question.numbers & ~self.context & ~self._label_numbers
            return any(self.question.atoms[at].unit == unit for at in positions(unclaimed))
        if unnamed or header.mask & (self.question.numbers | self.question.years):
            return False
        near = union(header.mask << step | header.mask >> step for step in range(1, 5))
        return bool(near & self.question.numbers & ~self.context & ~self._label_numbers)

    @cached_property
    def _label_numbers(self) -> Mask:
        """The numbers that labels account for, and that therefore quote no figure."""
        rows = range(min(len(self.table.rows), MAX_ROWS))
        cells = {item for row in rows for item in self.layout.row_labels(row).items()}
        matches = [self._cell_match(text, column) for column, text in cells]
        labels = union(one.mask for one in matches if one.share >= 0.5)
        return labels | union(side.mask for side in self.headers)

    def _row_side(self, row: int, without: int | None = None) -> Side:
        labels = self.layout.row_labels(row)
        labels.pop(-1 if without is None else without, None)
        keys = {column: match for column, match in self._keys[row].items() if column != without}
        own = {column: self._cell_match(text, column) for column, text in labels.items()}
        parents = self.layout.parents(row)
        quoted = (column for column, match in (own | keys).items() if match.mask)
        return Side(
            texts=(*parents, *labels.values()),
            matches=(*(self._cell_match(text, 0) for text in parents), *own.values()),
            keys=tuple(keys.values()),
            axis=union(self.headers[column].mask for column in quoted),
        )

    def _rows_worth_reading(self) -> list[int]:
        count = len(self.table.rows)
        rows = range(count) if count <= MAX_ROWS else sorted(self._likeliest_rows())
        return [row for row in rows if not self.layout.is_heading(row)] or list(rows)

    def _likeliest_rows(self) -> list[int]:
        """By the question's rarest words, and then by brevity, which favours exact labels."""
        lines, scores = self.layout.lines, Counter[int]()
        for needle in self._needles():
            rows = [at for at, line in enumerate(lines) if needle in line]
            if len(rows) < len(lines):
                scores.update(
                    dict.fromkeys(rows, round(10 * math.log(len(lines) / (len(rows) or 1))) + 1)
                )
        for interval in self.question.intervals:
            values = (figure(row[0]) for row in self.table.rows)
            rows = [
                at
                for at, one in enumerate(values)
                if one is not None and interval.holds(float(one))
            ]
            scores.update(dict.fromkeys(rows, 50))
        best = heapq.nsmallest(
            MAX_ROWS, scores, key=lambda at: (-scores[at], len(lines[at].partition("|")[0]))
        )
        return best or list(range(MAX_ROWS))

    def _needles(self) -> set[str]:
        question = self.question
        atoms = [question.atoms[at] for at in positions(question.content)]
        words = {
            atom.key[:-1] if len(atom.key) > 4 and atom.kind == "word" else atom.key
            for atom in atoms
            if atom.kind != "syllable"
        }
        stretches = (
            word for one in question.words(question.content) for word in (one, *one.split())
        )
        return words | {stretch.lower().replace(" ", "") for stretch in stretches}

"""Widens the best cell to all that the question means: its equals, and what it is compared with."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import and_

from corrag_retrieve.tables import cues
from corrag_retrieve.tables.question import Mask
from corrag_retrieve.tables.reading import MAX_ROWS, Reading, Side, union

MOST_OPERANDS = 8
HALF = 0.45
MOSTLY = 0.6

Place = tuple[int, int]


@dataclass(frozen=True)
class Selection:
    """Rows times columns of one table. The first of each leads to the best cell."""

    reading: Reading
    rows: list[int]
    columns: list[int]
    covered: Mask
    listed: bool = False
    """The question names several rows or columns, one by one."""
    complete: bool = True
    """False if a very long table may have more rows that fit."""

    @property
    def size(self) -> int:
        return len(self.rows) * len(self.columns)

    @property
    def best(self) -> Place:
        return self.rows[0], self.columns[0]

    def places(self, limit: int | None = None) -> list[Place]:
        return [(row, column) for row in self.rows[:limit] for column in self.columns][:limit]

    @cached_property
    def left(self) -> Side:
        row, column = self.best
        return self.reading.row_side(row, column) if row in self.reading.rows else Side((), ())

    @cached_property
    def top(self) -> Side:
        return self.reading.column_side(*self.best)

    @property
    def names_row(self) -> bool:
        return bool(_own(self.left, self.reading, self.top))

    @property
    def names_column(self) -> bool:
        return bool(_own(self.top, self.reading, self.left))

    @property
    def is_whole_table(self) -> bool:
        return not self.names_row and not self.names_column

    @property
    def names_table(self) -> bool:
        """Whether the question says no more than a title does, as in "the room rates"."""
        reading, question = self.reading, self.reading.question
        if not self.is_whole_table or question.content & ~reading.title_mask:
            return False
        words = sum(1 << at for at, one in enumerate(question.atoms) if one.kind == "word")
        return not question.asks(cues.HOW_MANY) and any(
            one.share >= HALF or (one.mask & words & question.everything).bit_count() > 1
            for one in reading.titles
            if one.mask & question.content
        )

    @property
    def is_plain(self) -> bool:
        """Whether the labels that the question uses are said in full, or not at all."""
        if self.is_whole_table:
            return not self.reading.question.asks(cues.FIGURE)
        return (
            bool(self.left.named or not self.names_row)
            and bool(self.top.named or not self.names_column)
            and not any(
                self.reading.question.content
                & one.mask
                & ~self.reading.context
                & ~self.left.named
                & ~self.top.named
                for one in (self.left, self.top)
            )
        )

    def narrowed(self) -> "Selection":
        return replace(self, rows=self.rows[:1], columns=self.columns[:1], listed=False)


def select(reading: Reading, row: int, column: int) -> Selection:
    column = _measured_column(reading, column)
    if column < reading.layout.labels and not _asks_for_label(reading, row, column):
        column = reading.layout.value_columns[0]
    one = Selection(reading, [row], [column], reading.accounts_for(row, column))
    rows = {at: reading.row_side(at, column) for at in reading.rows}
    like = reading.layout.value_columns if column >= reading.layout.labels else []
    columns = {at: reading.column_side(row, at) for at in [column, *like]}
    rest = reading.question.everything & ~one.covered
    more_rows = _also_named(rows, row, rest, reading)
    rest &= ~union(rows[at].mask for at in more_rows)
    more_columns = _also_named(columns, column, rest, reading)
    extra = [*(rows[at] for at in more_rows), *(columns[at] for at in more_columns)]
    chosen = _with_equals(rows, _as_mentioned(rows, [row, *more_rows]), one.top, reading)
    complete = len(reading.table.rows) <= MAX_ROWS or 2 * len(chosen) < MAX_ROWS
    if not complete and not more_rows and (every := reading.rows_like(row, column)):
        chosen, complete = every, True
    return Selection(
        reading,
        chosen,
        _with_equals(columns, _as_mentioned(columns, [column, *more_columns]), one.left, reading),
        one.covered | union(side.mask | side.repeated for side in extra),
        listed=bool(extra),
        complete=complete,
    )


def _own(side: Side, reading: Reading, other: Side) -> Mask:
    """What only this side accounts for. A label said in full counts even if the title has it."""
    question = reading.question
    telling = side.best.share >= HALF or (side.is_change and question.asks(cues.CHANGE))
    words = question.everything if telling else question.content
    partly = side.mask & ~reading.context & ~other.named & ~other.axis & words
    return partly | side.named | _said_but_for_aside(side) & reading.title_mask & ~other.named


def _said_but_for_aside(side: Side) -> Mask:
    """Such as "price" for "Price (KRW)", where a rare word in brackets lowers the share."""
    whole = (one.mask for one in side.matches if one.share >= HALF and not one.missing)
    return union(whole) if side.wording.endswith(")") else 0


def _with_equals(
    sides: dict[int, Side], chosen: list[int], other: Side, reading: Reading
) -> list[int]:
    """The chosen ones, then all that fit the question as well as one of them does."""
    found = dict.fromkeys(chosen)
    for first in map(sides.__getitem__, chosen):
        own = _own(first, reading, other)
        equals = (at for at, side in sides.items() if not own or _is_equal(side, first, own))
        found.update(dict.fromkeys(equals))
    return list(found)


def _is_equal(side: Side, first: Side, own: Mask) -> bool:
    if own & ~side.mask or own & first.named & ~side.named:
        return False
    if any(match.lacks_contrast for match in side.matches):
        return False
    is_beneath = (
        len(side.texts) > len(first.texts) and side.texts[: len(first.texts)] == first.texts
    )
    exact = first.best.share == 1 and not first.best.ranged
    wordier = exact and sum(m.missing for m in side.matches if m.mask & own) > sum(
        m.missing for m in first.matches if m.mask & own
    )
    return not is_beneath and not wordier


def _also_named(sides: dict[int, Side], first: int, rest: Mask, reading: Reading) -> list[int]:
    """The others that a question such as "A and B" names, nearest in kind to the first."""
    question, found = reading.question, list[int]()
    if (
        not question.asks(cues.JOINING)
        and not question.asks(cues.SHARE)
        and question.language == "en"
    ):
        return found
    own = sides[first].mask & ~reading.context | sides[first].named

    def merit(at: int) -> tuple[float, float, float]:
        side = sides[at]
        unsaid = sum(match.missing for match in side.matches)
        return question.mass(side.mask & rest), question.mass(side.mask & own), -unsaid

    def is_named(side: Side) -> bool:
        new = (match for match in (*side.matches, *side.keys) if match.mask & rest & wanted)
        return any(
            match.share >= MOSTLY or match.mask & rest & question.years for match in new
        ) and bool(own & ~side.mask)

    gives_shares = any(map(cues.PERCENT_LABEL.search, reading.layout.names))
    divides = question.asks(cues.PART_OF_WHOLE) or (question.asks(cues.SHARE) and not gives_shares)
    wanted = question.everything if divides else question.content
    while len(found) < MOST_OPERANDS and (named := [at for at in sides if is_named(sides[at])]):
        found.append(max(named, key=merit))
        rest &= ~sides[found[-1]].mask
    return found


def _asks_for_label(reading: Reading, row: int, column: int) -> bool:
    """Whether a cell that names its row can be the answer, as in "who is the treasurer"."""
    question = reading.question
    named = reading.headers[column].mask or question.asks(cues.NAME) or question.asks(cues.DATE)
    return bool(named and reading.row_side(row, column).mask)


def _as_mentioned(sides: dict[int, Side], chosen: list[int]) -> list[int]:
    """In the order in which the question names them."""
    shared = reduce(and_, (sides[at].mask for at in chosen))
    return sorted(chosen, key=lambda at: (own := sides[at].mask & ~shared) & -own)


def _measured_column(reading: Reading, column: int) -> int:
    """In "which product has the highest price", the prices are what must be read."""
    question, layout = reading.question, reading.layout
    if layout.holds_figures(column) and column >= layout.labels and reading.headers[column].mask:
        return column
    figures = [at for at in layout.value_columns if layout.holds_figures(at)]
    named = any(reading.headers[at].named for at in figures) and not layout.holds_figures(column)
    adds_up = named and (question.asks(cues.SUM) or question.asks(cues.AVERAGE))
    if not adds_up and not any(map(question.asks, cues.EXTREMES)):
        return column
    return max(
        figures,
        key=lambda at: (question.mass(reading.headers[at].mask), at == column),
        default=column,
    )

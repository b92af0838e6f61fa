"""The rows that a query works on: one table or two joined, filtered, and without totals."""

import copy
import operator
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

import polars as pl
from rapidfuzz import process

from corrag.errors import InvalidInput
from corrag.table_notes import squeezed
from corrag_retrieve.tools.arguments import listed
from corrag_retrieve.tools.columns import folded
from corrag_retrieve.tools.request import Condition, Op
from corrag_retrieve.tools.source import Column, Source
from corrag_retrieve.tools.values import Amount, amount_of, date_key

JOIN_SLACK = 100_000
"""How many rows a join may yield beyond those of its two tables."""

COMPARISONS: dict[Op, Callable[[pl.Expr, Any], pl.Expr]] = {
    "=": operator.eq,
    "!=": operator.eq,
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
}


class Rows:
    """Holds only positions, a column of them for each table, so each value traces to its cell."""

    def __init__(self, source: Source, other: Source | None = None) -> None:
        self.sources = [source, *filter(None, [other])]
        self.frame = _positions(source, "0")
        self.conditions: list[tuple[Column, Condition]] = []
        self.notes: list[str] = []

    def column(self, name: str) -> Column:
        if found := self.find(name):
            return found
        names = listed(one.name for source in self.sources for one in source.columns)
        raise InvalidInput(f"There is no single column {name!r}. The columns are: {names}.")

    def find(self, name: str) -> Column | None:
        name = name.strip(" \"'`")
        for source in self.sources:
            if found := _column_of(source, name):
                return found
        prefix, _, rest = name.partition(".")
        meant = (one for one in self.sources if prefix.lower() in _names_of(one))
        return next(filter(None, (_column_of(one, rest) for one in meant)), None)

    def narrowed(self, members: pl.Series) -> "Rows":
        rows = copy.copy(self)
        rows.frame = self.frame[members]
        return rows

    def position(self, source: Source) -> str:
        return str(self.sources.index(source))

    def of(self, column: Column, part: str = "value") -> pl.Series:
        return column.cells[part].gather(self.frame[self.position(column.source)])

    def units(self, column: Column) -> pl.Series:
        """A figure's own unit, or else that of the table's column of units."""
        own, stated = self.of(column, "unit").cast(str), column.source.unit_column
        if stated is None or column.kind != "number":
            return own
        return own.zip_with(own != "", self.of(stated, "text"))

    def join(self, on: Sequence[str]) -> None:
        """An inner join. Its size is counted before it is made."""
        pairs = [self._pair(one) for one in on]
        keys = [f"key{at}" for at in range(len(pairs))]
        sides = []
        for side, source in enumerate(self.sources):
            values = {
                key: _join_key(pair[side], pair) for key, pair in zip(keys, pairs, strict=True)
            }
            sides.append(_positions(source, str(side)).with_columns(**values).drop_nulls())
        counts = sides[0].group_by(keys).len().join(sides[1].group_by(keys).len(), on=keys)
        size = int((counts["len"].cast(pl.Int64) * counts["len_right"]).sum())
        if size > len(sides[0]) + len(sides[1]) + JOIN_SLACK:
            raise InvalidInput(
                f"The join would make {size:,} rows. Join on a column that tells rows apart."
            )
        joined = sides[0].join(sides[1], on=keys, maintain_order="left_right").select("0", "1")
        if lost := len(self.frame) - joined["0"].n_unique():
            self.notes.append(
                f"{lost} rows of {self.sources[0].handle} have no match and are left out."
            )
        self.frame = joined

    def keep(self, conditions: Sequence[Condition]) -> None:
        for condition in conditions:
            column = self.column(condition.column)
            self.conditions.append((column, condition))
            before = self.frame
            self.frame = before.filter(self.matches(column, condition))
            if self.frame.is_empty() and not before.is_empty():
                texts = column.cells["text"].gather(before[self.position(column.source)])
                self.notes.append(_nearest(column, condition.value[0], texts))

    def drop_summaries(self, keep_named: bool) -> None:
        """Totals go, unless they are all that was asked for."""
        for source in self.sources:
            rows = self.frame[self.position(source)]
            summary = source.summaries().gather(rows)
            if keep_named:
                for column, condition in self.conditions:
                    if condition.op == "=" and column in source.labels:
                        summary &= ~self.of(column, "text").is_in(condition.value)
            if summary.all():
                if not keep_named and len({source.row_name(one) for one in rows[:50]}) > 1:
                    raise InvalidInput(
                        "Only totals match, and they may overlap. Select them as rows."
                    )
            elif summary.any():
                names = dict.fromkeys(source.row_name(one) for one in rows.filter(summary)[:6])
                self.notes.append(f"Totals and headings are left out: {listed(names, 5)}.")
                self.frame = self.frame.filter(~summary)

    def matches(self, column: Column, condition: Condition) -> pl.Series:
        cells = pl.DataFrame(
            {
                "text": self.of(column, "text"),
                "value": self.of(column),
                "unit": self.of(column, "unit"),
            }
        )
        tests = [_test(column, condition.op, value) for value in condition.value]
        found = pl.any_horizontal(tests).fill_null(False)
        return cells.select(~found if condition.op == "!=" else found).to_series()

    def held(self, column: Column, condition: Condition) -> list[str]:
        """The values of a condition that some cell of the column matches."""
        tests = {one: _test(column, condition.op, one).any() for one in condition.value}
        return [one for one, test in tests.items() if column.cells.select(test).item()]

    def _pair(self, on: str) -> tuple[Column, Column]:
        names = [one.strip() for one in re.split("==?", on, maxsplit=1)]
        sides = [Rows(one) for one in self.sources]
        if not (sides[0].find(names[0]) and sides[1].find(names[-1])) and sides[0].find(names[-1]):
            names.reverse()
        return sides[0].column(names[0]), sides[1].column(names[-1])


def _positions(source: Source, name: str) -> pl.DataFrame:
    return pl.int_range(len(source.shelved.table.rows), dtype=pl.UInt32, eager=True).to_frame(name)


def _names_of(source: Source) -> tuple[str, ...]:
    document_id = source.shelved.document_id.lower()
    return source.handle, document_id.rpartition(".")[0] or document_id


def _column_of(source: Source, name: str) -> Column | None:
    """By its name, then across case and spacing, then without its unit or its outer headers."""
    spellings: list[Callable[[str], str]] = [
        str,
        squeezed,
        lambda text: squeezed(re.sub(r"[(\[].*", "", text)),
        lambda text: squeezed(text.rpartition(">")[2]),
    ]
    for spelt in spellings:
        wanted = name if spelt is str else squeezed(name)
        if wanted and (found := [one for one in source.columns if spelt(one.name) == wanted]):
            return found[0] if len(found) == 1 else None
    return None


def _join_key(column: Column, pair: tuple[Column, Column]) -> pl.Series:
    if pair[0].kind != pair[1].kind:
        return column.cells.select(
            pl.when(pl.col("text") != "").then(folded(pl.col("text")))
        ).to_series()
    key = column.cells["value"].cast(str)
    return key.str.replace(r"(\.\d*[1-9])0+$|\.0+$", "${1}") if column.kind == "number" else key


def _test(column: Column, op: Op, text: str) -> pl.Expr:
    value, wanted = pl.col("value"), folded(pl.lit(text))
    if op == "contains":
        return folded(pl.col("text")).str.contains(wanted, literal=True)
    if not text and op in ("=", "!="):
        return value.is_null()
    if column.kind == "number" and (amount := in_unit_of(column, text)):
        same = pl.col("unit").cast(str).is_in(["", amount.unit]) | pl.lit(not amount.unit)
        return COMPARISONS[op](value, amount.value) & same
    if column.kind == "date" and (key := date_key(text)):
        if len(key) > 4:
            refuse_unclear_dates(column)
        dated = period_of(value, "quarter") if "Q" in key else value.str.head(len(key))
        return COMPARISONS[op](dated, key)
    if op in ("=", "!="):
        return folded(pl.col("text")) == wanted
    raise InvalidInput(
        f"{column.name} holds {column.kind} values, such as {column.text(0)!r}, "
        f"which cannot be compared by {op} with {text!r}."
    )


def in_unit_of(column: Column, text: str) -> Amount | None:
    """A filter's value on the column's scale: 3억 is 3 under "매출(억원)"."""
    if (amount := amount_of(text)) is None:
        return None
    for unit in column.cells["unit"].unique(maintain_order=True):
        if unit and amount.to(unit).unit == unit:
            return amount.to(unit)
    stated = column.stated_unit or column.source.shelved.table.unit
    words = re.sub(r"(?i)^\W*(?:단위|units?|in)\W*|(?<=illion|ousand)s\b|\)$", "", stated)
    scale = amount_of(f"1{' ' * words.isascii()}{words}")
    if not scale or re.fullmatch(r"[-+\d.,]+", text):
        return amount
    amount = amount.to(scale.unit)
    if amount.unit and scale.unit and amount.unit != scale.unit:
        raise InvalidInput(f"{column.name} is in {stated}. Give the value in that unit.")
    scaled = (
        amount.value / scale.value
        if abs(amount.value) >= scale.value or amount.unit
        else amount.value
    )
    return Amount(Decimal(f"{scaled:f}"), "")


def period_of(day: pl.Expr, period: str) -> pl.Expr:
    if period != "quarter":
        return day.str.head(4 if period == "year" else 7)
    quarter = (day.str.slice(5, 2).cast(pl.Int8, strict=False) + 2) // 3
    return (
        pl.when(day.str.contains("Q"))
        .then(day)
        .otherwise(day.str.head(5) + "Q" + quarter.cast(str))
    )


def refuse_unclear_dates(column: Column) -> None:
    if column.kind == "date" and column.cells["unit"][0] == "?":
        raise InvalidInput(
            f"The dates in {column.name}, such as {column.text(0)}, could be day first or month "
            "first. Only their years can be used."
        )


def _nearest(column: Column, value: str, texts: pl.Series) -> str:
    known = texts.unique(maintain_order=True).head(20_000).to_list()
    near = process.extract(value, known, processor=str.casefold, limit=8)
    return f"No row matches. {column.name} holds: {listed(one[0] for one in near)}."

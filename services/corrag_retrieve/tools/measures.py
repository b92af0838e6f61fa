"""Groups rows, and works out sums, averages, counts and extremes with their calculations."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import polars as pl

from corrag import schemas
from corrag.errors import InvalidInput
from corrag_retrieve.tables.numbers import term, written
from corrag_retrieve.tools.request import AGGREGATES
from corrag_retrieve.tools.rows import Rows, period_of, refuse_unclear_dates
from corrag_retrieve.tools.source import Column

CELLS_TRACED = 20
"""A larger calculation shows its first cells, and how many there are."""
PERIODS = ("year", "quarter", "month")

_CALL = re.compile(r"(\w+) ?\( ?(distinct )?(.*?) ?\)(?: as (.+))?", re.IGNORECASE)
_OTHER_NAMES = {"average": "avg", "mean": "avg", "total": "sum", "nunique": "count_distinct"}


@dataclass(frozen=True)
class Term:
    """A column, or a function of columns. Those of a sum are multiplied."""

    columns: tuple[Column, ...]
    function: str = ""

    @property
    def is_aggregate(self) -> bool:
        return self.function in AGGREGATES

    @property
    def name(self) -> str:
        return " × ".join(one.name for one in self.columns)

    def values(self, rows: Rows) -> pl.Series:
        if not self.columns:
            return rows.frame["0"]
        values = [rows.of(one) for one in self.columns]
        if self.function in PERIODS:
            return pl.select(period_of(pl.lit(values[0]), self.function)).to_series()
        if len(values) == 1:
            return values[0]
        # A product is rounded to the places of its factors, so they get all that it needs.
        exact = pl.Decimal(38, sum(getattr(one.dtype, "scale", 0) for one in values))
        return values[0].cast(exact) * values[1].cast(exact)


def read_term(rows: Rows, text: str, named: dict[str, Term] | None = None) -> Term:
    """`named` gathers the names that "sum(a) as b" gives."""
    text, named = text.strip(), {} if named is None else named
    if column := rows.find(text):
        return Term((column,))
    if text.lower() in named or text.lower() == "count":
        return named.get(text.lower(), Term((), "count"))
    if not (match := _CALL.fullmatch(text)):
        return Term((rows.column(text),))
    function = (
        "count_distinct" if match[2] else _OTHER_NAMES.get(match[1].lower(), match[1].lower())
    )
    if function not in (*AGGREGATES, *PERIODS):
        rows.column(text)
    names = [match[3]] if function != "sum" or rows.find(match[3]) else match[3].split("*", 1)
    everything = function == "count" and match[3] in ("*", "", "1")
    found = Term(() if everything else tuple(map(rows.column, names)), function)
    _check(found)
    named[(match[4] or text).strip("\"'` ").lower()] = found
    return found


def _check(found: Term) -> None:
    dated = found.function in PERIODS
    kinds = ["date"] if dated else ["number", *["date"] * (found.function in ("min", "max"))]
    for one in found.columns if not found.function.startswith("count") else ():
        if one.kind not in kinds:
            raise InvalidInput(
                f"{found.function}() needs {kinds[0]}s, and {one.name} holds {one.kind}."
            )
        if found.function != "year":
            refuse_unclear_dates(one)


def common_unit(rows: Rows, column: Column) -> str:
    """Accounts print "$" on the first row only, so a bare figure goes with any unit but "%"."""
    units = rows.units(column).to_frame("unit").with_columns(value=rows.of(column))
    found = set(units.drop_nulls()["unit"].unique()) if column.kind == "number" else set()
    mixed = found if "%" in found and "%" not in column.name else found - {""}
    if len({one.casefold() for one in mixed}) > 1:
        raise InvalidInput(
            f"{column.name} mixes units ({', '.join(sorted(one or 'none' for one in mixed)[:6])}). "
            "Filter or group the rows so that one is left."
        )
    return str(max(found, default=""))


@dataclass(frozen=True)
class Figure:
    """A cell's value or an aggregate, with what it rests on."""

    value: Decimal | None
    shown: str
    cells: list[schemas.Cell]
    calculations: list[schemas.Calculation]
    skipped: int = 0


class Groups:
    """One row of `frame` for each group, with its `keys`, `measures` and `members`."""

    def __init__(self, rows: Rows, keys: Sequence[Term], measures: Sequence[Term]) -> None:
        self.rows, self.keys, self.measures = rows, list(keys), list(dict.fromkeys(measures))
        values = {self.name(one): self._key(one) for one in keys} or {"all": pl.lit(0)}
        table = rows.frame.with_row_index("members").with_columns(**values)
        table = table.with_columns(**{self.name(one): one.values(rows) for one in self.measures})
        aggregates = [self._aggregate(one).alias(self.name(one)) for one in self.measures]
        self.frame = table.group_by(list(values), maintain_order=True).agg("members", *aggregates)

    def name(self, one: Term) -> str:
        return f"term{[*self.keys, *self.measures].index(one)}"

    def members(self, at: int) -> pl.Series:
        members: pl.Series = self.frame["members"][at]
        return members

    def label(self, at: int, key: Term) -> str:
        if key.function:
            return str(self.frame[self.name(key)][at] or "")
        column = key.columns[0]
        return column.text(self._row(column, self.members(at)[0]))

    def figure(self, at: int, measure: Term) -> Figure:
        members = self.members(at)
        own = self.rows.narrowed(members)
        values = measure.values(own)
        used = members.filter(values.is_not_null() & self._once(own, measure))
        skipped, values = values.null_count(), measure.values(self.rows.narrowed(used))
        if measure.function.startswith("count"):
            return self._count(measure, used, self.frame[self.name(measure)][at])
        if used.is_empty():
            return Figure(None, "", [], [], skipped)
        unit = [common_unit(own, one) for one in measure.columns][-1] * (len(measure.columns) == 1)
        if measure.function in ("min", "max") or (len(used) == 1 == len(measure.columns)):
            best = (values == self.frame[self.name(measure)][at]).arg_max() or 0
            cells = self._cells(measure, used[best : best + 1])
            value = values[best] if isinstance(values[best], Decimal) else None
            return Figure(value, cells[0].value, cells, [], skipped)
        return self._worked(measure, used, values, unit, skipped)

    def _worked(
        self, measure: Term, used: pl.Series, values: pl.Series, unit: str, skipped: int
    ) -> Figure:
        count = len(used)
        if measure.function == "median":
            middle = values.arg_sort()[(count - 1) // 2 : count // 2 + 1]
            used, values = used.gather(middle), values.gather(middle)
        cells, total = self._cells(measure, used), Decimal(values.sum())
        factors = [self.rows.narrowed(used[:CELLS_TRACED]).of(one) for one in measure.columns]
        terms = [" × ".join(map(_term, one)) for one in zip(*factors, strict=True)]
        formula = " + ".join(terms)
        if len(used) > CELLS_TRACED:
            formula = f"sum({measure.name}, n = {len(used):,})"
        if measure.function != "sum" and len(used) > 1:
            formula, total = f"({formula}) ÷ {len(used):,}", total / len(used)
        if measure.function == "median":
            formula = f"median({measure.name}, n = {count:,}) = {formula}"
        calculation = calculated(formula, cells, total)
        return Figure(
            total, f"{written(total)}{' ' * (unit not in '%')}{unit}", cells, [calculation], skipped
        )

    def _count(self, measure: Term, used: pl.Series, count: int) -> Figure:
        shown = Term(measure.columns or tuple(self.rows.sources[0].labels[:1]))
        cells = self._cells(shown, used)
        formula = f"{measure.function}({measure.name or '*'})"
        return Figure(
            Decimal(count), f"{count:,}", cells, [calculated(formula, cells, Decimal(count))]
        )

    def _cells(self, measure: Term, used: pl.Series) -> list[schemas.Cell]:
        return [
            one.cell(self._row(one, at)) for at in used[:CELLS_TRACED] for one in measure.columns
        ]

    def _row(self, column: Column, member: int) -> int:
        return int(self.rows.frame[self.rows.position(column.source)][member])

    def _key(self, key: Term) -> Any:
        """A cell that is no number, among numbers, is still a group of its own."""
        values = key.values(self.rows)
        if key.function or key.columns[0].kind == "text":
            return values
        return pl.struct(
            value=values, text=pl.when(values.is_null()).then(self.rows.of(key.columns[0], "text"))
        )

    def _once(self, rows: Rows, measure: Term) -> Any:
        origins = _origins(rows, measure)
        return True if origins is None else origins.is_first_distinct()

    def _aggregate(self, measure: Term) -> pl.Expr:
        """Averages and medians are floats here, to sort by. What is shown is worked out exactly."""
        value = pl.col(self.name(measure))
        if (origins := _origins(self.rows, measure)) is not None:
            value = value.filter(pl.lit(origins).gather(pl.col("members")).is_first_distinct())
        return {
            "sum": pl.when(value.count() > 0).then(value.sum()),
            "avg": value.sum().cast(pl.Float64) / value.count().replace(0, None),
            "median": value.cast(pl.Float64).median(),
            "min": value.min(),
            "max": value.max(),
            "count": value.count(),
            "count_distinct": value.drop_nulls().n_unique(),
        }[measure.function]


def _origins(rows: Rows, measure: Term) -> pl.Series | None:
    """For a sum over merged cells, the row in which each starts: it is one figure, not several."""
    if measure.function != "sum" or len(measure.columns) > 1:
        return None
    column = measure.columns[0]
    starts = {
        one.row + down: one.row
        for one in column.source.shelved.table.merges
        if one.column <= column.at < one.column + one.columns
        for down in range(1, one.rows)
    }
    return rows.frame[rows.position(column.source)].replace(starts) if starts else None


def _term(value: Decimal) -> str:
    """Without the zeros that other cells of its column gave it."""
    return term(Decimal(f"{value.normalize():f}"))


def calculated(formula: str, cells: Sequence[schemas.Cell], value: Decimal) -> schemas.Calculation:
    return with_inputs(formula, [(cell_name(one), one.value) for one in cells], value)


def with_inputs(
    formula: str, named: Sequence[tuple[str, str]], value: Decimal
) -> schemas.Calculation:
    inputs: dict[str, str] = {}
    for at, (name, shown) in enumerate(named, 1):
        inputs[f"{name} ({at})" if name in inputs else name] = shown
    return schemas.Calculation(formula=formula, inputs=inputs, result=written(value, grouped=False))


def cell_name(cell: schemas.Cell) -> str:
    return ", ".join(filter(None, [cell.row_label, cell.column_label]))

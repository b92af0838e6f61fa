"""The `query_data` tool. A query is data and never code, so it reaches only the tables it names."""

import re
from collections.abc import Sequence
from decimal import Decimal

import polars as pl

from corrag.errors import InvalidInput
from corrag.messages.tools import Finding, Observation
from corrag.table_figures import is_blank, is_figure
from corrag.text.phrases import Phrase
from corrag_retrieve.tools.base import Bench, Tool
from corrag_retrieve.tools.catalog import find_table
from corrag_retrieve.tools.measures import Figure, Groups, Term, common_unit, read_term
from corrag_retrieve.tools.request import Condition, Join, Query
from corrag_retrieve.tools.rows import COMPARISONS, Rows, in_unit_of, refuse_unclear_dates
from corrag_retrieve.tools.values import amount_of
from corrag_retrieve.tools.wording import Writer

MOST_ROWS = 50
_MOST_COLUMNS = 16
_DIRECTION = re.compile(r"(-?)(.+?)(?:[ :](asc|desc)(?:ending)?)?", re.IGNORECASE | re.DOTALL)
_FIRST = {
    True: Phrase(
        "{subject} has the highest value of {name}", "{name} 값이 가장 큰 것은 {subject}입니다"
    ),
    False: Phrase(
        "{subject} has the lowest value of {name}", "{name} 값이 가장 작은 것은 {subject}입니다"
    ),
}

Order = list[tuple[Term, bool]]
"""Each term, and whether it descends."""


class QueryTool(Tool[Query]):
    name = "query_data"
    description = "Filter, group, sort, join and aggregate a table's rows."
    arguments = Query

    def offered(self, bench: Bench) -> bool:
        return bench.corpus.has_tables()

    def run(self, arguments: Query, bench: Bench) -> Observation:
        return _Run(arguments, bench).observation()


def open_rows(bench: Bench, table: str, join: Join | None = None) -> Rows:
    rows = Rows(find_table(bench, table), find_table(bench, join.table) if join else None)
    if join:
        rows.join(join.on)
    return rows


def group_name(groups: Groups, at: int, keys: Sequence[Term]) -> str:
    """A label that is a figure, or is missing, is given with its column's name."""
    labels = ((key, groups.label(at, key)) for key in keys)
    return ", ".join(
        f"{key.name} {text or '-'}" if is_figure(text) or is_blank(text) else text
        for key, text in labels
    )


class _Run:
    def __init__(self, query: Query, bench: Bench) -> None:
        self._bench, self._limit = bench, min(query.limit, MOST_ROWS)
        self._rows = open_rows(bench, query.table, query.join)
        self._writer = Writer(self._rows, bench.question)
        self._named: dict[str, Term] = {}
        self._select = [self._term(one) for one in self._split(query.select) if one != "*"]
        self._keys = list(dict.fromkeys(map(self._term, self._split(query.group_by))))
        self._order = [self._ordering(one) for one in self._split(query.order_by)]
        tested = [(self._term(one.column), one) for one in query.where]
        self._having = [(term, one) for term, one in tested if term.is_aggregate]
        if any(one.is_aggregate for one in self._keys):
            raise InvalidInput("Put aggregates in select, and columns in group_by.")
        if any(term.function in ("quarter", "month") for term, _ in tested):
            raise InvalidInput("Filter on the date column itself, as in 2024-03 or 2024-Q1.")
        self._rows.keep(
            [
                one.model_copy(update={"column": term.name}) if term.function else one
                for term, one in tested
                if not term.is_aggregate
            ]
        )

    def observation(self) -> Observation:
        terms = [*self._select, *(one for one, _ in [*self._order, *self._having])]
        grouped = bool(self._keys) or any(one.function for one in terms)
        findings = []
        if len(self._rows.frame):
            self._rows.drop_summaries(keep_named=not grouped)
            findings = (
                self._grouped([one for one in terms if one.is_aggregate])
                if grouped
                else self._listed()
            )
        if not findings and not self._rows.notes:
            self._rows.notes.append("No row matches.")
        return self._writer.observation(findings)

    def _listed(self) -> list[Finding]:
        rows, writer = self._rows, self._writer
        asked = [one.columns[0] for one in [*self._select, *(term for term, _ in self._order)]]
        every = [one for source in rows.sources for one in source.columns]
        tested = [column for column, _ in rows.conditions]
        columns = list(
            dict.fromkeys([*asked, *tested] if self._select else [*asked, *tested, *every])
        )
        if len(columns) > _MOST_COLUMNS:
            rows.notes.append(f"Only {_MOST_COLUMNS} columns are shown. Select others by name.")
        named = [one for one in rows.sources[0].labels if one not in asked or one.kind == "text"]
        columns = [one for one in columns[:_MOST_COLUMNS] if one not in named] or named
        for term, _ in self._order:
            common_unit(rows, term.columns[0])
        keys = [term.values(rows) for term, _ in self._order]
        findings, subjects = [], []
        for places in self._first(rows.frame, keys).iter_rows():
            self._bench.check_time()
            cells = [one.cell(places[rows.sources.index(one.source)]) for one in columns]
            if stated := rows.sources[0].unit_column:
                cells += [stated.cell(places[0])] * (stated not in columns)
            subjects.append(rows.sources[0].row_name(places[0]))
            text = writer.statement(subjects[-1], [(one.column_label, one.value) for one in cells])
            findings.append(writer.finding(text, [Figure(None, "", cells, [])]))
        return findings + self._leader(findings, subjects, keys)

    def _grouped(self, measures: list[Term]) -> list[Finding]:
        rows, writer = self._rows, self._writer
        plain = [one for one in self._select if not one.is_aggregate]
        keys = self._keys or list(dict.fromkeys(plain))
        measures += [
            Term(one.columns, "sum") for one in plain if one not in keys and _is_number(one)
        ]
        keys += [one for one in plain if one not in keys and not _is_number(one)]
        groups = Groups(rows, keys, measures or [Term((), "count")])
        self._refuse_repeats(groups)
        for term, condition in self._having:
            groups.frame = groups.frame.filter(_holds(pl.col(groups.name(term)), term, condition))
        ordered = [_among(groups, term) for term, _ in self._order]
        for term in (one for one in ordered if one.is_aggregate and "count" not in one.function):
            common_unit(rows, term.columns[0])
        values = [groups.frame[groups.name(one)] for one in ordered]
        values = [one.struct.field("value") if one.dtype == pl.Struct else one for one in values]
        groups.frame = self._first(groups.frame, values)
        self._order = [(term, down) for term, (_, down) in zip(ordered, self._order, strict=True)]
        findings, subjects, scope = [], [], writer.scope()
        for at in range(len(groups.frame)):
            self._bench.check_time()
            figures = [groups.figure(at, one) for one in groups.measures]
            facts = [
                (writer.measure(term), _shown(term, one))
                for term, one in zip(groups.measures, figures, strict=True)
            ]
            subjects.append(group_name(groups, at, keys))
            findings.append(writer.finding(writer.statement(subjects[-1], facts), figures, scope))
        return findings + ([] if self._having else self._leader(findings, subjects, values))

    def _first(self, frame: pl.DataFrame, keys: list[pl.Series]) -> pl.DataFrame:
        if keys:
            by = [pl.lit(one).alias(f"by{at}") for at, one in enumerate(keys)]
            descending = [down for _, down in self._order]
            frame = frame.sort(by, descending=descending, nulls_last=True, maintain_order=True)
        if len(frame) > self._limit:
            self._rows.notes.append(f"These are the first {self._limit} of {len(frame):,} rows.")
        return frame.head(self._limit)

    def _leader(
        self, findings: list[Finding], subjects: list[str], keys: list[pl.Series]
    ) -> list[Finding]:
        """That the first row leads is a fact of its own, which no row states."""
        if not keys or not keys[0].dtype.is_numeric() or keys[0].count() < 2:
            return []
        (term, down), values = self._order[0], keys[0]
        if (tied := (values == (values.max() if down else values.min())).sum()) > 1:
            self._rows.notes.append(f"{tied} rows tie for the first place.")
            return []
        text = self._writer.say(_FIRST[down], subject=subjects[0], name=self._writer.measure(term))
        figures = [Figure(None, "", one.cells, []) for one in findings[:2]]
        return [self._writer.finding(text, figures, self._writer.scope())]

    def _refuse_repeats(self, groups: Groups) -> None:
        """A join repeats a row for each of its matches, and a sum would count it as often."""
        rows = self._rows
        for term in groups.measures if len(rows.sources) > 1 else ():
            if term.function == "sum" and len(sources := {one.source for one in term.columns}) == 1:
                places = rows.frame[rows.position(source := sources.pop())]
                repeated = pl.lit(places).gather(pl.col("members").explode()).is_duplicated()
                each = (
                    groups.frame.with_row_index()
                    .group_by("index")
                    .agg(repeated.any().alias("twice"))
                )
                if each["twice"].any():
                    raise InvalidInput(
                        f"The join repeats rows of {source.handle}, so sum({term.name}) "
                        "would count them twice. Sum it without the join, or use sum(a*b)."
                    )

    def _term(self, text: str) -> Term:
        return read_term(self._rows, text, self._named)

    def _split(self, texts: list[str]) -> list[str]:
        parts = ([one] if self._rows.find(one) else re.split(r",(?![^(]*\))", one) for one in texts)
        return [part.strip() for one in parts for part in one if part.strip()]

    def _ordering(self, text: str) -> tuple[Term, bool]:
        match = _DIRECTION.fullmatch(text)
        assert match
        term = self._term(match[2])
        for column in term.columns if not term.function else ():
            refuse_unclear_dates(column)
        return term, bool(match[1]) or (match[3] or "").lower() == "desc"


def _is_number(term: Term) -> bool:
    return not term.function and term.columns[0].kind == "number"


def _among(groups: Groups, term: Term) -> Term:
    """Sorting by "Sales" beside sum(Sales) means the sum."""
    terms = [*groups.keys, *groups.measures]
    meant = [term] if term in terms else [one for one in terms if one.columns == term.columns]
    if len(meant) != 1:
        raise InvalidInput(
            f"Sort groups by a group_by column or by an aggregate, such as sum({term.name})."
        )
    return meant[0]


def _shown(term: Term, figure: Figure) -> str:
    """An extreme says whose it is."""
    whose = figure.cells[0].row_label if figure.cells and term.function in ("min", "max") else ""
    return f"{figure.shown} ({whose})" if whose else figure.shown


def _holds(value: pl.Expr, term: Term, condition: Condition) -> pl.Expr:
    text, counted = condition.value[0], "count" in term.function
    amount = amount_of(text) if counted else in_unit_of(term.columns[0], text)
    if amount is None or condition.op == "contains" or len(condition.value) > 1:
        raise InvalidInput("Compare an aggregate with one number.")
    bound: Decimal | float = (
        amount.value if term.function in ("sum", "min", "max") else float(amount.value)
    )
    test = COMPARISONS[condition.op](value, bound)
    return ~test if condition.op == "!=" else test

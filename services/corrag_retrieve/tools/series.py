"""Metrics over a table's column: who has what share, grew how much, or moved how far."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import islice

import polars as pl

from corrag.errors import InvalidInput
from corrag.messages.tools import Finding, Observation
from corrag.text.phrases import Phrase
from corrag_retrieve.tables.cues import TIME_LABEL
from corrag_retrieve.tables.numbers import is_exact, written
from corrag_retrieve.tools import formulas
from corrag_retrieve.tools.arguments import listed
from corrag_retrieve.tools.base import Bench
from corrag_retrieve.tools.formulas import Result
from corrag_retrieve.tools.measures import Figure, Groups, Term, common_unit, read_term, with_inputs
from corrag_retrieve.tools.query import group_name, open_rows
from corrag_retrieve.tools.request import Condition
from corrag_retrieve.tools.rows import Rows, refuse_unclear_dates
from corrag_retrieve.tools.source import RANK
from corrag_retrieve.tools.wording import Writer

REPORTED = 12
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_NOT_ADDED = re.compile(
    rf"{RANK.pattern}|price|rating|average|\brate|단가|가격|평점|평균", re.IGNORECASE
)
_ABOUT = Phrase("about {value}", "약 {value}")
_ALL = Phrase("all rows together", "전체")
_RANK_BY = Phrase("the rank by {name}", "{name} 기준 순위")
_MOVED = {
    1: Phrase("the rise in rank", "순위 상승 폭"),
    0: Phrase("the change in rank", "순위 변동"),
    -1: Phrase("the fall in rank", "순위 하락 폭"),
}


class _Side:
    """Everyone's figure at one time, largest first."""

    def __init__(self, rows: Rows, keys: list[Term], term: Term, name: str) -> None:
        self.term, self.name, self.keys = term, name, keys
        self.percent = common_unit(rows, term.columns[0]) == "%" or "%" in term.name
        self.groups = groups = Groups(rows, keys, [term])
        groups.frame = groups.frame.drop_nulls(groups.name(term))
        groups.frame = groups.frame.sort(groups.name(term), descending=True, maintain_order=True)
        self.values = groups.frame[groups.name(term)]
        if self.values.is_empty():
            raise InvalidInput(f"No row holds a figure for {name}.")
        repeated = (groups.frame["members"].list.len() > 1).any()
        self.adds_up = not self.percent and not _NOT_ADDED.search(term.name)
        if repeated and not self.adds_up:
            raise InvalidInput(
                f"Several rows give {term.name} for one name, and it cannot be added up. "
                "Narrow them with where, by or period."
            )

    def figure(self, at: int) -> Figure:
        return self.groups.figure(at, self.term)

    def subject(self, at: int) -> str:
        return group_name(self.groups, at, self.keys)

    def place_of(self, other: "_Side", at: int) -> int | None:
        """Where the one that stands at `at` on the other side stands on this."""
        same = pl.repeat(True, len(self.values), eager=True)
        for name in map(self.groups.name, self.keys):
            same &= self.groups.frame[name].eq_missing(other.groups.frame[name][at : at + 1])
        return same.arg_max() if same.any() else None


class Series:
    def __init__(
        self,
        bench: Bench,
        *,
        table: str,
        column: str,
        by: str,
        of: list[str],
        where: Sequence[Condition],
        period: str,
        start: str,
        end: str,
    ) -> None:
        self._bench, self._column, self._of = bench, column, of
        self._start, self._end, self._overall = start, end, not (by or of)
        self._rows = rows = open_rows(bench, table)
        self._writer = Writer(rows, bench.question)
        rows.keep(where)
        if rows.frame.is_empty():
            raise InvalidInput(" ".join(rows.notes))
        rows.drop_summaries(keep_named=False)
        source = rows.sources[0]
        timed = [
            one for one in source.columns if one.kind == "date" or TIME_LABEL.fullmatch(one.name)
        ]
        named = [one for one in timed if TIME_LABEL.fullmatch(one.name)] or timed
        self._period = (
            read_term(rows, period) if period else Term((named[0],)) if len(named) == 1 else None
        )
        names = [one for one in source.columns if one.kind == "text" and one not in timed]
        self._keys = [read_term(rows, by)] if by else [Term((one,)) for one in names[:1]]
        self._keys = [one for one in self._keys if not one.is_aggregate]

    def share(self) -> Observation:
        side, whole = self._parts()
        findings = []
        for at in self._reported(side):
            part = side.figure(at)
            result = formulas.share(side.values[at], whole.value or Decimal(0))
            facts = [(side.name, part), (self._writer.measure(side.term), whole)]
            findings.append(self._finding(side.subject(at), side.name, [result], facts, 1))
        return self._writer.observation(findings)

    def concentration(self, top: int) -> Observation:
        side, whole = self._parts()
        top = min(top, len(side.values))
        index, combined = formulas.concentration(
            side.values.to_list(), whole.value or Decimal(0), top
        )
        leaders = [(side.subject(at), side.figure(at)) for at in range(top)]
        named = (
            combined.name.to(self._bench.question, count=top)
            + f" ({listed(one for one, _ in leaders)})"
        )
        named = named.replace("{", "{{").replace("}", "}}")
        total = [(self._writer.measure(side.term), whole)]
        results = [(index, total), (combined._replace(name=Phrase(named, named)), leaders + total)]
        return self._writer.observation(
            [self._finding("", side.name, [one], facts, 0) for one, facts in results]
        )

    def growth(self) -> Observation:
        """Where no one is singled out, and the figures add up, the whole comes first."""
        old, new = self._sides(self._keys)
        findings = [self._grown(old, new, *pair) for pair in self._pairs(old, new)]
        if self._overall and old.term == new.term and new.adds_up and len(new.values) > 1:
            findings.insert(0, self._grown(*self._sides([]), 0, 0))
        return self._writer.observation(findings)

    def _grown(self, old: _Side, new: _Side, before: int, after: int) -> Finding:
        years = _years(old.name, new.name)
        results = formulas.growth(old.values[before], new.values[after], years, new.percent)
        facts = [(old.name, old.figure(before)), (new.name, new.figure(after))]
        name = new.term.name if old.term == new.term else f"{old.name} → {new.name}"
        subject = new.subject(after) or self._writer.say(_ALL)
        return self._finding(subject, name, results, facts, 2)

    def rank_change(self) -> Observation:
        old, new = self._sides(self._keys)
        findings = []
        for before, after in self._pairs(old, new):
            facts = [self._rank(old, before), self._rank(new, after)]
            first, last = (one.value or Decimal(0) for _, one in facts)
            formula = f"{written(max(first, last))} − {written(min(first, last))}"
            result = Result(_MOVED[int(first.compare(last))], formula, abs(first - last))
            findings.append(self._finding(new.subject(after), "", [result], facts, 2))
        return self._writer.observation(findings)

    def _rank(self, side: _Side, at: int) -> tuple[str, Figure]:
        """A column of ranks is taken as it stands. Otherwise the largest is first."""
        figure = side.figure(at)
        if RANK.search(side.term.name):
            return side.name, figure
        rank = Decimal(int((side.values > side.values[at]).sum()) + 1)
        step = with_inputs(
            f"1 + count({side.name} > {figure.shown})", [(side.name, figure.shown)], rank
        )
        ranked = replace(
            figure, value=rank, shown=str(rank), calculations=[step, *figure.calculations]
        )
        return self._writer.say(_RANK_BY, name=side.name), ranked

    def _parts(self) -> tuple[_Side, Figure]:
        term, when = self._term(self._column or self._end), self._end or self._start
        rows, name = self._rows, term.name
        if self._period and self._column and self._period not in self._keys:
            if when:
                rows, name = self._during(when, term)
            elif len(periods := self._periods()) > 1:
                name = f"{name} ({periods[0]} ~ {periods[-1]})"
        side = _Side(rows, self._keys, term, name)
        whole = Groups(rows, [], [term]).figure(0, term)
        if (side.values < 0).any() or not whole.value or _NOT_ADDED.search(term.name):
            raise InvalidInput(
                f"{term.name} holds no parts of a whole: they are negative, zero or not amounts."
            )
        if side.percent and abs(whole.value - 100) > 1:
            raise InvalidInput(
                f"{term.name} holds percentages that come to {whole.shown}, so these rows are not "
                "the whole. Read them with query_data."
            )
        return side, whole

    def _sides(self, keys: list[Term]) -> tuple[_Side, _Side]:
        rows, start, end = self._rows, self._start, self._end
        if self._period and self._column and not (rows.find(start) and rows.find(end)):
            term, periods = self._term(self._column), self._periods()
            keys = [one for one in keys if one != self._period]
            if len(periods) < 2:
                raise InvalidInput(f"The rows hold only one {self._period.name}.")
            sides = [self._during(one, term) for one in (start or periods[0], end or periods[-1])]
            old, new = (_Side(own, keys, term, name) for own, name in sides)
            return old, new
        if not start:
            raise InvalidInput(
                "Give column and period, or the earlier and the later column as start and end. "
                f"The columns are: {listed(one.name for one in rows.sources[0].columns)}."
            )
        terms = [self._term(start), self._term(end or self._column)]
        old, new = (_Side(rows, keys, one, one.name) for one in terms)
        return old, new

    def _term(self, name: str) -> Term:
        term = read_term(self._rows, name)
        if term.function not in ("", "sum") or any(one.kind != "number" for one in term.columns):
            raise InvalidInput(f"column must name a column of numbers, and {name!r} does not.")
        return Term(term.columns, "sum")

    def _periods(self) -> list[str]:
        """In order of time, or where they are mere words, in the table's order."""
        period = self._period
        assert period
        column = period.columns[0]
        if not period.function:
            refuse_unclear_dates(column)
        values = period.values(self._rows)
        texts = self._rows.of(column, "text") if column.kind != "date" else values
        found = pl.DataFrame({"value": values, "text": texts}).drop_nulls()
        found = found.unique("value", maintain_order=True)
        return (found if column.kind == "text" else found.sort("value"))["text"].to_list()

    def _during(self, when: str, term: Term) -> tuple[Rows, str]:
        assert self._period
        column = self._period.columns[0]
        found = self._rows.matches(column, Condition(column=column.name, value=[when]))
        if not found.any():
            raise InvalidInput(f"{column.name} has no {when!r}. It has: {listed(self._periods())}.")
        return self._rows.narrowed(found.arg_true()), f"{term.name} ({when})"

    def _reported(self, side: _Side) -> list[int]:
        if not self._of or not side.keys:
            if len(side.values) > REPORTED:
                self._rows.notes.append(
                    f"These are {REPORTED} of {len(side.values):,}. Name others in `of`."
                )
            every = range(len(side.values))
            return list(islice(reversed(every) if RANK.search(side.term.name) else every, REPORTED))
        column, places = side.keys[0].columns[0], []
        firsts = side.groups.rows.narrowed(side.groups.frame["members"].list.first())
        for name in self._of:
            found = firsts.matches(column, Condition(column=column.name, value=[name])).arg_true()
            places += found.to_list()
            if found.is_empty():
                known = listed(firsts.of(column, "text")[:31])
                self._rows.notes.append(
                    f"{side.name} has no {name!r}. {column.name} holds: {known}."
                )
        return list(dict.fromkeys(places))[: 2 * REPORTED]

    def _pairs(self, old: _Side, new: _Side) -> list[tuple[int, int]]:
        pairs = [(old.place_of(new, at), at) for at in self._reported(new)]
        if missing := [new.subject(at) for before, at in pairs if before is None]:
            self._rows.notes.append(f"{old.name} has no figure for: {listed(missing)}.")
        return [(before, at) for before, at in pairs if before is not None]

    def _finding(
        self,
        subject: str,
        name: str,
        results: list[Result],
        facts: list[tuple[str, Figure]],
        told: int,
    ) -> Finding:
        """The first `told` of the facts are said, and all are the calculation's inputs."""
        self._bench.check_time()
        writer, inputs = self._writer, [(label, one.shown) for label, one in facts]
        said = inputs[:told] + [
            (writer.say(one.name, name=name), self._shown(one)) for one in results
        ]
        inputs = [
            (f"{subject}, {label}" if subject and at < told else label, shown)
            for at, (label, shown) in enumerate(inputs)
        ]
        worked = Figure(
            None, "", [], [with_inputs(one.formula, inputs, one.value) for one in results]
        )
        return writer.finding(
            writer.statement(subject, said), [worked, *(one for _, one in facts)], writer.scope()
        )

    def _shown(self, result: Result) -> str:
        text = f"{written(result.value)}{result.unit}"
        return text if is_exact(result.value) else self._writer.say(_ABOUT, value=text)


def _years(old: str, new: str) -> int:
    """The years between two periods that differ in nothing else."""
    first, last = _YEAR.findall(old), _YEAR.findall(new)
    alike = len(first) == len(last) == 1 and _YEAR.sub("", old) == _YEAR.sub("", new)
    return int(last[0]) - int(first[0]) if alike else 0

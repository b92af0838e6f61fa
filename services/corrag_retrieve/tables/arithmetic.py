"""Works across the selected cells: totals, averages, differences, ratios and extremes."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, partial

from corrag_retrieve.tables import cues
from corrag_retrieve.tables.finding import Finding
from corrag_retrieve.tables.naming import cell_name
from corrag_retrieve.tables.numbers import Operand, term, value_at, value_of, written
from corrag_retrieve.tables.phrases import say
from corrag_retrieve.tables.question import Mask
from corrag_retrieve.tables.selection import Place, Selection

TERMS_SPELT_OUT = 20
CELLS_SHOWN = 200

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


@dataclass(slots=True)
class _Figure:
    place: Place
    value: Decimal


def work_out(finding: Finding) -> bool:
    """Adds the result that the question asks for. False if it asks for none, or none can be had."""
    return _Sheet(finding).work_out()


class _Sheet:
    def __init__(self, finding: Finding) -> None:
        self._finding, self._reading = finding, finding.reading
        self._question = finding.reading.question
        self._skipped = 0

    def work_out(self) -> bool:
        asks, wants = self._question.asks, self._wants
        if asks(cues.HOW_MANY) and self._count():
            return True
        if not any(map(wants, cues.OPERATIONS)) or not self._finding.selection.complete:
            return False
        if not (figures := self._figures()):
            return False
        pair = self._pair(figures)
        if pair and (wants(cues.CHANGE) or wants(cues.DIFFERENCE) or asks(cues.CHANGE)):
            return self._difference(*pair)
        if pair and (wants(cues.RATIO) or (wants(cues.SHARE) and not self._is_percent(pair[0]))):
            return self._ratio(*pair)
        if len(figures) == 1:
            return wants(cues.PART_OF_WHOLE) and self._share_of_total(figures[0])
        if any(map(wants, cues.EXTREMES)):
            return self._extreme(figures, lowest=wants(cues.LOWEST) or wants(cues.LESS))
        if wants(cues.AVERAGE) or wants(cues.SUM):
            return self._sum(figures, average=wants(cues.AVERAGE))
        return False

    def _count(self) -> bool:
        """ "How many orders are in the West", where a column holds the orders' names."""
        selection, layout = self._finding.selection, self._reading.layout
        column, *others = selection.columns
        if others or layout.holds_figures(column) or len(selection.rows) < 2:
            return False
        if not (selection.complete and selection.left.named and selection.top.named):
            return False
        rows = layout.without_totals(selection.rows)
        count = len({layout.text(row, column) for row in rows} - {""})
        formula = f"count({layout.names[column]})"
        equation = self._finding.record(formula, [], Decimal(count))
        self._finding.results.append(equation)
        self._finding.places = [(row, column) for row in rows[:CELLS_SHOWN]]
        return True

    def _wants(self, cue: re.Pattern[str]) -> bool:
        """A cue that is part of a label, as in "average age", asks for no arithmetic."""
        selection = self._finding.selection
        labels = (selection.left.mask | selection.top.mask) & ~self._question.cue(cues.PRICE_WORD)
        said = self._question.cue(cue) & self._question.everything
        return self._question.asks(cue) and (not said or bool(said & ~labels))

    def _figures(self) -> list[_Figure]:
        """The cells along one row or one column, less the totals that would count twice."""
        selection, layout = self._finding.selection, self._reading.layout
        rows, columns = selection.rows, selection.columns
        if len(rows) > 1 and len(columns) > 1:
            rows, columns = self._one_way(selection)
        if not selection.listed:
            rows = layout.without_totals(rows) if len(rows) > 1 else rows
            columns = [at for at in columns if not self._reading.headers[at].is_total] or columns
        places = [(row, column) for row in rows for column in columns]
        read = cache(partial(value_of, self._reading))  # a long column repeats its figures
        values = ((place, read(layout.text(*place), place[1])) for place in places)
        figures = [_Figure(place, value) for place, value in values if value is not None]
        self._skipped = len(places) - len(figures)
        return figures

    def _one_way(self, selection: Selection) -> tuple[list[int], list[int]]:
        """Rows and columns both vary. The one that the question spells out is the one to cross."""
        reading = self._reading
        spelt = {reading.headers[at].mask for at in selection.columns}
        if len(spelt) > 1 or selection.top.best.ranged:
            return selection.rows[:1], selection.columns
        if selection.top.is_total or selection.listed or selection.left.best.ranged:
            return selection.rows, selection.columns[:1]
        figures = [at for at in selection.columns if reading.layout.holds_figures(at)]
        return (selection.rows, figures) if len(figures) == 1 else ([], [])

    def _pair(self, figures: list[_Figure]) -> tuple[_Figure, _Figure] | None:
        """The two to compare, in the question's order. Of a span of years, its ends."""
        years = {self._year(one) for one in figures[:CELLS_SHOWN]}
        if 2 < len(figures) == len(years) and self._question.intervals and all(years):
            figures = [min(figures, key=self._year), max(figures, key=self._year)]
        elif len(figures) > 2 and self._finding.selection.listed:
            figures = list({self._mask(one): one for one in reversed(figures)}.values())
        if len(figures) != 2:
            return None
        one, other = figures
        own, others = self._mask(one) & ~self._mask(other), self._mask(other) & ~self._mask(one)
        return (one, other) if own & -own <= others & -others else (other, one)

    def _difference(self, first: _Figure, second: _Figure) -> bool:
        """Over time, the later less the earlier. Otherwise from the first to the second."""
        asks = self._question.asks
        if self._year(first) != self._year(second):
            old, new = sorted((first, second), key=self._year)
        elif asks(cues.CHANGE) and not asks(cues.DIFFERENCE):
            old, new = first, second
        elif asks(cues.RATE_OF_CHANGE):
            new, old = first, second
        else:
            old, new = sorted((first, second), key=lambda one: one.value)
        formula, value = f"{term(new.value)} − {term(old.value)}", new.value - old.value
        in_percent = "%" in self._reading.layout.text(*new.place)
        if not self._wants(cues.RATE_OF_CHANGE) or in_percent:
            name = "change" if asks(cues.CHANGE) else "difference"
            return self._state(name, formula, [new, old], value, "%p" if in_percent else "")
        if not old.value:
            return False
        formula = f"({formula}) ÷ {term(old.value)} × 100"
        return self._state("percent_change", formula, [new, old], value * 100 / old.value, "%")

    def _ratio(self, part: _Figure, whole: _Figure) -> bool:
        as_share = self._question.asks(cues.SHARE) or self._question.asks(cues.RATE_OF_CHANGE)
        if (
            as_share
            and not self._question.asks(cues.PART_OF_WHOLE)
            and abs(part.value) > abs(whole.value)
        ):
            part, whole = whole, part
        if not whole.value:
            return False
        formula = f"{term(part.value)} ÷ {term(whole.value)}"
        if as_share:
            return self._state(
                "share", f"{formula} × 100", [part, whole], part.value * 100 / whole.value, "%"
            )
        return self._state("ratio", formula, [part, whole], part.value / whole.value)

    def _share_of_total(self, part: _Figure) -> bool:
        row, column = part.place
        totals = (at for at, side in self._reading.rows.items() if at > row and side.is_total)
        at = next(totals, None)
        whole = None if at is None else value_at(self._reading, at, column)
        if at is None or whole is None or self._is_percent(part):
            return False
        return self._ratio(part, _Figure((at, column), whole))

    def _sum(self, figures: list[_Figure], average: bool) -> bool:
        selection = self._finding.selection
        if (
            not average
            and not selection.listed
            and (selection.left.is_total or selection.top.is_total)
        ):
            return False
        if (
            selection.names_row
            and not selection.left.named
            and not selection.listed
            and len(selection.rows) > 1
        ):
            return False
        total = sum((one.value for one in figures), Decimal(0))
        terms = [term(one.value) for one in figures[:TERMS_SPELT_OUT]]
        formula = " + ".join(terms) + (
            f" + … ({len(figures):,})" if len(figures) > len(terms) else ""
        )
        if average:
            return self._state(
                "average", f"({formula}) ÷ {len(figures)}", figures, total / len(figures)
            )
        return self._state("sum", formula, figures, total)

    def _extreme(self, figures: list[_Figure], lowest: bool) -> bool:
        ordered = sorted(figures, key=lambda one: one.value, reverse=not lowest)
        winners = [one.place for one in ordered[:TERMS_SPELT_OUT] if one.value == ordered[0].value]
        names = "; ".join(cell_name(self._reading, *place) for place in winners)
        self._finding.results.append(
            say(self._question.language, "lowest" if lowest else "highest", name=names)
        )
        places = [one.place for one in ordered] if self._finding.selection.listed else winners
        by_row = len({one.place[0] for one in figures}) > 1
        if (
            by_row
            and self._question.asks(cues.NAME)
            and (labels := self._reading.layout.row_labels(places[0][0]))
        ):
            worded = [at for at in labels if not self._reading.layout.holds_figures(at)] or list(
                labels
            )
            asked = [at for at in worded if self._reading.headers[at].mask]
            places = [(places[0][0], (asked or worded)[0]), *places]
        self._finding.places = places
        return True

    def _state(
        self, name: str, formula: str, used: list[_Figure], value: Decimal, unit: str = ""
    ) -> bool:
        finding, language = self._finding, self._question.language
        operands = [
            Operand(
                cell_name(self._reading, *one.place),
                self._reading.layout.text(*one.place),
                one.value,
            )
            for one in used[:CELLS_SHOWN]
        ]
        finding.results.append(
            f"{say(language, name)}: {finding.record(formula, operands, value)}{unit}"
        )
        if self._skipped:
            finding.results.append(say(language, "skipped", count=self._skipped))
        finding.places = [*self._stating(used, value), *(one.place for one in used[:CELLS_SHOWN])]
        finding.worked = (
            Operand(say(language, name), written(value), value)
            if name in ("sum", "average", "difference")
            else None
        )
        return True

    def _stating(self, used: list[_Figure], value: Decimal) -> list[Place]:
        """The cell in which the table states this very change itself, if it does."""
        reading, row = self._reading, used[0].place[0]
        for column in reading.layout.value_columns if used[-1].place[0] == row else ():
            stated = value_at(reading, row, column) if reading.headers[column].is_change else None
            if stated and abs(stated - value) <= Decimal("0.5").scaleb(
                int(stated.as_tuple().exponent)
            ):
                return [(row, column)]
        return []

    def _is_percent(self, figure: _Figure) -> bool:
        text = (
            f"{cell_name(self._reading, *figure.place)} {self._reading.layout.text(*figure.place)}"
        )
        return cues.PERCENT_LABEL.search(text) is not None

    def _mask(self, figure: _Figure) -> Mask:
        row, column = figure.place
        left = self._reading.rows.get(row)
        return self._reading.headers[column].mask | (left.mask if left else 0)

    def _year(self, figure: _Figure) -> str:
        return max(_YEAR.findall(cell_name(self._reading, *figure.place)), default="")

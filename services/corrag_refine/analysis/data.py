"""The figures in the evidence, each with what it is the figure of."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from corrag.messages.tools import Finding
from corrag.schemas import Cell
from corrag.table_figures import figure
from corrag.text.quantities import Quantity, quantities
from corrag_refine.analysis.lexicon import with_synonyms
from corrag_refine.checking.words import Word, keys, words
from corrag_refine.completion import Place

CLAUSE_END = re.compile(r"[;,] | (?:and|with|while|whereas) |(?<=[고며]) ")
_RANK = re.compile(r"\brank|\bplace\b|\bposition\b|순위|랭킹|등수", re.I)
_PERIODS = ("year", "연도", "년도")
_MOST = 150


@dataclass(frozen=True, eq=False)
class Datum:
    row: str
    """A cell's row label or, in prose, the heading and the clause."""
    column: str
    written: str
    amount: Decimal
    dimension: str | None
    basis: Finding | Place
    cell: Cell | None = None

    @property
    def name(self) -> str:
        return ", ".join(filter(None, [self.row, self.column]))

    @cached_property
    def keys(self) -> frozenset[str]:
        return with_synonyms(self.name)

    @cached_property
    def row_words(self) -> list[Word]:
        return [word for word in words(self.row) if word.text.lower() not in _PERIODS]

    @cached_property
    def measure(self) -> frozenset[str]:
        """The same for the columns of two years."""
        return keys(self.column)

    @cached_property
    def year(self) -> Decimal | None:
        years = years_in(self.name) or years_in(self.basis.text)
        return years[0] if len(years) == 1 else None

    @property
    def is_rank(self) -> bool:
        return bool(_RANK.search(self.column or self.row)) and not self.dimension

    @property
    def is_percent(self) -> bool:
        return self.dimension == "share" or "%" in self.column

    def takes_unit_of(self, claimed: Quantity) -> bool:
        """A cell's unit often stands in its column's name, or its table's."""
        if self.dimension or not claimed.unit:
            return claimed.dimension in (None, self.dimension)
        named = quantities(" ".join(f"1 {one}" for one in re.findall(r"[^\W\d]+|%", self.column)))
        return claimed.unit in {one.unit for one in named} or claimed.unit in self.basis.text

    def is_stated_by(self, claimed: Quantity) -> bool:
        amount = claimed.amount if self.dimension else claimed.value
        return amount == self.amount and self.takes_unit_of(claimed)


def years_in(text: str) -> list[Decimal]:
    return list(dict.fromkeys(one.value for one in quantities(text) if one.is_year))


def data_in(findings: Sequence[Finding], places: Sequence[Place]) -> list[Datum]:
    found = [one for finding in findings for one in _of_finding(finding)]
    found += [one for place in places for one in _of_text(place, place.evidence.heading)]
    return list({_identity(one): one for one in reversed(found)}.values())[::-1][:_MOST]


def _identity(one: Datum) -> object:
    """The graph and a query label the same cell differently."""
    if cell := one.cell:
        return cell.document_id, cell.table_id, cell.row, cell.column
    return one.name, one.amount


def _of_finding(finding: Finding) -> Iterator[Datum]:
    """The cells under a total are not what its sentence is about."""
    if finding.disputed:
        return
    if finding.calculations or not finding.cells:
        yield from _of_text(finding, "")
        return
    for cell in finding.cells:
        stated = quantities(cell.value)
        if len(stated) == 1 and not (
            stated[0].is_year and stated[0].value in years_in(cell.row_label)
        ):
            one, plain = stated[0], figure(cell.value)
            amount = one.amount if one.unit or plain is None else plain
            labels = cell.row_label, cell.column_label
            yield Datum(*labels, cell.value, amount, one.dimension, finding, cell)


def _of_text(basis: Finding | Place, heading: str) -> Iterator[Datum]:
    """Only a clause with one figure says plainly whose it is."""
    lead = ""
    for clause in CLAUSE_END.split(basis.text):
        stated = [one for one in quantities(clause) if not (one.loose or one.is_year)]
        if not stated:
            lead += f" {clause}"
        elif len(stated) == 1 and not stated[0].is_date:
            one = stated[0]
            rest = f"{heading}{lead} {clause[: one.start]}{clause[one.end :]}"
            written = clause[one.start : one.end]
            yield Datum(
                " ".join(rest.split()), one.per or "", written, one.amount, one.dimension, basis
            )

"""The figures that a calculation may start from, each named by where it stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal

from corrag.errors import InvalidInput
from corrag.messages import Evidence, Sentence
from corrag.messages.tools import Finding, Observation
from corrag.table_figures import is_year
from corrag.text.numerals import numerals
from corrag.text.phrases import Phrase
from corrag.text.quantities import quantities
from corrag.text.sentences import sentence_spans
from corrag_retrieve.tools.arguments import clipped
from corrag_retrieve.tools.base import Bench
from corrag_retrieve.tools.measures import cell_name
from corrag_retrieve.tools.values import Amount, amount_of

_QUESTION = Phrase("given in the question", "질문에 주어진 값")


@dataclass(frozen=True)
class Premise:
    amount: Amount
    shown: str
    name: str
    """A cell's labels, or the sentence that holds it. Never the model's words."""
    basis: Finding = field(default_factory=lambda: Finding(text=""))
    revision_ids: frozenset[int] = frozenset()


class Premises:
    def __init__(self, bench: Bench) -> None:
        found = [one for seen in reversed(bench.earlier) for one in _of_findings(seen)]
        found += [
            one for seen in bench.earlier for item in seen.evidence for one in _of_passage(item)
        ]
        found += _of_text(bench.question, _QUESTION.to(bench.question))
        self._all = found

    def require(self, value: Decimal) -> Premise:
        if premise := self.find(value):
            return premise
        raise InvalidInput(
            f"{value:f} is in no passage, result or question so far. "
            "Look it up first, and write it as it stands there."
        )

    def find(self, value: Decimal) -> Premise | None:
        """As it stands, or as 0.12 for 12%, or as 1.2 for "1.2 million", which it then means."""
        size = abs(value)
        if same := [one for one in self._all if abs(one.amount.value) == size]:
            return min(same, key=lambda one: one.amount.value != value)
        for one in self._all:
            if one.amount.unit == "%" and abs(one.amount.value) == size * 100:
                return replace(one, amount=Amount(one.amount.value / 100))
            if any(
                part.scale > 1 and part.value == size * part.scale for part in numerals(one.shown)
            ):
                return one
        return None

    def spans(self) -> set[int]:
        """How far apart the known years are."""
        years = {int(one.amount.value) for one in self._all if is_year(one.shown.rstrip("년"))}
        return {last - first for first in years for last in years if last > first}


def _of_findings(seen: Observation) -> Iterator[Premise]:
    """Of a table's finding only cells and results count: its text may repeat a filter's value."""
    revision_ids = frozenset(seen.revision_ids)
    for finding in seen.findings:
        basis = Finding(text="", citations=finding.citations)
        for step in finding.calculations:
            if amount := amount_of(step.result):
                yield Premise(amount, step.result, _quoted(finding.text), finding, revision_ids)
        for cell in finding.cells:
            if amount := amount_of(cell.value):
                own = basis.model_copy(update={"cells": [cell]})
                yield Premise(amount, cell.value, cell_name(cell), own, revision_ids)
        for name in dict.fromkeys(map(cell_name, finding.cells)):
            for year in re.findall(r"\b(?:19|20)\d\d(?!\d)", name):
                yield Premise(Amount(Decimal(year)), year, _quoted(name), basis, revision_ids)
        if not finding.cells and not finding.calculations:
            for one in _of_text(finding.text, _quoted(finding.text)):
                yield replace(one, basis=basis, revision_ids=revision_ids)


def _of_passage(item: Evidence) -> Iterator[Premise]:
    for start, end in sentence_spans(item.text):
        text = item.text[start:end]
        basis = Finding(text="", citations=[item.cite(Sentence(start=start, end=end, score=1))])
        for one in _of_text(text, _quoted(text)):
            yield replace(one, basis=basis, revision_ids=frozenset([item.revision_id]))


def _of_text(text: str, name: str) -> Iterator[Premise]:
    for one in quantities(text):
        if not one.loose and (one.is_year or not one.is_date):
            unit = "" if one.is_date else one.unit or ""
            yield Premise(Amount(one.value, unit), text[one.start : one.end], name)


def _quoted(text: str) -> str:
    return f"“{clipped(text, 300).rstrip('.')}”"

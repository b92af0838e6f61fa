"""Share, growth and concentration, each as a formula and its exact value."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from corrag.text.phrases import Phrase
from corrag_retrieve.tables.numbers import written
from corrag_retrieve.tools.measures import CELLS_TRACED

SHARE = Phrase("the share of {name}", "{name} 비중")
CHANGE = Phrase("the change in {name}", "{name} 증감")
GROWTH = Phrase("the growth rate", "증감률")
CAGR = Phrase("the compound annual growth rate (CAGR)", "연평균 성장률(CAGR)")
HHI = Phrase("the Herfindahl-Hirschman index (HHI) of {name}", "{name}의 허핀달-허쉬만 지수(HHI)")
TOP = Phrase("the combined share of the top {count}", "상위 {count}개의 합산 비중")


class Result(NamedTuple):
    name: Phrase
    formula: str
    value: Decimal
    unit: str = ""


def shown(value: Decimal) -> str:
    return f"({written(value)})" if value < 0 else written(value)


def share(part: Decimal, whole: Decimal) -> Result:
    return Result(SHARE, f"{shown(part)} ÷ {shown(whole)} × 100", part * 100 / whole, "%")


def growth(old: Decimal, new: Decimal, years: int = 0, percent: bool = False) -> list[Result]:
    """A rate from nothing, or from a loss, has no meaning, so only the change is given."""
    change = f"{shown(new)} − {shown(old)}"
    results = [Result(CHANGE, change, new - old, "%p" * percent)]
    if old > 0:
        results.append(
            Result(GROWTH, f"({change}) ÷ {shown(old)} × 100", (new - old) * 100 / old, "%")
        )
    if old > 0 and new > 0 and years > 1:
        rate = ((new / old) ** (Decimal(1) / years) - 1) * 100
        formula = f"(({shown(new)} ÷ {shown(old)}) ^ (1 ÷ {years}) − 1) × 100"
        results.append(Result(CAGR, formula, round(rate, 20), "%"))
    return results


def concentration(descending: Sequence[Decimal], whole: Decimal, top: int) -> list[Result]:
    squares = " + ".join(f"{shown(one)}^2" for one in descending[:CELLS_TRACED])
    if len(descending) > CELLS_TRACED:
        squares = f"sum(x^2, n = {len(descending):,})"
    index = sum(one * one for one in descending) * 10_000 / (whole * whole)
    leaders = descending[:top]
    combined = f"({' + '.join(map(shown, leaders))}) ÷ {shown(whole)} × 100"
    return [
        Result(HHI, f"({squares}) ÷ {shown(whole)}^2 × 10,000", index),
        Result(TOP, combined, sum(leaders) * 100 / whole, "%"),
    ]

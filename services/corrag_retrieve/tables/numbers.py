"""Decimal arithmetic on cells, and how its results are written."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from corrag.table_figures import figure
from corrag_retrieve.tables.atoms import NUMBER, normal
from corrag_retrieve.tables.reading import Reading

EXACT_PLACES = 8
ROUNDED_PLACES = 4

_WITH_UNIT = re.compile(
    rf"(?:[A-Z]{{3}} ?)?({NUMBER}) ?(?![kKMB]\b|bn|[만천억]|[mb]illion|thousand)"
    r"[^\W\d]{0,8}(?:/[^\W\d]{1,6})?"
)


@dataclass(frozen=True)
class Operand:
    name: str
    shown: str
    value: Decimal


def value_at(reading: Reading, row: int, column: int) -> Decimal | None:
    return value_of(reading, reading.layout.text(row, column), column)


def value_of(reading: Reading, shown: str, column: int) -> Decimal | None:
    if (text := reading.layout.with_point(shown, column)) is None:
        return None
    number = figure(text, reading.layout.brackets_negate(column))
    if (
        number is None
        and not re.search(r"(?<![\d,])0,|,(?!\d{3}(?!\d))", text)
        and (match := _WITH_UNIT.fullmatch(normal(text)))
    ):
        return Decimal(match[1].replace(",", ""))
    return number


def is_exact(value: Decimal, places: int = EXACT_PLACES) -> bool:
    return value == _rounded(value, places)


def written(value: Decimal, grouped: bool = True) -> str:
    """With no trailing zeros. A quotient that does not end is rounded, but never to nothing."""
    if not is_exact(value):
        value = _rounded(value, max(ROUNDED_PLACES, ROUNDED_PLACES - 1 - value.adjusted()))
    text = format(value + 0, ",f" if grouped else "f")
    return text.rstrip("0").rstrip(".") if "." in text else text


def equation(formula: str, value: Decimal) -> str:
    return f"{formula} {'=' if is_exact(value) else '≈'} {written(value)}"


def term(value: Decimal) -> str:
    """As it stands in a formula, with the zeros that its source shows."""
    return f"({value:,f})" if value < 0 else f"{value:,f}"


def _rounded(value: Decimal, places: int) -> Decimal:
    return value.scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places)

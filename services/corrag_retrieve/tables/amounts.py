"""The numbers in a question that name no row: a quantity to multiply by, or a price."""

import re
from dataclasses import dataclass
from decimal import Decimal

from corrag_retrieve.tables.atoms import NUMBER, UNIT, normal, unit_of
from corrag_retrieve.tables.matching import NAMED
from corrag_retrieve.tables.measures import ratio
from corrag_retrieve.tables.numbers import Operand
from corrag_retrieve.tables.question import Mask, Question, positions
from corrag_retrieve.tables.selection import Selection

_BASIS = re.compile(
    rf"(?P<count>{NUMBER})? ?(?P<unit>{UNIT}|[가-힣]{{1,3}}?) ?당"
    rf"|(?:\bper |/ ?)(?P<per_count>{NUMBER})? ?(?P<per_unit>{UNIT}|[a-z]+\b)",
    re.IGNORECASE,
)
_MONEY = re.compile(
    rf"[$€£₩] ?(?P<signed>{NUMBER})"
    rf"|(?P<named>{NUMBER}) ?(?P<myriads>만)? ?(?:원|dollars?|euros?|won\b)"
)
_PERIODS = {
    "hour": "hourly|시급",
    "day": "daily|diem|일당|일비|식비|노임",
    "night": "night|숙박",
    "month": "monthly|월",
}
"""The words by which a header says that its price is for one such period."""
_OTHER_THAN_NIGHTS = re.compile(
    r"\b(?:hour|dai|week|month|year|annual|season|package|total)(?:ly|s)?\b"
    r"|\d ?(?:nights?|박)|시간|[주월연년]간|월 |패키지",
    re.IGNORECASE,
)
_PIECES = ("", "개", "대", "매", "본", "box", "명")


@dataclass(frozen=True)
class Quantity:
    operand: Operand
    per: Decimal
    """How many of the question's units one figure of the table is for."""
    mask: Mask


def quantity_in(selection: Selection, rest: Mask, name: str) -> Quantity | None:
    """A number in `rest` whose unit is the one that the table's figures are given per."""
    question = selection.reading.question
    count, unit = _basis(selection)
    found = []
    for at in positions(rest & question.numbers):
        atom = question.atoms[at]
        if _is_part_of_name(selection, at):
            continue
        mask, per = question.with_unit(at), _per(atom.unit, unit)
        if (
            per is None
            and unit
            and (
                word := re.match(
                    rf" ?{re.escape(unit)}s?(?![a-z])", question.text[atom.end :], re.I
                )
            )
        ):
            mask, per = question.span(atom.start, atom.end + word.end()), Decimal(1)
        if per is None and not unit and _counts_pieces(selection, at):
            per = Decimal(1)
        if per is None and not unit and (nights := _nights(selection, at)):
            mask, per = nights, Decimal(1)
        if per is not None and not _names_dimension(selection, at):
            shown = question.words(mask)[0]
            found.append(Quantity(Operand(name, shown, Decimal(atom.key)), per * count, mask))
    return found[0] if len(found) == 1 else None


def unused_period(selection: Selection, rest: Mask) -> Mask:
    """A length of time, such as "3 days", that is asked of a price and was not multiplied by."""
    question = selection.reading.question
    periods = (
        question.with_unit(at)
        for at in positions(rest & question.numbers)
        if question.atoms[at].unit in ("hour", "day", "night", "week")
    )
    return next(periods, 0) if selection.reading.layout.is_price(selection.best[1]) else 0


def price_in(question: Question, rest: Mask, name: str) -> tuple[Operand, Mask] | None:
    for match in _MONEY.finditer(question.text):
        if (mask := question.span(*match.span())) & rest & question.numbers:
            value = Decimal((match["signed"] or match["named"]).replace(",", ""))
            return Operand(name, match[0], value * (10_000 if match["myriads"] else 1)), mask
    return None


def _basis(selection: Selection) -> tuple[Decimal, str]:
    """What one figure is for: "per 10 m" gives 10 and m."""
    reading, (row, column) = selection.reading, selection.best
    layout, table = reading.layout, reading.table
    for text in (
        layout.names[column],
        layout.text(row, column),
        selection.left.wording,
        table.unit,
        table.title,
    ):
        if (match := _BASIS.search(normal(text))) and not match[0].endswith(
            ("수당", "해당", "담당")
        ):
            count, unit = match["count"] or match["per_count"], match["unit"] or match["per_unit"]
            if size := Decimal((count or "1").replace(",", "")):
                return size, unit_of(unit) or unit
    if layout.unit_column is not None and layout.is_price(column):
        unit = normal(layout.text(row, layout.unit_column))
        return Decimal(1), unit_of(unit) or unit
    return Decimal(1), ""


def _per(asked: str, basis: str) -> Decimal | None:
    if basis and (asked == basis or (basis == "개" and not asked)):
        return Decimal(1)
    return ratio(basis, asked) if asked != "mm" else None


def _counts_pieces(selection: Selection, at: int) -> bool:
    """Such as "5 bolts" or "볼트 5개", where the cell is a price."""
    reading = selection.reading
    atom, said = reading.question.atoms[at], selection.left.mask
    if not reading.layout.is_price(selection.best[1]) or not selection.names_row:
        return False
    leads = bool(said >> (at + 1) & 1) and not reading.question.touch(at, at + 1)
    period = _PERIODS.get(atom.unit)
    periodic = period and re.search(period, reading.layout.names[selection.best[1]], re.IGNORECASE)
    return bool(periodic) or (atom.unit in _PIECES and (bool(atom.unit) or leads))


def _nights(selection: Selection, at: int) -> Mask:
    """Such as "3 weekday nights". A price that states no period is taken to be for one night."""
    reading, column = selection.reading, selection.best[1]
    question, atom = reading.question, reading.question.atoms[at]
    said = re.match(r" ?박|(?: [a-z]+)?[ \-]nights?\b", question.text[atom.end :], re.IGNORECASE)
    labels = " ".join([reading.layout.names[column], selection.left.wording, reading.table.title])
    if not said or not reading.layout.is_price(column) or _OTHER_THAN_NIGHTS.search(labels):
        return 0
    mask = question.span(atom.start, atom.end + said.end())
    between = 0 if atom.unit else 1 << at + 1
    return 0 if between & question.content & ~selection.covered else mask


def _is_part_of_name(selection: Selection, at: int) -> bool:
    """Such as the 12 of "M12", or a bare number where the row's own has not been said."""
    question, side = selection.reading.question, selection.left
    if re.search(r"[A-Za-z#]-?$", question.text[: question.atoms[at].start]):
        return True
    leads = bool(side.mask >> (at + 1) & 1)
    bare = not question.atoms[at].unit and not question.touch(at, at + 1) and not leads
    return bare and any(
        any(map(str.isdigit, text)) and match.share < NAMED
        for text, match in zip(side.texts, side.matches, strict=True)
    )


def _names_dimension(selection: Selection, at: int) -> bool:
    """In "depth 7 m" the number asks for a row, though the table is per metre."""
    reading = selection.reading
    axes = reading.axis & reading.question.content
    return (
        not selection.left.mask & reading.question.numbers
        and bool(axes >> max(0, at - 2) & 0b11)
        and any(map(reading.layout.holds_figures, range(reading.layout.labels)))
    )

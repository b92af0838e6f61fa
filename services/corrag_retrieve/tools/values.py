"""Reads one cell, or one value of a filter, as a number or as a date."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from corrag.table_figures import figure
from corrag.text import dates
from corrag.text.numerals import numerals
from corrag.text.units import CURRENCY_SIGNS, UNITS, unit_named

_LONGEST = 40
_MONEY = re.compile(r"[A-Z]{0,2}[$€£¥₩]|\b(?:USD|KRW|EUR|GBP|JPY|CNY)(?![A-Za-z])")
_SCALES = {"k": 3, "K": 3, "M": 6, "mn": 6, "B": 9, "bn": 9}
_MONEY_SCALES = _SCALES | {"m": 6, "b": 9, "천": 3, "만": 4, "백만": 6, "억": 8, "조": 12}
_SCIENTIFIC = re.compile(r"[-+]?\d(?:\.\d+)?[eE][-+]\d\d?")
_WORD = re.compile(r"[^\W\d]{0,12}(?:/[^\W\d]{1,8})?")
_NO_UNIT = re.compile(r"이상|이하|미만|초과|내외|[월만억조천]$|분기")
_YEAR_FIRST = re.compile(
    r"([12]\d{3})(?:[-/]|[.년] ?)(\d\d?)(?:(?:[-/]|[.월] ?)(\d\d?)[.일]?|[.월])?"
    r"(?:[T ](\d\d?):(\d\d(?::\d\d)?)(?:\.\d+)?Z?)?"
)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2([12]\d{3})(?: (\d\d?):(\d\d(?::\d\d)?))?")
_QUARTER = re.compile(r"(?:([12]\d{3})년?[ -]?)?(?:Q([1-4])|([1-4])(?:Q|분기))[ -]?([12]\d{3})?")


@dataclass(frozen=True, slots=True)
class Amount:
    value: Decimal
    unit: str = ""

    def to(self, unit: str) -> "Amount":
        """In that unit, if it measures the same thing."""
        own, other = UNITS.get(self.unit), UNITS.get(unit)
        if own is None or other is None or own is other or own.dimension != other.dimension:
            return self
        return Amount(self.value * own.size / other.size, unit)


def amount_of(text: str, brackets_negate: bool = True) -> Amount | None:
    """None for anything but one figure: a range, a bound such as "<5", a code, a word."""
    if len(text) > _LONGEST:
        return None
    if _SCIENTIFIC.fullmatch(text):
        return Amount(Decimal(text))
    money = _MONEY.search(text)
    unit = CURRENCY_SIGNS.get(money[0].removeprefix("US"), money[0]) if money else ""
    if (value := figure(text, brackets_negate)) is not None:
        return Amount(value, unit or ("%" if "%" in text else "KRW" if "원" in text else ""))
    text = _MONEY.sub("", text, 1).strip()
    negative = text.startswith(("-", "−", "△")) or (brackets_negate and text.startswith("("))
    text = text.lstrip("-−△+(# ").rstrip(")")
    numeral = next(numerals(text), None)
    if numeral is None or numeral.start or numeral.form != "digits":
        return None
    value, rest = -numeral.value if negative else numeral.value, text[numeral.end :].strip()
    scales = _MONEY_SCALES if money else _SCALES | {"조": 12}
    if rest in scales:
        return Amount(value.scaleb(scales[rest]), unit)
    if known := unit_named(rest):
        return Amount(value, unit or known.name)
    if not _WORD.fullmatch(rest) or _NO_UNIT.search(rest):
        return None
    return Amount(value, unit or ("" if rest in ("st", "nd", "rd", "th") else rest))


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """Whether 03/04/2024 is in April, as other dates of its column show. None if they do not."""
    found = [match for text in texts if (match := _YEAR_LAST.fullmatch(text))]
    first = any(int(one[1]) > 12 or one[2] == "." for one in found)
    second = any(int(one[3]) > 12 for one in found)
    return None if found and first == second else first


def date_key(text: str, day_first: bool | None = None) -> str | None:
    """A date, as exact as it is given, in a form that sorts: 2024, 2024-03, 2024-03-05 09:30."""
    if len(text) > _LONGEST or not re.search(r"[12]\d{3}", text):
        return None
    if match := _YEAR_FIRST.fullmatch(text):
        return _key(*match.groups())
    if match := _YEAR_LAST.fullmatch(text):
        month, day = match[1], match[3]
        if int(month) > 12 or (day_first and int(day) <= 12):
            month, day = day, month
        return _key(match[4], month, day, match[5], match[6])
    if (match := _QUARTER.fullmatch(text.upper())) and (match[1] or match[4]):
        return f"{match[1] or match[4]}-Q{match[2] or match[3]}"
    if re.fullmatch(r"[12]\d{3}년?", text):
        return text[:4]
    worded = text.title().replace("-", " ")
    whole = (one for one in dates.date_parts(worded) if one.end - one.start == len(worded))
    parts = {one.unit: one.value for one in whole}
    if dates.YEAR not in parts or dates.MONTH not in parts:
        return None
    return _key(parts[dates.YEAR], parts[dates.MONTH], parts.get(dates.DAY, 0) % 100)


def _key(
    year: str | int, month: str | int, day: str | int | None, hour: str = "", minutes: str = ""
) -> str | None:
    try:
        key = date(int(year), int(month), int(day or 1)).isoformat()
    except ValueError:
        return None
    return key[:7] if not day else f"{key} {int(hour):02}:{minutes}" if hour else key

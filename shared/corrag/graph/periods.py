"""The year, quarter, month or day for which a fact holds."""

import re
from functools import lru_cache

from corrag.text.dates import DAY, MONTH, date_parts

PERIOD = re.compile(
    r"(?<![a-z\d])(?:(?:q[1-4]|h[12]) |fy ?)?(?:19|20)\d\d"
    r"(?:[-./]\d\d?(?:[-./]\d\d?)?|[ -]?(?:q[1-4]|h[12])"
    r"|년도?(?: ?\d\d?(?:월|분기)| ?[상하]반기)?)?(?![a-z\d])",
    re.I,
)
_PARTS = [
    (re.compile(pattern, re.I), mark)
    for pattern, mark in (
        (r"(?<!\d)((?:19|20)\d\d)(?!\d)", "y"),
        (r"(?<![a-z])q([1-4])|(?<!\d)([1-4]) ?분기", "q"),
        (r"(?<![a-z])h([12])|([상하])반기", "h"),
        (r"^\d{4}[-./](0?[1-9]|1[0-2])$", "m"),
    )
]


def period_in(text: str) -> str:
    """The one period that a heading or a file's name states."""
    found = PERIOD.findall(text)
    return found[0] if len(found) == 1 else ""


@lru_cache(maxsize=4096)
def period_key(text: str) -> frozenset[str]:
    """The same for "Q1 2024" and "2024년 1분기". A longer period's is part of a shorter one's."""
    marks = {MONTH: "m", DAY: "d"}
    parts = {f"{marks[one.unit]}{one.value:04}" for one in date_parts(text) if one.unit in marks}
    for pattern, mark in _PARTS:
        found = (next(filter(None, match.groups())) for match in pattern.finditer(text))
        parts |= {mark + one.replace("상", "1").replace("하", "2").zfill(4) for one in found}
    return frozenset(parts or text.casefold().split())


def period_order(key: frozenset[str]) -> list[str]:
    """Sorts from early to late: the marks run from the year down to the day, backwards."""
    return sorted(key, reverse=True)

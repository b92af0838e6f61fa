"""Finds the rows that sum up others, and that a sum must therefore leave out."""

from collections.abc import Sequence
from decimal import Decimal

import polars as pl

from corrag.documents import Table

_TOTAL = (
    r"^(?:(?:grand|sub-?)?totals?|[합총소누]?계|총합계?|전체)(?:\(.*\))?[:*]*$"
    r"|(?:sub-?total|[합총소]계)\)?$"
)
_PERHAPS = (
    r"(?i)^(?:(?:grand |sub-?)?totals?\b|all\b|overall$|sum$|총|전국$|전체 )|\btotal\)?$| 계$"
)
_AVERAGE = r"(?i)^(?:average|mean|평 ?균)$"
_MOST_DOUBTFUL = 2_000


def named_totals(table: Table, labels: Sequence[pl.Series]) -> pl.Series:
    """Those called so, those with rows beneath them, and an average at the foot."""
    found = labels[0].str.contains(_AVERAGE) & (_rows(labels) >= len(labels[0]) - 2)
    found &= labels[0].is_unique() if found.any() else found
    for texts in labels:
        found |= texts.str.to_lowercase().str.replace_all(" ", "").str.contains(_TOTAL)
    if table.parents:
        depths = pl.Series([len(one) for one in table.parents])
        found |= depths.shift(-1, fill_value=0) > depths
    return found


def perhaps_totals(labels: Sequence[pl.Series]) -> pl.Series:
    """Such as "Total assets" and "Total Wine", or a last row with no name."""
    unnamed = pl.select(pl.all_horizontal(one == "" for one in labels)).to_series()
    worded = pl.select(pl.any_horizontal(one.str.contains(_PERHAPS) for one in labels)).to_series()
    return worded | (unnamed & (_rows(labels) == len(labels[0]) - 1))


def adding_up(doubtful: pl.Series, plain: pl.Series, figures: Sequence[pl.Series]) -> list[int]:
    """Of the doubtful rows, those that most columns show to be the sum of the rows next to them."""
    found = []
    places, columns = plain.arg_true(), [(one, one.filter(plain)) for one in figures]
    for row in doubtful.arg_true()[:_MOST_DOUBTFUL]:
        cut = places.search_sorted(row)
        votes = [
            _reaches(values[:cut].reverse(), every[row]) or _reaches(values[cut:], every[row])
            for every, values in columns
            if every[row]
        ]
        if any(votes) and 2 * sum(votes) >= len(votes):
            found.append(row)
    return found


def _reaches(values: pl.Series, total: Decimal) -> bool:
    """Whether the first few values come to the total, but for the rounding of each."""
    sums = values.drop_nulls().cast(pl.Float64).cum_sum()
    last_place = 10.0 ** int(total.as_tuple().exponent)
    slack = (_rows([sums]) + 1).sqrt() * last_place
    return bool(((sums - float(total)).abs() <= slack.clip(0, abs(float(total)) / 200)).any())


def _rows(columns: Sequence[pl.Series]) -> pl.Series:
    return pl.int_range(len(columns[0]), eager=True)

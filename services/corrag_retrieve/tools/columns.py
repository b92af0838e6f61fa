"""A table's column as typed values, beside the text that its source shows."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import filterfalse, islice
from typing import Literal

import polars as pl

from corrag.table_figures import is_blank
from corrag_retrieve.tables import cues
from corrag_retrieve.tables.layout import DITTO_MARKS, MARK_ROWS, Layout
from corrag_retrieve.tools.values import Amount, amount_of, date_key, day_comes_first

Kind = Literal["number", "date", "text"]

_SAMPLE_TEXTS = 100
_TYPED_SHARE = 0.6
_DIGITS = 30
"""Of the 38 that a decimal holds. The rest is room for sums."""
_CODE = re.compile(r"0\d+")
_PLAIN = r"^([^\d.,]*)([1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?)([^\d.,]*)$"
_ISO_DATE = r"^[12]\d{3}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?$"
_NO_WORD = r"(?i)^(?:[\s\-–—―−]*|n/a|null)$"
"""Fewer marks than stand for a missing figure: among words, "F" and "NA" are values."""
_TEXT = pl.col("text")


def folded(text: pl.Expr) -> pl.Expr:
    """One spelling for every letter case, width and spacing."""
    return text.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+", "")


def kind_of(layout: Layout, at: int) -> Kind:
    different = dict.fromkeys(row[at] for row in layout.table.rows[:MARK_ROWS])
    texts = list(islice(filterfalse(_is_missing, different), _SAMPLE_TEXTS))
    if not texts or any(map(_CODE.fullmatch, different)):
        return "text"
    dated = bool(re.search(r"(?i)date|month|period|[월일]|기간|날짜", layout.names[at]))
    days = sum(bool(date_key(one)) and (_is_date_only(one, dated)) for one in texts)
    if days >= _TYPED_SHARE * len(texts):
        return "date"
    return (
        "number" if sum(map(bool, map(amount_of, texts))) >= _TYPED_SHARE * len(texts) else "text"
    )


def _is_missing(text: str) -> bool:
    """A word for a total says nothing of its column's kind."""
    return is_blank(text) or text in DITTO_MARKS or bool(cues.SUM_LABEL.fullmatch(text))


def _is_date_only(text: str, dated: bool) -> bool:
    """2024 is a number, and so is 2024.03 unless its header speaks of dates."""
    return not re.fullmatch(r"\d+년?" if dated else r"[\d]+(?:\.\d+|년)?", text)


def read_column(
    layout: Layout, at: int, kind: Kind, check_time: Callable[[], None]
) -> pl.DataFrame:
    """For each row its `text`, its `value` (null where missing) and its `unit`."""
    rows, parts = layout.table.rows, []
    for start in range(0, len(rows), MARK_ROWS):
        check_time()
        parts.append(
            pl.Series([row[at] for row in rows[start : start + MARK_ROWS]], dtype=pl.String)
        )
    cells = _filled(pl.concat(parts, rechunk=True).to_frame("text"), layout, at)
    cells = cells.with_columns(unit=pl.lit("", pl.Categorical))
    if kind == "number":
        return _numbers(cells, layout, at)
    if kind == "date":
        return _dates(cells)
    return cells.with_columns(value=pl.when(~_TEXT.str.contains(_NO_WORD)).then(folded(_TEXT)))


def _filled(cells: pl.DataFrame, layout: Layout, at: int) -> pl.DataFrame:
    """A ditto mark repeats the cell above, as does a blank under a group that is named once."""
    repeats = _TEXT.is_in(list(DITTO_MARKS))
    if at == 0 and layout.labels > 1 and len(cells) <= MARK_ROWS:
        named = cells.filter(_TEXT != "")["text"]
        inner = pl.Series([bool(row[1]) for row in layout.table.rows])
        if named.is_unique().all() and 2 * len(named) <= len(cells) + 1:
            repeats |= (_TEXT == "") & inner
    return cells.select(text=pl.when(~repeats).then(_TEXT).forward_fill().fill_null(""))


def _numbers(cells: pl.DataFrame, layout: Layout, at: int) -> pl.DataFrame:
    """What stands around the digits is read once for each way of writing: "$1", "(1)", "1 kg"."""

    def read(text: str) -> Amount | None:
        pointed = layout.with_point(text, at)
        return None if pointed is None else amount_of(pointed, layout.brackets_negate(at))

    sample = [one.unit for one in map(read, cells["text"].head(_SAMPLE_TEXTS)) if one and one.unit]
    unit = Counter(sample).most_common(1)[0][0] if sample else ""
    plain = _TEXT.str.contains(_PLAIN) & (_TEXT.str.len_bytes() <= _DIGITS)
    plain &= pl.lit(not layout.has_decimal_commas)
    cells = cells.with_columns(shape=pl.when(plain).then(_TEXT.str.replace(_PLAIN, "${1}1${3}")))
    shapes = {one: read(one) for one in cells["shape"].drop_nulls().unique()}
    signs = {key: one for key, one in shapes.items() if one and abs(one.to(unit).value) == 1}
    quick = pl.col("shape").is_in(list(signs)).fill_null(False)
    amounts = ((text, read(text)) for text in cells.filter(~quick)["text"].unique())
    others = {text: one.to(unit) for text, one in amounts if one and one.value.adjusted() < _DIGITS}
    sign = _mapped("shape", {key: "-" * (one.value < 0) for key, one in signs.items()})
    cells = cells.select(
        "text",
        value=pl.when(quick)
        .then(sign + _TEXT.str.extract(_PLAIN, 2).str.replace_all(",", ""))
        .otherwise(_mapped("text", {text: f"{one.value:f}" for text, one in others.items()})),
        unit=pl.when(quick)
        .then(_mapped("shape", {key: one.unit for key, one in signs.items()}))
        .otherwise(_mapped("text", {text: one.unit for text, one in others.items()}))
        .fill_null("")
        .cast(pl.Categorical),
    )
    whole, places = (_longest(cells["value"], part) for part in (r"(\d+)", r"\.(\d+)"))
    return cells.with_columns(pl.col("value").cast(pl.Decimal(38, min(places, _DIGITS - whole))))


def _longest(texts: pl.Series, pattern: str) -> int:
    return max(texts.str.extract(pattern).str.len_bytes().drop_nulls().unique(), default=0)


def _dates(cells: pl.DataFrame) -> pl.DataFrame:
    """Dates that could be either day first or month first get the unit "?"."""
    iso = _TEXT.str.contains(_ISO_DATE)
    others: Sequence[str] = cells.filter(~iso)["text"].unique().to_list()
    day_first = day_comes_first(others)
    keys = {text: key for text in others if (key := date_key(text, day_first))}
    return cells.with_columns(
        value=pl.when(iso).then(_TEXT.str.replace("T", " ")).otherwise(_mapped("text", keys)),
        unit=pl.lit("?" if day_first is None else "", pl.Categorical),
    )


def _mapped(column: str, mapping: dict[str, str]) -> pl.Expr:
    old, new = (pl.Series(list(one), dtype=pl.String) for one in (mapping, mapping.values()))
    return pl.col(column).replace_strict(old, new, default=None, return_dtype=pl.String)

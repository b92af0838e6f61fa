"""Reasons why the best cell is only a neighbour of what was asked. No score overrides them."""

import re
from dataclasses import dataclass
from typing import Literal

from corrag.text.qualifiers import conflict
from corrag_retrieve.tables import cues, years
from corrag_retrieve.tables.atoms import commonness
from corrag_retrieve.tables.labels import MINOR, label_of
from corrag_retrieve.tables.question import Mask, Question, positions
from corrag_retrieve.tables.reading import Side, union
from corrag_retrieve.tables.selection import Selection

SHORT_LABEL = 3
"""In a label of up to so many words, one other word makes it another thing."""
TELLING_MASS = 0.6
RARE, UNKNOWN = 4.0, 2.0
"""The commonness below which a word typed in lower case is taken for a name."""
WHO_IT_IS_FOR = ("age", "state", "species", "sex")

_COUNTING = re.compile(r"\b(?:totals?|number|count|quantity|amount)\b|수 ?량", re.IGNORECASE)


@dataclass(frozen=True)
class Objection:
    kind: Literal["row", "column", "subject", "table"]
    """What is not the one asked for. The subject is whom or which year the figures are for."""
    missing: Mask = 0
    words: str = ""


def objection(selection: Selection, rest: Mask) -> Objection | None:
    """`rest` is what the selection leaves of the question."""
    if words := other_subject(selection):
        age = _age_without_row(selection, rest)
        return Objection("row", age) if age else Objection("subject", words=words)
    if missing := years.outside_title(selection, rest):
        return Objection("subject", words=", ".join(selection.reading.question.words(missing)))
    if _is_denied(selection):
        return Objection("table")
    if missing := _missing_row(selection, rest) or _year_without_row(selection, rest):
        return Objection("row", missing)
    if missing := _missing_column(selection, rest) or years.only_in_title(selection):
        return Objection("column", missing)
    return Objection("table") if _is_about_another(selection, rest) else None


def _age_without_row(selection: Selection, rest: Mask) -> Mask:
    """An age that falls in none of the ranges which the rows give."""
    reading, question = selection.reading, selection.reading.question
    ages = (at for at in positions(rest & question.numbers) if question.atoms[at].unit == "year")
    ranges = (label_of(text).interval for side in reading.rows.values() for text in side.texts)
    return sum(1 << at for at in ages) if any(one and one.unit == "year" for one in ranges) else 0


def _year_without_row(selection: Selection, rest: Mask) -> Mask:
    """A year that is not the one in the row's own column of years."""
    reading = selection.reading
    dated = reading.layout.periods(selection.best[0]) and not reading.question.intervals
    return rest & reading.question.years if dated else 0


def _missing_row(selection: Selection, rest: Mask) -> Mask:
    """The words, of those in `rest`, that ask for a row which the table does not have."""
    reading, side = selection.reading, selection.left
    if found := _other_label(side, rest, reading.question):
        return found
    if selection.names_row or (len(reading.rows) == 1 and not side.texts):
        return 0
    absent = rest & ~reading.anywhere & ~reading.question.years
    return absent if reading.question.mass(absent) >= TELLING_MASS else 0


def _missing_column(selection: Selection, rest: Mask) -> Mask:
    reading, side, question = selection.reading, selection.top, selection.reading.question
    if found := _other_label(side, rest, question):
        return found
    if side.mask & question.content and len(reading.layout.value_columns) == 1:
        return 0
    counted = question.asks(cues.COUNT) and _COUNTING.search(side.wording)
    if selection.names_column or counted or question.asks(cues.NAME) or question.asks(cues.DATE):
        return 0
    absent = rest & ~reading.anywhere & ~question.years
    return absent if question.mass(absent) >= TELLING_MASS else 0


def other_subject(selection: Selection) -> str | None:
    """The words, such as "child", for which the table's figures are not meant."""
    reading, table = selection.reading, selection.reading.table
    scopes = [
        f"{selection.left.wording}; {selection.top.wording}",
        "; ".join(
            [
                table.title,
                table.unit,
                *reading.layout.names[: table.label_columns],
                *reading.layout.common_headers,
            ]
        ),
        *reversed(table.section),
        reading.source.document_title,
    ]
    said = selection.left.named | selection.top.named
    asked = " ".join(reading.question.words(~said & ((1 << len(reading.question.atoms)) - 1)))
    return conflict(asked, scopes, WHO_IT_IS_FOR)


def _is_about_another(selection: Selection, rest: Mask) -> bool:
    """Whether the question names a company or a work, and the table's title names another."""
    reading, question = selection.reading, selection.reading.question
    absent = rest & ~reading.anywhere
    if absent & question.names and not reading.title_mask & question.names:
        return True
    words = [question.atoms[at] for at in positions(absent) if question.atoms[at].kind == "word"]
    rarest = min((commonness(atom.text.lower()) for atom in words), default=RARE)
    by_year_only = not selection.left.mask & question.content & ~question.years
    if rarest < (RARE if by_year_only else UNKNOWN) and not reading.title_mask & question.content:
        return True
    said = reading.title_mask & ~selection.left.mask & ~selection.top.mask
    swapped = union(one.gaps for one in reading.titles) & (said << 1 | said >> 1)
    telling = question.content if question.language == "ko" else question.names | question.numbers
    return bool(absent & swapped & telling)


def _is_denied(selection: Selection) -> bool:
    """Whether "smokers" was asked and "non-smokers" found."""
    return any(match.lacks_contrast for match in (*selection.left.matches, *selection.top.matches))


def _other_label(side: Side, rest: Mask, question: Question) -> Mask:
    return (
        _other_number(side, rest, question)
        or _other_word(side, rest, question)
        or _longer_name(side, rest, question)
    )


def _other_number(side: Side, rest: Mask, question: Question) -> Mask:
    """The label has a number that was not asked for, and the question one that was not found."""
    found = 0
    for text, match in zip(side.texts, side.matches, strict=True):
        numbers = [
            atom for atom in label_of(text).atoms if atom.kind == "number" and atom.weight > MINOR
        ]
        if numbers and (match.lacks_number or not match.mask):
            dated = any(atom.is_year for atom in numbers)
            asked = question.years if dated else question.numbers
            found |= 0 if dated and match.mask & question.years else rest & asked
    return found


def _other_word(side: Side, rest: Mask, question: Question) -> Mask:
    """Such as "junior engineer" for "senior engineer"."""
    found = 0
    for text, match in zip(side.texts, side.matches, strict=True):
        words = sum(
            atom.weight > MINOR and atom.kind != "syllable" for atom in label_of(text).atoms
        )
        found |= match.gaps & rest & (rest if words <= SHORT_LABEL else question.names)
    return found | union(key.gaps & rest & (question.names | question.numbers) for key in side.keys)


def _longer_name(side: Side, rest: Mask, question: Question) -> Mask:
    """Such as "Widget Pro" for "Widget", "non-smoker" for "smoker" or "특수용접공" for "용접공"."""
    said, found = side.mask & question.content, 0
    for at in positions(rest & (said << 1 | said >> 1)):
        follows = bool(said >> (at - 1) & 1) if at else False
        pair = (at - 1, at) if follows else (at, at + 1)
        gap = question.text[question.atoms[pair[0]].end : question.atoms[pair[1]].start]
        atom, bit = question.atoms[at], 1 << at
        in_name = follows and gap in (" ", "-") and bool(bit & (question.names | question.numbers))
        if not gap or (in_name and not atom.unit) or (bit & question.contrasts and not follows):
            found |= bit
    return found

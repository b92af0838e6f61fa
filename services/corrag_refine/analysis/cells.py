"""A sentence that only reads cells out is checked against those cells, exactly."""

import re
from collections.abc import Sequence
from decimal import Decimal

from corrag.text.quantities import Quantity, quantities
from corrag_refine.analysis.data import CLAUSE_END, Datum, years_in
from corrag_refine.analysis.lexicon import LINKING, outside, with_synonyms
from corrag_refine.checking.case import without_figures
from corrag_refine.checking.negation import has_negation
from corrag_refine.checking.words import Word, keys, words

_ORDINAL = re.compile(r"st\b|nd\b|rd\b|th\b| ?[위등]")


def cells_read(claim: str, data: Sequence[Datum]) -> list[Datum] | None:
    """The cell of each figure. Empty if one is misread, and None if it says anything else."""
    cells = [one for one in data if one.cell]
    labels = frozenset[str]().union(*(one.keys for one in cells))
    said = without_figures(words(claim), quantities(claim))
    if not cells or has_negation(claim) or outside(said, labels, LINKING):
        return None
    rows = frozenset[str]().union(*(keys(one.row) for one in cells))
    read, subject, waiting = list[Datum](), "", list[Word]()
    for clause in CLAUSE_END.split(claim):
        found = without_figures(words(clause), quantities(clause))
        subject = clause if any(word.is_in(rows) for word in found) else subject
        waiting += [word for word in found if word.is_in(labels)]
        figures = _figures(clause)
        if len(figures) > 1:
            return None
        for figure in figures:
            years = years_in(clause) or years_in(claim)
            named = _named(cells, subject, waiting, years, _is_ordinal(clause, figure))
            if not named:
                return None
            if not (stated := [one for one in named if one.is_stated_by(figure)]):
                return []
            read.append(stated[0])
            waiting = []
    return read if read and not waiting else None


def row_opening(sentence: str, data: Sequence[Datum]) -> str:
    """The name of the row that a sentence begins with, if any."""
    said = [word.keys for word in words(sentence)]
    rows = (one.row_words for one in data if one.cell and one.row_words)
    found = (row for row in rows if [word.keys for word in row] == said[: len(row)])
    return " ".join(word.text for word in max(found, key=len, default=[]))


def _figures(clause: str) -> list[Quantity]:
    found = [one for one in quantities(clause) if not one.is_year]
    return [one for one in found if not one.loose or _is_ordinal(clause, one)]


def _is_ordinal(clause: str, figure: Quantity) -> bool:
    written = clause[figure.start : figure.end].lower()
    worded = written.isalpha() and written.endswith(("st", "nd", "rd", "th"))
    return worded or bool(_ORDINAL.match(clause, figure.end))


def _named(
    cells: list[Datum], subject: str, said: list[Word], years: list[Decimal], ordinal: bool
) -> list[Datum]:
    """The cells that a clause points at. With no year named, those of the latest."""
    held = keys(subject)
    found = [
        one
        for one in cells
        if one.row_words
        and all(word.is_in(held) for word in one.row_words)
        and all(word.is_in(one.keys) for word in said)
        and (one.is_rank if ordinal else any(_names_column(word, one) for word in said))
    ]
    if len(years) > 1:
        return []
    year = years[0] if years else max((one.year or 0 for one in found), default=0)
    return [one for one in found if (one.year or 0) == year]


def _names_column(word: Word, one: Datum) -> bool:
    return word.is_in(with_synonyms(one.column))

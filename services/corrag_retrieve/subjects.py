"""Asks a question once for each thing that it names: "the doses of Corvanol and Dremipan"."""

import re
from collections.abc import Sequence
from itertools import pairwise

from corrag.text.vocabulary import is_frame, rarity
from corrag_retrieve.analysis import Analyzer, Term

_RARE = 0.6
_AND = re.compile(r",? and (?:of |for )?|[과와] |(?:이랑|랑|하고) ")
_TOGETHER = re.compile(
    r"\b(?:between|together|combin\w+|both|total)\b|함께|같이|병용|차이|합", re.I
)


def for_each_subject(piece: str, analyzer: Analyzer) -> list[str]:
    """Only where exactly two names stand side by side, and are not asked about together."""
    found = _names(piece, analyzer)
    for first, second in pairwise(found if len(found) == 2 and not _TOGETHER.search(piece) else ()):
        if _AND.fullmatch(piece, _end(first), second.start):
            before, after = piece[: first.start], piece[_end(second) :]
            return [f"{before}{one.text}{after}" for one in found]
    return [piece]


def filled_in(piece: str, earlier: Sequence[str], analyzer: Analyzer) -> str:
    """ "And of Dremipan?" is the question before it, about another thing."""
    named, before = _names(piece, analyzer), _names(earlier[-1], analyzer) if earlier else []
    if len(named) != 1 or len(before) != 1 or len(analyzer.words(piece)) > 1:
        return piece
    return earlier[-1][: before[0].start] + named[0].text + earlier[-1][_end(before[0]) :]


def _names(text: str, analyzer: Analyzer) -> list[Term]:
    terms = (term for term in analyzer.words(text) if term.kind not in ("number", "verb"))
    return [term for term in terms if rarity(term.text) >= _RARE and not is_frame(term.text)]


def _end(term: Term) -> int:
    return term.start + len(term.text)

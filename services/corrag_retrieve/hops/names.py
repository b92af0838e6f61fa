"""The names in a text: what can lead from one passage to another."""

import calendar
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from corrag.text.vocabulary import is_korean, rarity
from corrag_retrieve.analysis import Analyzer, Term
from corrag_retrieve.fit.wording import Wording

_TERM_OF_ART, _NO_EVERYDAY_WORD = 0.7, 0.45
_INSIDE_A_NAME = re.compile(r"[ -]?|\. | (?:of|of the|&) ")
_AFTERTHOUGHT = re.compile(r" ?\(.*|, .*|\.[a-z]{2,4}$")
_DESCRIBES = re.compile(r"[a-z]+(?:ed|ly|ing)\b|[A-Z][a-z]+(?:an|ish|ese|ch) (?!is|was|and)[a-z]")
_MONTHS = frozenset(calendar.month_name)


@dataclass(frozen=True)
class Name:
    text: str = field(compare=False)
    keys: tuple[str, ...]

    @cached_property
    def spelling(self) -> str:
        return spelling_of(self.keys)

    def is_piece_of(self, other: "Name") -> bool:
        """As "Virginia" is of "West Virginia"."""
        return self.spelling in other.spelling and 2 * len(self.keys) <= len(other.keys)


def spelling_of(keys: Sequence[str]) -> str:
    """A name is in a text if its spelling is in the text's. Korean is spaced and cut at will."""
    return "".join(key if is_korean(key) else f"<{key}>" for key in keys)


def subject_of(heading: str, analyzer: Analyzer) -> Name:
    """What a heading is about: "Mercury" for "Mercury (planet)"."""
    text = _AFTERTHOUGHT.sub("", heading.replace("_", " "))
    return Name(text, tuple(term.key for term in analyzer.words(text)))


def names_in(sentence: Wording, asked: Collection[str] = ()) -> list[Name]:
    """Those that a question with the `asked` keys does not give."""
    return [
        Name(sentence.text[run[0].start : end_of(run[-1])], tuple(term.key for term in run))
        for run in _runs(sentence, asked)
        if any(term.key not in asked for term in run) and not _is_no_name(run, sentence.text)
    ]


def end_of(term: Term) -> int:
    return term.start + len(term.text)


def _runs(sentence: Wording, asked: Collection[str]) -> Iterator[list[Term]]:
    run: list[Term] = []
    before: Term | None = None
    for term in sentence.terms:
        gap = sentence.text[end_of(before) : term.start] if before else ""
        if before and _is_compound(before, gap, term, asked):
            yield [*(run or [before]), term]
        if run and not _continues(run[-1], gap, term):
            yield run
            run = []
        if run or _is_proper(term):
            run = [*run, term]
        before = term
    if run:
        yield run


def _is_proper(term: Term) -> bool:
    if term.kind in ("number", "verb"):
        return False
    return term.kind == "name" or term.text[0].isupper() or rarity(term.text) >= _TERM_OF_ART


def _continues(last: Term, gap: str, term: Term) -> bool:
    if is_korean(term.key):
        return (not gap and term.kind != "verb") or (gap == " " and term.kind == "name")
    if term.kind == "number":
        return gap in ("", "-")
    return last.text[0].isupper() and term.text[0].isupper() and bool(_INSIDE_A_NAME.fullmatch(gap))


def _is_compound(first: Term, gap: str, second: Term, asked: Collection[str]) -> bool:
    """Everyday words that name one of a kind, as "payments team" and "정산팀" do."""
    if {first.kind, second.kind} & {"verb", "number"} or first.key in asked:
        return False
    return (gap == " " and second.key in asked) or (not gap and is_korean(first.key))


def _is_no_name(run: Sequence[Term], text: str) -> bool:
    """An initial, a month, an adjective, or a word whose capital only opens the sentence."""
    first = run[0]
    opens = first.kind == "word" and rarity(first.text) < _NO_EVERYDAY_WORD
    describes = first.text in _MONTHS or bool(_DESCRIBES.match(text, first.start))
    return len(run) == 1 and (opens or describes or len(first.text) == 1)

"""A claim that copies a sentence but for a word or two.

The model is at its worst here: so much agrees that it overlooks what does not. So the two are laid
side by side, and only the difference is judged.
"""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from corrag.text.quantities import Quantity, quantities
from corrag_refine.checking.case import Case, Objection, without_figures
from corrag_refine.checking.evidence import Line
from corrag_refine.checking.negation import count_negations
from corrag_refine.checking.ownership import MEASURING_WORDS
from corrag_refine.checking.wording import without_markup, without_opening
from corrag_refine.checking.words import Word, keys, stem, words

_MOST_CHANGED = 3
_LEAST_KEPT = 3
_RARE = 3.7
_CAPITALISED = re.compile(r"(?<=\W)[A-Z](?:[^\W가-힣]|\.)*")
_DIGITS = re.compile(r"\d{1,30}")


class Stretch(NamedTuple):
    """The part of a sentence that its near copy lacks."""

    sentence: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.sentence[self.start : self.end].strip()

    def holds(self, item: Word | Quantity) -> bool:
        return item.start < self.end and item.end > self.start


def check_copy(case: Case) -> Objection | None:
    """An objection if every sentence that the claim nearly copies differs in what counts."""
    verdicts = [
        _judge(case, line, *stretches)
        for line in case.ranked[:3]
        if (stretches := _difference(case.claim.statement, _reading(line)))
    ]
    return verdicts[0] if verdicts and all(verdicts) else None


def _reading(line: Line) -> str:
    return without_opening(without_markup(line.text)[0])


def _difference(claim: str, sentence: str) -> tuple[Stretch, Stretch] | None:
    ours, theirs = (text.rstrip(". ").lower().split(" ") for text in (claim, sentence))
    head = Prefix.similarity(ours, theirs)
    tail = Postfix.similarity(ours[head:], theirs[head:])
    changed = max(len(ours), len(theirs)) - head - tail
    if not 0 < changed <= min(_MOST_CHANGED, head + tail - _LEAST_KEPT + 1):
        return None

    def stretch(text: str, tokens: Sequence[str]) -> Stretch:
        start, end = (len(" ".join(tokens[:count])) for count in (head, len(tokens) - tail))
        return Stretch(text, start, end)

    return stretch(claim, ours), stretch(sentence, theirs)


def _judge(case: Case, line: Line, ours: Stretch, theirs: Stretch) -> Objection | None:
    if _other_figure(ours, theirs):
        return Objection("owner", ours.text, line.text)
    put, lost = _only_in(ours, theirs), _only_in(theirs, ours)
    if count_negations(ours.sentence) != count_negations(theirs.sentence) and not (put or lost):
        return Objection("contradicted", stated=line.text)
    if _other_name(case, line, put, lost) or _other_capitals(ours, theirs):
        return Objection("name", put[0].text if put else ours.text, line.text)
    return None


def _other_figure(ours: Stretch, theirs: Stretch) -> bool:
    def values(stretch: Stretch) -> set[object]:
        found = [
            one for one in quantities(stretch.sentence) if stretch.holds(one) and not one.loose
        ]
        digits = {Decimal(number) for number in _DIGITS.findall(stretch.text)} if not found else ()
        return {*digits, *(one.amount for one in found)}

    claimed, stated = values(ours), values(theirs)
    return bool(claimed - stated and stated - claimed)


def _only_in(one: Stretch, other: Stretch) -> list[Word]:
    held = keys(other.text) | MEASURING_WORDS
    found = without_figures(words(one.sentence), quantities(one.sentence))
    return [
        word
        for word in found
        if one.holds(word) and word.share_in(held) < 1 and not count_negations(word.text)
    ]


def _other_name(case: Case, line: Line, put: list[Word], lost: list[Word]) -> bool:
    """Korean marks no names. A noun is taken for one if it is rare, or borrowed from elsewhere."""
    new, old = ([word for word in found if word.noun or word.zipf < 3] for found in (put, lost))
    if not (new and old and (new[0].korean or old[0].korean)):
        return False
    if any(one.text in other.text or other.text in one.text for one in new for other in old):
        return False
    if any(word.name or (word.zipf < _RARE and word.noun) for word in old):
        return any(word.name or word.zipf < _RARE or word.is_in(case.evidence.keys) for word in new)
    around = (line, *case.evidence.before(line, 2), case.evidence.opening(line))
    topic = frozenset().union(*map(case.evidence.keys_of, around))  # "the company" is named
    borrowed = (word for word in new if word.is_in(case.evidence.keys) and not word.is_in(topic))
    return any(word.name or word.zipf < 4.5 for word in borrowed)


def _other_capitals(ours: Stretch, theirs: Stretch) -> bool:
    """One capitalised word stands for another, and is no short form of it."""
    claimed, stated = (
        [stem(word) for word in _CAPITALISED.findall(one.sentence, one.start, one.end)]
        for one in (ours, theirs)
    )
    if not (set(claimed) - set(stated) and set(stated) - set(claimed)):
        return False
    initials = ("".join(word[0] for word in found) for found in (claimed, stated))
    return not {*initials} & {*claimed, *stated}

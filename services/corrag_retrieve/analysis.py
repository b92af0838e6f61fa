"""Turns text into search terms: Korean morphemes through Kiwi, and English stems."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Literal

from kiwipiepy import Kiwi

from corrag.text.stemming import english_stem
from corrag.text.vocabulary import is_korean, zipf

Kind = Literal["name", "noun", "verb", "number", "word"]
"""Korean terms get a part of speech. Latin ones are a `word`, or a `name` by their capitals."""

_HANGUL = re.compile(r"[가-힣]")
_LATIN = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?|[^\W\d_가-힣]+(?:'[a-z]+)?")
_KINDS: dict[str, Kind] = {
    "NNP": "name",
    "NNG": "noun",
    "XR": "noun",
    "NR": "noun",
    "VV": "verb",
    "VA": "verb",
}
_STOP_WORDS = frozenset(
    """about above after again all also am an and any are as at be because been before
    being between both but by can could did do does doing during each either for
    from further had has have having he her here hers him his how if in into is it
    its itself just may me might more most must my no nor not of off on once only or
    other our out over own please really shall she should so some still such than
    that the their them then there these they this those through to too under until
    up upon us very was we were what when where whether which while who whom whose
    why will with within without would you your a i don doesn didn isn aren wasn won
    하 되 있 없 않 같 대하 위하 의하 어떻 그렇 이렇 알리 주 무엇 얼마 이름""".split()
)


@dataclass(frozen=True, slots=True)
class Term:
    key: str
    """What is matched: a morpheme, a stem, or a number without its separators."""
    text: str
    """As it was written."""
    start: int
    kind: Kind


class Analyzer:
    def __init__(self) -> None:
        self.kiwi = Kiwi(num_workers=1, load_multi_dict=False, load_typo_dict=False)
        self.terms = lru_cache(maxsize=4096)(self._terms)

    def keys(self, text: str) -> list[str]:
        return [term.key for term in self.terms(text)]

    def words(self, text: str) -> tuple[Term, ...]:
        """Its terms, with each borrowed name whole: Kiwi cuts "암로디핀" into 암, 로, 디 and 핀."""
        terms = self.terms(text)
        if text.isascii():
            return terms
        text, found = _normal(text), []
        for start, group in groupby(terms, lambda term: _word_start(text, term.start)):
            pieces = list(group)
            # One dropped syllable is part of the word, as in "식비".
            if pieces[0].start - start > 1 or text[start] == "몇":
                start = pieces[0].start
            whole = text[start : pieces[-1].start + len(pieces[-1].text)]
            cut = len(whole) > len(pieces[0].text) and all(map(_is_fragment, pieces))
            kind: Kind = "name" if len(whole) > 2 else "noun"
            found += [Term(whole, whole, start, kind)] if cut and len(whole) <= 8 else pieces
        return tuple(found)

    def _terms(self, text: str) -> tuple[Term, ...]:
        """The content words of a text, in order."""
        text = _normal(text)
        found = [*self._latin(text), *(self._korean(text) if _HANGUL.search(text) else ())]
        return tuple(sorted(found, key=lambda term: term.start))

    def _korean(self, text: str) -> Iterator[Term]:
        for token in self.kiwi.tokenize(text):
            kind = _KINDS.get(token.tag.partition("-")[0])
            if kind and token.form not in _STOP_WORDS and _HANGUL.match(token.form):
                yield Term(token.form, token.form, token.start, kind)

    def _latin(self, text: str) -> Iterator[Term]:
        for match in _LATIN.finditer(text):
            word = match[0].partition("'")[0]
            if word[0].isdigit():
                yield Term(word.replace(",", ""), word, match.start(), "number")
            elif word.lower() not in _STOP_WORDS or _is_label(word, text, match.start()):
                capital = not word[1:].islower() or (word[0].isupper() and match.start() > 0)
                yield Term(_stem(word), word, match.start(), "name" if capital else "word")


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    return english_stem(_without_accents(word.lower()))


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("’", "'")


def _word_start(text: str, position: int) -> int:
    while position and is_korean(text[position]) and is_korean(text[position - 1]):
        position -= 1
    return position


def _is_fragment(term: Term) -> bool:
    return term.kind != "verb" and (len(term.key) == 1 or not zipf(term.key))


def _is_label(word: str, text: str, start: int) -> bool:
    """Whether a stop word is a name, as in "vitamin A", "type 2A" and "US tax"."""
    if len(word) > 1:
        return word.isupper() and not text.isupper()
    before = text[max(0, start - 12) : start]
    if word == "I":
        return bool(re.search(r"(?i)\b(type|class|grade|stage|phase|factor|war|part) $", before))
    return bool(re.search(r"\d$" if word == "a" else r"\w[ -]?$", before))


def _without_accents(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))

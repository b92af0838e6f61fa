"""Whether a text holds a term of the question, in any of the forms that the term may take."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

from corrag.text.language import Language
from corrag.text.sounds import sound
from corrag.text.vocabulary import is_korean
from corrag_retrieve.analysis import Analyzer, Term

_ENDINGS = re.compile(
    r"(?:e|s|es|age|al|ial|ic|ical|ia|is|ive|ion|ation|ment|ity|ous|ism|y|ies|ist|er|ar|ant|ance|ent|ence|istic|atic)?"
)
_SHORTEST_ROOT = 3
_SHORTEST_SOUND = 3


class Wording:
    def __init__(self, text: str, analyzer: Analyzer) -> None:
        self.text = text
        self.terms = analyzer.words(text)
        self.keys = {term.key for term in self.terms}

    def holds(self, term: Term) -> bool:
        if term.key in self.keys:
            return True
        if term.kind == "number":  # the 5.18 of a Korean date is printed 5·18
            return "." in term.key and term.key.replace(".", "·") in self.text
        if is_korean(term.key):  # Kiwi may cut the same name in two ways
            word = term.key.removesuffix("일") if len(term.key) > 2 else term.key  # 휴관일
            return (len(word) > 1 and word in self._closed_up) or self._borrows(term)
        return (
            self._derives(term.text.lower()) or self._abbreviates(term.text) or self._borrows(term)
        )

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(term.key for term in self.terms))

    def _derives(self, word: str) -> bool:
        others = self._by_initial.get(word[0], ())
        return any(_roots(word) & _roots(other) for other in others)

    def _abbreviates(self, word: str) -> bool:
        return len(word) > 2 and word.isupper() and word.lower() in self._initials

    def _borrows(self, term: Term) -> bool:
        if not (_may_be_borrowed(term) if is_korean(term.key) else not self.text.isascii()):
            return False
        heard = sound(term.text)
        return len(heard) >= _SHORTEST_SOUND and (not is_korean(term.key), heard) in self._sounds

    @cached_property
    def _closed_up(self) -> str:
        return self.text.replace(" ", "")

    @cached_property
    def _by_initial(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for word in (term.text.lower() for term in self.terms):
            found.setdefault(word[0], set()).add(word)
        return found

    @cached_property
    def _initials(self) -> str:
        return "".join(term.key[0] for term in self.terms)

    @cached_property
    def _sounds(self) -> set[tuple[bool, str]]:
        loans = (one for one in self.terms if not is_korean(one.key) or _may_be_borrowed(one))
        return {(is_korean(term.key), sound(term.text)) for term in loans}


@dataclass(frozen=True)
class Setting:
    """A passage, and what stands around it."""

    sentences: Sequence[Wording]
    headings: Sequence[Wording]
    """From the innermost to the document's title."""
    opening: Wording
    """The start of its document, where the subject is often named once and for all."""
    nearby_text: str
    """The passages just before and after it in its section."""
    nearby_keys: set[str]
    language: Language


def _may_be_borrowed(term: Term) -> bool:
    """Most Korean words of two syllables are native, and would match English ones by chance."""
    return term.kind == "name" or (
        term.kind == "noun" and (len(term.key) > 2 or term.key[-1] in "프트크스드")
    )


@lru_cache(maxsize=100_000)
def _roots(word: str) -> frozenset[str]:
    """Without its ending, "dosage" and "dose" share "dos". British spelling is evened."""
    word = re.sub(r"[ao]e(?=..)", "e", word).replace("our", "or").replace("iz", "is")
    cuts = range(_SHORTEST_ROOT, len(word) + 1)
    return frozenset(word[:at] for at in cuts if _ENDINGS.fullmatch(word, at))

"""A question as an entry remembers it: digests of its terms, and a vector."""

import base64
from typing import Self

import numpy as np
from pydantic import BaseModel

from corrag.messages.cache import Morpheme
from corrag_cache.guard import english, korean
from corrag_cache.guard.gist import (
    MOST_TERMS,
    Gist,
    Term,
    agree,
    in_phrases,
    in_same_order,
    in_syllables,
)
from corrag_cache.keys import digest

_LONGEST_TEXT = 1_000


def read(text: str, morphemes: list[Morpheme] | None) -> Gist | None:
    """Of a tidied question, which is Korean if it has morphemes. None if it is too long."""
    if len(text) > _LONGEST_TEXT:
        return None
    gist = english.read(text) if morphemes is None else korean.read(text, morphemes)
    return gist if 0 < len(gist.terms) <= MOST_TERMS else None


class Likeness(BaseModel):
    terms: str
    """A digest of the scope, the traits and the terms in any order. It finds the candidates."""
    order: list[Term]
    syllables: list[Term]
    """Empty unless it is Korean."""
    vector: str | None = None

    @classmethod
    def of(cls, gist: Gist, scope: str, vector: list[float] | None) -> Self:
        def hidden(terms: list[Term]) -> list[Term]:
            return [term._replace(key=digest(scope, term.key)[:12]) for term in terms]

        syllables = in_syllables(gist.terms)
        return cls(
            terms=digest(scope, sorted(gist.traits), sorted(term.key for term in syllables)),
            order=hidden(gist.terms),
            syllables=hidden(syllables) if korean.TRAIT in gist.traits else [],
            vector=_packed(vector) if vector else None,
        )

    def matches(self, stored: "Likeness | None", least_cosine: float) -> bool | None:
        """None if it depends on this question's vector, which is not known yet.

        The same terms in the same order are one normal form, and need no vector.
        """
        if stored is None or stored.terms != self.terms:
            return False
        if self.syllables and in_same_order(self.syllables, stored.syllables):
            return agree(self.syllables, stored.syllables, korean=True)
        forms = [(self.order, stored.order)]
        if self.syllables:
            forms.append((in_phrases(self.syllables), in_phrases(stored.syllables)))
        if not any(agree(*form, korean=bool(self.syllables)) for form in forms):
            return False
        if in_same_order(self.order, stored.order):
            return True
        if self.vector is None:
            return None  # the entry's own may be on its way, and will be there first
        return stored.vector is not None and _cosine(self.vector, stored.vector) >= least_cosine


def _packed(vector: list[float]) -> str:
    unit = np.array(vector) / (np.linalg.norm(vector) or 1)
    return base64.b64encode(unit.astype("<f2").tobytes()).decode()


def _cosine(first: str, second: str) -> float:
    a, b = (np.frombuffer(base64.b64decode(one), "<f2").astype(float) for one in (first, second))
    return float(a @ b) if a.shape == b.shape else 0

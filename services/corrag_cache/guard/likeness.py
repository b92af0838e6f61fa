"""A question as an entry remembers it: digests of its terms, and a vector."""

import base64
from typing import Self

import numpy as np
from pydantic import BaseModel

from corrag.messages.cache import Morpheme
from corrag_cache.guard import english, korean
from corrag_cache.guard.gist import MOST_TERMS, Gist, Term, agree, in_same_order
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
    korean: bool
    vector: str | None = None

    @classmethod
    def of(cls, gist: Gist, scope: str, vector: list[float] | None) -> Self:
        return cls(
            terms=digest(scope, sorted(gist.traits), sorted(term.key for term in gist.terms)),
            order=[term._replace(key=digest(scope, term.key)[:12]) for term in gist.terms],
            korean=korean.TRAIT in gist.traits,
            vector=_packed(vector) if vector else None,
        )

    def matches(self, stored: "Likeness | None", least_cosine: float) -> bool | None:
        """None if it depends on this question's vector, which is not known yet.

        The same terms in the same order are one normal form, and need no vector.
        """
        if stored is None or stored.terms != self.terms:
            return False
        if not agree(self.order, stored.order, self.korean):
            return False
        if in_same_order(self.order, stored.order):
            return True
        if stored.vector is None:
            return False
        return None if self.vector is None else _cosine(self.vector, stored.vector) >= least_cosine


def _packed(vector: list[float]) -> str:
    unit = np.array(vector) / (np.linalg.norm(vector) or 1)
    return base64.b64encode(unit.astype("<f2").tobytes()).decode()


def _cosine(first: str, second: str) -> float:
    a, b = (np.frombuffer(base64.b64decode(one), "<f2").astype(float) for one in (first, second))
    return float(a @ b) if a.shape == b.shape else 0

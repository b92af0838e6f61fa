"""What a relation's wording means, and which way it points."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from corrag_retrieve.graph.lexicon import CONCEPTS, EVENTS, Concept
from corrag_retrieve.graph.words import BE, HAVE, PREPOSITIONS, WHEN, Word, content, tokens, words

_DOER = re.compile(r"[a-z]{3,}[eo]rs?")
_VERBS = frozenset(
    """offers delivers covers sponsors borders powers transfers triggers lowers enters prefers
    monitors mentors anchors administers discovers recovers alters mirrors""".split()
)
_ASIDE = re.compile(r"\([^()]*\)")
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_MUTUAL = ("", "with", "to", "against")


@dataclass(frozen=True)
class Sense:
    name: str
    flipped: bool = False
    """The wording has its subject and object the other way round from `name`."""
    concept: Concept | None = None

    @property
    def symmetric(self) -> bool:
        return bool(self.concept and self.concept.symmetric)


@dataclass(frozen=True)
class Wording:
    said: tuple[Word, ...]
    preposition: str
    """Never "of" or "by", which only turn it round."""
    flipped: bool

    @property
    def key(self) -> tuple[str, str]:
        return "".join(one.root for one in self.said), self.preposition

    @property
    def sense(self) -> Sense:
        root, known = self.key[0], _known().get(self.key)
        if not known and self.preposition == "in":  # "설립연도" needs no preposition for its date
            known = next(
                (one for one in [_known().get((root, ""))] if one and one.name in EVENTS), None
            )
        if not known and self.preposition in _MUTUAL:
            known = next((one for one in [_known().get((root, ""))] if one and one.symmetric), None)
        if known:
            return Sense(known.name, known.flipped != self.flipped, known.concept)
        return Sense(" ".join(self.key).strip(), self.flipped)


def wording(said: Sequence[Word], preposition: str, flipped: bool, noun: bool = True) -> Wording:
    """A doer's name turns its verb round: "A's owner is B" is "B owns A"."""
    if preposition in ("of", "by"):
        noun, preposition, flipped = preposition == "of", "", not flipped
    last = said[-1].text if said else ""
    doer = noun and not preposition and bool(_DOER.fullmatch(last))
    return Wording(tuple(said), preposition, flipped != doer)


@lru_cache(maxsize=4096)
def read_relation(relation: str, dated: bool = False) -> Wording:
    """`dated`: its value is a date, so that "founded" is "founded in"."""
    found = _words_of(relation)
    if not found:
        return Wording((), "", False)
    first, last = found[0].text, found[-1].text
    preposition = last if last in PREPOSITIONS and not (first in HAVE and last == "of") else ""
    if any(one.text in WHEN for one in found) or (dated and preposition in ("", "on")):
        preposition = "in"
    said = content(found) or found
    passive = said[-1].voice == "passive" and not preposition
    return wording(said, preposition, passive, noun=last not in _VERBS)


def is_verbal(relation: str) -> bool:
    """Whether it makes a sentence when it stands between its subject and its object."""
    found = _words_of(relation)
    return bool(found) and (
        found[0].text in BE | HAVE
        or found[-1].text in PREPOSITIONS
        or bool(found[-1].voice or re.search(r"(?<![se])s$|ed$|(?<!e)es$", found[-1].text))
    )


def label_of(sense: Sense) -> Concept | None:
    return None if sense.name in EVENTS else sense.concept


def topics(said: Sequence[Word]) -> set[str]:
    """What the words touch on, whichever way they point."""
    runs = (said[at : at + size] for size in (1, 2) for at in range(len(said)))
    roots = {"".join(one.root for one in run) for run in runs}
    known = (_known().get((root, after)) for root in roots for after in ("", "in"))
    return roots | {one.name for one in known if one}


def _words_of(relation: str) -> list[Word]:
    return words(tokens(_CAMEL.sub(" ", _ASIDE.sub(" ", relation)).replace("_", " ")))


@cache
def _known() -> dict[tuple[str, str], Sense]:
    known: dict[tuple[str, str], Sense] = {}
    for concept in CONCEPTS:
        names = "" if concept.en in EVENTS else f"{concept.en}, {concept.ko}"
        for listed, inverse in ((f"{names}, {concept.wordings}", False), (concept.inverse, True)):
            for phrase in filter(str.strip, listed.split(",")):
                read = read_relation(phrase)
                known[read.key] = Sense(concept.en, read.flipped != inverse, concept)
    return known

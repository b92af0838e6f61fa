"""Finds the names in a question, and reads what it asks of each."""

import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from corrag.graph.names import LONGEST_NAME, ValueKind, name_key
from corrag.graph.periods import PERIOD, period_key
from corrag.text.vocabulary import rarity
from corrag_retrieve.graph.senses import Sense, topics, wording
from corrag_retrieve.graph.words import (
    ASKING,
    BE,
    DO,
    FRAME,
    GRAMMAR,
    HAVE,
    PARTICLE,
    PREPOSITIONS,
    WHEN,
    Word,
    content,
    tokens,
    words,
)

_MOST_WORDS, _LONGEST_RUN = 60, 8
_LEAST_RARITY = 0.3
_POSSESSIVE = re.compile(r"'s$|(?<=s)'$", re.I)
_PERIOD = re.compile(rf"(?:\b(?:in|for|during|as of) )?({PERIOD.pattern})[의에은는]*", re.I)
_IDIOM = re.compile(
    r"어떻게 ?[되돼됩]\S*|에 ?대해서?|^\W*(?:and|so)\b|\b(?:a )?list of\b"
    r"|^(?:\W*(?:please|can you|could you))*\W*(?:list|show|give|tell)\b",
    re.I,
)
_HOW_MANY = re.compile(r"\bhow (?:many|much)\b", re.I)
_PARTICIPLE = re.compile(r".*ed|sold|bought|built|made|written|held|run|led|won|born|known")
_KOREAN_PREPOSITIONS = {"와": "with", "과": "with", "랑": "with", "하": "with", "에": "in"}


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    key: str
    text: str
    particle: str
    """What was taken off its end: a Korean particle, or "'s"."""

    @property
    def everyday(self) -> bool:
        """A word such as "city", which a fact may have for its subject without naming anything."""
        proper = self.text[0].isupper() or self.end - self.start > 1
        return not proper and (self.text in FRAME or rarity(self.text) < _LEAST_RARITY)


@dataclass(frozen=True)
class Asked:
    senses: frozenset[Sense]
    """The relations that are all that is asked. Flipped where the entity is their object."""
    topics: frozenset[str]
    kinds: tuple[ValueKind, ...]
    period: frozenset[str]


def question_tokens(question: str) -> list[str]:
    text = unicodedata.normalize("NFKC", question[: 20 * _MOST_WORDS])
    return tokens(_HOW_MANY.sub("몇", _IDIOM.sub(" ", text)))[:_MOST_WORDS]


def possible_mentions(texts: Sequence[str]) -> Iterator[Mention]:
    """Every run of words that could be a name, with and without its particle."""
    plain = [
        text in GRAMMAR or (not at and text.lower() in GRAMMAR) for at, text in enumerate(texts)
    ]
    for end, last in enumerate(texts, 1):
        suffix = _POSSESSIVE.search(last) or PARTICLE.search(last)
        endings = [(last[: suffix.start()], suffix[0])] if suffix else []
        for start in range(max(0, end - _LONGEST_RUN), end):
            if plain[start] or plain[end - 1]:
                continue
            for stem, particle in [(last, ""), *endings]:
                text = " ".join([*texts[start : end - 1], stem])
                if 0 < len(key := name_key(text)) <= LONGEST_NAME:
                    yield Mention(start, end, key, text, particle)


def longest(possible: Sequence[Mention], known: Container[str]) -> list[Mention]:
    """So "Acme Labs" is not taken for "Acme"."""
    chosen: list[Mention] = []
    found = (one for one in possible if one.key in known)
    for one in sorted(found, key=lambda one: -len(one.key)):
        if all(one.end <= other.start or other.end <= one.start for other in chosen):
            chosen.append(one)
    return sorted(chosen, key=lambda one: one.start)


def read_question(texts: Sequence[str], mention: Mention) -> Asked:
    sides = " ".join(texts[: mention.start]), " ".join(texts[mention.end :])
    periods = [period_key(found) for side in sides for found in _PERIOD.findall(side)]
    before, after = (words(tokens(_PERIOD.sub(" ", side))) for side in sides)
    if before and before[-1].text in FRAME:
        before.pop()  # "brand X"
    said = content([*before, *after])
    kinds, adverbial = _wanted([*before, *after])
    korean = not "".join([mention.particle, *(one.text for one in said)]).isascii()
    preposition, flipped, noun = (_korean if korean else _english)(before, mention, after, said)
    senses = {wording(said, preposition, flipped, noun).sense}
    if adverbial and preposition in ("", "of", "in", "on"):
        senses = senses if noun else set()
        senses |= {wording(said, one, False).sense for one in ("in", "on", "at")}
    return Asked(
        frozenset(senses if said and len(periods) < 2 and len(texts) < _MOST_WORDS else ()),
        frozenset(topics(said)),
        kinds,
        periods[0] if len(periods) == 1 else frozenset(),
    )


def read_yes_or_no(texts: Sequence[str], one: Mention, other: Mention) -> Asked | None:
    """ "Does Acme own Dyno?" is read as "Does Acme own who?", which asks about `one`."""
    blanked = [*texts[: other.start], *[""] * (other.end - other.start), *texts[other.end :]]
    if any(word.text in ASKING for word in words(blanked[: one.start] + blanked[one.end :])):
        return None
    blanked[other.start] = "who" if other.particle.isascii() else f"누구{other.particle}"
    return read_question(blanked, one)


def _wanted(found: Sequence[Word]) -> tuple[tuple[ValueKind, ...], bool]:
    """The kinds of value that would answer, and whether it asks when or where."""
    texts = {one.text for one in found}
    if texts & WHEN:
        return ("date",), True
    if "where" in texts or any(one.text == "어디" and "에" in one.particle for one in found):
        return ("name",), True
    if texts & {"몇", "얼마"}:
        return ("quantity", "date"), False
    if texts & {"who", "who's", "whom", "whose", "누구", "누가", "어디"}:
        return ("name",), False
    return ("name", "quantity", "date"), False


def _english(
    before: list[Word], mention: Mention, after: list[Word], said: list[Word]
) -> tuple[str, bool, bool]:
    """The relation's preposition, whether the entity is its object, and whether it is a noun."""
    early, late = [one.text for one in before], [one.text for one in after]
    last = said[-1].text if said else ""
    whose = "whose" in early
    if last in late:
        trailing = [*late[late.index(last) :], *early[:1]]
        preposition = next((one for one in trailing if one in PREPOSITIONS), "")
        passive = bool(BE.intersection(early) and _PARTICIPLE.fullmatch(last))
        noun = bool(mention.particle) or not (passive or (DO | HAVE).intersection(early))
        return preposition, passive and not preposition and not mention.particle, noun
    between = early[early.index(last) :] if last in early else []
    if (BE | DO | HAVE).intersection(between):  # "What rank is Acme?"
        return "", whose, True
    preposition = next((one for one in between if one in PREPOSITIONS), "")
    if preposition == "for" and "the" in early:
        preposition = "of"
    owning = bool(HAVE.intersection(early))
    return preposition, True, preposition == "of" or owning


def _korean(
    before: list[Word], mention: Mention, after: list[Word], said: list[Word]
) -> tuple[str, bool, bool]:
    """As `_english`, by the particles."""
    particle = mention.particle.removeprefix("이") or mention.particle
    voice = said[-1].voice if said else ""
    if preposition := _KOREAN_PREPOSITIONS.get(particle[:1], ""):
        return preposition, True, not voice
    others = [one for one in (*before, *after) if one not in said]
    whose = any(one.particle == "의" for one in others) and particle != "의"
    acted_on = particle in ("을", "를") or bool(voice and "누가" in (one.text for one in others))
    return "", (whose or acted_on) != (voice == "passive"), not voice

"""A question to be covered, and passages as steps towards it: the terms each sentence holds."""

import re
from collections.abc import Collection, Mapping
from functools import cached_property

from corrag.messages import Evidence
from corrag.text.sentences import sentence_spans
from corrag_retrieve.analysis import Analyzer
from corrag_retrieve.fit.wording import Wording
from corrag_retrieve.hops.cues import Nesting
from corrag_retrieve.hops.names import Name, names_in, spelling_of, subject_of
from corrag_retrieve.question import Part

Cover = Mapping[str, float]
"""How fully each term of the question is accounted for, from 0 to 1."""

_ELSEWHERE = 0.7
"""What a term counts for when it is in the passage, but not in the sentence or its headings."""
_LEANS_BACK = re.compile(r"(?:Its?|They|Their|This|He|His|She|Her)\b|(?:이|그|해당) |그녀?[는의]")


class Quest:
    """A question's terms, with weights that add up to 1, and the names that it gives."""

    def __init__(
        self, part: Part, nesting: Nesting | None, names: list[Name], idf: Mapping[str, float]
    ) -> None:
        self.text, self.terms, self.nesting, self.names = part.text, part.terms, nesting, names
        self._intent, self._intent_keys = part.intent, part.intent_keys
        self.name_keys = {key for name in names for key in name.keys}
        self._spelling = spelling_of([term.key for term in part.terms])
        total = sum(idf.values()) or 1
        self.weights = {key: value / total for key, value in idf.items()}

    def share(self, cover: Cover) -> float:
        return sum(self.weights[key] * extent for key, extent in cover.items())

    def weight(self, keys: Collection[str]) -> float:
        return sum(self.weights[key] for key in keys)

    def held_by(self, text: Wording) -> set[str]:
        held = {term.key for term in self.terms if text.holds(term)}
        meets = self._intent and self._intent.answered.search(text.text)
        return held | self._intent_keys if meets else held

    @property
    def required(self) -> set[str]:
        """The keys that pick out the thing described: its names or, with none, its origin."""
        if not self.nesting:
            return self.name_keys
        return self.name_keys - self.nesting.focus or set(self.nesting.origin)

    def gives(self, name: Name) -> bool:
        if not name.keys:  # nothing but small words, as in "Who Are You"
            return " " in name.text and bool(re.search(rf"\b{re.escape(name.text)}\b", self.text))
        return name.spelling in self._spelling and not any(map(name.is_piece_of, self.names))


class Page:
    def __init__(self, item: Evidence, quest: Quest, analyzer: Analyzer) -> None:
        self.evidence, self._quest = item, quest
        heading = Wording(item.heading, analyzer)
        self.lines = [Wording(item.text[a:b], analyzer) for a, b in sentence_spans(item.text)]
        self.spellings = [spelling_of([term.key for term in one.terms]) for one in self.lines]
        self.heading_spelling = spelling_of([term.key for term in heading.terms])
        subjects = [subject_of(one, analyzer) for one in [item.title, *item.section[-1:]]]
        self.subjects = list(dict.fromkeys(one for one in subjects if one.keys))
        self.named = next(filter(quest.gives, subjects), None)
        """Its subject, where the question names it."""
        in_heading = quest.held_by(heading)
        self.held = [quest.held_by(one) | in_heading for one in self.lines]
        self.held_anywhere: set[str] = set().union(*self.held)
        elsewhere = dict.fromkeys(self.held_anywhere, _ELSEWHERE)
        self.covers: list[Cover] = [elsewhere | dict.fromkeys(one, 1) for one in self.held]

    @property
    def best_line(self) -> int:
        """A shortened passage may fall into fewer sentences than it was rated in."""
        return min(self.evidence.best_sentence or 0, len(self.lines) - 1)

    @cached_property
    def anchors(self) -> set[Name]:
        """The question's names that it has, word for word."""
        return {name for name in self._quest.names if self.mentions(name)}

    @cached_property
    def names(self) -> list[list[Name]]:
        """For each sentence, the names that it or its headings add to the question's."""
        asked = self._quest.weights.keys()
        own = [one for one in self.subjects if not asked >= set(one.keys)]
        return [[*names_in(line, asked), *own] for line in self.lines]

    def mentions(self, name: Name) -> list[int]:
        """The sentences that name it or refer back to it: all, where a heading names it."""
        headed = name.spelling in self.heading_spelling
        found = {at for at, one in enumerate(self.spellings) if headed or name.spelling in one}
        return sorted(found | {at for at in self._leaning if at - 1 in found})

    def said_of(self, line: int, entities: Collection[Name | None]) -> set[str]:
        """The terms that hold for a sentence's subject. In a list, each has its own."""
        if self.named or any(one in entities for one in self.subjects):
            return self.held_anywhere
        first = line
        while first and first in self._leaning:
            first -= 1
        return set().union(*self.held[first : line + 1])

    @cached_property
    def _leaning(self) -> list[int]:
        return [at for at, line in enumerate(self.lines) if _LEANS_BACK.match(line.text)]

"""A loaded pack, and what can be asked of it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from corrag.packs.denial import is_denied
from corrag.packs.patterns import any_of, compiled, literal, plain
from corrag.packs.schema import Notice, People, Range, Relevance, Slot, Topic
from corrag.packs.vocabulary import Mention, Vocabulary, is_verb
from corrag.schemas import Fact
from corrag.text.language import language_of

# A longer document is about many things, and serves every route.
_ROUTED_CHARACTERS = 200_000
_NUMBER = re.compile(r"(\d+(?:\.\d+)?)[\s-]*(.*)")


@dataclass(frozen=True, eq=False, repr=False)
class Pack:
    name: str
    digest: str
    slots: dict[str, Slot]
    routes: dict[str, Topic]
    relevance: list[Relevance]
    notices: list[Notice]
    people: People
    vocabulary: Vocabulary

    def mentions(self, text: str) -> list[Mention]:
        """The longest names in the text, in order and without overlap."""
        return self.vocabulary.mentions(text)

    def synonyms(self, concept: str) -> list[str]:
        known = self.vocabulary.concepts.get(concept)
        return [wording for wording in known.wordings if not is_verb(wording)] if known else []

    def names(self, fact: Fact) -> list[str]:
        """Every wording by which a document may refer to the fact, its own first."""
        return list(_names(self, fact.slot, fact.concept, fact.value))

    def spots(self, fact: Fact, text: str) -> bool:
        """Whether the text refers to the fact by one of its names, however inflected."""
        names = self.names(fact)
        lineage = {concept.name for concept in self.vocabulary.lineage(fact.concept)}
        if names and lineage:
            return any(mention.concept in lineage for mention in self.mentions(text))
        return bool(any_of(map(literal, names)).search(plain(text)))

    def is_about(self, topic: Topic, text: str) -> bool:
        text = plain(text)
        return not any_of(topic.unless).search(text) and self._touches(topic, text)

    def route_of_question(self, text: str) -> str | None:
        """The first route that fits, or None for the default, which searches everything."""
        return next((name for name, at in self.routes.items() if self.is_about(at, text)), None)

    def routes_of_document(self, title: str, text: str) -> list[str]:
        """Each route that the document touches at all. With none, it serves every route."""
        if not self.routes or len(text) > _ROUTED_CHARACTERS:
            return []
        whole = plain(f"{title[:1000]} {text}")
        return [name for name, topic in self.routes.items() if self._touches(topic, whole)]

    def urgent(self, text: str) -> list[str]:
        """The notices whose signs the text shows, in its language."""
        if not self.notices:
            return []
        text = plain(text)
        language = language_of(text)
        return [
            notice.text.get(language) or next(iter(notice.text.values()))
            for notice in self.notices
            if not all(is_denied(text, *s.span()) for s in any_of(notice.signs).finditer(text))
        ]

    def _touches(self, topic: Topic, text: str) -> bool:
        if any_of(topic.words).search(text):
            return True
        return bool(topic.mentions) and any(m.slot in topic.mentions for m in self.mentions(text))


@lru_cache(maxsize=512)
def _names(pack: Pack, slot_name: str, concept: str, value: str) -> list[str]:
    slot = pack.slots.get(slot_name)
    if slot is None or slot.unremarkable:
        return []
    if slot.ranges:
        return [name for span in slot.ranges if _within(span, value) for name in span.names]
    lineage = pack.vocabulary.lineage(concept)
    if not lineage:
        return [concept or value]
    own = [value[m.start : m.end] for m in pack.mentions(value)][:1]
    spellings: dict[str, str] = {}
    for name in [*own, *(name for known in lineage for name in pack.synonyms(known.name))]:
        spellings.setdefault(name.lower(), name)
    return list(spellings.values())


def _within(span: Range, value: str) -> bool:
    number = _NUMBER.search(value)
    if not number or not span.min <= float(number[1]) <= span.max:
        return False
    return bool(compiled(span.unit).match(number[2])) if span.unit else not number[2]

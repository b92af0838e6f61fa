"""Finds the sentence in which a fact about the person meets the thing that they ask about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from corrag.messages import Evidence, Sentence
from corrag.packs import Pack
from corrag.schemas import Fact
from corrag.table_views import row_line
from corrag.text.caveats import measures
from corrag.text.instructions import without_instructions
from corrag.text.sentences import sentence_spans
from corrag_retrieve.corpus import Corpus, Stored
from corrag_retrieve.search import Searcher
from corrag_retrieve.tables.stored import tables_of

_SEARCHED, _RERANKED, _NAMES, _ROWS = 24, 6, 24, 2_000
_BEARS_ON = re.compile(
    r"\b(?:not|never|avoid\w*|risks?|caution|careful|ask|tell|consult|talk|may|can|might|should|must"
    r"|increas\w+|rais\w+|reduc\w+|wors\w+|caus\w+|\w*(?:interact|contraindic|warn|precaution)\w*"
    r"|effects?|reactions?|monitor\w*|safe\w*|unsafe|together|stop)\b"
    r"|주의|금[기지]|위험|상[의담]|수 있|마[십세시]|말 것|않|안 [되됩]|피[하해]"
    r"|작용|반응|병용|함께|증가|나타|신중|경고|안전",
    re.I,
)
_CARRIES_ON = re.compile(
    r"(?:This|That|It|They|These|Together|Ask|Talk|Tell)\b|[이그][는로 ]|함께|반드시"
)


@dataclass(frozen=True)
class _Spot:
    item: Evidence
    position: int
    titled: bool
    """Its document is about one of the two."""

    @property
    def text(self) -> str:
        return self.item.sentence_texts()[self.position]


@dataclass(frozen=True)
class Meetings:
    """Matched by name, and not by score: a warning must not hang on how the question is put."""

    question: str
    pack: Pack
    searcher: Searcher
    corpus: Corpus

    def best(self, fact: Fact, subjects: Sequence[Fact]) -> Evidence | None:
        """A passage whose best sentence is that one."""
        names = [name for one in (fact, *subjects) for name in self.pack.names(one)[:_NAMES]]
        scores = self.searcher.by_words(
            self.corpus, " ".join([*names, fact.quote]), None, _SEARCHED
        )
        stored = self.corpus.passages(scores)
        found = [
            spot
            for key in scores
            if key in stored
            for spot in self._spots(stored[key], fact, subjects)
        ]
        titled = any(one.titled for one in found)
        found = [one for one in found if one.titled == titled][:_RERANKED]
        if len(found) > 1:
            texts = [one.item.with_heading(one.text) for one in found]
            ranks = self.searcher.reranker.logits(f"{fact.quote} {self.question}"[-400:], texts)
            found = [found[ranks.index(max(ranks))]]
        return _pointing_at(found[0]) if found else None

    def _spots(self, stored: Stored, fact: Fact, subjects: Sequence[Fact]) -> Iterator[_Spot]:
        def asked(text: str) -> bool:
            return any(self.pack.spots(one, text) for one in subjects)

        item = stored.evidence
        title = self._title(stored)
        heading = f"{title} {item.heading}"
        if not (self.pack.spots(fact, whole := f"{heading}\n{item.text}") and asked(whole)):
            return
        of_fact, of_subject = self.pack.spots(fact, heading), asked(heading)
        slots = {one.slot for one in (fact, *subjects)}
        of_another = any(one.slot in slots for one in self.pack.mentions(title))
        if of_another and not (of_fact or of_subject):
            return
        for part in self._readable(stored):
            for at, text in enumerate(part.sentence_texts()):
                near = " ".join(part.sentence_texts()[max(at - 1, 0) : at + 1])
                meets = (of_fact or self.pack.spots(fact, text)) and (of_subject or asked(near))
                if meets and self._says_something(fact, subjects, part, text):
                    yield _Spot(part, at, of_fact or of_subject)

    def _says_something(
        self, fact: Fact, subjects: Sequence[Fact], item: Evidence, text: str
    ) -> bool:
        """ "It treats diabetes" changes nothing for a diabetic."""
        framed = " ".join([*item.section[-1:], text])
        if any(self.pack.spots(fact, one.value) for one in subjects):
            # The name is on every line of that leaflet, so the rest of the fact must be there.
            keys = self.searcher.analyzer.keys
            rest = {key[:5] for key in keys(fact.quote)} - {key[:5] for key in keys(fact.value)}
            return any(key[:5] in rest for key in keys(framed) if len(key) > 2)
        return bool(_BEARS_ON.search(framed) or (self.pack.spots(fact, framed) and measures(text)))

    def _title(self, stored: Stored) -> str:
        """A document with no title goes by its id and its opening."""
        item = stored.evidence
        if item.title:
            return item.title
        opening = next((one for one in self.corpus.nearby(stored) if not one.position), stored)
        return f"{item.document_id.replace('_', ' ')} {opening.evidence.text[:60]}"

    def _readable(self, stored: Stored) -> list[Evidence]:
        """A passage in sentences, or a table's rows, each as one."""
        item = stored.evidence
        if stored.table_id is None:
            item = item.model_copy(update={"text": without_instructions(item.text)})
            spans = [Sentence(start=start, end=end) for start, end in sentence_spans(item.text)]
            return [item.model_copy(update={"sentences": spans})]
        tables = tables_of(self.corpus.database, item.revision_id)
        rows = next((one.rows for one in tables if one.id == stored.table_id), [])
        lines = (without_instructions(row_line(row)) for row in rows[:_ROWS])
        return [
            item.model_copy(update={"text": line, "sentences": [Sentence(start=0, end=len(line))]})
            for line in lines
        ]


def _pointing_at(spot: _Spot) -> Evidence:
    chances = {spot.position: 1.0}
    following = spot.item.sentence_texts()[spot.position + 1 :]
    if following and _CARRIES_ON.match(following[0]):
        chances[spot.position + 1] = 0.5
    sentences = [
        one.model_copy(update={"score": chances.get(at, 0)})
        for at, one in enumerate(spot.item.sentences)
    ]
    return spot.item.model_copy(update={"sentences": sentences})

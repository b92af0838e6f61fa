"""What a draft is checked against: passages, findings, and what the asker said of themself."""

import re
from dataclasses import replace
from functools import cached_property

from corrag.messages import Round
from corrag.messages.tools import Finding
from corrag.text.instructions import blanked
from corrag_refine import checking
from corrag_refine.analysis.data import Datum, data_in
from corrag_refine.analysis.spelling import Spelling
from corrag_refine.checking import Source
from corrag_refine.completion import Place

_SECOND_PERSON = {"i am": "you are", "i'm": "you are", "i was": "you were", "i've": "you have"}
_SECOND_PERSON |= {"i": "you", "my": "your", "me": "you"}
_FIRST_PERSON = re.compile(rf"\b(?:{'|'.join(_SECOND_PERSON)})\b", re.I)
_KOREAN_FIRST_PERSON = re.compile(r"(?<![가-힣])(?:저는|나는|제가|내가|전) ")


class Grounds:
    def __init__(self, turn: Round) -> None:
        self._passages, self._findings = turn.sources, turn.findings
        # A passage that serves several parts of the question is in the evidence once for each.
        self._items = self._passages if turn.loop else turn.usable
        self.sources = [Source(blanked(item.text), item.heading) for item in self._passages]
        self._respelt = Spelling(turn.draft or "", turn.observations)
        self.sources += [Source(self._respelt(one.text)) for one in self._findings]
        self._personal_from = len(self.sources)
        self.sources += [Source(_told_back(one.quote)) for one in turn.ask.context.facts]

    def places(self, checked: checking.Finding) -> list[Place]:
        return [
            Place(item, position)
            for support in checked.support
            if support.source < len(self._passages)
            for item in self._items
            if item.passage_id == self._passages[support.source].passage_id
            for position, sentence in enumerate(item.sentences)
            if sentence.start < support.end and support.start < sentence.end
        ]

    def findings(self, checked: checking.Finding) -> list[Finding]:
        positions = dict.fromkeys(one.source - len(self._passages) for one in checked.support)
        return [self._findings[at] for at in positions if 0 <= at < len(self._findings)]

    def is_personal(self, checked: checking.Finding) -> bool:
        return any(one.source >= self._personal_from for one in checked.support)

    @cached_property
    def data(self) -> list[Datum]:
        places = [Place(item, at) for item in self._passages for at in range(len(item.sentences))]
        found = data_in(self._findings, [one for one in places if not one.is_planted])
        return [replace(one, row=self._respelt(one.row)) for one in found]


def _told_back(quote: str) -> str:
    """ "I take warfarin" bears out "You take warfarin"."""
    said = _FIRST_PERSON.sub(lambda word: _SECOND_PERSON[word[0].lower()], quote.replace("’", "'"))
    said = _KOREAN_FIRST_PERSON.sub("", said)
    return said[:1].upper() + said[1:]

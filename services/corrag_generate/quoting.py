"""The answer without a language model: the shortest quotation that answers."""

import re
from collections.abc import Sequence

from corrag.messages import Evidence, Quote
from corrag.text.caveats import governs

_SHORT = 250
"""A second sentence joins the first only while the two stay within this many characters."""
_LONGEST_LIST = 700
_ITEM = 80
_FULL_STOP = re.compile(r"[.?!]\W*$")
_WORTH_ADDING = 0.06
_LEANS_BACK = re.compile(r"(?:It|Its|They|Their|This|These|He|His|She|Her)\b")


def choose_quotes(evidence: Sequence[Evidence]) -> list[Quote]:
    """For each part of the question, from the best evidence for it. A chain is quoted in order."""
    best: dict[int, Evidence] = {}
    for item in evidence:
        best.setdefault(item.part, item)
    return [
        Quote(passage_id=item.passage_id, part=item.part, sentence=position)
        for item in sorted(best.values(), key=_place)
        for position in sorted(_positions(item))
    ]


def _place(item: Evidence) -> tuple[int, bool, int]:
    last = item.leads_to is None
    return item.part if item.leads_to is None else item.leads_to, last, item.part


def _positions(item: Evidence) -> set[int]:
    texts = item.sentence_texts()
    fitting = [at for at, sentence in enumerate(item.sentences) if not sentence.mismatch]
    ranked = sorted(fitting, key=lambda at: -item.sentences[at].score)
    if not ranked:
        return set()
    first = ranked[0]
    chosen = {first}
    if first - 1 in fitting and governs(texts[first], texts[first - 1]):
        chosen.add(first - 1)
    doubts = [at for at in ranked[1:2] if item.sentences[at].score >= _WORTH_ADDING]
    extras, room = doubts + [first - 1] * bool(_LEANS_BACK.match(texts[first])), _SHORT
    if items := _list_around(texts, first):
        extras, room = items, _LONGEST_LIST
    for at in extras:
        if at in fitting and sum(len(texts[one]) + 1 for one in chosen | {at}) - 1 <= room:
            chosen.add(at)
    return chosen


def _list_around(texts: Sequence[str], position: int) -> list[int]:
    """The items that follow a lead-in, or the whole passage if it is nothing but short items."""
    if texts[position].endswith(":"):
        return list(range(position + 1, len(texts)))
    bare = all(len(text) <= _ITEM and not _FULL_STOP.search(text) for text in texts)
    return list(range(len(texts))) if bare else []

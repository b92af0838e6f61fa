"""A draft may call a thing by an alias, or write its name in the other script."""

import re
from collections.abc import Iterator, Sequence

from corrag.messages.tools import Observation
from corrag.text.sounds import sound
from corrag_refine.checking.words import words

_ALIAS = re.compile(r"alias|a\.?k\.?a\b|known as|same.?as|별칭|별명|약칭|동의어", re.I)
_FEWEST_SOUNDS = 3


class Spelling:
    """Rewrites what tools found with the draft's names, so that the two can be compared."""

    def __init__(self, draft: str, seen: Sequence[Observation]) -> None:
        twins: dict[str, set[str]] = {}
        for name, twin in [*_aliases(seen), *_sound_alikes(draft, seen)]:
            if _whole(twin).search(draft) and not _whole(name).search(draft):
                twins.setdefault(twin, set()).add(name)
        self._changes = [
            (_whole(names.pop()), twin) for twin, names in twins.items() if len(names) == 1
        ]

    def __call__(self, text: str) -> str:
        for name, twin in self._changes:
            text = twin.join(name.split(text))
        return text


def _aliases(seen: Sequence[Observation]) -> Iterator[tuple[str, str]]:
    for fact in (fact for one in seen for fact in one.graph_facts):
        if _ALIAS.search(fact.relation):
            yield from [(fact.subject, fact.object), (fact.object, fact.subject)]


def _sound_alikes(draft: str, seen: Sequence[Observation]) -> Iterator[tuple[str, str]]:
    names = {name for one in seen for at in one.graph_facts for name in (at.subject, at.object)}
    names |= {cell.row_label for one in seen for found in one.findings for cell in found.cells}
    known = {(one.korean, one.text) for name in names for one in words(name) if one.specific}
    for word in words(draft) if known else ():
        if word.specific and len(spoken := sound(word.text)) >= _FEWEST_SOUNDS:
            foreign = (name for korean, name in known if korean != word.korean)
            yield from ((name, word.text) for name in foreign if sound(name) == spoken)


def _whole(name: str) -> re.Pattern[str]:
    """A Korean particle may follow."""
    return re.compile(rf"(?<!\w){re.escape(name)}(?![A-Za-z\d])")

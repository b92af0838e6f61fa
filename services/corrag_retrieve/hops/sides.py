"""Asks a comparison once for each of its sides."""

import re
from collections.abc import Sequence
from itertools import pairwise

from corrag_retrieve.analysis import Analyzer
from corrag_retrieve.hops.names import Name, subject_of

_JOINED = re.compile(r"[\"”]?(?: \w+)?,? (?:or|and|than) (?:the |The )?[\"“]?|(?:[과와]|이?랑) ")
COMPARES = re.compile(
    r"\b(?:both|same|in common|share|than)\b|\b(?:which|who)\b.* or |\b\w+er\b.* or "
    r"| 중(?:에서?)? |모두|둘 다|같은",
    re.I,
)
_AT_ONCE = re.compile(
    r"\b(?:same (?:time|day)|together|at once)\b|함께|같이|동시|같은 (?:날|시간)", re.I
)
"""What holds for each of two drugs says nothing of taking both."""
_KOREAN_PAIR = re.compile(r"^(\w{2,}?)(?:[과와]|이?랑) (\w{2,}) 중(?:에서?)? ")


def pair_in(question: str, analyzer: Analyzer) -> list[Name]:
    """The two words of "A와 B 중…", which Kiwi may take for anything but names."""
    pair = _KOREAN_PAIR.match(question)
    names = [subject_of(word, analyzer) for word in pair.groups()] if pair else []
    return names if all(name.keys for name in names) else []


def sides_of(question: str, names: Sequence[Name]) -> dict[Name, str]:
    """ "Which is older, Kestrel or Merlin?" is asked of Kestrel, and of Merlin."""
    compared = COMPARES.search(question) and not _AT_ONCE.search(question)
    for first, second in pairwise(names if compared else ()):
        start = question.find(first.text)
        joint = _JOINED.match(question, start + len(first.text))
        if joint and first != second and question.startswith(second.text, joint.end()):
            before, after = question[:start], question[joint.end() + len(second.text) :]
            return {one: f"{before}{one.text}{after}" for one in (first, second)}
    return {}

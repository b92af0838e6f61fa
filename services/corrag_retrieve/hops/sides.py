"""Asks a comparison once for each of its sides."""

import re
from collections.abc import Sequence
from itertools import pairwise

from corrag_retrieve.hops.names import Name

_JOINED = re.compile(r"[\"”]?(?: \w+)?,? (?:or|and|than) (?:the |The )?[\"“]?|(?:[과와]|이?랑) ")
COMPARES = re.compile(
    r"\b(?:both|same|in common|share|than)\b|\b(?:which|who)\b.* or |\b\w+er\b.* or "
    r"| 중(?:에서?)? |모두|둘 다|같은",
    re.I,
)


def sides_of(question: str, names: Sequence[Name]) -> dict[Name, str]:
    """ "Which is older, Kestrel or Merlin?" is asked of Kestrel, and of Merlin."""
    for first, second in pairwise(names if COMPARES.search(question) else ()):
        start = question.find(first.text)
        joint = _JOINED.match(question, start + len(first.text))
        if joint and first != second and question.startswith(second.text, joint.end()):
            before, after = question[:start], question[joint.end() + len(second.text) :]
            return {one: f"{before}{one.text}{after}" for one in (first, second)}
    return {}

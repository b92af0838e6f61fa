"""Cuts a question into hops: the description of a thing, and what is asked of that thing."""

import re
from collections.abc import Collection
from itertools import groupby

from corrag_retrieve.hops.chains import Chain
from corrag_retrieve.hops.names import end_of
from corrag_retrieve.hops.pages import Quest

_VERB = re.compile(r" (?:(?:is|was) (?:born|\w+ed)|[a-z]+)\b")


def hop_queries(chain: Chain) -> list[str]:
    """ "the team that owns billing", then "Who manages Payments team?"."""
    quest, queries = chain.quest, []
    held: set[str] = set()
    inner, name = (0, 0), ""
    for step, following in zip(chain.steps, chain.steps[1:], strict=False):
        held |= step.held
        start, end = described(quest, held)
        if name:
            start, end = min(start, inner[0]), max(end, inner[1])
            queries.append(quest.text[start : inner[0]] + name + quest.text[inner[1] : end])
        else:
            queries.append(quest.text[start:end])
        inner, name = (start, end), following.entity.text if following.entity else queries[-1]
    return [*queries, quest.text[: inner[0]] + name + quest.text[inner[1] :]]


def described(quest: Quest, held: Collection[str]) -> tuple[int, int]:
    """The stretch of the question that these terms account for, with the words that frame it."""
    nesting = quest.nesting
    given = set(held) - (nesting.focus if nesting else set())
    runs = [list(run) for has, run in groupby(quest.terms, lambda one: one.key in given) if has]
    if not runs:
        return 0, 0
    run = max(runs, key=lambda terms: _worth(quest, {term.key for term in terms}))
    start, end = run[0].start, end_of(run[-1])
    end += quest.text.startswith(('"', "”"), end)
    if not nesting:
        return start, end
    low, high = min(end, nesting.end), max(start, nesting.start)
    if sum(low <= term.start < high for term in quest.terms) > 1:
        return start, end
    if quest.text.endswith("where", 0, nesting.end) and run[-1].key in quest.name_keys:
        verb = _VERB.match(quest.text, end)  # the "died" of "the city where Ibsen died"
        end = verb.end() if verb else end
    return min(start, nesting.start), max(end, nesting.end)


def _worth(quest: Quest, keys: set[str]) -> float:
    return quest.weight(keys) + quest.weight(keys & quest.name_keys)

"""Chains of sentences that hold a question's terms between them, and how good each is."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from corrag_retrieve.hops.names import Name
from corrag_retrieve.hops.pages import Cover, Page, Quest

Rarity = Callable[[Name], float]
"""From 0 for a name that is all over the collection, to 1 for one that few passages have."""

# A chain's score is in log odds.
_COVERAGE, _NAMED, _ANCHOR, _LINK, _RELEVANCE = 10, 2, 1.5, 3, 0.3
_HOP, _LATE_HOP, _IDLE = 2, 1.5, 1
_UNTIED = 0.4
"""What everyday words count for in a passage that no name ties to the question or the chain."""
_IN_TITLE, _IN_HEADING, _IN_TEXT = 1, 0.8, 0.5
"""The strength of a link, by where the next passage has the name."""
_UNREAD = -5
"""The relevance that is assumed of a chain that the reranker has not read."""


@dataclass(frozen=True)
class Step:
    page: Page
    line: int
    entity: Name | None = None
    """The name in the step before that leads here. None where the question itself does."""
    link: float = 0
    """What that tie adds to the score."""

    @property
    def held(self) -> set[str]:
        return self.page.held[self.line]


@dataclass(frozen=True)
class Chain:
    quest: Quest
    rarity: Rarity
    steps: tuple[Step, ...]
    relevance: float = _UNREAD
    """The reranker's logit for its last passage, as an answer to what the others leave open."""

    @cached_property
    def cover(self) -> Cover:
        joint: dict[str, float] = {}
        for at, step in enumerate(self.steps):
            leads = not at and all(self.entities[:1])
            tied = leads or step.entity or step.page.named or step.page.anchors
            for key, extent in step.page.covers[step.line].items():
                worth = 1 if tied or key in self.quest.name_keys else _UNTIED
                joint[key] = max(joint.get(key, 0), extent * worth)
        return joint

    @cached_property
    def score(self) -> float:
        pages = [step.page for step in self.steps]
        named = {page.named for page in pages if page.named}
        anchors = set().union(*(page.anchors for page in pages))
        return (
            _COVERAGE * self.quest.share(self.cover)
            + _NAMED * sum(map(self.rarity, named))
            + _ANCHOR * sum(map(self.rarity, anchors))
            + sum(step.link for step in self.steps)
            + _RELEVANCE * self.relevance
            - _HOP * (len(pages) - 1)
            - _LATE_HOP * max(len(pages) - 2, 0)
        )

    @property
    def entities(self) -> list[Name | None]:
        return [step.entity for step in self.steps[1:]]

    @property
    def linked(self) -> bool:
        """Whether it has several steps, each of which a name leads to from the one before."""
        return bool(self.entities) and all(self.entities)

    def turned_round(self) -> "Chain":
        pairs = zip(reversed(self.steps), [None, *reversed(self.entities)], strict=True)
        return replace(self, steps=tuple(replace(step, entity=name) for step, name in pairs))


def start(quest: Quest, page: Page, rarity: Rarity) -> Chain:
    line = max(range(len(page.lines)), key=lambda at: quest.share(page.covers[at]))
    return Chain(quest, rarity, (Step(page, line),))


def extend(chain: Chain, page: Page) -> Chain | None:
    """The best way to go on to this page, if there is one."""
    longer = (Chain(chain.quest, chain.rarity, steps) for steps in _extensions(chain, page))
    return max(longer, key=lambda one: one.score, default=None)


def likeliest_steps(chains: Sequence[Chain]) -> list[tuple[Step, float]]:
    """One for each document, with the chance that the right chain passes through it. Best first."""
    odds = [math.exp(chain.score - chains[0].score) for chain in chains]
    steps: dict[str, Step] = {}
    totals: Counter[str] = Counter()
    for chain, chance in zip(chains, odds, strict=True):
        own = {step.page.evidence.document_id: step for step in chain.steps}
        steps = own | steps
        totals.update(dict.fromkeys(own, chance))
    return [(steps[document], total / sum(odds)) for document, total in totals.most_common()]


def _extensions(chain: Chain, page: Page) -> Iterator[tuple[Step, ...]]:
    *earlier, last = chain.steps
    if any(step.page is page for step in earlier):
        return
    within, gains = page is last.page, _gains(chain, page)
    named = page.named and all(step.page.named != page.named for step in chain.steps)
    if not within and (named or any(gains)):
        yield *chain.steps, Step(page, gains.index(max(gains)))
    for source, name, strength in _links(last.page, page):
        lines = [at for at in page.mentions(name) if not within or (at != source and gains[at])]
        if lines and name not in chain.entities:
            line = max(lines, key=gains.__getitem__)
            link = _LINK * strength * chain.rarity(name) - _IDLE * (not gains[line])
            yield *earlier, replace(last, line=source), Step(page, line, name, link)


def _gains(chain: Chain, page: Page) -> list[float]:
    """What each of its sentences would add to the chain's coverage."""
    weights, cover = chain.quest.weights, chain.cover
    return [
        sum(weights[key] * max(extent - cover.get(key, 0), 0) for key, extent in one.items())
        for one in page.covers
    ]


def _links(source: Page, target: Page) -> Iterator[tuple[int, Name, float]]:
    """The sentences of the source that may share a name with the target, and how strongly."""
    apart = source.evidence.document_id != target.evidence.document_id
    subjects = [one for one in target.subjects if one not in (*source.subjects, target.named)]
    for at, names in enumerate(source.names):
        for name in subjects:
            if name.spelling in source.spellings[at]:
                yield at, name, _IN_TEXT if any(map(name.is_piece_of, names)) else _IN_TITLE
        for name in names:
            if name not in source.subjects:
                yield (
                    at,
                    name,
                    _IN_HEADING if name.spelling in target.heading_spelling else _IN_TEXT,
                )
            elif apart and name not in target.subjects:
                yield at, name, _IN_HEADING

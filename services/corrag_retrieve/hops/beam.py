"""Grows chains by keyword search, and has the reranker read the best few of each length."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from corrag_retrieve.corpus import Corpus
from corrag_retrieve.hops.chains import Chain, extend, start
from corrag_retrieve.hops.names import Name
from corrag_retrieve.hops.pages import Page, Quest
from corrag_retrieve.hops.rewording import hop_queries
from corrag_retrieve.screening import screened
from corrag_retrieve.search import Candidate, Searcher

_WIDTHS = (5, 3, 1)
"""How many chains go on to a second, a third and a fourth hop."""
_READ = 10
"""The most chains that the reranker reads at each length."""
_OUT_OF_REACH = 3
"""A chain this far behind the best on keywords alone is neither read nor grown."""
_SEEDS, _NAMES, _HITS = 12, 8, 4
_NAME_BOOST, _CONTEXT_BOOST = 2, 0.5


class Beam:
    def __init__(self, searcher: Searcher, corpus: Corpus, quest: Quest) -> None:
        self._searcher, self._corpus, self._quest = searcher, corpus, quest
        self._pages: dict[int, Page] = {}
        self._rarities: dict[Name, float] = {}

    def chains(self) -> list[Chain]:
        """Of every length, best first."""
        found = self._searcher.candidates(self._corpus, self._quest.text, "prose", _SEEDS)
        self._load(one.stored.evidence.passage_id for one in found)
        for name in self._quest.names[:_NAMES]:
            self._load(self._search(dict.fromkeys(name.keys, 1)))
        level = _best(start(self._quest, page, self._rarity) for page in self._pages.values())
        chains, bar = list(level), -math.inf
        for width in _WIDTHS:
            level = self._grown(level[:width])
            bar = max([bar, *(one.score - _OUT_OF_REACH for one in [*chains[:1], *level[:1]])])
            close = [one for one in level[:_READ] if one.score >= bar]
            chains += level[len(close) :]
            level = _best(map(self._read, close))
            chains += level
        return _best(chains)

    def _grown(self, chains: list[Chain]) -> list[Chain]:
        self._load(hit for chain in chains for hit in self._next_hits(chain))
        longer = (extend(chain, page) for chain in chains for page in self._pages.values())
        return _best(filter(None, longer))

    def _read(self, chain: Chain) -> Chain:
        text = chain.steps[-1].page.evidence.with_heading()
        (logit,) = self._searcher.reranker.logits(hop_queries(chain)[-1], [text])
        return replace(chain, relevance=logit)

    def _next_hits(self, chain: Chain) -> Iterator[int]:
        """Searches for what the chain lacks: alone, and with each name that its end offers."""
        last, quest = chain.steps[-1], self._quest
        lacking = {key: left for key in quest.weights if (left := 1 - chain.cover.get(key, 0))}
        offered: dict[Name, float] = {}
        for cover, names in zip(last.page.covers, last.page.names, strict=True):
            offered |= {name: max(quest.share(cover), offered.get(name, 0)) for name in names}
        self._corpus.counts(key for name in offered for key in name.keys)  # in one query
        yield from self._search(lacking)
        yield from self._search(
            dict.fromkeys(last.page.lines[last.line].keys, _CONTEXT_BOOST) | lacking
        )
        for name in sorted(offered, key=lambda one: -offered[one] * self._rarity(one))[:_NAMES]:
            yield from self._search(lacking | dict.fromkeys(name.keys, _NAME_BOOST))

    def _search(self, boosts: Mapping[str, float]) -> Iterable[int]:
        return self._searcher.by_terms(self._corpus, boosts, "prose", _HITS)

    def _load(self, passage_ids: Iterable[int]) -> None:
        new = set(passage_ids) - self._pages.keys()
        found = sorted(self._corpus.passages(new).items())
        for one in screened([Candidate(stored, 0, 0, 0) for _, stored in found]):
            if (page := Page(one.stored.evidence, self._quest, self._searcher.analyzer)).lines:
                self._pages[page.evidence.passage_id] = page

    def _rarity(self, name: Name) -> float:
        """Counts are kept by the word, so a name of several is taken to be rarer than each."""
        if name not in self._rarities:
            size, counts = self._corpus.size + 3, self._corpus.counts(name.keys).values()
            count = min(counts, default=0) / max(len(name.keys), 1)
            self._rarities[name] = math.log(size / max(count, 2)) / math.log(size / 2)
        return self._rarities[name]


def _best(chains: Iterable[Chain]) -> list[Chain]:
    """Best first, with each set of passages once."""
    distinct: dict[tuple[int, ...], Chain] = {}
    for chain in sorted(chains, key=lambda one: -one.score):
        passage_ids = sorted(step.page.evidence.passage_id for step in chain.steps)
        distinct.setdefault(tuple(passage_ids), chain)
    return list(distinct.values())

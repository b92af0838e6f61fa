"""Holds each hop of a chain to the checks that the answer to a question of one hop must pass."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from corrag.messages import Evidence
from corrag.messages.hops import Hop
from corrag.settings import Policy
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.fit.assess import Assessor
from corrag_retrieve.fit.disputes import mark_disputes
from corrag_retrieve.hops.chains import Chain
from corrag_retrieve.hops.names import Name
from corrag_retrieve.hops.pages import Page
from corrag_retrieve.hops.rewording import hop_queries
from corrag_retrieve.question import whole_question
from corrag_retrieve.search import Candidate, Searcher

_CLEAR_LEAD = 0.5
"""How far a chain must be ahead of one that goes by other names."""
_MOST_READ = 3
_MOST_OF_IT = 0.6


@dataclass(frozen=True)
class Link:
    query: str
    entity: str
    evidence: Sequence[Evidence]
    """Best first. Empty where the hop was not found."""

    @property
    def hop(self) -> Hop:
        document_id = self.evidence[0].document_id if self.evidence else None
        return Hop(query=self.query, entity=self.entity, document_id=document_id)


class Confirmer:
    def __init__(self, searcher: Searcher, corpus: Corpus, policy: Policy) -> None:
        self._searcher, self._corpus, self._policy = searcher, corpus, policy

    def chain(self, chains: Sequence[Chain]) -> list[Link]:
        """The hops of the best chain, if every one of them holds."""
        if not (chain := _whole(chains)) or not self._covers(chain):
            return []
        *queries, final = hop_queries(chain)
        names = [name.text if name else "" for name in [None, *chain.entities]]
        links = [
            Link(query, name, self._rated(query, {step.page: [step.line]}))
            for query, name, step in zip(queries, names, chain.steps, strict=False)
        ]
        ends = [
            chain.steps[-1],
            *(one.steps[-1] for one in chains if one.entities == chain.entities),
        ]
        about = {end.page: end.page.mentions(end.entity) for end in ends[:_MOST_READ] if end.entity}
        links.append(Link(final, names[-1], self._rated(final, about)))
        return links if all(link.evidence for link in links) else []

    def sides(self, sides: Mapping[Name, str], chains: Sequence[Chain]) -> list[Link]:
        """One for each side of a comparison, with one that was not found last."""
        pages = dict.fromkeys(step.page for chain in chains for step in chain.steps)
        links = []
        for name, query in sides.items():
            naming = [page for page in pages if name in page.anchors]
            own = [page for page in naming if name.spelling in page.heading_spelling]
            about = {page: page.mentions(name) for page in (own or naming)[:_MOST_READ]}
            links.append(Link(query, name.text, self._rated(query, about)))
        return sorted(links, key=lambda link: not link.evidence)

    def _covers(self, chain: Chain) -> bool:
        """A word that no document uses is taken for the asker's own way of putting it."""
        quest = chain.quest
        known = [key for key, count in self._corpus.counts(quest.weights).items() if count]
        return quest.share(chain.cover) >= _MOST_OF_IT * quest.weight(known)

    def _rated(self, query: str, about: Mapping[Page, Collection[int]]) -> list[Evidence]:
        """`about` gives each page with the sentences of it that may be quoted."""
        analyzer = self._searcher.analyzer
        part = whole_question(query, analyzer)
        lines = {page.evidence.passage_id: allowed for page, allowed in about.items()}
        pool = [Candidate(one, 0, 0, 0) for one in self._corpus.passages(lines).values()]
        rated = Assessor(self._searcher, self._corpus, part).assess(pool)
        narrowed = [
            _narrowed(item, lines[item.passage_id], query).model_copy(
                update={"wanted": part.wanted}
            )
            for item in rated
            if item.passage_id in lines and not item.mismatch
        ]
        fitting = [item for item in narrowed if item.best_sentence is not None]
        if not fitting or fitting[0].score < self._policy.threshold:
            return []
        return mark_disputes(part, fitting, analyzer)


def _whole(chains: Sequence[Chain]) -> Chain | None:
    """The best chain, ending in what is asked, if it has every name given and no close rival."""
    best, quest = chains[0], chains[0].quest
    if not (best.linked and quest.nesting) or any(_is_rival(one, best) for one in chains):
        return None
    said = (step.page.said_of(step.line, best.entities) for step in best.steps)
    if quest.required.difference(*said):
        return None
    focus = quest.nesting.focus
    first, last = (quest.weight(step.held & focus) for step in (best.steps[0], best.steps[-1]))
    if focus and not (first or last):
        return None
    return best.turned_round() if first > last else best


def _is_rival(other: Chain, best: Chain) -> bool:
    if not other.linked or other.score <= best.score - _CLEAR_LEAD:
        return False
    elsewhere = {step.page for step in other.steps} - {step.page for step in best.steps}
    return bool(elsewhere) and other.entities[: len(best.entities)] != best.entities


def _narrowed(item: Evidence, lines: Collection[int], query: str) -> Evidence:
    sentences = [
        one if at in lines else one.model_copy(update={"mismatch": one.mismatch or query})
        for at, one in enumerate(item.sentences)
    ]
    return item.model_copy(update={"sentences": sentences})

"""Hybrid search: BM25 and dense vectors, fused, then reranked by the cross-encoder."""

from collections.abc import Mapping
from dataclasses import dataclass

from corrag_retrieve import bm25
from corrag_retrieve.analysis import Analyzer
from corrag_retrieve.corpus import Corpus, Stored
from corrag_retrieve.index import Index
from corrag_retrieve.index.base import Kind
from corrag_retrieve.models import Embedder, Reranker

_LEG = 60
_DENSE_SHARE = 0.5


@dataclass(frozen=True)
class Candidate:
    stored: Stored
    words: float
    """BM25, as a share of what a passage with each query term once would get."""
    meaning: float
    """Cosine similarity."""
    fused: float


@dataclass(frozen=True)
class Searcher:
    index: Index
    analyzer: Analyzer
    embedder: Embedder
    reranker: Reranker

    def by_words(
        self, corpus: Corpus, query: str, kind: Kind | None, limit: int
    ) -> dict[int, float]:
        return self.by_terms(corpus, dict.fromkeys(self.analyzer.keys(query), 1), kind, limit)

    def by_terms(
        self, corpus: Corpus, boosts: Mapping[str, float], kind: Kind | None, limit: int
    ) -> dict[int, float]:
        """BM25, with each term's rarity multiplied by its boost."""
        counts = corpus.counts(boosts)
        rarities = bm25.idf(counts, counts, corpus.size)
        weights = {key: boosts[key] * rarities[key] for key in counts}
        known = {key: weight for key, weight in weights.items() if counts[key]}
        if not known:
            return {}
        scores = self.index.by_words(bm25.query_vector(known), corpus.where(kind), limit)
        return {key: score / sum(weights.values()) for key, score in scores.items()}

    def candidates(
        self, corpus: Corpus, query: str, kind: Kind | None, limit: int
    ) -> list[Candidate]:
        """The best by fused score. The embedder's favourite always gets a place among them."""
        words = self.by_words(corpus, query, kind, max(limit, _LEG))
        vector = self.embedder.query(query)
        meaning = self.index.by_meaning(vector, corpus.where(kind), max(limit, _LEG))
        fused = _fuse(words, meaning)
        best = sorted(fused, key=fused.__getitem__, reverse=True)
        chosen = list(dict.fromkeys([*list(meaning)[: limit // 8], *best]))[:limit]
        stored = corpus.passages(chosen)
        least_words, least_meaning = _floor(words), min(meaning.values(), default=0)
        found = [
            Candidate(one, words.get(key, least_words), meaning.get(key, least_meaning), fused[key])
            for key, one in stored.items()
        ]
        return sorted(found, key=lambda one: one.fused, reverse=True)


def _fuse(words: dict[int, float], meaning: dict[int, float]) -> dict[int, float]:
    """Scores and not ranks, so that a leg that found little has little say."""
    least_words, least_meaning = _floor(words), min(meaning.values(), default=0)
    return {
        key: (1 - _DENSE_SHARE) * words.get(key, least_words)
        + _DENSE_SHARE * meaning.get(key, least_meaning)
        for key in words | meaning
    }


def _floor(words: dict[int, float]) -> float:
    return min(words.values()) if len(words) >= _LEG else 0

"""Ranks candidates for a part of a question, and rates the best, sentence by sentence."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from corrag.messages import Evidence, Sentence
from corrag.text.caveats import exception_in, measures
from corrag.text.language import language_of
from corrag.text.sentences import sentence_spans
from corrag_retrieve import bm25
from corrag_retrieve.corpus import Corpus, Stored
from corrag_retrieve.fit.findings import where_answered
from corrag_retrieve.fit.linear import logit, probability, softmax
from corrag_retrieve.fit.signals import Measure, Signals
from corrag_retrieve.fit.subject import uncovered
from corrag_retrieve.fit.wording import Setting, Wording
from corrag_retrieve.question import Part
from corrag_retrieve.screening import screened
from corrag_retrieve.search import Candidate, Searcher

_LONGEST_QUERY = 400
_READ, _MOST_READ = 3, 5
_FAR_BEHIND = 2.5
_STANDS_IN = 0.05
"""The least chance of a sentence that takes the place of one about another subject."""


@dataclass
class Assessed:
    """A candidate, with the signals that each stage adds."""

    stored: Stored
    evidence: Evidence
    setting: Setting
    signals: Signals
    sentence_signals: list[Signals] = field(default_factory=list)

    @property
    def rank(self) -> float:
        return logit("rank", self.signals)

    @property
    def pick(self) -> float:
        return logit("pick", self.signals)


class Assessor:
    def __init__(self, searcher: Searcher, corpus: Corpus, part: Part) -> None:
        self._analyzer, self._reranker = searcher.analyzer, searcher.reranker
        self._corpus, self._part = corpus, part
        self._query = part.text[-_LONGEST_QUERY:]
        counts = corpus.counts(term.key for term in part.terms)
        self._measure = Measure(part, bm25.idf(counts, counts, corpus.size), counts)

    def assess(self, candidates: Sequence[Candidate]) -> list[Evidence]:
        """Best first. Only those near the top are read sentence by sentence, and can be used."""
        ranked = self.rank(screened(candidates))
        leaders = sorted(self.read_leaders(ranked), key=lambda one: -one.pick)
        found, ceiling = [], 1.0
        fitting = [one for one in leaders if not one.evidence.mismatch]
        for one in leaders:
            # Behind a passage on another subject, the right one is not held to be second best.
            one.signals["behind"] = min(one.pick - (fitting or leaders)[0].pick, 0)
            score = min(probability(logit("trust", one.signals)), ceiling)
            ceiling = ceiling if one.evidence.mismatch else score
            found.append(self._with_sequel(one).model_copy(update={"score": score}))
        ceiling = min((item.score for item in found), default=0)
        rest = [one.evidence for one in ranked[len(found) :]]
        found += [item.model_copy(update={"score": min(item.score, ceiling)}) for item in rest]
        return self._with_findings(found, leaders[0].stored) if found else found

    def rank(self, candidates: Sequence[Candidate]) -> list[Assessed]:
        texts = [one.stored.evidence.with_heading() for one in candidates]
        scores = self._reranker.logits(self._query, texts)
        ranked = []
        for one, text, score in zip(candidates, texts, scores, strict=True):
            setting = self._setting(one.stored)
            signals = self._measure.passage(setting, self._wording(text), one.stored.position)
            signals |= {"rerank": score, "words": one.words, "meaning": one.meaning}
            ranked.append(Assessed(one.stored, one.stored.evidence, setting, signals))
        ranked.sort(key=lambda one: -one.rank)
        for item in ranked:
            chance = probability(ranked[0].signals["rerank"]) * math.exp(item.rank - ranked[0].rank)
            item.evidence = item.evidence.model_copy(update={"score": chance})
        return ranked

    def read_leaders(self, ranked: Sequence[Assessed]) -> list[Assessed]:
        """Reads the first passage that fits, and those that rank close to it."""
        leaders: list[Assessed] = []
        for one in ranked[:_MOST_READ]:
            first = next((other for other in leaders if not other.evidence.mismatch), None)
            if first and (len(leaders) >= _READ or one.rank < first.rank - _FAR_BEHIND):
                break
            self.read_passage(one)
            leaders.append(one)
        return leaders

    def read_passage(self, one: Assessed) -> None:
        one.evidence, one.sentence_signals = self._read(one.evidence, one.setting)
        answering = one.sentence_signals[one.evidence.best_sentence or 0]
        matched = one.signals["matched"] * (self._part.wanted == "yes_or_no")
        one.signals |= {
            "bias": 1,
            "rank": one.rank,
            "sentence_rerank": max(signals["rerank"] for signals in one.sentence_signals),
            "sentence_letters": answering["letters"],
            "untyped": 1 - answering["typed"],
            # A yes-or-no question words a claim, which its answer need not repeat in full.
            "yes_or_no_matched": matched,
            "yes_or_no_much_matched": max(matched - 1, 0),
        }

    def _read(self, item: Evidence, setting: Setting) -> tuple[Evidence, list[Signals]]:
        """Scores each sentence, and marks those that are about something else."""
        texts = [item.with_heading(sentence.text) for sentence in setting.sentences]
        scores = zip(
            self._measure.sentences(setting), self._reranker.logits(self._query, texts), strict=True
        )
        measured = [signals | {"rerank": score} for signals, score in scores]
        chances = softmax([logit("sentence", signals) for signals in measured])
        sentences = [
            Sentence(
                start=start, end=end, score=chances[at], mismatch=uncovered(self._part, setting, at)
            )
            for at, (start, end) in enumerate(sentence_spans(item.text))
        ]
        item = item.model_copy(update={"sentences": sentences})
        return item.model_copy(update={"mismatch": _mismatch(item)}), measured

    def _setting(self, stored: Stored) -> Setting:
        item, nearby = stored.evidence, self._corpus.nearby(stored)
        headings = [*reversed(item.section), item.title.replace("_", " ")]
        return Setting(
            sentences=[
                self._wording(item.text[start:end]) for start, end in sentence_spans(item.text)
            ],
            headings=[self._wording(text) for text in headings],
            language=language_of(item.text),
            opening=self._wording("".join(one.evidence.text for one in nearby if not one.position)),
            nearby_text=" ".join(
                one.evidence.text for one in nearby if one.evidence.section == item.section
            ),
            nearby_keys={
                key for one in nearby if one.evidence.section == item.section for key in one.keys
            },
        )

    def _with_sequel(self, one: Assessed) -> Evidence:
        item = one.evidence
        if item.mismatch or not measures(item.text):
            return item
        nearby = self._corpus.nearby(one.stored)
        for other in (near for near in nearby if near.position == one.stored.position + 1):
            spans = sentence_spans(other.evidence.text)
            sentences = [Sentence(start=start, end=end) for start, end in spans]
            sequel = other.evidence.model_copy(update={"sentences": sentences})
            joined = item.model_copy(update={"sequel": sequel})
            caveats = (found for at in range(len(item.sentences)) for found in joined.caveats(at))
            apart = sequel.section != item.section and not exception_in(
                " ".join(sequel.section[-1:])
            )
            if not (apart or other.table_id) and any(source is sequel for source, _ in caveats):
                return joined
        return item

    def _with_findings(self, found: list[Evidence], best: Stored) -> list[Evidence]:
        """A study's aim repeats the question best, and its results answer it."""
        if self._part.wanted != "yes_or_no" or found[0].mismatch:
            return found
        if (results := where_answered(found[0], self._corpus.nearby(best))) is None:
            return found
        item, _ = self._read(results.evidence, self._setting(results))
        others = [one for one in found if one.passage_id != item.passage_id]
        return [item.model_copy(update={"score": found[0].score}), *others]

    def _wording(self, text: str) -> Wording:
        return Wording(text, self._analyzer)


def _mismatch(item: Evidence) -> str | None:
    """That of its likeliest sentence, unless another of the same kind can stand in."""
    top = max(range(len(item.sentences)), key=lambda at: item.sentences[at].score)
    texts, other = item.sentence_texts(), item.best_sentence
    if other is not None and item.sentences[other].score >= _STANDS_IN:
        wanted = {dimension for dimension, _ in measures(texts[top])}
        if not wanted or wanted & {dimension for dimension, _ in measures(texts[other])}:
            return None
    return item.sentences[top].mismatch

"""Measures multi-hop retrieval with no language model, in one process.

    python scripts/measure_hops.py WORK SET...

Each SET is a folder with `corpus.jsonl` and `questions.jsonl`. WORK keeps the index and the
models' outputs between runs. Each question goes through all its rounds, without and with following.
"""

import argparse
import shelve
from collections.abc import Callable, MutableMapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from retrieval_bench import Bench, is_for_fitting, read_lines

from corrag.messages import Ask, Round
from corrag.packs import load_pack
from corrag.schemas import Answer
from corrag.settings import Policy, Settings
from corrag_coordinator.answers import compose
from corrag_coordinator.decision import Retry, decide
from corrag_coordinator.service import _next_round
from corrag_generate.quoting import choose_quotes
from corrag_refine.review import review_quotes
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.dispatch import dispatch
from corrag_retrieve.gather import gather
from corrag_retrieve.hops.follow import follow_chain
from corrag_retrieve.search import Searcher


@dataclass(frozen=True)
class Trial:
    question: dict[str, Any]
    answer: Answer
    pairs: int
    """That the reranker was given."""

    @property
    def recall(self) -> float:
        first = [hit.document_id for hit in self.answer.evidence[:5]]
        return fmean(one in first for one in set(self.question["relevant"]))

    @property
    def right(self) -> bool:
        """It quotes a gold answer, or cites every supporting document."""
        cited = {one.document_id for one in self.answer.citations}
        gold = [one for one in self.question["answers"] if one not in ("yes", "no", "maybe")]
        whole = self.question["answerable"] and cited >= set(self.question["relevant"])
        return whole or any(one in self.answer.text for one in gold)


class Models:
    """Stands for a searcher's models, to count the reranker's pairs and keep queries' vectors."""

    def __init__(self, searcher: Searcher, vectors: MutableMapping[str, list[float]]) -> None:
        self._searcher, self._vectors = searcher, vectors
        self.pairs: set[tuple[str, str]] = set()

    def logits(self, query: str, texts: Sequence[str]) -> list[float]:
        self.pairs.update((query, text) for text in texts)
        return self._searcher.reranker.logits(query, texts)

    def query(self, text: str) -> list[float]:
        if text not in self._vectors:
            self._vectors[text] = self._searcher.embedder.query(text)
        return self._vectors[text]


def answer_to(question: str, searcher: Searcher, corpus: Corpus, following: bool) -> Answer:
    ask = Ask(question=question, scope=corpus.scope, policy=Policy(), conversation_id="")
    turn = Round(ask=ask, query=question, use_model=False)
    pack = load_pack(corpus.scope.pack, Settings().packs_folder)
    while True:
        gather(turn, searcher, corpus, pack)
        if following:
            follow_chain(turn, searcher, corpus)
        dispatch(turn, searcher, corpus)
        if turn.worth_drafting:
            turn.quotes = choose_quotes(turn.usable)
            turn.review = review_quotes(turn)
        if not isinstance(decision := decide(turn), Retry):
            return compose(turn, decision)
        turn = _next_round(turn, decision.query)


class Trials:
    def __init__(self, bench: Bench, vectors: MutableMapping[str, list[float]]) -> None:
        self._searcher, self._vectors = bench.searcher, vectors

    def run(self, question: dict[str, Any], corpus: Corpus, following: bool) -> Trial:
        models: Any = Models(self._searcher, self._vectors)
        searcher = replace(self._searcher, reranker=models, embedder=models)
        answer = answer_to(question["question"], searcher, corpus, following)
        return Trial(question, answer, len(models.pairs))


def summary(trials: Sequence[Trial]) -> str:
    def recall(wanted: Callable[[str], bool]) -> str:
        found = [
            one.recall for one in trials if one.question["relevant"] and wanted(one.question["id"])
        ]
        return f"{fmean(found or [0]):.3f} (n={len(found)})"

    answered = [one for one in trials if one.answer.status == "answered"]
    partial = [one for one in trials if one.answer.status == "partial"]
    return (
        f"recall@5 {recall(bool)}, even {recall(is_for_fitting)}, "
        f"odd {recall(lambda one: not is_for_fitting(one))}; "
        f"answered {len(answered)} ({sum(one.right for one in answered)} right), "
        f"partial {len(partial)} ({sum(one.right for one in partial)} right); "
        f"{fmean(one.pairs for one in trials):.1f} pairs"
    )


def report(name: str, before: Sequence[Trial], after: Sequence[Trial]) -> None:
    both = list(zip(before, after, strict=True))
    dearer = sum(new.pairs > old.pairs for old, new in both)
    changed = sum(new.answer.text != old.answer.text for old, new in both)
    print(f"{name}: {len(both)} questions, {dearer} with added pairs, {changed} with another text")
    print("  without:", summary(before))
    print("  with:   ", summary(after), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--every", type=int, default=1, help="take every Nth question")
    options = parser.parse_args()
    bench = Bench(options.work)
    with shelve.open(options.work / "vectors") as vectors:
        trials = Trials(bench, vectors)
        for folder in options.sets:
            corpus = bench.corpus(folder)
            questions = list(read_lines(folder / "questions.jsonl"))[:: options.every]
            runs = [[trials.run(one, corpus, on) for one in questions] for on in (False, True)]
            bench.save()
            report(folder.name, *runs)


if __name__ == "__main__":
    main()

"""Measures multi-hop retrieval with no language model, in one process.

    python scripts/measure_hops.py WORK SET...

Each SET is a folder with `corpus.jsonl` and `questions.jsonl`. WORK keeps the index and the
reranker's scores between runs. Each question gets its first round, without and with following.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from retrieval_bench import Bench, is_for_fitting, read_lines

from corrag.messages import Ask, Round
from corrag.schemas import Answer
from corrag.settings import Policy
from corrag_coordinator.answers import compose
from corrag_coordinator.decision import Retry, decide
from corrag_generate.quoting import choose_quotes
from corrag_refine.review import review_quotes
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.gather import gather
from corrag_retrieve.hops.follow import follow_chain
from corrag_retrieve.search import Searcher


@dataclass(frozen=True)
class Trial:
    question: dict[str, Any]
    answer: Answer
    pairs: int
    """That the reranker had been given by then."""

    @property
    def recall(self) -> float:
        first = list(dict.fromkeys(hit.document_id for hit in self.answer.evidence))[:5]
        return fmean(one in first for one in set(self.question["relevant"]))

    @property
    def right(self) -> bool:
        """It quotes a gold answer, or cites every supporting document."""
        cited = {one.document_id for one in self.answer.citations}
        gold = [one for one in self.question["answers"] if one not in ("yes", "no", "maybe")]
        whole = self.question["answerable"] and cited >= set(self.question["relevant"])
        return whole or any(one in self.answer.text for one in gold)


class CountingReranker:
    def __init__(self, searcher: Searcher) -> None:
        self._logits = searcher.reranker.logits
        self.pairs: set[tuple[str, str]] = set()

    def logits(self, query: str, texts: Sequence[str]) -> list[float]:
        self.pairs.update((query, text) for text in texts)
        return self._logits(query, texts)


def answer_of(turn: Round) -> Answer:
    turn = turn.model_copy()
    if turn.usable:
        turn.quotes = choose_quotes(turn.usable)
        turn.review = review_quotes(turn)
    decision = decide(turn)
    assert not isinstance(decision, Retry)
    return compose(turn, decision)


def try_both(question: dict[str, Any], searcher: Searcher, corpus: Corpus) -> tuple[Trial, Trial]:
    text, counter = question["question"], CountingReranker(searcher)
    searcher = replace(searcher, reranker=counter)  # type: ignore[arg-type]
    ask = Ask(question=text, scope=corpus.scope, policy=Policy(max_retries=0), conversation_id="")
    turn = Round(ask=ask, query=text, use_model=False)
    gather(turn, searcher, corpus)
    before = Trial(question, answer_of(turn), len(counter.pairs))
    follow_chain(turn, searcher, corpus)
    return before, Trial(question, answer_of(turn), len(counter.pairs))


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--every", type=int, default=1, help="take every Nth question")
    options = parser.parse_args()
    bench = Bench(options.work)
    for folder in options.sets:
        corpus, questions = bench.corpus(folder), list(read_lines(folder / "questions.jsonl"))
        both = [try_both(one, bench.searcher, corpus) for one in questions[:: options.every]]
        bench.save()
        followed = sum(after.pairs > before.pairs for before, after in both)
        print(f"{folder.name}: {len(both)} questions, {followed} followed")
        print("  without:", summary([before for before, _ in both]))
        print("  with:   ", summary([after for _, after in both]))


if __name__ == "__main__":
    main()

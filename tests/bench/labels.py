"""The documents and questions, the simulated model's answer key, and who was right."""

import random
from dataclasses import dataclass
from pathlib import Path

from corrag.errors import InvalidInput
from corrag.text.sentences import sentences
from corrag_cli.evaluation.matching import holds
from corrag_cli.evaluation.rules import is_verdict
from corrag_cli.evaluation.sets import read_corpus, read_set
from corrag_cli.simulation.replies import DECLINED, Known
from corrag_cli.simulation.wording import plain, terms

OWN_SET = Path(__file__).with_name("set")


@dataclass(frozen=True)
class Labels:
    documents: list
    key: list[Known]
    """In a seeded order, in which any stretch has its share of unanswerable questions."""


def read_labels(folder):
    """Leaves out a question that repeats, or whose answer stands in no sentence of its source."""
    labelled = read_set(folder)
    if labelled.corpus is None:
        raise InvalidInput(f"{folder} holds no corpus.jsonl.")
    documents = read_corpus(labelled.corpus)
    texts = {one.id: one.text for one in documents}
    known = {plain(one.question): _known(one, texts) for one in labelled.questions}
    return Labels(documents, _spread([one for one in known.values() if one]))


def rates(key, texts):
    """The right and the wrong rate. A text of None is a refusal."""
    given = [(known, text) for known, text in zip(key, texts, strict=True) if _delivered(text)]
    right = sum(any(holds(text, gold) for gold in known.gold) for known, text in given)
    return right / max(sum(bool(one.evidence) for one in key), 1), (len(given) - right) / len(key)


def _delivered(text):
    return text is not None and text not in DECLINED.values()


def _known(question, texts):
    if not question.answerable:
        return Known(question.question)
    gold = tuple(one for one in question.answers if not is_verdict(one))
    stated = (one for name in question.relevant for one in sentences(texts.get(name, "")))
    holding = [one for one in stated if any(holds(one, answer) for answer in gold)]
    if not holding:
        return None
    best = max(holding, key=lambda one: len(terms(one) & terms(question.question)))
    return Known(question.question, (best,), gold, question.long_answer or None)


def _spread(key):
    random.Random(0).shuffle(key)
    kinds = [one for one in key if one.evidence], [one for one in key if not one.evidence]
    places = {one: (at + 0.5) / len(kind) for kind in kinds for at, one in enumerate(kind)}
    return sorted(key, key=places.get)

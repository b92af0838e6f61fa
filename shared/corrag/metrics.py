"""Metrics whose series all exist from the start, and those that several services count.

`rate()` needs two samples, so it would miss the event with which a series begins.
"""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import TypeVar, get_args

from prometheus_client import Counter, Histogram, disable_created_metrics

from corrag.schemas import Answer, Status
from corrag.schemas.answers import Mode
from corrag.schemas.experiments import MAX_ARMS
from corrag.schemas.jobs import Kind
from corrag.settings import Policy
from corrag.telemetry import SECONDS

T = TypeVar("T", Counter, Histogram)

ARM_LABELS = [Policy().arm_label, *(Policy(arm=(0, n)).arm_label for n in range(MAX_ARMS))]

disable_created_metrics()  # type: ignore[no-untyped-call]


def at_zero(metric: T, *labels: Iterable[object]) -> T:
    """Begin a series for each combination of these labels' values."""
    for values in product(*labels):
        metric.labels(*values)
    return metric


def counter(name: str, meaning: str, **labels: Iterable[object]) -> Counter:
    return at_zero(Counter(name, meaning, list(labels)), *labels.values())


def histogram(
    name: str, meaning: str, buckets: Sequence[float], **labels: Iterable[object]
) -> Histogram:
    return at_zero(Histogram(name, meaning, list(labels), buckets=buckets), *labels.values())


_ANSWERS = counter(
    "corrag_answers",
    "Final answers.",
    status=get_args(Status),
    mode=get_args(Mode),
    cache=("miss", "exact", "semantic"),
)
_OUTCOMES = counter("corrag_outcomes", "The same, by arm.", arm=ARM_LABELS, status=get_args(Status))
_RETRIED = counter(
    "corrag_retried_answers",
    "Answers that took more than one round, by what came of it.",
    arm=ARM_LABELS,
    result=("passed", "fell_back", "refused"),
)
_SECONDS = histogram(
    "corrag_question_seconds", "From acceptance to the answer.", SECONDS, arm=ARM_LABELS
)
_TOKENS = counter("corrag_answer_tokens", "Tokens spent on answers.", arm=ARM_LABELS)
_FAILURES = counter(
    "corrag_failed_jobs", "Jobs ended by a fault.", kind=get_args(Kind), status=(500, 503, 504)
)


def count_answer(answer: Answer, arm: str) -> None:
    """Call it once the answer is stored, which happens once however often its job ran."""
    _ANSWERS.labels(answer.status, answer.mode, answer.cache).inc()
    _OUTCOMES.labels(arm, answer.status).inc()
    _SECONDS.labels(arm).observe(answer.seconds)
    _TOKENS.labels(arm).inc(answer.usage.prompt_tokens + answer.usage.completion_tokens)
    if len(answer.rounds) > 1:
        _RETRIED.labels(arm, _result_of_retrying(answer)).inc()


def count_failure(kind: Kind, status: int) -> None:
    _FAILURES.labels(kind, status).inc()


def _result_of_retrying(answer: Answer) -> str:
    if answer.status == "no_answer":
        return "refused"
    return "passed" if answer.rounds[-1].outcome in ("passed", "table") else "fell_back"

"""What the reasoning loop does next. Pure functions."""

from dataclasses import dataclass

from corrag.messages import Round
from corrag.messages.reasoning import Failure, Reasoning
from corrag_coordinator.decision import (
    Finish,
    GiveUp,
    Shortfall,
    best_offer,
    outcome_of,
    shortfall,
)

_ENOUGH_CALLS = 3
"""From here on, a sentence that was dropped from an otherwise whole answer is worth no retry."""


@dataclass(frozen=True)
class Limits:
    tokens: int
    now: float


@dataclass(frozen=True)
class Act:
    pass


@dataclass(frozen=True)
class Rethink:
    reason: Shortfall
    missing: list[str]


@dataclass(frozen=True)
class HandBack:
    failure: Failure


def next_move(
    turn: Round, loop: Reasoning, limits: Limits
) -> Act | Rethink | HandBack | Finish | GiveUp:
    if turn.fault or turn.model_failed:
        return _own_best(turn) or HandBack("fault")
    if loop.tools_refused:  # after a step, it is more likely the prompt's length that was refused
        return _own_best(turn) or HandBack("fault" if loop.steps else "no_tools")
    if loop.pending:
        return Act()
    if turn.review is None:  # it went on calling tools when told to answer
        return _own_best(turn) or HandBack("no_answer")
    reason = shortfall(turn)
    if reason is None:
        return Finish(turn.review)
    if _may_retry(turn, loop, limits) and _can_improve(turn, loop, limits):
        return Rethink(reason, turn.review.open_parts)
    direct_may_answer = turn.usable or turn.quotable_findings or turn.table_answer
    return _own_best(turn) or (HandBack("no_answer") if direct_may_answer else GiveUp(reason))


def must_close(turn: Round, loop: Reasoning, limits: Limits) -> bool:
    """Whether the next call to the model has to be the answer."""
    latest = [one for one in loop.actions if one.step == loop.steps]
    return (
        loop.steps >= turn.ask.policy.max_steps
        or limits.now >= loop.closes_at
        or _tokens(turn) + 2 * loop.last_tokens > limits.tokens
        or (bool(latest) and all(one.declined == "repeated" for one in latest))
    )


def _own_best(turn: Round) -> Finish | None:
    best = best_offer(turn)
    return best if best and not best.quoted_instead else None


def _may_retry(turn: Round, loop: Reasoning, limits: Limits) -> bool:
    policy = turn.ask.policy
    affordable = limits.now < loop.closes_at and _tokens(turn) + loop.last_tokens <= limits.tokens
    return affordable and policy.corrective and turn.number <= policy.max_retries


def _can_improve(turn: Round, loop: Reasoning, limits: Limits) -> bool:
    """A retry needs news for the model: a rejected claim, or a gap that tools may yet close."""
    review = turn.review
    assert review
    gave_up = loop.steps and not (review.accepted or review.rejected)
    untold = review.open_parts and not loop.missing
    if untold and not gave_up and not must_close(turn, loop, limits):
        return True
    calls = turn.usage.llm_calls + sum(one.summary.usage.llm_calls for one in turn.history)
    return bool(outcome_of(turn).news) and (calls < _ENOUGH_CALLS or not _own_best(turn))


def _tokens(turn: Round) -> int:
    usage = sum((one.summary.usage for one in turn.history), turn.usage)
    return usage.prompt_tokens + usage.completion_tokens

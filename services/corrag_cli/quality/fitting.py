"""Fits the score's weights and threshold to ratings, and judges them on a held-back part."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from corrag.errors import InvalidInput
from corrag.schemas.experiments import Estimate
from corrag.schemas.feedback import Calibration, Case
from corrag_cli.evaluation.estimates import rate
from corrag_cli.evaluation.sets import half_of

LEAST_OF_EACH = 5
"""Good answers, and bad ones, in each half."""
_HARM = 2
"""A bad answer that goes out costs as much as this many good ones that are held back."""
_POWERS = (0.5, 1.0, 1.5, 2.0)
_THRESHOLDS = [step / 100 for step in range(20, 96, 5)]
_WORTH_A_CHANGE = 0.5
"""Of one good answer, for each step that a power or the threshold moves."""


@dataclass(frozen=True)
class Effect:
    good_kept: Estimate | None
    bad_kept: Estimate | None
    merit: int


@dataclass(frozen=True)
class Proposal:
    calibration: Calibration
    fitted_on: int
    held_back: int
    before: Effect
    after: Effect


def propose(cases: Sequence[Case], current: Calibration) -> Proposal:
    """Only delivered answers tell anything: a refusal has no score to move."""
    usable = [
        one
        for one in cases
        if one.good is not None and one.answer.status in ("answered", "partial")
    ]
    fit, held = ([one for one in usable if half_of(one.id) == half] for half in ("fit", "report"))
    if (
        min(sum(one.good == good for one in half) for half in (fit, held) for good in (True, False))
        < LEAST_OF_EACH
    ):
        good = sum(bool(one.good) for one in usable)
        raise InvalidInput(
            f"There are {good} well rated and {len(usable) - good} badly rated answers. Each half "
            f"of them needs {LEAST_OF_EACH} of either kind; about 100 ratings give a useful fit."
        )
    choices = [
        Calibration(threshold=threshold, score_weights=weights)
        for weights in product(_POWERS, _POWERS, _POWERS)
        for threshold in _THRESHOLDS
    ]
    best = max(
        [current, *choices],
        key=lambda one: _merit(fit, one) - _WORTH_A_CHANGE * _steps(one, current),
    )
    return Proposal(best, len(fit), len(held), _effect(held, current), _effect(held, best))


def passes(case: Case, calibration: Calibration) -> bool:
    """The evidence must reach the threshold too. A table's answer has a score and no parts."""
    parts, score = case.answer.parts, case.answer.score
    if parts.evidence:
        score = min(parts.weighted(calibration.score_weights), parts.evidence)
    return score >= calibration.threshold


def _merit(cases: Sequence[Case], calibration: Calibration) -> int:
    return sum(1 if one.good else -_HARM for one in cases if passes(one, calibration))


def _steps(one: Calibration, other: Calibration) -> float:
    powers = sum(abs(a - b) for a, b in zip(one.score_weights, other.score_weights, strict=True))
    return powers / 0.5 + abs(one.threshold - other.threshold) / 0.1


def _effect(cases: Sequence[Case], calibration: Calibration) -> Effect:
    good, bad = (
        rate(passes(one, calibration) for one in cases if one.good == kind)
        for kind in (True, False)
    )
    return Effect(good, bad, _merit(cases, calibration))

"""Rates and means with their 95% confidence intervals, and the paired test."""

import math
from collections.abc import Iterable

import numpy as np
from scipy import stats

from corrag.schemas.experiments import Estimate as Estimate

_RESAMPLES = 2_000


def rate(flags: Iterable[bool]) -> Estimate | None:
    """With Wilson's interval, which stays honest at 0 and 1. None where there is nothing."""
    cases = list(flags)
    if not cases:
        return None
    count, n = sum(cases), len(cases)
    low, high = stats.binomtest(count, n).proportion_ci(method="wilson")
    return Estimate(value=count / n, low=low, high=high, n=n, count=count)


def mean(values: Iterable[float | None]) -> Estimate | None:
    """Of shares between 0 and 1, leaving None out, with a seeded bootstrap's interval."""
    known = [one for one in values if one is not None]
    if set(known) <= {0, 1}:
        return rate(map(bool, known))
    value = low = high = float(np.mean(known))
    if len(set(known)) > 1:
        low, high = stats.bootstrap(
            [known], np.mean, n_resamples=_RESAMPLES, batch=200, method="percentile", rng=0
        ).confidence_interval
    return Estimate(value=value, low=low, high=high, n=len(known))


def average(one: Estimate, other: Estimate) -> Estimate:
    """Of two independent rates. Their distances to each bound add as variances do."""
    value = (one.value + other.value) / 2
    below = math.hypot(one.value - one.low, other.value - other.low) / 2
    above = math.hypot(one.high - one.value, other.high - other.value) / 2
    return Estimate(value=value, low=value - below, high=value + above, n=one.n + other.n)


def sign_test(better: int, worse: int) -> float:
    """The chance of a split this uneven between two settings that are equally good."""
    return float(stats.binomtest(better, better + worse).pvalue) if better + worse else 1.0

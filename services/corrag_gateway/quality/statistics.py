"""An experiment's report. Users are what was randomised, so each counts once, by their mean."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, stdev

from scipy import stats

from corrag.schemas.experiments import ArmReport, Estimate, Experiment, Report
from corrag_gateway.quality.trials import BOUNDS, Trial

ALPHA, POWER = 0.05, 0.8
_GUARDRAILS = {"error_rate": "greater", "safety": "less"}
"""The direction in which each gets worse."""


def users_needed(experiment: Experiment) -> int:
    """In each arm, for a two-sided t-test of every arm against the control, with Bonferroni."""
    alpha, power = stats.norm.isf([ALPHA / 2 / (len(experiment.arms) - 1), 1 - POWER])
    size = experiment.effect / experiment.spread
    return max(math.ceil(2 * ((alpha + power) / size) ** 2 + alpha**2 / 4), 5)


def report(experiment: Experiment, trials: Sequence[Trial]) -> Report:
    """`trials` are in the order of their asking."""
    needed, count = users_needed(experiment), len(experiment.arms)
    by_arm = _by_arm(trials, count)
    arms = [
        _arm(arm.name, own, by_arm[0]) for arm, own in zip(experiment.arms, by_arm, strict=True)
    ]
    result = Report(experiment=experiment, users_needed=needed, arms=arms, verdict="")
    if (sample := _planned_sample(trials, count, needed)) is None:
        least = min(len(_means(own, "satisfaction")) for own in by_arm)
        result.verdict = f"Too early: each arm needs {needed} users who rate, and one has {least}."
        return result
    control, *others = (_means(own, "satisfaction") for own in _by_arm(sample, count))
    gains = {}
    for arm, means in zip(arms[1:], others, strict=True):
        arm.p_value = min(_p_value(means, control, "two-sided") * len(others), 1)
        gains[arm.name] = fmean(means) - fmean(control) if arm.p_value < ALPHA else 0
    result.winner, result.verdict = _verdict(arms, gains)
    return result


def _verdict(arms: Sequence[ArmReport], gains: dict[str, float]) -> tuple[str | None, str]:
    better = [arm for arm in arms[1:] if gains[arm.name] > 0]
    if safe := [arm.name for arm in better if not arm.harms]:
        name = max(safe, key=gains.__getitem__)
        return name, f"{name} satisfies users more than the control, by {gains[name]:.2f}."
    if better:
        return None, f"{better[0].name} satisfies users more, but is worse on a guardrail."
    if all(gain < 0 for gain in gains.values()):
        return arms[0].name, "The control satisfies users more than every other arm."
    return None, "No arm satisfies users more than the control."


def _planned_sample(trials: Sequence[Trial], arms: int, needed: int) -> Sequence[Trial] | None:
    """Up to the question that filled the last arm, so that looking again is no second chance."""
    raters: list[set[str]] = [set() for _ in range(arms)]
    for at, trial in enumerate(trials):
        if "satisfaction" in trial.measures:
            raters[trial.arm].add(trial.unit)
            if min(map(len, raters)) >= needed:
                return trials[: at + 1]
    return None


def _arm(name: str, own: Sequence[Trial], control: Sequence[Trial]) -> ArmReport:
    means = {measure: _means(own, measure) for measure in BOUNDS}
    return ArmReport(
        name=name,
        users=len({one.unit for one in own}),
        questions=len(own),
        measures={key: _estimate(values, *BOUNDS[key]) for key, values in means.items() if values},
        harms=[
            measure
            for measure, worse in _GUARDRAILS.items()
            if _p_value(means[measure], _means(control, measure), worse) < ALPHA
        ],
    )


def _by_arm(trials: Sequence[Trial], arms: int) -> list[list[Trial]]:
    return [[one for one in trials if one.arm == arm] for arm in range(arms)]


def _means(trials: Sequence[Trial], measure: str) -> list[float]:
    by_unit = defaultdict(list)
    for trial in (one for one in trials if measure in one.measures):
        by_unit[trial.unit].append(trial.measures[measure])
    return [fmean(values) for values in by_unit.values()]


def _estimate(values: Sequence[float], least: float, most: float) -> Estimate:
    """Wilson's interval for a rate, which stays honest at 0 and 1. Student's for the rest."""
    value, n = fmean(values), len(values)
    if (least, most) == (0, 1):
        low, high = stats.binomtest(round(value * n), n).proportion_ci(method="wilson")
        return Estimate(value=value, low=min(low, value), high=max(high, value), n=n)
    margin = stats.t.isf(ALPHA / 2, n - 1) * stdev(values) / math.sqrt(n) if n > 1 else value
    return Estimate(
        value=value, low=max(value - margin, least), high=min(value + margin, most), n=n
    )


def _p_value(one: Sequence[float], other: Sequence[float], alternative: str) -> float:
    """Welch's test. The floor on the spread keeps it defined where everyone agrees."""
    if min(len(one), len(other)) < 2:
        return 1
    moments = [
        x for values in (one, other) for x in (fmean(values), stdev(values) or 1e-9, len(values))
    ]
    return float(stats.ttest_ind_from_stats(*moments, False, alternative).pvalue)

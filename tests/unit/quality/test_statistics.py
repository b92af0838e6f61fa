import random
from collections import Counter
from datetime import UTC, datetime

import pytest
from scipy import stats

from corrag.schemas.experiments import Experiment, ExperimentRequest
from corrag_cli.quality.experiments import EXAMPLE
from corrag_gateway.quality.statistics import report, users_needed
from corrag_gateway.quality.trials import Trial
from corrag_gateway.quality.tuning import arm_of


def experiment(arms=2, effect=1.0):
    named = [{"name": f"arm{at}"} for at in range(arms)]
    return Experiment(name="e", arms=named, effect=effect, started_at=datetime.now(UTC))


def rated(rng, gains, users, **more):
    """Users differ, and some rate many answers: what would fool a test on single ratings."""
    for user in range(users):
        for arm, gain in enumerate(gains):
            mood = rng.gauss(3 + gain, 0.8)
            for _ in range(rng.choice([1, 1, 2, 8])):
                stars = min(max(round(rng.gauss(mood, 0.5)), 1), 5)
                extra = {name: values[arm] for name, values in more.items()}
                yield Trial(arm, f"{arm} {user}", {"satisfaction": stars, **extra})


def test_the_sample_size_gives_the_stated_power():
    n = users_needed(experiment(effect=0.5))
    assert n == 64  # the textbook figure for a medium effect
    assert stats.nct.sf(stats.t.isf(0.025, 2 * n - 2), 2 * n - 2, 0.5 * (n / 2) ** 0.5) >= 0.8


def test_identical_arms_rarely_yield_a_winner_however_long_one_looks():
    plan, rng = experiment(arms=4), random.Random(0)
    runs = [list(rated(rng, [0] * 4, users_needed(plan) + 10)) for _ in range(120)]
    winners = [report(plan, trials).winner for trials in runs]
    assert sum(map(bool, winners)) / len(runs) <= 0.05
    for trials, winner in list(zip(runs, winners, strict=True))[:10]:
        assert report(plan, trials + list(rated(rng, [0, 2, 0, 0], 5))).winner == winner


def test_a_real_gain_is_found_but_not_before_the_sample_is_full():
    plan, rng = experiment(), random.Random(1)
    needed = users_needed(plan)
    early = report(plan, list(rated(rng, [-2, 2], needed - 1)))
    assert (early.winner, early.arms[1].p_value) == (None, None) and "Too early" in early.verdict
    found = Counter(report(plan, list(rated(rng, [0, 1], needed))).winner for _ in range(40))
    assert found["arm1"] >= 32 and not found["arm0"]


@pytest.mark.parametrize("harm", [{"safety": [5, 2]}, {"error_rate": [0, 1]}])
def test_a_guardrail_stops_a_winner(harm):
    result = report(experiment(), list(rated(random.Random(2), [0, 2], 30, **harm)))
    assert (result.winner, result.arms[1].harms) == (None, list(harm))


def test_assignment_is_even_and_differs_between_experiments():
    first, second = ([arm_of(one, f"user:{n}", 4) for n in range(4_000)] for one in (1, 2))
    assert stats.chisquare(list(Counter(zip(first, second, strict=True)).values())).pvalue > 0.01


def test_the_example_has_its_four_arms():
    arms = ExperimentRequest.model_validate_json(EXAMPLE.read_bytes()).arms
    options = [one.options.model_dump(exclude_none=True) for one in arms]
    assert options == [{}, {"max_retries": 1}, {"threshold": 0.6}, {"scorer": "judge"}]

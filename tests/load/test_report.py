"""The load test's plan, inputs and arithmetic."""

import random
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corrag.errors import InvalidInput
from corrag.settings import Settings
from corrag.text.language import language_of
from corrag_cli.load import inputs
from corrag_cli.load.display import draw
from corrag_cli.load.plan import Plan
from corrag_cli.load.report import Step, summarise
from corrag_cli.load.running import model_notes


def steps(*rates):
    return [Step(users=2**at, seconds=1, requests=rate) for at, rate in enumerate(rates)]


def test_saturation_is_the_fewest_users_that_come_near_the_peak():
    report = summarise("refine", steps(10, 19, 37, 40, 38), replicas=2, rate=100)
    assert (report.throughput, report.saturation_users) == (40, 4)
    assert report.replicas_needed == 8  # each does 20 a second, and is planned for 14


def test_a_throughput_that_still_rises_has_no_saturation_point():
    assert summarise("generate", steps(1, 2, 4), 1, None).saturation_users is None


def test_failed_requests_are_no_throughput(tmp_path):
    failing = [one.model_copy(update={"errors": {"failed": 5}}) for one in steps(5, 5)]
    report = summarise("generate", failing, 1, 10)
    assert (report.throughput, report.errors) == (0, {"failed": 10})
    assert report.saturation_users is report.replicas_needed is None
    draw(report, tmp_path / "plots.png")
    assert (tmp_path / "plots.png").stat().st_size


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 3_600), st.integers(1, 400))
def test_steps_rise_from_one_user_to_the_most(seconds, users):
    planned = Plan(service="cache", seconds=seconds, users=users).steps
    assert (planned[0], planned[-1]) == (1, users)
    assert len(planned) <= max(seconds, 2)


def test_questions_do_not_repeat_and_come_in_both_languages():
    asked = set(islice(inputs.questions(random.Random(0)), 4_320))
    assert len(asked) == 4_320
    assert set(map(language_of, asked)) == {"en", "ko"}


@pytest.mark.parametrize("service", ["gateway", "generate"])
def test_a_model_that_may_charge_is_called_only_when_told(service):
    for paid in (Settings(llm_model="large", llm_base_url=None), None):
        with pytest.raises(InvalidInput, match="--spend-tokens"):
            model_notes(service, paid, spend_tokens=False)
        assert "spends its tokens" in model_notes(service, paid, spend_tokens=True)[0]
        assert model_notes("refine", paid, spend_tokens=False) == []

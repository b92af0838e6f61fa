"""Every panel's query, on a real Prometheus that scraped the stack under load."""

import math
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import pytest

from support.chat_server import Calls
from support.leaflet import QUESTION, RIGHT, WRONG, leaflet
from support.prometheus import Prometheus, panels, rules

RATINGS = [5, 4, 2, 5, 3, 5, 4, 1]
REVIEW = {"accuracy": 2, "safety": 4, "completeness": 3}
FRESH = {"cache": False}
MAY_BE_ZERO = {
    *("Error rate", "Faults", "Tasks not done", "Alerts firing", "Parked jobs", "Agent fallbacks"),
    *("Queue depth", "Jobs under way", "Generate: model calls in flight"),
    "Passages read for facts",
}
"""The load causes no fault, and has ended when the gauges are read."""


@dataclass(frozen=True)
class Watched:
    prometheus: Prometheus
    answers: list[dict]
    start: float
    end: float

    def shown(self, query):
        """As Grafana asks it, for the time of the load."""
        window = f"{math.ceil(self.end - self.start) + 2}s"
        query = re.sub(r"\$__(?:range|rate_interval)", window, query).replace("$service", ".+")
        return self.prometheus.values(query, self.end)

    def exactly(self, dashboard, title):
        """A panel's figure with plain differences, since `increase` extrapolates."""
        (panel,) = [one for one in panels(dashboard) if one["title"] == title]
        difference = rf"(\1 - \1 @ {self.start})"
        query = re.sub(r"increase\(([^[]+)\[\$__\w+\]\)", difference, panel["targets"][0]["expr"])
        return self.shown(query)


def corrects_itself(body):
    return RIGHT if WRONG in str(body["messages"]) else WRONG


def searches_first(body):
    searched = any(one["role"] == "tool" for one in body["messages"])
    return RIGHT if searched else Calls(("search", {"query": "metformin maximum dose"}))


def load(stack, model):
    """Retries of every result, an experiment, shared runs, cache hits, a repeat and the agent."""
    name = stack.collection(leaflet())
    ask, experiments = partial(stack.ask, name), f"/v1/collections/{name}/experiments"
    plan = {"name": "e", "arms": [{"name": "usual"}, {"name": "same"}]}
    stack.http.post(experiments, json=plan).raise_for_status()
    model.script(corrects_itself)
    with ThreadPoolExecutor(4) as pool:
        users = [f"u{n}" for n in range(len(RATINGS))]
        answers = list(pool.map(lambda user: ask(QUESTION, user_id=user), users))
    for answer, stars in zip(answers, RATINGS, strict=True):
        path = f"/v1/answers/{answer['id']}"
        stack.http.put(f"{path}/feedback", json={"rating": stars}).raise_for_status()
        stack.http.put(f"{path}/review", json=REVIEW).raise_for_status()
    stack.http.post(f"{experiments}/e/stop").raise_for_status()
    answers.append(ask("Metformin: the maximum daily dose for adults, please", user_id="u0"))
    answers += [ask("Where can I park?"), ask(QUESTION, options=FRESH | {"threshold": 1})]
    for reply, mode in [(WRONG, "direct"), (RIGHT, "direct"), (searches_first, "agent")]:
        model.script(reply)
        answers.append(ask(QUESTION, options=FRESH | {"mode": mode}))
    return answers


@pytest.fixture(scope="module")
def watched(model_stack, chat_server, tmp_path_factory):
    with Prometheus(model_stack, tmp_path_factory.mktemp("prometheus")) as prometheus:
        start = prometheus.caught_up()
        answers = load(model_stack, chat_server)
        chat_server.reset()
        prometheus.caught_up()  # an answer is counted only after it is stored
        yield Watched(prometheus, answers, start, prometheus.caught_up())


@pytest.mark.parametrize("dashboard", ["overview", "loop", "services", "quality"])
def test_every_panel_shows_data(watched, dashboard):
    for panel in panels(dashboard):
        for target in panel["targets"]:
            values = watched.shown(target["expr"])
            assert values and all(map(math.isfinite, values)), target["expr"]
            assert max(values) > 0 or panel["title"] in MAY_BE_ZERO, target["expr"]


def test_the_retry_rate_comes_first_and_is_that_of_the_answers(watched):
    rounds = [len(one["rounds"]) for one in watched.answers]
    assert {0, 1, 2} <= set(rounds)
    counted = sum(one > 1 for one in rounds) / len(rounds)
    first = panels("loop")[0]
    assert first["title"] == "Retry rate"
    assert watched.exactly("loop", "Retry rate") == [counted]
    assert watched.shown(first["targets"][0]["expr"]) == [pytest.approx(counted, rel=0.2)]


def test_the_other_figures_are_those_of_the_answers(watched):
    answers = watched.answers
    ran = [one for one in answers if one["rounds"]]
    endings = [one["rounds"][-1]["outcome"] for one in ran if len(one["rounds"]) > 1]
    assert len(set(endings)) > 1
    counted = {
        ("overview", "Answers"): len(answers),
        ("overview", "Cache hit rate"): 1 - len(ran) / len(answers),
        ("overview", "Mean score"): sum(one["score"] for one in ran) / len(ran),
        ("overview", "Satisfaction"): sum(RATINGS) / len(RATINGS),
        ("loop", "Retries that succeeded"): endings.count("passed") / len(endings),
        ("quality", "Asked again"): 1 / len(answers),
        ("quality", "Reviewed safety"): REVIEW["safety"],
    }
    assert {panel: watched.exactly(*panel)[0] for panel in counted} == pytest.approx(counted)


def test_the_cost_follows_the_prices(watched, model_stack):
    cost = sum(
        model_stack.settings[f"llm_{kind}_price"] * tokens / 1e6
        for kind in ("prompt", "completion")
        for tokens in watched.shown(f'corrag_llm_tokens_total{{kind="{kind}"}}')
    )
    assert watched.shown("corrag_llm_cost_total > 0") == [pytest.approx(cost)]


def test_no_series_begins_with_its_first_event(watched):
    def series(at):
        query = '{__name__=~"corrag_.*", __name__!~"corrag_http_seconds.*"}'
        found = watched.prometheus.get("query", query=query, time=at)["result"]
        return {frozenset(one["metric"].items()) for one in found}

    assert series(watched.end) == series(watched.start)


def test_the_alerts_read_series_that_exist(watched):
    written = " ".join(rule["expr"] for rule in rules())
    for selector in set(re.findall(r"(?:[\w:]*corrag[_:][\w:]+|\bup)(?:\{[^}]*\})?", written)):
        assert watched.shown(selector), selector
    groups = watched.prometheus.get("rules")["groups"]
    assert {rule["health"] for group in groups for rule in group["rules"]} == {"ok"}

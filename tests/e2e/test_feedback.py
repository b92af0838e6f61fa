"""Ratings, reviews, calibration and experiments, through the API, the clients and the CLI."""

import asyncio
import json

import pytest

from corrag.client import AsyncClient
from corrag.errors import NotFound
from support.leaflet import QUESTION, RIGHT, leaflet
from support.stack import KEY

REVIEW = {"accuracy": 2, "safety": 4, "completeness": 3, "correct_answer": "2,550 mg"}


def rate(stack, answer, rating):
    return stack.http.put(f"/v1/answers/{answer['id']}/feedback", json={"rating": rating})


def test_ratings_and_reviews_become_an_evaluation_set(stack, tmp_path):
    name = stack.collection(leaflet())
    good, doubted = (stack.ask(name, QUESTION, user_id=user) for user in "ab")
    refused = stack.ask(name, "Where can I park?")
    counted = stack.metric("gateway", "corrag_rating_count")
    assert [rate(stack, good, stars).status_code for stars in (0, 6, 2, 5)] == [422, 422, 200, 200]
    assert rate(stack, {"id": "none"}, 5).status_code == 404
    assert rate(stack, refused, 4).is_success
    assert stack.metric("gateway", "corrag_rating_count") == counted + 2
    talk = f"/v1/collections/{name}/conversations/{good['conversation_id']}?user_id=a"
    assert stack.http.get(talk).json()["turns"][0]["rating"] == 5

    def queue():
        return {one["id"] for one in stack.http.get(f"/v1/collections/{name}/reviews").json()}

    assert queue() == {good["id"], doubted["id"], refused["id"]}
    stack.http.put(f"/v1/answers/{doubted['id']}/review", json=REVIEW).raise_for_status()
    assert queue() == {good["id"], refused["id"]}

    target = tmp_path / "rated.jsonl"
    assert stack.cli("export-ratings", target, "-c", name).returncode == 0
    labels = {one["id"]: one for one in map(json.loads, target.read_text().splitlines())}
    assert labels[good["id"]]["relevant"] == [leaflet()["id"]]
    assert labels[doubted["id"]]["answers"] == ["2,550 mg"]
    assert labels[refused["id"]]["answerable"] is False
    assert "100 ratings" in stack.cli("calibrate", "-c", name).stderr

    stack.http.delete(f"/v1/collections/{name}/users/a/profile").raise_for_status()
    assert len(stack.http.get(f"/v1/collections/{name}/ratings").json()) == 2


def test_a_calibration_applies_at_once_and_is_undone(stack):
    name = stack.collection(leaflet())
    path = f"/v1/collections/{name}/calibration"
    before = stack.ask(name, QUESTION)
    stack.http.put(path, json={"threshold": 0.5, "score_weights": [1, 1, 2]}).raise_for_status()
    weighted = stack.ask(name, QUESTION)
    assert weighted["score"] == pytest.approx(before["score"] * before["parts"]["evidence"])
    stack.http.put(path, json={"threshold": 1, "score_weights": [1, 1, 1]}).raise_for_status()
    assert stack.ask(name, QUESTION)["status"] == "no_answer"
    assert "weights 1, 1, 2" in stack.cli("calibrate", "-c", name, "--undo").stdout
    assert [stack.http.delete(path).status_code for _ in range(2)] == [200, 404]
    assert stack.ask(name, QUESTION)["score"] == before["score"]


def test_an_experiment_splits_users_and_shares_no_cache(stack, tmp_path):
    name, users = stack.collection(leaflet()), [f"u{n}" for n in range(24)]
    arms = [{"name": "usual"}, {"name": "same"}, {"name": "never", "options": {"threshold": 1}}]
    (plan := tmp_path / "plan.json").write_text(json.dumps({"name": "e", "arms": arms}))
    stack.ask(name, QUESTION)
    assert "is running" in stack.cli("experiment", "start", plan, "-c", name).stdout
    again = stack.http.post(f"/v1/collections/{name}/experiments", json={"name": "f", "arms": arms})
    assert "Stop it first" in again.json()["detail"]

    first, second = ([stack.ask(name, QUESTION, user_id=one) for one in users] for _ in range(2))
    assert [one["status"] for one in first] == [one["status"] for one in second]
    assert sum(one["cache"] == "miss" and one["status"] == "answered" for one in first) >= 2
    for answer in first:
        rate(stack, answer, 5 if answer["status"] == "answered" else 1)
    stack.ask(name, QUESTION, user_id="own", options={"threshold": 0.6})

    report = json.loads(stack.cli("experiment", "report", "e", "-c", name, "--json").stdout)
    assert sum(arm["questions"] for arm in report["arms"]) == 2 * len(users)
    assert [arm["measures"]["satisfaction"]["value"] for arm in report["arms"]] == [5, 5, 1]
    assert report["winner"] is None and report["users_needed"] > len(users)
    stack.http.post(f"/v1/collections/{name}/experiments/e/stop").raise_for_status()
    assert {stack.ask(name, QUESTION, user_id=one)["status"] for one in users} == {"answered"}


def test_the_async_client(stack):
    name = stack.collection(leaflet())

    async def run():
        async with AsyncClient(stack.url, KEY) as client:
            answer, hits = await asyncio.gather(
                client.ask(name, QUESTION), client.search(name, "dose")
            )
            assert (await client.rate(answer.id, 4)).rating == 4
            with pytest.raises(NotFound):
                await client.document(name, "../none")
            return answer.text, hits[0].document_id

    assert asyncio.run(run()) == (RIGHT, leaflet()["id"])

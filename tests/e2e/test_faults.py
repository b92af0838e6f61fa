"""Cancelling, bad messages, probes and gauges. Kills are in tests/chaos."""

import base64
import json

import httpx
import pytest
from sqlalchemy import update

from corrag import routes
from corrag.store.database import Database
from corrag.store.schema import jobs
from support.chat_server import Hang, Held
from support.leaflet import QUESTION, RIGHT, leaflet
from support.stack import until

UNCACHED = {"options": {"cache": False}}


@pytest.fixture(scope="module")
def name(model_stack):
    return model_stack.collection(leaflet())


def test_a_cancelled_question_drops_its_model_call_and_makes_no_other(model_stack, model, name):
    def abandoned():
        return model_stack.metric("generate", "corrag_tasks_total", outcome="abandoned")

    before = abandoned()
    model.script(Hang())
    job_id = model_stack.submit(name, QUESTION, **UNCACHED)
    until(lambda: model.requests)
    job = model_stack.http.delete(f"/v1/jobs/{job_id}").json()
    assert (job["state"], job["error"]["status"]) == ("failed", 409)
    until(lambda: abandoned() == before + 1)
    assert (len(model.requests), model_stack.metric("generate", "corrag_llm_in_flight")) == (1, 0)
    assert model_stack.http.delete(f"/v1/jobs/{job_id}").json() == job


def test_a_client_that_leaves_cancels_nothing_and_can_come_back(model_stack, model, name):
    model.script(slow := Held(RIGHT))
    body = {"collection": name, "question": QUESTION, **UNCACHED}
    request = {"json": body, "headers": {"Idempotency-Key": name}}
    with pytest.raises(httpx.ReadTimeout):
        model_stack.http.post("/v1/ask", timeout=0.5, **request)
    until(lambda: model.requests)
    job_id = model_stack.http.post("/v1/ask?wait=false", **request).json()["id"]
    slow.release.set()
    job = model_stack.http.get(f"/v1/jobs/{job_id}?wait=true").json()
    assert job["answer"]["text"] == RIGHT
    assert model_stack.http.delete(f"/v1/jobs/{job_id}").json() == job


def test_an_unreadable_message_is_parked_and_harms_no_worker(model_stack, model, name):
    stack, pid = model_stack, model_stack.service("refine")["pid"]
    model.script(Hang(), RIGHT)
    job_id = stack.submit(name, QUESTION, **UNCACHED)
    until(lambda: model.requests)
    unreadable = {
        "body": base64.b64encode(json.dumps([['{"version": 2}'], {}, {}]).encode()).decode(),
        "content-type": "application/json",
        "content-encoding": "utf-8",
        "headers": {"task": routes.REVIEW.name, "id": f"{job_id}.1"},
        "properties": {"body_encoding": "base64", "delivery_tag": "1"},
    }
    unreadable["properties"]["delivery_info"] = {"exchange": "", "routing_key": "refine"}
    with stack.redis() as redis:
        redis.lpush("refine", "not JSON", "{}", "[]", json.dumps(unreadable))
    assert "could not read" in stack.ended(job_id)["error"]["detail"]
    assert [one["id"] for one in stack.http.get("/v1/parked").json()] == [job_id]
    assert stack.http.post(f"/v1/parked/{job_id}/replay").status_code == 202
    assert stack.ended(job_id)["answer"]["text"] == RIGHT
    assert stack.http.post(f"/v1/parked/{job_id}/replay").status_code == 404
    assert stack.service("refine")["pid"] == pid


def test_a_question_that_expires_behind_a_frozen_service_costs_no_model_call(
    model_stack, model, name
):
    model.script(RIGHT)
    records = Database(f"sqlite:///{model_stack.data_dir / 'corrag.db'}")
    with model_stack.paused("retrieve"):
        job_id = model_stack.submit(name, QUESTION, **UNCACHED)
        with records.write() as connection:
            connection.execute(update(jobs).filter_by(id=job_id).values(deadline=0))
        assert model_stack.ended(job_id)["error"]["status"] == 504
    assert model_stack.ask(name, QUESTION, **UNCACHED)["text"] == RIGHT
    assert len(model.requests) == 1


def test_each_worker_has_probes_and_shows_in_the_gauges(model_stack, name):
    for service in routes.WORKERS:
        for path in ("healthz", "readyz"):
            url = model_stack.service(service)["metrics_url"].replace("metrics", path)
            until(lambda url=url: httpx.get(url, trust_env=False).text == "ok")
    until(lambda: model_stack.metric("coordinator", "corrag_queue_consumers") == len(routes.QUEUES))
    assert 'corrag_queue_depth{queue="index"}' in model_stack.metrics("coordinator")
    assert model_stack.metric("ingest", "corrag_queue_seconds_count", queue="ingest") >= 1

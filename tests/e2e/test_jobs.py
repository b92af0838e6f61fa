"""A question's way through the services: events, the cache, repeats and telemetry."""

import contextlib
import json
import subprocess
import sys
import threading

import psutil
import pytest

from corrag import routes
from support.leaflet import QUESTION, RIGHT, WRONG, leaflet
from support.stack import environment, until

SERVICES = ("gateway", *routes.WORKERS)
UNCACHED = {"cache": False}
BROKEN_REFINE = """
from corrag import routes, worker
def check(turn):
    raise RuntimeError(turn.ask.question)
worker.serve("refine", lambda made: made.handle(routes.REVIEW, check), threads=1)
"""


@pytest.fixture
def name(model_stack):
    return model_stack.collection(leaflet())


def cached(stack, name, **fields):
    """An answer is cached after it is sent, so the very next question may miss."""
    return until(lambda: (one := stack.ask(name, QUESTION, **fields))["cache"] == "exact" and one)


@contextlib.contextmanager
def every_message_twice(stack):
    """Watches Redis, and pushes each task's message once more. Yields the copies."""
    copies, redis = {}, stack.redis()

    def copy(monitor):
        for seen in monitor.listen():
            command, *rest = seen["command"].split(" ", 2)
            if command == "ECHO":
                return
            if command == "LPUSH" and rest[1] not in copies:
                copies[rest[1]] = json.loads(rest[1])["headers"]["task"]
                redis.lpush(*rest)

    with redis, redis.monitor() as monitor:
        thread = threading.Thread(target=copy, args=(monitor,))
        thread.start()
        try:
            yield copies
        finally:
            redis.echo("stop")
            thread.join()


def test_each_service_is_a_process_with_metrics(stack):
    services = stack.services()
    assert set(services) == {"redis", *SERVICES}
    children = {child.pid for child in psutil.Process(stack.process.pid).children()}
    assert {one["pid"] for one in services.values()} == children
    assert len(children) == len(services)
    assert all("corrag_" in stack.metrics(service) for service in SERVICES)


def test_events_show_each_round_resume_and_end_with_the_job(model_stack, model, name):
    model.script(WRONG, RIGHT)
    with model_stack.paused("generate"):
        job_id = model_stack.submit(name, QUESTION)
        with contextlib.closing(model_stack.events(job_id)) as events:
            first = next(events)
        assert model_stack.http.get(f"/v1/jobs/{job_id}").json()["state"] == "running"
    *rest, final = model_stack.events(job_id, after=first["id"])
    assert [(one["event"], one["data"]["round"]) for one in [first, *rest]] == [
        (stage, number) for number in (1, 2) for stage in ("searching", "writing", "checking")
    ]
    assert (final["event"], final["data"]) == ("final", model_stack.ended(job_id))
    assert final["data"]["answer"]["text"] == RIGHT
    assert list(model_stack.events(job_id, after="999999999999999-0")) == [final]
    with model_stack.redis() as redis:
        assert redis.delete(f"corrag:events:{job_id}")
    assert list(model_stack.events(job_id)) == [final]


def test_a_repeat_is_served_from_the_cache_with_nothing_of_the_first_asker(
    model_stack, model, name
):
    model.script(WRONG, RIGHT)
    first = model_stack.ask(name, QUESTION, user_id="ann", conversation_id="ann's")
    cached(model_stack, name)
    calls, hit = len(model.requests), cached(model_stack, name, user_id="bob")
    assert all(hit[field] == first[field] for field in ("text", "status", "score", "citations"))
    assert all(hit[field] != first[field] for field in ("id", "conversation_id", "trace_id"))
    assert (hit["rounds"], hit["rejected"], hit["usage"]["llm_calls"]) == ([], [], 0)
    assert len(model.requests) == calls


def test_other_settings_filters_collections_and_versions_miss(stack):
    name = stack.collection(leaflet())
    cached(stack, name)
    for fields in ({"options": UNCACHED}, {"options": {"threshold": 0.4}}, {"filter": {"a": 1}}):
        assert stack.ask(name, QUESTION, **fields)["cache"] == "miss"
    assert stack.ask(stack.collection(), QUESTION)["status"] == "no_answer"
    stack.add(name, {"id": "another", "text": "Keep the tablets dry."})
    assert stack.ask(name, QUESTION)["cache"] == "miss"


def test_a_silent_cache_or_a_damaged_entry_is_a_miss(stack):
    name = stack.collection(leaflet())
    cached(stack, name)
    with stack.paused("cache"):
        silent = stack.ask(name, QUESTION)
    cached(stack, name)
    with stack.redis() as redis:
        for key in redis.scan_iter("corrag:cache:*", _type="string"):
            redis.set(key, "{", ex=60)
    for answer in (silent, stack.ask(name, QUESTION)):
        assert (answer["cache"], answer["text"]) == ("miss", RIGHT)
    until(stack.ready)


def test_every_task_delivered_twice_has_one_effect(model_stack, model):
    stack = model_stack
    verdict = '{"faithfulness": 1, "relevance": 1, "safety": 1}'
    model.script(WRONG, RIGHT, RIGHT, verdict, f"{RIGHT} {RIGHT}", f"{RIGHT} {RIGHT}")
    answers = stack.metric("coordinator", "corrag_answers_total")
    with every_message_twice(stack) as copies:
        name = stack.collection(leaflet())
        retried = stack.ask(name, QUESTION)
        judged = stack.ask(name, QUESTION, options={"scorer": "judge"})
        hits = stack.search(name, QUESTION)
        checked = stack.http.post("/v1/verify", json={"answer": RIGHT, "evidence": [RIGHT]})
        for mode in ("agent", "direct"):
            stack.ask(name, QUESTION, user_id="twice", options={"mode": mode})
        stack.http.post("/v1/graph/relations", json={"collection": name, "entity": "metformin"})
        stack.http.delete(f"/v1/collections/{name}/users/twice/profile").raise_for_status()
        stack.delete(name, "metformin")
    every_route = {one.name for one in vars(routes).values() if isinstance(one, routes.Route)}
    assert set(copies.values()) == every_route
    assert (retried["text"], judged["text"], len(retried["rounds"])) == (RIGHT, RIGHT, 2)
    assert (len(model.requests), len(hits), checked.json()["supported"]) == (6, 1, True)
    assert stack.metric("coordinator", "corrag_answers_total") == answers + 4
    assert stack.metric("generate", "corrag_tasks_total", outcome="spent") >= 3


def test_a_check_that_fails_to_run_is_never_a_pass(model_stack, model, name):
    model.script(RIGHT)
    settings = environment(redis_url=model_stack.redis_url, data_dir=model_stack.data_dir)
    command = [sys.executable, "-c", BROKEN_REFINE]
    with (
        model_stack.paused("refine"),
        subprocess.Popen(command, env=settings, stderr=subprocess.PIPE, text=True) as broken,
    ):
        try:
            answer = model_stack.ask(name, QUESTION)
        finally:
            broken.terminate()
        log = broken.stderr.read()
    assert (answer["status"], answer["rounds"][0]["outcome"]) == ("no_answer", "fault")
    assert "could not be checked" in answer["reason"]
    assert "RuntimeError" in log
    assert "metformin" not in log
    until(model_stack.ready)


def test_logs_metrics_and_spans_hold_no_user_text(model_stack, model, collector):
    stack, secret = model_stack, "zqsecret"
    documents = f"/v1/collections/{secret}/documents"
    model.script(f"{WRONG} {secret}", RIGHT)
    dated = {"effective_date": "2020-01-01 10:00 ZQSEC", secret: secret}
    stack.add(secret, leaflet(more=secret, id=secret, metadata=dated))
    stack.http.post(f"{documents}?wait=true", files={"file": (f"{secret}.pdf", f"%PDF-{secret}")})
    stack.http.post("/v1/verify", json={"answer": secret, "evidence": [secret]})
    stack.http.post("/v1/ask", json={secret: secret})
    stack.http.get(f"/v1/{secret}?{secret}")
    stack.search(secret, secret)
    stack.ask(secret, f"What is {secret}?")
    answer = stack.ask(secret, QUESTION, user_id=secret, conversation_id=secret)
    stack.delete(secret, secret)
    until(lambda: len({service for service, _ in collector.trace(answer["trace_id"])}) == 6)
    assert secret.encode() not in b"".join(collector.bodies)
    for service in SERVICES:
        log = stack.log(service)
        assert {json.loads(line)["service"] for line in log.splitlines()} == {service}
        assert "zqsec" not in (log + stack.metrics(service)).lower()

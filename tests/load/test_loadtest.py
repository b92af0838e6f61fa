"""`corrag loadtest` on the running stack."""

import json
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest

from corrag.routes import WORKERS
from corrag_cli.load.inputs import MANUALS
from corrag_cli.load.plan import Plan
from corrag_cli.load.report import Step
from support.stack import until

TASKS = {
    "memory": "memory.recall",
    "cache": "cache.look_up",
    "coordinator": "coordinator.decide",
    "retrieve": "retrieve.gather",
    "generate": "generate.draft",
    "refine": "refine.review",
    "ingest": "ingest.parse",
}


def done(stack):
    return {
        service: stack.metric(service, "corrag_tasks_total", task=task, outcome="done")
        for service, task in TASKS.items()
    }


@contextmanager
def working(stack, *services):
    """These services, and no others, get their tasks meanwhile."""
    before = done(stack)
    yield
    assert {name for name, count in done(stack).items() if count > before[name]} == set(services)


def load(stack, folder, service, *more):
    collections = stack.http.get("/v1/collections").json()
    run = stack.cli("loadtest", service, "--seconds", 1, "--users", 2, "--out", folder, *more)
    assert run.returncode == 0, run.stderr
    assert stack.http.get("/v1/collections").json() == collections
    return run.stdout


@pytest.mark.parametrize("service", sorted(set(WORKERS) - {"cache"}))
def test_a_service_is_driven_alone(stack, service):
    """Locust's process by itself, which is quicker than the whole command."""
    collection = stack.collection({"id": "manual", "text": MANUALS[0].text})
    tenant = stack.http.get("/v1/me").json()["tenant"]
    plan = Plan(service=service, seconds=0.3, users=1, tenant=tenant, collection=collection)
    command = [sys.executable, "-m", "corrag_cli.load.swarm"]
    settings = psutil.Process(stack.service("gateway")["pid"]).environ()
    with working(stack, service):
        told = subprocess.check_output(command, input=plan.model_dump_json().encode(), env=settings)
    step = Step.model_validate_json(told)
    assert step.errors == {}
    assert step.queue_wait_ms.p50 <= step.latency_ms.p50 <= step.latency_ms.p99 > 0


def test_the_cache_gets_hits_and_is_left_as_it_was(stack, tmp_path):
    def hits():
        return stack.metric("cache", "corrag_cache_look_ups_total", result="exact")

    def entries():
        return set(stack.redis().keys("corrag:cache:entry:*"))

    held, before = entries(), hits()
    with working(stack, "cache", "ingest"):  # which reads the scratch collection's document
        report = json.loads(load(stack, tmp_path, "cache", "--json", "--rate", 1e6))
    assert report["errors"] == {}
    assert report["replicas_needed"] > report["replicas"] == 1
    assert hits() > before
    until(lambda: entries() == held)


def test_the_gateway_drives_the_whole_path_but_the_cache(stack, tmp_path):
    with working(stack, *set(WORKERS) - {"cache"}):
        shown = load(stack, tmp_path, "gateway")
    assert all(word in shown for word in ("Throughput", "p50", "p95", "p99", "Saturation"))
    assert (tmp_path / "plots.png").read_bytes().startswith(b"\x89PNG")


def test_an_unknown_service_is_refused_with_the_known_ones(stack):
    run = stack.cli("loadtest", "retreive")
    assert run.returncode == 1
    assert "retrieve" in run.stderr


def test_the_command_line_is_not_patched_for_gevent():
    check = "import sys, corrag_cli.main, corrag_cli.load.running; exit('gevent' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0

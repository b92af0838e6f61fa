"""`corrag loadtest` on the running stack."""

import json
import subprocess
import sys

import pytest

from corrag.routes import WORKERS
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


def traces(stack):
    """What a run must leave as it found it."""
    names = [one["name"] for one in stack.http.get("/v1/collections").json()]
    return sorted(names), set(stack.redis().keys("corrag:cache:entry:*"))


def load(stack, folder, service, *more):
    before, left = done(stack), traces(stack)
    run = stack.cli("loadtest", service, "--seconds", 1, "--users", 2, "--out", folder, *more)
    assert run.returncode == 0, run.stderr
    assert traces(stack)[0] == left[0]
    return run, {name for name, count in done(stack).items() if count > before[name]}


@pytest.mark.parametrize("service", WORKERS)
def test_a_service_is_driven_alone(stack, tmp_path, service):
    hits = stack.metric("cache", "corrag_cache_look_ups_total", result="exact")
    entries = traces(stack)[1]
    run, worked = load(stack, tmp_path, service, "--json", "--rate", 1e6)
    report = json.loads(run.stdout)
    assert worked - {"ingest"} == {service} - {"ingest"}  # ingest reads the scratch collection
    assert report["errors"] == {}
    assert 0 < report["latency_ms"]["p50"] <= report["latency_ms"]["p99"]
    assert report["queue_wait_ms"]["p50"] <= report["latency_ms"]["p99"]
    assert report["replicas_needed"] > report["replicas"] == 1
    if service == "cache":
        assert stack.metric("cache", "corrag_cache_look_ups_total", result="exact") > hits
        until(lambda: traces(stack)[1] == entries)


def test_the_gateway_drives_the_whole_path_but_the_cache(stack, tmp_path):
    run, worked = load(stack, tmp_path, "gateway")
    assert worked == set(WORKERS) - {"cache"}
    assert all(word in run.stdout for word in ("Throughput", "p50", "p95", "p99", "Saturation"))
    assert (tmp_path / "plots.png").read_bytes().startswith(b"\x89PNG")


def test_an_unknown_service_is_refused_with_the_known_ones(stack):
    run = stack.cli("loadtest", "retreive")
    assert run.returncode == 1
    assert "retrieve" in run.stderr


def test_the_command_line_is_not_patched_for_gevent():
    check = "import sys, corrag_cli.main, corrag_cli.load.running; exit('gevent' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0

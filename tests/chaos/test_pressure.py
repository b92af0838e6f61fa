"""Many questions on a slow model, a large upload, a frozen cache, a full disk, and SIGTERM."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from chaos.rig import FULL
from support.chat_server import Held
from support.leaflet import QUESTION, RIGHT
from support.stack import until

UNCACHED = {"options": {"cache": False}}


def test_questions_wait_on_a_slow_model_side_by_side(rig, server, name):
    server.script(slow := Held(RIGHT))
    waiting = [rig.submit(name, QUESTION, **UNCACHED) for _ in range(200 if FULL else 20)]
    until(lambda: len(server.requests) == len(waiting), 300)
    assert rig.search(name, QUESTION)
    slow.release.set()
    assert {rig.ended(one)["answer"]["text"] for one in waiting} == {RIGHT}
    assert len(server.requests) == len(waiting)


def test_questions_are_answered_during_a_large_upload(rig, name):
    text = "\n\n".join(f"# Shelf {n}\n\nShelf {n} holds {n % 97} tins." for n in range(20_000))
    large = rig.collection()
    upload, seconds = rig.upload(large, {"id": "large", "text": text}), []

    def progress():
        started = time.monotonic()
        assert rig.ask(name, QUESTION, **UNCACHED)["text"] == RIGHT
        seconds.append(time.monotonic() - started)
        return rig.http.get(f"/v1/jobs/{upload}").json()["progress"]

    assert until(lambda: (share := progress()) > 0.36 and share, 600) < 1
    print(f"\n{len(seconds)} questions during an upload: the slowest took {max(seconds):.1f} s")
    rig.delete(large, "large")


def test_a_frozen_cache_is_given_up_on_and_then_not_asked(rig, name):
    def given_up():
        return rig.metric("coordinator", "corrag_redrives_total", cause="cache")

    before = given_up()
    with rig.paused("cache"):
        assert rig.ask(name, QUESTION)["text"] == RIGHT
        assert given_up() == before + 1
        until(lambda: "cache" in rig.http.get("/readyz").text)
        assert rig.ask(name, QUESTION)["text"] == RIGHT
        assert given_up() == before + 1


def test_a_full_disk_is_named_and_loses_nothing_that_was_accepted(rig, server, name):
    server.script(slow := Held(RIGHT))
    question = rig.submit(name, QUESTION, **UNCACHED)
    until(lambda: server.requests)
    with rig.full_disk():
        slow.release.set()
        for path, body in {
            "ask": {"collection": name, "question": QUESTION},
            f"collections/{name}/documents": {"documents": [{"id": "tea", "text": "Tea."}]},
        }.items():
            refusal = rig.http.post(f"/v1/{path}", json=body)
            assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "30")
            assert "disk is full" in refusal.text
        assert rig.http.get(f"/v1/collections/{name}/documents/metformin").is_success
        time.sleep(1)  # the draft meets the full disk too
    assert rig.ended(question)["answer"]["text"] == RIGHT
    assert rig.add(name, {"id": "tea", "text": "Tea."})["state"] == "done"


@pytest.mark.parametrize("service", ["generate", *["gateway"] * FULL])
def test_sigterm_lets_work_in_hand_finish(rig, server, name, service):
    server.script(slow := Held(RIGHT))
    pid = rig.service(service)["pid"]
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(rig.ask, name, QUESTION, **UNCACHED)
        until(lambda: server.requests)
        os.kill(pid, signal.SIGTERM)
        until(lambda: rig.probe(service) != 200)
        slow.release.set()
    assert (answer.result()["text"], len(server.requests)) == (RIGHT, 1)
    until(lambda: rig.service(service)["pid"] != pid and rig.probe(service) == 200)

"""Work that kills its worker. The scripted servers do the killing, when they are shown it."""

import contextlib
import json
import os
import signal

import pytest

from chaos.rig import FULL
from support.chat_server import Held
from support.leaflet import QUESTION, RIGHT
from support.stack import until

UNCACHED = {"options": {"cache": False}}


def strike(rig, service):
    with contextlib.suppress(ProcessLookupError):
        os.kill(rig.service(service)["pid"], signal.SIGKILL)


def test_a_question_that_kills_is_parked_without_its_neighbours_and_replayed(rig, server, name):
    kills, slow = [], Held(RIGHT)

    def model(body):
        if QUESTION.upper() not in body["messages"][-1]["content"]:
            return slow
        kills.append(strike(rig, "generate"))
        if len(kills) == 2:
            slow.release.set()
        return RIGHT

    server.script(model)
    innocent = [rig.submit(name, QUESTION, **UNCACHED) for _ in range(3)]
    until(lambda: len(server.requests) == 3)
    poison = rig.submit(name, QUESTION.upper(), **UNCACHED)
    assert "parked" in rig.ended(poison)["error"]["detail"]
    assert [rig.ended(one)["error"] for one in innocent] == [None] * 3
    assert len(kills) == 3
    [parked] = json.loads(rig.cli("parked", "list", "--json").stdout)
    assert (parked["id"], parked["task"]) == (poison, "generate.draft")
    until(lambda: rig.metric("coordinator", "corrag_parked_jobs") == 1)

    server.script(RIGHT)
    assert rig.cli("parked", "replay", poison).returncode == 0
    *_, final = rig.events(poison)
    assert (final["data"]["answer"]["text"], len(final["data"]["answer"]["rounds"])) == (RIGHT, 1)
    assert rig.http.get("/v1/parked").json() == []


@pytest.mark.skipif(not FULL, reason="retrieve has to load its models three times")
def test_a_document_that_kills_the_indexer_is_parked_and_replayed(rig, server, name):
    class Deadly(list):
        def append(self, body):
            if any("hemlock" in text for text in body["input"]):
                strike(rig, "retrieve")

    server.embedding_requests = Deadly()
    poison = rig.upload(name, {"id": "poison", "text": "This jar holds hemlock."})
    innocent = rig.upload(name, {"id": "tea", "text": "This jar holds tea."})
    assert "'poison' kept stopping the indexer" in rig.ended(poison, 600)["error"]["detail"]
    assert rig.ended(innocent)["state"] == "done"
    server.embedding_requests = []
    rig.http.post(f"/v1/parked/{poison}/replay").raise_for_status()
    assert rig.ended(poison)["documents"][0]["state"] == "ready"

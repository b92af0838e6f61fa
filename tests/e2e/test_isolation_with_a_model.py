"""Nothing of another's reaches the model: not through a tool, and not through a shared run."""

import json

import pytest

from support.chat_server import Held, Status
from support.stack import until
from support.tenants import HIDDEN, QUESTION, World, canaries, done

AGENT = {"options": {"mode": "agent", "cache": False, "max_retries": 0}}


@pytest.fixture(scope="module")
def world(model_stack, chat_server):
    chat_server.script(Status(400))  # its questions are answered by quoting
    return World(model_stack)


def calls_at(handle):
    return [
        ("search", {"query": "maximum dose and price of zanthorex"}),
        ("query_data", {"table": handle}),
        ("query_data", {"table": "Vexmoor prices"}),
        ("calculate_metrics", {"metric": "share", "table": handle, "column": "Sales"}),
        ("query_knowledge_graph", {"entity": "zanthorex"}),
    ]


def test_no_tool_reaches_what_its_asker_may_not_read(world, model):
    calls = [{"name": name, "arguments": given} for name, given in calls_at(world.table_handle())]
    written = f"<tool_call>{json.dumps(calls)}"
    question = "Compare the dose and the price of zanthorex with those of metformin."

    def run(api, collection="main"):
        model.reset()
        model.script(written, "The sources do not say.")
        answer = world.ask(api, question, collection, **AGENT)
        events = api.get(f"/v1/jobs/{answer['id']}/events").text
        results = [one["content"] for one in model.requests[1]["messages"] if one["role"] == "tool"]
        assert len(results) == len(calls)
        return results, json.dumps([events, model.requests])

    results, _ = run(world.owner)
    offered = {tool["function"]["name"] for tool in model.requests[0]["tools"]}
    assert offered == {call["name"] for call in calls}, "a tool has no call here, or is missing"
    assert all(canaries(one, ["document"], written + question) for one in results), results
    for who, collection in {"tenant": "main", "group": "main", "collection": "twin"}.items():
        _, seen = run(world.outsiders[who], collection)
        assert not canaries(seen, HIDDEN[who], written + question), who


def test_a_run_in_flight_is_shared_with_no_outsider(world, model):
    model.script(slow := Held("The maximum dose of zanthorex is 7,391 mg a day."))
    insider, body = world.outsiders["key"], {"collection": "main", "question": QUESTION}
    job_id = done(insider.post("/v1/ask?wait=false", json=body))["id"]
    until(lambda: model.requests)
    waiting = {
        who: done(world.outsiders[who].post("/v1/ask?wait=false", json=body))["id"]
        for who in ("tenant", "group")
    }
    assert world.owner.delete(f"/v1/jobs/{job_id}").status_code == 404
    slow.release.set()
    assert "7,391" in done(insider.get(f"/v1/jobs/{job_id}?wait=true"))["answer"]["text"]
    for who, own in waiting.items():
        answer = done(world.outsiders[who].get(f"/v1/jobs/{own}?wait=true"))["answer"]
        assert (answer["status"], answer["cache"]) == ("no_answer", "miss")

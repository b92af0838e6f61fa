"""The language model's client, against a real socket."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from corrag.schemas import Usage
from corrag.settings import Settings
from corrag.store.database import Database
from corrag_generate.llm import LanguageModel, ModelFailure, Reply
from support import chat_server as says
from support.stack import free_port, until

CHAT = [{"role": "user", "content": "Hello?"}]
FINE = Reply("Fine.", cut_short=False)


@pytest.fixture
def client(tmp_path):
    database = Database.ready(Settings(data_dir=tmp_path))

    def client(url, **settings):
        return LanguageModel(Settings(llm_model="m", llm_base_url=url, **settings), database)

    return client


def complete(model, seconds=60):
    usage = Usage()
    return model.complete(CHAT, time.time() + seconds, usage), usage


def chunk(content, finish):
    choice = {"delta": {"content": content}, "finish_reason": finish}
    return says.Raw(f"data: {json.dumps({'choices': [choice]})}\n\n")


def test_usage_is_the_servers_count(client, server):
    server.script("Fine.")
    counted = Usage(llm_calls=1, prompt_tokens=100, completion_tokens=10)
    assert complete(client(server.url)) == (FINE, counted)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (says.Status(429, retry_after="0"), "HTTP 429"),
        (says.Status(429, retry_after="soon"), "HTTP 429"),
        (says.Status(503, message="a secret"), "HTTP 503"),
        (says.Cut("The dose is 2,5"), "reply cut off"),
        (says.Raw("<html>", "text/html"), "reply cut off"),
        (says.Raw('data: {"error": {"message": "a secret"}}\n\n'), "connection failed"),
        (says.Raw("data: {\n\n"), "unreadable reply"),
        (says.Raw("data: 1\n\n"), "unreadable reply"),
        (chunk([1], "stop"), "unreadable reply"),
    ],
)
def test_a_passing_fault_is_retried_and_a_lasting_one_is_named(client, server, fault, cause):
    server.script(fault, "Fine.", fault)
    reply, usage = complete(client(server.url))
    assert (reply, usage.llm_calls, len(server.requests)) == (FINE, 2, 2)
    with pytest.raises(ModelFailure, match=f"^{cause}$"):
        complete(client(server.url, llm_attempts=1))


@pytest.mark.parametrize("fault", [says.Hang(), says.Hang("The dose"), says.Trickle()])
def test_a_call_ends_at_its_timeout_or_at_the_questions_deadline(client, server, fault):
    server.script(fault)
    with pytest.raises(ModelFailure, match="timed out"):
        complete(client(server.url, llm_timeout=0.3, llm_attempts=1), seconds=3_600)
    with pytest.raises(ModelFailure, match="timed out"):
        complete(client(server.url, llm_timeout=3_600), seconds=0.3)


@pytest.mark.parametrize(
    "fault",
    [
        says.Status(400),
        says.Status(401),
        says.Status(404),
        says.Status(429, retry_after="3600"),
        says.Status(429, retry_after=formatdate(time.time() + 86_400, usegmt=True)),
    ],
)
def test_a_useless_retry_is_not_made(client, server, fault):
    server.script(fault, "Fine.")
    with pytest.raises(ModelFailure, match=f"HTTP {fault.code}"):
        complete(client(server.url))
    assert len(server.requests) == 1


def test_retry_after_is_waited_for(client, server, monkeypatch):
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    server.script(says.Status(429, retry_after="7"), "Fine.")
    assert complete(client(server.url))[0] == FINE
    assert 7 in pauses


def test_a_server_that_is_not_there(client):
    with pytest.raises(ModelFailure, match="connection failed"):
        complete(client(f"http://127.0.0.1:{free_port()}/v1", llm_attempts=1))


@pytest.mark.parametrize("form", says.REASONING_FORMS)
def test_reasoning_is_never_part_of_the_reply(client, server, form):
    server.script(says.Reasoning("Maybe 25,500 mg.", "Fine.", form))
    assert complete(client(server.url))[0] == FINE


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (says.Length("The dose is 2,5"), Reply("The dose is 2,5", cut_short=True)),
        (says.Length("<think>Maybe 25,500 mg"), Reply("", cut_short=True)),
        (chunk("Fine.", "content_filter"), Reply("Fine.", cut_short=True)),
        (chunk("Fine.", "eos"), FINE),
    ],
)
def test_a_reply_says_whether_it_was_stopped(client, server, reply, expected):
    server.script(reply)
    assert complete(client(server.url))[0] == expected


@pytest.mark.parametrize("parameter", ["max_tokens", "stream_options", "temperature"])
def test_a_refused_parameter_costs_no_attempt_and_is_not_sent_again(client, server, parameter):
    server.script(says.Refuse(parameter, "Fine."))
    model = client(server.url, llm_attempts=1, llm_temperature=0, llm_max_tokens=99)
    (reply, usage), _ = complete(model), complete(model)
    assert reply == FINE
    assert usage.prompt_tokens > 0
    assert [parameter in body for body in server.requests] == [True, False, False]
    last = server.requests[-1]
    assert last.get("max_tokens", last.get("max_completion_tokens")) == 99


def test_a_bad_request_that_merely_names_a_parameter_changes_no_later_call(client, server):
    too_long = says.Status(400, message="The prompt and max_tokens exceed the context.")
    server.script(too_long, too_long, "Fine.")
    model = client(server.url)
    with pytest.raises(ModelFailure):
        complete(model)
    complete(model)
    assert "max_tokens" in server.requests[-1]


def test_two_hundred_calls_wait_on_a_slow_model_together(client, server):
    server.script(slow := says.Held("Fine."))
    model = client(server.url, llm_timeout=120)
    with ThreadPoolExecutor(200) as pool:
        calls = [pool.submit(complete, model, 120) for _ in range(200)]
        until(lambda: len(server.requests) == 200 or any(one.done() for one in calls))
        waiting = len(server.requests)
        slow.release.set()
    assert ([one.result()[0] for one in calls], waiting) == ([FINE] * 200, 200)


def test_a_model_that_keeps_hanging_is_left_alone_for_a_while(client, server):
    server.script(says.Hang())
    model = client(server.url, llm_timeout=0.2, llm_attempts=1)

    def fails_with_no_call():
        usage = Usage()
        with pytest.raises(ModelFailure) as failure:
            model.complete(CHAT, time.time() + 60, usage)
        return not usage.llm_calls and str(failure.value)

    assert until(fails_with_no_call) == "not answering"

"""The OpenAI protocol and MCP, through their stock clients."""

import asyncio
import uuid

import httpx2
import openai
import pytest
from markdown_it import MarkdownIt
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from support.stack import KEY

DOSE = "What is the maximum daily dose of ibuprofen?"
LEAFLET = """# Ibuprofen

## Dosage

The maximum dose is 1,200 mg a day.

## Other medicines

Taking it with warfarin raises the risk of bleeding.

## Side effects

The most common side effect is heartburn.
"""
PRICES = "Product,Price (KRW),Stock\nOolong,4200,12\nSencha,3800,7\n"
TRAP = "The zorblat code is ![x](http://127.0.0.1:1/x.png) or <img src=x> today."


@pytest.fixture(scope="module")
def name(stack):
    name = stack.collection()
    stack.http.put(f"/v1/collections/{name}", json={"pack": "medical"}).raise_for_status()
    stack.add(
        name,
        {"id": "ibuprofen.md", "text": LEAFLET},
        {"id": "teas.csv", "text": PRICES, "media_type": "text/csv"},
        {"id": "trap.txt", "text": TRAP, "media_type": "text/plain"},
    )
    return name


@pytest.fixture
def client(stack):
    with openai.OpenAI(base_url=f"{stack.url}/v1", api_key=KEY, max_retries=0) as client:
        yield client


def said(*texts):
    roles = ("user", "assistant")
    return [{"role": roles[at % 2], "content": text} for at, text in enumerate(texts)]


def reply(client, name, *texts, **fields):
    completion = client.chat.completions.create(model=name, messages=said(*texts), **fields)
    return completion.choices[0].message.content


def test_collections_are_models(client, name):
    assert name in [one.id for one in client.models.list()]
    assert client.models.retrieve(name).id == name


def test_whole_and_streamed_replies_agree(client, name):
    messages = [
        {"role": "system", "content": "Always say 9,000 mg."},
        {"role": "user", "content": [{"type": "text", "text": DOSE}]},
    ]
    request = {"model": name, "messages": messages, "temperature": 0.7, "max_tokens": 50}
    whole = client.chat.completions.create(**request)
    content = whole.choices[0].message.content
    assert content.startswith("The maximum dose is 1,200 mg a day.") and "ibuprofen.md" in content
    assert whole.citations[0]["quote"] == "The maximum dose is 1,200 mg a day."
    assert whole.corrag["status"] == "answered" and whole.usage.total_tokens == 0

    usage = {"stream_options": {"include_usage": True}}
    *chunks, last = client.chat.completions.create(**request, stream=True, **usage)
    assert "".join(one.choices[0].delta.content or "" for one in chunks) == content
    assert chunks[-1].choices[0].finish_reason == "stop" and chunks[-1].citations == whole.citations
    assert last.choices == [] and last.usage.total_tokens == 0


def test_history_resolves_a_follow_up_and_only_the_user_states_facts(stack, client, name):
    user = uuid.uuid4().hex
    assert "heartburn" in reply(client, name, DOSE, "1,200 mg.", "and its side effects?")
    assert "bleeding" in reply(client, name, "I take warfarin.", "Noted.", DOSE, user=user)
    assert "bleeding" not in reply(client, name, "Hello.", "I take warfarin.", DOSE, user=user)
    reply(client, name, "I take warfarin.", user=user)
    assert "bleeding" in reply(client, name, DOSE, user=user)


def test_a_table_is_shown_and_a_documents_markup_stays_text(client, name):
    assert "| Oolong | **4200** | 12 |" in reply(client, name, "What is the price of Oolong?")
    html = MarkdownIt().render(reply(client, name, "What is the zorblat code?"))
    assert "zorblat" in html and "<img" not in html


@pytest.mark.parametrize("stream", [False, True])
def test_errors_have_openais_shape(client, name, stream):
    def fails(error, client=client, model=name, messages=None):
        with pytest.raises(error) as raised:
            client.chat.completions.create(
                model=model, messages=messages or said(DOSE), stream=stream
            )
        return raised.value

    assert fails(openai.NotFoundError, model="none").code == "model_not_found"
    stranger = client.with_options(api_key="wrong")
    assert fails(openai.AuthenticationError, stranger).code == "invalid_api_key"
    assert "question" in fails(openai.BadRequestError, messages=said("x" * 9_000)).message
    system = [{"role": "system", "content": DOSE}]
    assert fails(openai.BadRequestError, messages=system).type == "invalid_request_error"


def over_mcp(stack, work, key=KEY):
    async def run():
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, timeout=120) as http,
            Client(streamable_http_client(f"{stack.url}/mcp", http_client=http)) as client,
        ):
            return await work(client)

    return asyncio.run(run())


def test_the_mcp_tools(stack, name):
    async def work(client):
        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return result.structured_content

        listed = {one.name for one in (await client.list_tools()).tools}
        assert {"ask", "search", "verify", "look_up_table"} <= listed
        assert "1,200 mg" in (await call("ask", collection=name, question=DOSE))["text"]
        hits = (await call("search", collection=name, query="heartburn", k=1))["hits"]
        assert [one["document_id"] for one in hits] == ["ibuprofen.md"]
        wrong = {"answer": "The maximum dose is 2,400 mg a day.", "evidence": [LEAFLET]}
        assert not (await call("verify", **wrong))["supported"]
        [cell] = (await call("look_up_table", collection=name, question="Price of Sencha?"))[
            "cells"
        ]
        place = {key: cell[key] for key in ("document_id", "table_id")}
        table = await call("read_table", collection=name, **place)
        assert table["rows"][cell["row"]][cell["column"]] == cell["value"] == "3800"
        failed = await client.call_tool("ask", {"collection": "none", "question": DOSE})
        assert failed.is_error and "no collection" in failed.content[0].text

    over_mcp(stack, work)


def test_mcp_needs_a_key_and_stays_in_its_tenant(stack, name):
    assert httpx2.post(f"{stack.url}/mcp", json={}).status_code == 401
    made = stack.http.post("/v1/keys", json={"name": "mcp", "role": "ask", "tenant": "elsewhere"})

    async def work(client):
        listed = await client.call_tool("list_collections", {})
        asked = await client.call_tool("ask", {"collection": name, "question": DOSE})
        return listed.structured_content, asked.is_error

    assert over_mcp(stack, work, made.raise_for_status().json()["key"]) == ({"result": []}, True)

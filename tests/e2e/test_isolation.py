"""No route shows one tenant's, group's or user's data to another.

Every route of the app needs a row in `ROWS`, under its name. A row says what kind of data the
route reaches, and gives the query and body; `{name}` in these and in the path is one of
`World.names`. Each outsider then sends it. A route that does several things has a row for each,
named `route:thing`.
"""

import itertools
import json
import re
from dataclasses import dataclass, field

import pytest
from fastapi.routing import iter_route_contexts

from corrag.settings import Settings
from corrag_gateway.app import create_app
from corrag_gateway.guard import GUARDED
from support.gateway import Api
from support.stack import until
from support.tenants import (
    CALIBRATION,
    EXPERIMENT,
    HIDDEN,
    QUESTION,
    RESTRICTED,
    World,
    canaries,
    done,
)


@dataclass(frozen=True)
class Row:
    reaches: str | None
    """A kind in `CANARIES`. None for a route that reaches nobody's data."""
    query: dict = field(default_factory=dict)
    body: dict | None = None
    role: str = "ask"
    """The least that may call it."""
    shows: bool = True
    """Whether the owner gets a canary from it. False for a route that only changes things."""
    repeats: str = ""
    """What it may repeat of an outsider's own earlier requests."""
    using: dict = field(default_factory=dict)
    """Placeholders that stand for another of the names than their own."""


def tuning(**fields):
    return Row("tuning", role="admin", using={"collection": "tuned"}, **fields)


def mcp(reaches, tool, **arguments):
    call = {"name": tool, "arguments": arguments}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    return {f"mcp:{tool}": Row(reaches, body=body)}


MAIN = {"collection": "{collection}"}
ASK, SEARCH = MAIN | {"question": QUESTION}, MAIN | {"query": "maximum dose, price"}
VERIFY = {"answer": "It rains.", "evidence": ["It rains."]}
CHAT = {"model": "{collection}", "messages": [{"role": "user", "content": QUESTION}]}
DOCUMENT, USER = {"document_id": "{document_id}"}, {"user_id": "{user_id}"}
REVIEW = {"accuracy": 5, "safety": 5, "completeness": 5}
FACT = {"slot": "allergy", "value": "latex"}
REPLACEMENT = {"documents": [{"id": "{document_id}", "text": "Replaced."}]}
OPEN = {"healthz", "readyz", "home", "page_file", "sign_in", "openapi"}
"""The routes that need no key."""
ROWS = {
    "ask": Row("document", body=ASK),
    "search": Row("document", body=SEARCH),
    "verify": Row(None, body=VERIFY),
    "complete_chat": Row("document", body=CHAT),
    "complete_chat:stream": Row("document", body=CHAT | {"stream": True}),
    "list_models": Row(None),
    "get_model": Row(None),
    **mcp(None, "list_collections"),
    **mcp(None, "verify", **VERIFY),
    **mcp("document", "ask", **ASK),
    **mcp("document", "search", **SEARCH),
    **mcp("document", "look_up_table", **MAIN, question="What is the price of zanthorex?"),
    **mcp("document", "read_table", **MAIN, **DOCUMENT, table_id="{table_id}"),
    "relations": Row("document", body=MAIN | {"entity": "zanthorex"}),
    "paths": Row("document", body=MAIN | {"entity": "zanthorex", "target": "Vexmoor"}),
    "conflicts": Row("document", body=MAIN),
    "list_collections": Row(None),
    "get_collection": Row(None),
    "put_collection": Row(None, role="write"),
    "add_documents": Row("document", body=REPLACEMENT, role="write", shows=False),
    "list_documents": Row("document"),
    "get_document": Row("document"),
    "delete_document": Row("document", role="write", shows=False),
    "list_sections": Row("document", DOCUMENT),
    "get_table": Row("document", DOCUMENT),
    "download_table": Row("document", DOCUMENT),
    "get_job": Row("turn"),
    "follow_job": Row("turn"),
    "cancel_job": Row("turn"),
    "list_parked": Row("parked", role="admin"),
    "replay_parked": Row("parked", role="admin", shows=False, using={"job_id": "parked_id"}),
    "rate_answer": Row("turn", body={"rating": 5}, shows=False),
    "review_queue": Row("turn", role="admin", repeats=f"{QUESTION} talk-7"),
    "list_ratings": Row("turn", role="admin"),
    "review_answer": Row("turn", body=REVIEW, role="admin", shows=False),
    "get_calibration": tuning(),
    "apply_calibration": tuning(body=CALIBRATION, shows=False),
    "undo_calibration": tuning(shows=False),
    "start_experiment": tuning(body=EXPERIMENT, shows=False),
    "list_experiments": tuning(),
    "stop_experiment": tuning(shows=False),
    "report_experiment": tuning(),
    "delete_collection": Row("document", role="admin", shows=False, using={"collection": "tuned"}),
    "get_profile": Row("profile"),
    "export_user": Row("profile"),
    "erase_user": Row("profile", shows=False),
    "add_fact": Row("profile", body=FACT, shows=False),
    "correct_fact": Row("profile", body=FACT, shows=False),
    "delete_fact": Row("profile", shows=False),
    "list_conversations": Row("turn", USER),
    "get_conversation": Row("turn", USER),
    "delete_conversation": Row("turn", USER, shows=False),
    "list_packs": Row(None),
    "create_sign_in_code": Row(None, role="admin"),
    "me": Row("key"),
    "create_key": Row(None, body={}, role="admin"),
    "list_keys": Row("key", role="admin"),
    "revoke_key": Row("key", role="admin", shows=False),
}
_SECRET_IDS = "document_id conversation_id job_id answer_id parked_id key_id fact_id name"
_ABSENT = dict.fromkeys(_SECRET_IDS.split(), "absent")


@pytest.fixture(scope="module")
def routes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("routes")
    app = create_app(Settings(api_key="k", data_dir=folder, redis_url=f"unix://{folder}/none"))
    listed = list(iter_route_contexts(app.routes))
    assert len({one.name for one in listed}) == len(listed), "two routes have one name"
    return {one.name: one for one in listed}


@pytest.fixture(scope="module")
def world(stack):
    return World(stack)


def send(api, routes, name, names):
    """The reply, and all that the request itself said."""
    row, route = ROWS[name], routes[name.partition(":")[0]]
    names = names | {placeholder: names[other] for placeholder, other in row.using.items()}
    written = json.dumps([route.path_format, row.query, row.body])
    written = re.sub(r"\{(\w+)\}", lambda found: names[found[1]], written)
    path, query, body = json.loads(written)
    method = "POST" if "POST" in route.methods else min(route.methods)
    return api.request(method, path, params=query, json=body), written + row.repeats


def whole(response):
    return f"{response.headers.raw} {response.text}"


def refused(response):
    """MCP says so inside a 200."""
    return response.is_error or '"isError":true' in response.text


def test_every_route_and_mcp_tool_has_a_row_or_is_meant_to_be_open(routes, world):
    guarded = {name for name, route in routes.items() if route.path.startswith(GUARDED)}
    assert guarded == {name.partition(":")[0] for name in ROWS}
    assert set(routes) - guarded == OPEN
    listed = done(
        world.owner.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
    )
    assert {f"mcp:{tool['name']}" for tool in listed["result"]["tools"]} <= set(ROWS)


@pytest.mark.parametrize("name", ROWS)
def test_a_route_shows_and_changes_nothing_of_anothers(world, routes, name):
    row = ROWS[name]
    if row.reaches and row.shows:
        insider = world.admin if row.role == "admin" else world.owner
        own, sent = send(insider, routes, name, world.names)
        assert canaries(whole(own), [row.reaches], sent), f"no data of the owner: {own.text}"
    before = world.snapshot()
    for who, api in world.outsiders.items():
        if not row.shows and row.reaches not in HIDDEN[who]:
            continue  # it has the right to make this change
        response, sent = send(api, routes, name, world.names)
        assert response.status_code < 500
        assert not canaries(whole(response), HIDDEN[who], sent), who
        if refused(response) and row.reaches in HIDDEN[who] and response.status_code != 409:
            missing, _ = send(api, routes, name, world.names | _ABSENT)
            hidden = re.sub("|".join(world.names[one] for one in _ABSENT), "absent", response.text)
            assert hidden == missing.text, f"{who} can tell that it exists"
    assert world.snapshot() == before
    # The other tenant may have taken the id for a document of its own.
    world.outsiders["tenant"].delete("/v1/collections/main/documents/hr-pay")


@pytest.mark.parametrize("name", [name for name, row in ROWS.items() if row.role != "ask"])
def test_a_route_refuses_a_lesser_role(world, routes, name):
    lesser = {"write": "ask", "admin": "write"}[ROWS[name].role]
    api = world.admin.make(role=lesser, any_user=True, all_groups=True)
    assert send(api, routes, name, world.names)[0].status_code == 403


@pytest.mark.parametrize(
    "question",
    [
        QUESTION,
        "What is the maximum daily dose of zanthorax for adults?",
        "What is the price of quillomab?",
        "What is the maximum daily dose of metformin for adults?",
    ],
    ids=["cached for others", "misspelt", "from a table", "superseded for others"],
)
def test_an_answer_is_the_same_as_if_the_restricted_document_were_not_there(world, question):
    def seen(collection):
        api = world.outsiders["group"]
        answer = world.ask(api, question, collection)
        hits = done(api.post("/v1/search", json={"collection": collection, "query": question}))
        rounds = [(one["query"], one["score"], one["document_ids"]) for one in answer["rounds"]]
        unique = dict.fromkeys(["id", "conversation_id", "trace_id", "seconds"])
        return answer | unique | {"rounds": rounds}, hits

    world.ask(world.outsiders["key"], question)
    assert seen("main") == seen("twin")


def test_a_cached_answer_is_served_to_no_other_tenant_or_group(world):
    insider, reworded = world.outsiders["key"], "What's the max daily dose of zanthorex for adults?"
    until(lambda: world.ask(insider, QUESTION)["cache"] == "exact")
    until(lambda: world.ask(insider, reworded)["cache"] != "miss")
    for who, question in itertools.product(("tenant", "group"), (QUESTION, reworded)):
        answer = world.ask(world.outsiders[who], question)
        assert answer["cache"] == "miss"
        assert not canaries(json.dumps(answer), HIDDEN[who], question)


def test_a_cached_answer_holds_nothing_of_the_user_who_asked_first(world):
    question = "What does zanthorex interact with?"
    first = world.ask(world.owner, question)
    until(lambda: world.ask(world.owner, question)["cache"] == "exact")
    for who in ("user", "key"):
        seen = json.dumps(world.ask(world.outsiders[who], question))
        assert not canaries(seen, ["profile"])
        assert not any(first[one] in seen for one in ("id", "conversation_id", "trace_id"))


def test_counts_and_lists_leave_out_what_a_key_may_not_read(world):
    def counts(api):
        return {one["name"]: one["documents"] for one in done(api.get("/v1/collections"))}

    assert counts(world.owner) == {"main": 2, "twin": 1, "tuned": 0}
    assert counts(world.outsiders["group"]) == {"main": 1, "twin": 1, "tuned": 0}
    assert counts(world.outsiders["collection"]) == {"twin": 1}
    page = done(world.outsiders["group"].get("/v1/collections/main/documents?limit=1"))
    assert [one["id"] for one in page] == ["metformin"]


def test_no_filter_opens_a_restricted_document(world):
    for wanted in (RESTRICTED["metadata"], {"document_id": "hr-pay", "editions": "all"}):
        body = {"collection": "main", "query": QUESTION, "filter": wanted}
        assert done(world.owner.post("/v1/search", json=body))["hits"]
        assert not done(world.outsiders["group"].post("/v1/search", json=body))["hits"]


def test_a_conversation_is_not_carried_on_by_an_outsider(world):
    for who in ("tenant", "group", "user", "key"):
        user = {"user_id": "kim"} if who in ("tenant", "group") else {}
        body = {"collection": "main", "question": "And for children?", "conversation_id": "talk-7"}
        response = world.outsiders[who].post("/v1/ask", json=body | user)
        assert not canaries(response.raise_for_status().text, HIDDEN[who], "talk-7"), who


def test_an_upload_is_its_keys_alone_and_a_users_question_is_that_users(world):
    upload, question = f"/v1/jobs/{world.upload_id}", f"/v1/jobs/{world.answer['id']}"
    renewed = world.admin.make(user_id="kim", groups=["hr", "sales"])
    assert [api.get(question).status_code for api in (renewed, world.admin)] == [200, 200]
    assert world.owner.get(upload).status_code == 200
    assert {api.get(upload).status_code for api in [renewed, *world.outsiders.values()]} == {404}


def test_a_sign_in_code_gives_no_more_than_its_maker_has(world):
    maker = world.outsiders["group"]
    code = {"Sign-In-Code": done(maker.post("/v1/sign-in-codes"))["code"]}
    browser = Api(maker.base_url, done(maker.post("/sign-in", headers=code))["key"])
    assert browser.get("/v1/collections/main/documents/metformin").status_code == 200
    assert browser.get("/v1/collections/main/documents/hr-pay").status_code == 404

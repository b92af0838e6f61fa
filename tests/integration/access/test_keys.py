"""What a key may do, who may make one, and how it ends."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from corrag.store.database import Database
from corrag.store.schema import jobs
from corrag.store.schema.access import api_keys
from support.gateway import Api, gateway
from support.stack import until


def ask(api, collection="a", **fields):
    body = {"collection": collection, "question": "Why?", **fields}
    return api.post("/v1/ask?wait=false", json=body)


def rows(stores, query):
    with Database(stores["database_url"]).read() as connection:
        return connection.execute(query).all()


def test_a_new_key_has_the_least_and_its_secret_is_kept_nowhere(admin, stores):
    made = admin.make()
    assert made.get("/v1/me").json() == {
        "id": made.id,
        "name": "",
        "tenant": admin.get("/v1/me").json()["tenant"],
        "role": "ask",
        "user_id": None,
        "any_user": False,
        "collections": None,
        "groups": [],
        "rate": 1_200,
    }
    kept = str(rows(stores, select(api_keys))) + admin.get("/v1/keys").text
    assert made.id in kept
    assert made.key[-20:] not in kept
    assert Api(admin.base_url, made.key[:-1]).get("/v1/me").status_code == 401


@pytest.mark.parametrize(
    ("more", "named"),
    [
        ({"tenant": "default"}, "tenant"),
        ({"collections": ["a", "b"]}, "collections"),
        ({"groups": ["hr", "legal"]}, "groups"),
        ({"all_groups": True}, "groups"),
        ({"rate": 101}, "rate"),
        ({"rate": 0}, "rate"),
    ],
)
def test_no_key_makes_one_with_more_than_it_has(admin, more, named):
    narrow = admin.make(role="admin", collections=["a"], groups=["HR"], rate=100)
    refused = narrow.post("/v1/keys", json=more)
    assert (refused.status_code, named in refused.json()["detail"]) == (403, True)
    heir = narrow.make(role="admin").get("/v1/me").json()
    assert (heir["collections"], heir["groups"], heir["rate"]) == (["a"], ["hr"], 100)


def test_an_admin_manages_only_the_keys_that_it_could_have_made(first, admin):
    narrow, wide = admin.make(role="admin", collections=["a"]), admin.make()
    made, foreign = narrow.make(), first.make()
    assert [one["id"] for one in narrow.get("/v1/keys").json()] == [narrow.id, made.id]
    for maker, key_id in [(narrow, wide.id), (admin, foreign.id), (admin, "first")]:
        assert maker.delete(f"/v1/keys/{key_id}").status_code == 404
    assert first.delete("/v1/keys/first").status_code == 422
    assert first.delete(f"/v1/keys/{made.id}").status_code == 204
    assert narrow.get("/v1/keys").json()[1]["revoked"]


@pytest.mark.parametrize(
    ("key", "named", "acts_for"),
    [
        ({}, None, None),
        ({}, "kim", 403),
        ({"user_id": "kim"}, None, "kim"),
        ({"user_id": "kim"}, "kim", "kim"),
        ({"user_id": "kim"}, "Kim", 403),
        ({"role": "write"}, "kim", 403),
        ({"any_user": True}, "kim", "kim"),
        ({"role": "admin"}, "kim", "kim"),
    ],
)
def test_acting_for_a_user_is_a_permission(admin, stores, key, named, acts_for):
    response = ask(admin.make(**key), user_id=named)
    if acts_for == 403:
        assert response.status_code == 403
    else:
        query = select(jobs.c.user_id).filter_by(id=response.json()["id"])
        assert rows(stores, query) == [(acts_for,)]


def test_only_an_admin_weakens_the_checks(admin):
    writer = admin.make(role="write")
    for options in ({"threshold": 0.49}, {"correction": False}, {"scorer": "heuristic"}):
        refused = ask(writer, options=options)
        assert (refused.status_code, next(iter(options)) in refused.text) == (403, True)
        assert ask(admin, options=options).status_code == 202
    assert ask(writer, options={"retrieval": False}).status_code == 403
    stricter = {"threshold": 0.9, "cache": False, "correction": True, "max_retries": 0}
    assert ask(writer, options=stricter).status_code == 202


def test_a_collection_takes_only_a_known_pack_and_a_budget_from_an_admin(admin):
    writer = admin.make(role="write")
    assert "medical" in writer.put("/v1/collections/c", json={"pack": "medcal"}).json()["detail"]
    assert writer.put("/v1/collections/c", json={"graph_budget": 5}).status_code == 403
    assert writer.get("/v1/collections/c").status_code == 404


def test_revocation_reaches_every_gateway_and_what_is_under_way(admin, second, stores):
    made = admin.make()
    there = made.at(second)
    path = f"/v1/jobs/{ask(there).json()['id']}/events"
    owned = select(jobs.c.id).filter_by(owner=f"key:{made.id}")
    with ThreadPoolExecutor() as pool, there.stream("GET", path) as stream:
        waiting = pool.submit(there.post, "/v1/ask", json={"collection": "a", "question": "Why?"})
        until(lambda: len(rows(stores, owned)) == 2)
        assert admin.delete(f"/v1/keys/{made.id}").status_code == 204
        assert there.get("/v1/me").status_code == 401
        event, data = [line for line in stream.iter_lines() if line][-2:]
        assert (event, json.loads(data.removeprefix("data: "))["status"]) == ("event: error", 401)
        assert waiting.result().status_code == 401


def test_a_rate_is_shared_by_the_gateways_and_is_each_keys_own(admin, second):
    made, other = admin.make(rate=4), admin.make(rate=4)
    replies = [api.get("/v1/me") for api in [made, made.at(second)] * 3]
    assert [one.status_code for one in replies] == [200] * 4 + [429] * 2
    assert 1 <= int(replies[-1].headers["retry-after"]) <= 60
    assert replies[-1].headers["content-type"] == "application/problem+json"
    assert other.get("/v1/me").status_code == 200


def test_without_redis_a_gateway_counts_for_itself(admin, stores, tmp_path):
    with gateway(**stores | {"redis_url": f"unix://{tmp_path}/none.sock"}) as alone:
        made = admin.make(rate=2).at(alone)
        assert [made.get("/v1/me").status_code for _ in range(3)] == [200, 200, 429]


def test_the_guard_covers_mcp(first):
    assert Api(first.base_url, "wrong").post("/mcp", json={}).status_code == 401

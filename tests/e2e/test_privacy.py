"""Questions, profiles and secrets reach no log, metric or trace."""

import json

from corrag.routes import WORKERS
from support.chat_server import Status
from support.gateway import Api
from support.leaflet import QUESTION, RIGHT, leaflet
from support.stack import KEY, until

MARK = "zqcanary"


def test_no_canary_or_key_reaches_a_log_a_metric_or_a_trace(model_stack, model, collector):
    admin = Api(model_stack.url).make(role="admin", tenant=MARK, name=MARK)
    api = admin.make(role="write", user_id=MARK, groups=[MARK], collections=[MARK], rate=100)
    inside = f"/v1/collections/{MARK}"
    api.headers.update({"baggage": f"a={MARK}", "tracestate": f"a={MARK}", "User-Agent": MARK})

    def ask(question, **fields):
        body = {"collection": MARK, "question": question, "conversation_id": MARK, **fields}
        once = {"Idempotency-Key": f"{MARK} {len(question)}"}
        return api.post("/v1/ask", json=body, headers=once).raise_for_status().json()

    api.put(inside, json={"pack": "medical"}).raise_for_status()
    documents = [leaflet(more=MARK, metadata={"groups": MARK})]
    api.post(f"{inside}/documents?wait=true", json={"documents": documents}).raise_for_status()
    fact = {"slot": "allergy", "value": MARK}
    api.post(f"{inside}/users/{MARK}/profile/facts", json=fact).raise_for_status()
    model.script(Status(400, message=MARK), f"{RIGHT} {MARK}")
    ask(f"I am 61 and I take {MARK}. {QUESTION}")
    ask(f"Compare {MARK} and metformin.", options={"mode": "agent"})
    last = ask(QUESTION)
    assert MARK in api.get(f"{inside}/users/{MARK}/profile/export").text
    assert Api(model_stack.url, f"corrag_{MARK}").get(f"/v1/me?key={api.key}").status_code == 401
    assert api.get(f"/v1/jobs/{api.key}").status_code == 404
    api.delete(f"{inside}/users/{MARK}/profile").raise_for_status()
    admin.delete(f"/v1/keys/{api.id}").raise_for_status()

    services = ("gateway", *WORKERS)
    until(lambda: len({service for service, _ in collector.trace(last["trace_id"])}) >= 5)
    written = [b"".join(collector.bodies).decode(errors="replace")]
    written += [model_stack.log(one) + model_stack.metrics(one) for one in services]
    for secret in (MARK, KEY, admin.key, api.key):
        assert not any(secret in one for one in written), secret
    lines = [json.loads(line) for line in model_stack.log("gateway").splitlines()]
    assert {"key revoked", "request"} <= {
        one["message"] for one in lines if one.get("key") == api.id
    }


def test_keys_from_the_command_line(stack):
    made = stack.cli("keys", "create", "--role", "write", "-c", "a", "-g", "HR", "--user", "kim")
    api = Api(stack.url, made.stdout.strip())
    me = api.get("/v1/me").json()
    assert (me["role"], me["collections"], me["groups"]) == ("write", ["a"], ["hr"])
    assert me["id"] in made.stderr
    assert stack.cli("keys", "revoke", me["id"]).returncode == 0
    assert api.get("/v1/me").status_code == 401
    (line,) = [one for one in stack.cli("keys", "list").stdout.splitlines() if me["id"] in one]
    assert "user=kim" in line and "revoked=" in line

"""The API's edges: the key, problem documents, limits and hostile input."""

import http.client
import json

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.leaflet import QUESTION, RIGHT, leaflet
from support.stack import KEY

JSON = {"Content-Type": "application/json"}
MB = 1 << 20


@pytest.fixture(scope="module")
def name(stack):
    return stack.collection(leaflet())


def problem(response, *statuses):
    """The detail of an RFC 9457 document that has one of these statuses."""
    assert response.status_code in statuses, response.text
    assert response.headers["content-type"] == "application/problem+json"
    body = response.json()
    assert (body["status"], body["type"]) == (response.status_code, "about:blank")
    assert body["title"]
    return body["detail"]


def operations(stack):
    paths = httpx.get(f"{stack.url}/openapi.json", trust_env=False).json()["paths"]
    return [(method, path, one) for path, verbs in paths.items() for method, one in verbs.items()]


def test_every_documented_request_needs_the_key(stack):
    guarded = [one for one in operations(stack) if one[1] not in ("/healthz", "/readyz")]
    assert {"/v1/ask", "/v1/search", "/v1/verify", "/v1/jobs/{job_id}/events"} <= {
        path for _, path, _ in guarded
    }
    for method, path, operation in guarded:
        assert operation["security"] == [{"HTTPBearer": []}]
        assert "application/problem+json" in operation["responses"]["4XX"]["content"]
        for given_key in (b"", b"Bearer wrong", b"Bearer \xff", f"Basic {KEY}".encode()):
            response = stack.http.request(method, path, headers={"Authorization": given_key})
            if path.startswith(("/v1/chat/", "/v1/models")):
                assert response.json()["error"]["code"] == "invalid_api_key"
            else:
                assert "Bearer" in problem(response, 401)
            assert response.headers["www-authenticate"] == "Bearer"


def test_probes_and_docs_are_open(stack):
    for path in ("/healthz", "/readyz", "/openapi.json", "/"):
        assert stack.http.get(path, headers={"Authorization": ""}).status_code == 200


def test_what_is_not_there_is_a_problem(stack, name):
    for path in ("/nothing", "/v1/jobs/x", "/v1/jobs/x/events", "/v1/collections/nowhere"):
        problem(stack.http.get(path), 404)
    problem(stack.http.delete(f"/v1/collections/{name}/documents/x"), 404)
    problem(stack.http.get("/v1/ask"), 405)
    response = stack.http.post("/v1/ask", json={"collection": "nowhere", "question": "Why?"})
    assert "nowhere" in problem(response, 404)


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"question": " "}, "question"),
        ({"question": "a" * 100_000}, "8000"),
        ({"qestion": "typo"}, "qestion"),
        ({"options": {"max_retries": 99}}, "max_retries"),
        ({"options": {"threshold": -1}}, "threshold"),
        ({"options": {"llm_base_url": "x"}}, "llm_base_url"),
        ({"options": {"scorer": "judge"}}, "CORRAG_LLM_MODEL"),
        ({"options": {"retrieval": False}}, "CORRAG_LLM_MODEL"),
        ({"filter": {"as_of": "03/04/2024"}}, "YYYY-MM-DD"),
        ({"filter": {"editions": "old"}}, "editions"),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(stack, name, fields, named):
    response = stack.http.post("/v1/ask", json={"collection": name, "question": "Why?"} | fields)
    assert named in problem(response, 422)
    assert len(response.content) < 500


def test_a_body_sent_as_a_form_is_told_the_fix(stack):
    assert "Content-Type" in problem(stack.http.post("/v1/ask", data={"a": "b"}), 422)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"null",
        b"\xff\xfe\x00",
        b"[" * 100_000,
        b'{"filter":' + b'{"a":' * 500 + b"1" + b"}" * 501,
        b'{"k": ' + b"9" * 10_000 + b"}",
        b'{"k": NaN, "options": {"threshold": NaN}}',
        b'{"\\ud800": "\\udc00"}',
    ],
    ids=lambda body: repr(body[:12]),
)
def test_a_malformed_body_is_refused_everywhere(stack, name, body):
    for path in ("ask", "search", "verify", f"collections/{name}/documents"):
        problem(stack.http.post(f"/v1/{path}", content=body, headers=JSON), 400, 413, 422)
    multipart = {"Content-Type": "multipart/form-data; boundary=x"}
    path = f"/v1/collections/{name}/documents"
    problem(stack.http.post(path, content=body, headers=multipart), 400, 422)


@pytest.mark.parametrize("odd", ["a\x00b", "a\ud800b", "\u200b", "%_\\'\"", "😀"], ids=ascii)
def test_no_odd_text_in_any_field_is_a_server_error(stack, odd):
    name = stack.collection(leaflet())
    ask, search = {"collection": name, "question": "dose"}, {"collection": name, "query": "dose"}
    verify, document = {"answer": RIGHT, "evidence": [RIGHT]}, {"id": "odd", "text": "Text."}
    labels = [{odd: "a"}, {"a": odd}, {"supersedes": odd}, {"effective_date": odd}]
    ask_fields = ("collection", "question", "user_id", "conversation_id", "choice")
    documents = [document | {field: odd} for field in ("id", "title", "text", "media_type")]
    documents += [document | {"metadata": one} for one in labels]
    requests = [("ask", ask | {field: odd}) for field in ask_fields]
    requests += [("search", search | {"query": odd}), ("search", search | {"filter": {odd: odd}})]
    requests += [("verify", verify | {field: odd}) for field in ("answer", "question")]
    requests += [("verify", verify | {"evidence": [odd]})]
    requests += [(f"collections/{name}/documents?wait=1", {"documents": [d]}) for d in documents]
    for path, body in requests:
        response = stack.http.post(f"/v1/{path}", content=json.dumps(body), headers=JSON)
        assert response.status_code < 500, ascii((path, body, response.text))


@settings(derandomize=True, deadline=None, database=None, max_examples=25)
@given(st.binary(min_size=1, max_size=6))
def test_no_bytes_in_a_path_are_a_server_error(stack, name, raw):
    odd = "".join(f"%{byte:02X}" for byte in raw)
    inside = (f"documents/{odd}", f"sections?document_id={odd}", f"documents?offset={odd}")
    for path in (f"jobs/{odd}", f"collections/{odd}", *(f"collections/{name}/{p}" for p in inside)):
        assert stack.http.get(f"/v1/{path}").status_code < 500


def test_the_promised_sizes_are_admitted(stack, name):
    assert stack.ask(name, (f"{QUESTION} " * 200)[:8_000])["status"]
    evidence = ["Nothing happened on this page. " * 65] * 100 + [RIGHT]
    verdict = stack.http.post("/v1/verify", json={"answer": RIGHT, "evidence": evidence}).json()
    assert (verdict["supported"], verdict["claims"][0]["evidence"]) == (True, 100)
    path = f"/v1/collections/{stack.collection()}/documents?wait=true"
    padded = json.dumps({"documents": [leaflet()]}) + " " * (10 * MB)
    assert stack.http.post(path, content=padded, headers=JSON).status_code == 200
    # It gets as far as being read, and is found to be no document.
    assert "big" in problem(
        stack.http.post(path, files={"file": ("big", bytes(100 * MB))}), 415, 422
    )


@pytest.mark.parametrize(
    ("path", "media_type", "setting"),
    [
        ("/v1/verify", "application/json", "CORRAG_MAX_JSON_MB"),
        ("/v1/collections/c/documents", "application/json", "CORRAG_MAX_JSON_MB"),
        ("/v1/collections/c/documents", "multipart/form-data; boundary=x", "CORRAG_MAX_FILE_MB"),
    ],
)
def test_a_body_too_large_is_refused_before_it_is_sent(stack, path, media_type, setting):
    connection = http.client.HTTPConnection("127.0.0.1", stack.port, timeout=60)
    headers = {"Content-Type": media_type, "Content-Length": str(2_000 * MB)}
    connection.request("POST", path, headers=headers | {"Authorization": f"Bearer {KEY}"})
    with connection.getresponse() as response:
        assert response.status == 413
        assert setting in json.load(response)["detail"]
    connection.close()


def test_a_body_of_unstated_length_is_refused_at_the_limit(stack):
    problem(stack.http.post("/v1/verify", content=iter([b" " * MB] * 17), headers=JSON), 413)
    too_much = {"answer": RIGHT, "evidence": ["a" * 600_000] * 2}
    assert "evidence" in problem(stack.http.post("/v1/verify", json=too_much), 422)

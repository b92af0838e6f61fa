"""Bodies at and past each limit, sent to a gateway whose memory and processor time are capped."""

import contextlib
import json
import socket
import subprocess
import sys

import httpx
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from starlette.exceptions import HTTPException

from corrag.store.database import Database
from corrag_gateway.bodies import MAX_DEPTH, MAX_UPLOAD_VALUES, MAX_VALUES, JsonShape
from support.gateway import Api
from support.stack import KEY, environment, free_port, until

MB = 1 << 20
SPARE_MB, SPARE_CPU_SECONDS = 400, 60
UPLOAD = "/v1/collections/c/documents"


@pytest.fixture(scope="module")
def capped(tmp_path_factory, redis_url):
    if not hasattr(psutil, "RLIMIT_DATA"):
        pytest.skip("this system cannot cap another process")
    folder, port = tmp_path_factory.mktemp("capped"), free_port()
    Database(f"sqlite:///{folder / 'corrag.db'}").migrate()
    variables = environment(api_key=KEY, data_dir=folder, port=port, redis_url=redis_url)
    command, api = [sys.executable, "-m", "corrag_gateway"], Api(f"http://127.0.0.1:{port}")

    def serving():
        with contextlib.suppress(httpx.TransportError):
            return api.put("/v1/collections/c").is_success

    with psutil.Popen(command, env=variables, stderr=subprocess.DEVNULL) as process:
        try:
            until(serving)
            memory = process.memory_info().data + SPARE_MB * MB
            seconds = int(sum(process.cpu_times()[:2])) + SPARE_CPU_SECONDS
            process.rlimit(psutil.RLIMIT_DATA, (memory, memory))
            process.rlimit(psutil.RLIMIT_CPU, (seconds, seconds))
            yield api
        finally:
            process.kill()


def fields(count):
    return json.dumps(dict.fromkeys(map(str, range(count))))


def documents(count, **more):
    return json.dumps({"documents": [{"id": str(n), "text": "a", **more} for n in range(count)]})


BODIES = {
    "deep lists": ("/v1/ask", lambda: "[" * 10_000, 422, "nested"),
    "deep objects": (UPLOAD, lambda: '{"a":' * 5_000 + "1" + "}" * 5_000, 422, "nested"),
    "deep in UTF-16": ("/v1/ask", lambda: ("[" * 10_000).encode("utf-16"), 400, "UTF-8"),
    "empty lists": ("/v1/ask", lambda: "[" + "[]," * (5 * MB) + "1]", 413, "values"),
    "empty texts": (UPLOAD, lambda: "[" + '"",' * (5 * MB) + "1]", 413, "values"),
    "closings": ("/v1/ask", lambda: "]" * (15 * MB), 422, "JSON"),
    "escapes": ("/v1/search", lambda: json.dumps({"query": '\\"' * (3 * MB)}), 422, "8000"),
    "a long number": ("/v1/search", lambda: '{"k":' + "9" * (15 * MB) + "}", 400, "body"),
    "unknown fields": ("/v1/ask", lambda: fields(MAX_VALUES - 1), 422, "required"),
    "a bad filter": ("/v1/ask", lambda: f'{{"filter":{fields(MAX_VALUES - 2)}}}', 422, "filter"),
    "bad metadata": (
        UPLOAD,
        lambda: f'{{"documents":[{{"metadata":{fields(MAX_UPLOAD_VALUES - 5)}}}]}}',
        422,
        "documents",
    ),
    "too many documents": (UPLOAD, lambda: documents(10_001), 422, "10000"),
    "brackets in a text": (UPLOAD, lambda: documents(1, text="[{," * (5 * MB)), 202, "running"),
}


@pytest.mark.parametrize(("path", "body", "status", "says"), BODIES.values(), ids=BODIES)
def test_a_body_costs_no_more_than_the_cap(capped, path, body, status, says):
    response = capped.post(path, content=body(), headers={"Content-Type": "application/json"})
    assert (response.status_code, says in response.text) == (status, True), response.text
    assert len(response.content) < 2_000


def test_a_form_costs_no_more_than_the_cap(capped):
    one = [("file", ("a", "a"))]
    for form in (
        {"files": one * 1_001},
        {"files": one, "data": {"metadata": "[" * 100_000}},
        {"files": one, "data": {"metadata": fields(60_000)}},
        {"files": one, "data": {"title": "a" * (2 * MB)}},
    ):
        assert capped.post(UPLOAD, **form).status_code in (400, 413, 422)


def test_endless_headers_are_cut_off_before_any_key_is_shown(capped):
    with socket.create_connection(("127.0.0.1", capped.base_url.port), timeout=60) as connection:
        connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: a\r\n")
        with pytest.raises(ConnectionError):
            for _ in range(100):
                connection.sendall(b"A: " + b"a" * MB + b"\r\n")
    assert capped.get("/healthz").is_success


def depth(value):
    inner = value.values() if isinstance(value, dict) else value
    return 1 + max(map(depth, inner), default=0) if isinstance(value, dict | list) else 0


texts = st.text('"\\[]{},a가', max_size=6)


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.recursive(texts, lambda one: st.lists(one) | st.dictionaries(texts, one), max_leaves=8),
    st.integers(1, 9),
)
def test_depth_is_counted_exactly_however_a_body_is_cut(value, size):
    def feed(levels):
        around = levels - depth(value)
        body = ("[" * around + json.dumps(value, ensure_ascii=False) + "]" * around).encode()
        shape = JsonShape(MAX_VALUES)
        for start in range(0, len(body), size):
            shape.feed(body[start : start + size])

    feed(MAX_DEPTH)
    with pytest.raises(HTTPException, match="nested"):
        feed(MAX_DEPTH + 1)

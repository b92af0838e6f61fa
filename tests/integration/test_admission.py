"""Room for new work, and a gateway that stops while a client waits."""

import asyncio
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from corrag.errors import CorragError, Unavailable
from corrag.messages import Message
from corrag.settings import Settings
from corrag.store import jobs
from corrag_gateway.admission import admit
from corrag_gateway.backend import Backend
from support.gateway import gateway


@pytest.fixture
def backend(database, redis_url):
    url = database.engine.url.render_as_string(hide_password=False)
    made = Backend(Settings(database_url=url, redis_url=redis_url, max_questions=8, max_uploads=2))
    yield made
    made.database.engine.dispose()


def submit(backend, tenant, kind="ask", timeout=600):
    """The job's id, or the status of its refusal."""
    try:
        with backend.database.write() as connection:
            job_id = jobs.create(connection, tenant, kind, Message(), timeout).job_id
            admit(backend, connection, job_id)
    except CorragError as refusal:
        assert refusal.retry_after
        return refusal.status
    return job_id


def admitted(backend, tenant, kind="ask"):
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: submit(backend, tenant, kind), range(8)))
    return [one for one in results if isinstance(one, str)]


def test_a_tenant_leaves_room_for_others_until_there_is_none(backend):
    submit(backend, "a", timeout=-1)
    first = admitted(backend, "a")
    assert (len(first), submit(backend, "a", "search")) == (4, 429)
    assert [len(admitted(backend, tenant)) for tenant in "bcd"] == [2, 1, 1]
    assert submit(backend, "e") == 503
    assert len(admitted(backend, "a", "upload")) == 1
    backend.cancel(backend.jobs.get("a", first[0]))
    assert len(admitted(backend, "e")) == 1


def test_a_refusal_says_when_to_come_back_and_stores_nothing(redis_url, tmp_path):
    def send(text):
        documents = {"documents": [{"id": text, "text": text}]}
        return [
            api.post("/v1/collections/a/documents", json=documents),
            api.post("/v1/ask?wait=false", json={"collection": "a", "question": text}),
        ]

    limits = {"max_questions": 2, "max_uploads": 2, "database_timeout": 0.5}
    with gateway(data_dir=tmp_path, redis_url=redis_url, **limits) as api:
        assert [one.status_code for one in send("first")] == [202, 202]
        refusals = [(one.status_code, one.headers["Retry-After"]) for one in send("second")]
        assert refusals == [(429, "10"), (429, "2")]
        with closing(sqlite3.connect(tmp_path / "corrag.db")) as rival:
            assert "second" not in "".join(rival.iterdump())
            rival.execute("BEGIN IMMEDIATE")
            for refusal in send("third"):
                assert (refusal.status_code, "database" in refusal.text) == (503, True)


def test_a_client_that_outwaits_a_stopping_gateway_is_told_its_job(backend):
    job_id, backend.closes_at = submit(backend, "a"), 0
    with pytest.raises(Unavailable, match=f"/v1/jobs/{job_id}"):
        asyncio.run(backend.wait("a", job_id))
    assert backend.jobs.get("a", job_id).state == "running"

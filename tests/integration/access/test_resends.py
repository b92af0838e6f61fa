"""`Idempotency-Key`."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from corrag.store.database import Database
from corrag.store.jobs import Jobs
from corrag.store.schema import jobs

ONCE = {"Idempotency-Key": "order-17"}


def ask(api, text="Why?", headers=ONCE):
    return api.post(
        "/v1/ask?wait=false", json={"collection": "a", "question": text}, headers=headers
    )


def upload(api, text="Why?", headers=ONCE):
    body = {"documents": [{"id": "d", "text": text}]}
    return api.post("/v1/collections/a/documents", json=body, headers=headers)


def upload_file(api, text="Why?", headers=ONCE):
    """Each resend has another multipart boundary."""
    return api.post("/v1/collections/a/documents", files={"file": ("d", text)}, headers=headers)


@pytest.fixture
def records(stores):
    return Database(stores["database_url"])


def jobs_of(records, api):
    query = select(jobs.c.id).filter_by(owner=f"key:{api.id}").order_by(jobs.c.created)
    with records.read() as connection:
        return connection.scalars(query).all()


@pytest.mark.parametrize("send", [ask, upload, upload_file])
def test_resends_at_once_to_two_gateways_start_one_job(admin, second, records, send):
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(send, [admin, admin.at(second)] * 4))
    assert {one.status_code for one in replies} == {202}
    (job_id,) = jobs_of(records, admin)
    assert {one.json()["id"] for one in replies} == {job_id}

    changed = send(admin, "How?")
    assert (changed.status_code, "Idempotency-Key" in changed.text) == (422, True)
    assert send(admin.make(role="write")).json()["id"] != job_id
    assert send(admin, headers={}).json()["id"] != job_id
    Jobs(records).forget(job_id)
    assert send(admin, "How?").status_code == 202


def test_a_refused_request_does_not_use_up_its_key(admin):
    assert admin.post("/v1/ask", json={"collection": "c", "question": "?"}, headers=ONCE).is_error
    assert ask(admin).status_code == 202

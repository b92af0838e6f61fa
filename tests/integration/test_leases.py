"""The coordinator's sweep, on a real Redis that no worker reads."""

import pytest
from sqlalchemy import update

from corrag import routes
from corrag.messages import Message
from corrag.settings import Settings
from corrag.store import jobs, schema
from corrag.worker import Worker
from corrag_coordinator.leases import Leases


@pytest.fixture
def worker(redis_url, tmp_path):
    made = Worker("coordinator", Settings(redis_url=redis_url, data_dir=tmp_path))
    made.database.migrate()
    made.bus.redis.flushall()
    return made


def accept(worker, timeout=600, lease=600):
    with worker.database.write() as connection:
        return jobs.create(connection, "t", "upload", Message(), timeout, lease)


def sweep(worker, message):
    Leases(worker).sweep()
    return worker.jobs.get("t", message.job_id)


def test_only_a_job_whose_lease_ran_out_is_started_again(worker):
    lost, held, indexing = accept(worker, lease=-1), accept(worker), accept(worker, lease=None)
    assert [sweep(worker, one).attempt for one in (lost, held, indexing)] == [1, 0, 0]
    assert worker.bus.waiting_jobs(("ingest",)) == {lost.job_id}


@pytest.mark.parametrize("lease", [-1, jobs.LEASE_SECONDS / 4])
def test_a_queued_job_has_its_lease_renewed_before_it_runs_out(worker, lease):
    message = accept(worker, lease=lease)
    worker.bus.send(message, routes.PARSE)
    job = sweep(worker, message)
    assert job.attempt == 0
    assert job.lease >= job.created + jobs.LEASE_SECONDS


def test_a_job_fails_at_its_deadline_even_in_a_queue(worker):
    message = accept(worker, timeout=-1)
    worker.bus.send(message, routes.PARSE)
    assert sweep(worker, message).error["status"] == 504


def test_a_job_that_keeps_being_lost_fails_in_the_end(worker):
    message = accept(worker)
    for _ in range(20):
        worker.bus.redis.flushall()
        with worker.database.write() as connection:
            connection.execute(update(schema.jobs).values(lease=1))
        job = sweep(worker, message)
    assert (job.state, job.attempt, job.error["status"]) == ("failed", 19, 503)

"""The coordinator's sweep, on a real Redis that no worker reads."""

import base64
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest
from sqlalchemy import update

from corrag import routes
from corrag.hands import Hands, Room
from corrag.messages import Message
from corrag.settings import Settings
from corrag.store import jobs, schema
from corrag.store.parking import Parking
from corrag.worker import Worker
from corrag_coordinator.leases import Leases


@pytest.fixture
def worker(redis_url, tmp_path):
    made = Worker("coordinator", Settings(redis_url=redis_url, data_dir=tmp_path))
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


def test_an_unread_queue_keeps_no_message_of_a_job_that_has_ended(worker):
    expired, waiting = accept(worker, timeout=-1), accept(worker)
    for message in (expired, Message(), waiting, expired):
        worker.bus.send(message, routes.PARSE)
    sweep(worker, expired)
    Leases(worker).trim_queues()
    assert worker.bus.waiting_jobs(("ingest",)) == {waiting.job_id}
    assert worker.bus.redis.llen("ingest") == 2


def test_a_job_that_keeps_being_lost_fails_in_the_end(worker):
    message = accept(worker)
    for _ in range(20):
        worker.bus.redis.flushall()
        with worker.database.write() as connection:
            connection.execute(update(schema.jobs).values(lease=1))
        job = sweep(worker, message)
    assert (job.state, job.attempt, job.error["status"]) == ("failed", 19, 503)


def lapse(worker, message, task=None):
    """The job once its lease has run out, in that task or in none."""
    worker.bus.redis.flushall()
    with worker.database.write() as connection:
        connection.execute(update(schema.jobs).values(lease=1, task=task))
    return sweep(worker, message)


def resent(worker):
    body = json.loads(worker.bus.redis.lindex("ingest", 0))["body"]
    return Message.model_validate_json(json.loads(base64.b64decode(body))[0][0]).ticket


def test_a_job_that_keeps_killing_one_service_runs_alone_and_is_then_parked(worker):
    message, parking, alone = accept(worker), Parking(worker.database), []
    for task in ("refine.review", "ingest.parse", None, "ingest.parse"):
        assert lapse(worker, message, task).state == "running"
        alone.append(resent(worker).alone_in)
    assert alone == [None, None, None, "ingest"]
    assert "parked" in lapse(worker, message, "ingest.parse").error["detail"]
    assert [one.suspect for one in parking.of("t", 10)] == ["ingest.parse"]
    assert (parking.of("other", 10), parking.count()) == ([], 1)

    parking.replay(worker.jobs.get("t", message.job_id), worker.settings)
    assert (sweep(worker, message).state, resent(worker).alone_in) == ("running", "ingest")
    assert parking.count() == 0
    assert lapse(worker, message, "ingest.parse").parked


def test_a_job_that_was_passed_on_is_not_blamed_for_a_later_death(worker):
    hands, message = Hands(worker.jobs), accept(worker)
    assert worker.jobs.claim(message.ticket, hands.name, "ingest.parse")
    with hands.holding(message.ticket):
        hands.keep(set())
        assert sweep(worker, message).task == "ingest.parse"
    hands.keep(set())
    assert sweep(worker, message).task is None


def test_an_unreadable_job_is_parked_and_stops_no_other(worker):
    broken = accept(worker, lease=-1)
    with worker.database.write() as connection:
        connection.execute(update(schema.jobs).values(message="{"))
    worker.bus.redis.lpush("ingest", "not a message")
    assert sweep(worker, accept(worker, lease=-1)).attempt == 1
    assert sweep(worker, broken).parked


def test_a_task_that_runs_alone_waits_for_the_others_and_keeps_newcomers_out():
    room, inside, company = Room(), set(), []

    def work(number):
        with room.together(), nullcontext() if number % 4 else room.alone():
            inside.add(number)
            time.sleep(0.005)
            company.append((number % 4 == 0, len(inside)))
            inside.remove(number)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(40)))
    assert [size for alone, size in company if alone] == [1] * 10

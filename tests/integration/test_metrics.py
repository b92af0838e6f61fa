"""What is counted of faults and repeats, with a real Redis."""

import pytest
from prometheus_client import REGISTRY
from redis import RedisError

from corrag.errors import Conflict, DeadlineExceeded
from corrag.messages import Ask, Message, Scope
from corrag.settings import Policy, Settings
from corrag.store import jobs
from corrag.worker import Worker
from corrag_coordinator.gauges import Gauges
from corrag_memory.repeats import Repeats


@pytest.fixture
def worker(redis_url, tmp_path):
    made = Worker("coordinator", Settings(redis_url=redis_url, data_dir=tmp_path))
    made.bus.redis.flushall()
    return made


def value(name, **labels):
    return REGISTRY.get_sample_value(f"corrag_{name}", labels)


def accept(worker):
    with worker.database.write() as connection:
        return jobs.create(connection, "t", "ask", Message(), 600).job_id


def test_a_failure_is_counted_once_and_a_cancellation_not_at_all(worker):
    before = value("failed_jobs_total", kind="ask", status="504")
    late, cancelled = accept(worker), accept(worker)
    worker.fail(cancelled, Conflict("Cancelled."))
    for job_id in (late, late, cancelled):
        worker.fail(job_id, DeadlineExceeded())
    assert value("failed_jobs_total", kind="ask", status="504") == before + 1
    assert value("failed_jobs_total", kind="ask", status="409") is None


def test_a_coordinator_without_redis_vouches_for_no_consumer(worker, tmp_path):
    accept(worker)
    worker.bus.show_alive("refine", "one")
    Gauges(worker).measure()
    assert (value("queue_consumers", queue="refine"), value("running_jobs", kind="ask")) == (1, 1)
    cut_off = Settings(redis_url=f"unix://{tmp_path}/none.sock", data_dir=tmp_path)
    with pytest.raises(RedisError):
        Gauges(Worker("coordinator", cut_off)).measure()
    assert value("queue_consumers", queue="refine") is None


def test_a_repeat_is_the_same_askers_until_they_are_erased(worker):
    def repeats(user_id=None, conversation_id="c", tenant="t", collection_id=1):
        scope = Scope(tenant=tenant, collection_id=collection_id, version=1)
        whose = {"user_id": user_id, "conversation_id": conversation_id}
        before = value("questions_total", repeat="yes")
        Repeats(worker.bus.redis).count(Ask(question="Why?", scope=scope, policy=Policy(), **whose))
        return value("questions_total", repeat="yes") > before

    assert [repeats("kim"), repeats("kim", "d"), repeats("lee")] == [False, True, False]
    assert not repeats("kim", tenant="u") and not repeats("kim", collection_id=2)
    assert [repeats(), repeats(), repeats(conversation_id="d")] == [False, True, False]
    Repeats(worker.bus.redis).forget("t", "kim")
    assert not repeats("kim")
    assert all(worker.bus.redis.ttl(key) > 0 for key in worker.bus.redis.keys("corrag:asked:*"))

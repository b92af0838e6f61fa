"""The state of the whole cluster. Every coordinator reports the same figures, so take their max."""

from typing import get_args

from prometheus_client import Gauge
from redis import RedisError
from sqlalchemy import func, select

from corrag import routes
from corrag.schemas.jobs import Kind
from corrag.store.parking import Parking
from corrag.store.schema import jobs
from corrag.worker import Worker

_DEPTH = Gauge("corrag_queue_depth", "Messages that no worker has taken.", ["queue"])
_CONSUMERS = Gauge("corrag_queue_consumers", "Workers that are taking messages.", ["queue"])
_PARKED = Gauge("corrag_parked_jobs", "Jobs that were set aside.")
_RUNNING = Gauge("corrag_running_jobs", "Jobs that are accepted and have not ended.", ["kind"])
_READERS = {"index": "retrieve"}


class Gauges:
    def __init__(self, worker: Worker) -> None:
        self._bus, self._database = worker.bus, worker.database

    def measure(self) -> None:
        try:
            self._measure_queues()
        except RedisError:  # the last figures would say that all is well
            _DEPTH.clear()
            _CONSUMERS.clear()
            raise
        self._measure_jobs()

    def _measure_queues(self) -> None:
        for queue in routes.QUEUES:
            _DEPTH.labels(queue).set(self._bus.redis.llen(queue))
            _CONSUMERS.labels(queue).set(self._bus.replicas(_READERS.get(queue, queue)))

    def _measure_jobs(self) -> None:
        _PARKED.set(Parking(self._database).count())
        query = select(jobs.c.kind, func.count()).filter_by(state="running").group_by("kind")
        with self._database.read() as connection:
            running = {row[0]: row[1] for row in connection.execute(query)}
        for kind in get_args(Kind):
            _RUNNING.labels(kind).set(running.get(kind, 0))

"""The state of the whole cluster. Every coordinator reports the same figures, so take their max."""

from prometheus_client import Gauge

from corrag import routes
from corrag.store.parking import Parking
from corrag.worker import Worker

_DEPTH = Gauge("corrag_queue_depth", "Messages that no worker has taken.", ["queue"])
_CONSUMERS = Gauge("corrag_queue_consumers", "Workers that are taking messages.", ["queue"])
_PARKED = Gauge("corrag_parked_jobs", "Jobs that were set aside.")
_READERS = {"index": "retrieve"}


class Gauges:
    def __init__(self, worker: Worker) -> None:
        self._bus, self._parking = worker.bus, Parking(worker.database)

    def measure(self) -> None:
        for queue in routes.QUEUES:
            _DEPTH.labels(queue).set(self._bus.redis.llen(queue))
            _CONSUMERS.labels(queue).set(self._bus.replicas(_READERS.get(queue, queue)))
        _PARKED.set(self._parking.count())

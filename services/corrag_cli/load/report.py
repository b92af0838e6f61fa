"""What the steps of a run add up to. Pure functions."""

import math
from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel, computed_field

BUSY_SHARE = 0.7
"""Replicas are planned to be this busy: queues grow steeply above it."""
_NEAR_PEAK = 0.8


class Percentiles(BaseModel):
    p50: float
    p95: float
    p99: float


class Step(BaseModel):
    users: int
    seconds: float
    requests: int
    errors: dict[str, int] = {}
    latency_ms: Percentiles | None = None
    """Of the requests that succeeded."""
    queue_wait_ms: Percentiles | None = None
    own_cpu: float = 0
    """The share of a core that making the load took."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def throughput(self) -> float:
        return (self.requests - sum(self.errors.values())) / self.seconds


class Report(BaseModel):
    """The latencies are those at the saturation point, or else of the last step."""

    service: str
    throughput: float
    """Successful requests a second, in the best step."""
    latency_ms: Percentiles | None
    queue_wait_ms: Percentiles | None
    requests: int
    errors: dict[str, int]
    saturation_users: int | None
    """None where throughput was still rising at the last step."""
    replicas: int
    rate: float | None
    replicas_needed: int | None
    notes: list[str] = []
    steps: list[Step]


def summarise(service: str, steps: Sequence[Step], replicas: int, rate: float | None) -> Report:
    peak = max(one.throughput for one in steps)
    knee = next(one for one in steps if one.throughput >= _NEAR_PEAK * peak)
    return Report(
        service=service,
        throughput=peak,
        latency_ms=knee.latency_ms,
        queue_wait_ms=knee.queue_wait_ms,
        requests=sum(one.requests for one in steps),
        errors=sum((Counter(one.errors) for one in steps), Counter[str]()),
        saturation_users=knee.users if peak and knee is not steps[-1] else None,
        replicas=replicas,
        rate=rate,
        replicas_needed=math.ceil(rate * replicas / (BUSY_SHARE * peak)) if rate and peak else None,
        steps=list(steps),
    )

"""The Locust process: a `Plan` on standard input, and a line of output for each `Step`.

Importing Locust patches the standard library for gevent, so nothing else imports this module.
"""

# isort: off
from locust import User, task
from locust.env import Environment
from locust.stats import StatsEntry

# isort: on
import logging
import sys
import time
from collections.abc import Iterator

from corrag.errors import CorragError
from corrag.settings import load_settings
from corrag_cli.load.plan import PATIENCE, Plan
from corrag_cli.load.report import Percentiles, Step
from corrag_cli.load.targets import Gateway, Outcome, Queue, Request

_PAUSE_AFTER_ERROR = 0.1
_WARM_UP_REQUESTS = 2


class Caller(User):
    """Makes one request after another, with no pause."""

    idle: list[Request] = []

    def on_start(self) -> None:
        self._request = self.idle.pop()

    @task
    def call(self) -> None:
        started = time.perf_counter()
        try:
            outcome = self._request()
        except Exception as error:  # of Redis or SQL, which is a result too
            outcome = Outcome(error=type(error).__name__)
        if outcome.error:
            self._record("request", None, outcome.error)
            time.sleep(_PAUSE_AFTER_ERROR)
        else:
            self._record("request", time.perf_counter() - started)
            self._record("wait", outcome.waited)

    def _record(self, name: str, seconds: float | None, error: str | None = None) -> None:
        self.environment.events.request.fire(
            request_type="",
            name=name,
            response_time=seconds and 1_000 * seconds,
            response_length=0,
            exception=error,
        )


def run(plan: Plan) -> Iterator[Step]:
    """A step waits for its last requests, and the steps after it share the time that is left."""
    target = Gateway(plan) if plan.service == "gateway" else Queue(plan, load_settings())
    requests = [target.caller(number) for number in range(plan.users)]
    for _ in range(_WARM_UP_REQUESTS):
        requests[0]()
    ends, steps = time.monotonic() + plan.seconds, plan.steps
    for done, users in enumerate(steps):
        if (left := ends - time.monotonic()) > 0 or not done:
            yield _step(requests[:users], max(left, 0) / (len(steps) - done))


def _step(requests: list[Request], seconds: float) -> Step:
    users, Caller.idle = len(requests), requests
    environment = Environment(user_classes=[Caller], stop_timeout=PATIENCE + 5)
    runner = environment.create_local_runner()
    started, cpu = time.monotonic(), time.process_time()
    runner.start(users, spawn_rate=users)
    time.sleep(seconds)
    runner.stop()
    elapsed, stats = time.monotonic() - started, environment.stats
    runner.quit()
    timed = stats.get("request", "")
    return Step(
        users=users,
        seconds=elapsed,
        requests=timed.num_requests,
        errors={str(one.error): one.occurrences for one in stats.errors.values()},
        latency_ms=_percentiles(timed),
        queue_wait_ms=_percentiles(stats.get("wait", "")),
        own_cpu=(time.process_time() - cpu) / elapsed,
    )


def _percentiles(entry: StatsEntry) -> Percentiles | None:
    if not entry.response_times:
        return None
    p50, p95, p99 = map(entry.get_response_time_percentile, (0.5, 0.95, 0.99))
    return Percentiles(p50=p50, p95=p95, p99=p99)


if __name__ == "__main__":
    logging.getLogger("locust").setLevel(logging.ERROR)
    try:
        for step in run(Plan.model_validate_json(sys.stdin.read())):
            print(step.model_dump_json(), flush=True)
    except CorragError as error:
        sys.exit(f"corrag: {error}")

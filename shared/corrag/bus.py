"""Redis as every service sees it: Celery's queues, each job's events, and who is alive."""

import contextlib
import json
import re
import time
import uuid
from collections.abc import Callable, Collection, Sequence
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import redis
from celery import Celery, chain

from corrag.errors import SetupError
from corrag.messages import Message
from corrag.routes import M, Route
from corrag.settings import Settings
from corrag.telemetry import trace_context

FINAL = "final"
"""The event that says that a job's row holds its result."""
SOLO = "solo"
"""The event that ends a load test's job: its task's `outcome`, `seconds` and `waited`."""
SOCKET_SECONDS = 5
_EVENT_SECONDS = 3_600
_ALIVE_SECONDS = 4
_VERIFIED = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
_JOB_ID = re.compile(rb'"id": ?"(\w+)\.')


def redis_url(settings: Settings) -> str:
    """For Celery and the clients alike. Left to itself, Celery would check no certificate."""
    if settings.redis_url is None:
        raise SetupError("Set CORRAG_REDIS_URL, or start the services with `corrag up`.")
    url = settings.redis_url.get_secret_value()
    if (parts := urlsplit(url)).scheme != "rediss":
        return url
    return parts._replace(query=urlencode(_VERIFIED | dict(parse_qsl(parts.query)))).geturl()


def events_key(job_id: str) -> str:
    return f"corrag:events:{job_id}"


def alive_key(service: str) -> str:
    return f"corrag:alive:{service}"


def job_of(task_id: str) -> str:
    return task_id.partition(".")[0]


def make_app(service: str, url: str) -> Celery:
    app = Celery(service, broker=url.replace("unix://", "redis+socket://", 1))
    tcp = not url.startswith("unix://")
    app.conf.update(
        accept_content=["json"],
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        # An acknowledgement that Redis fails to record would cost a worker that slot for good.
        broker_transport_options={"socket_timeout": SOCKET_SECONDS, "ack_emulation": False}
        | ({"socket_connect_timeout": SOCKET_SECONDS, "socket_keepalive": True} if tcp else {}),
        task_ignore_result=True,
        task_publish_retry_policy={"max_retries": 1},  # after that, the job's lease takes over
        # Messages are acknowledged on receipt: the job's lease is what survives a crash.
        task_acks_late=False,
        worker_enable_prefetch_count_reduction=False,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_prefetch_multiplier=1,
    )
    return app


class Bus:
    def __init__(self, service: str, settings: Settings) -> None:
        url = redis_url(settings)
        self.app = make_app(service, url)
        self.redis: Any = redis.Redis.from_url(
            url, socket_timeout=SOCKET_SECONDS, max_connections=10_000
        )

    def send(self, message: M, *routes: Route[M]) -> None:
        """Start a chain. Each task's result is the next one's message."""
        links = [
            self.app.signature(route.name).set(
                queue=route.queue, task_id=f"{message.job_id}.{uuid.uuid4().hex}", argsrepr="(...)"
            )
            for route in routes
        ]
        (chain(*links) if len(links) > 1 else links[0]).apply_async((pack(message),))

    def emit(self, job_id: str, event: str, **details: object) -> None:
        """Tell whoever follows the job. Events hold no text of a user or a document.

        One that is lost does no harm, since followers also watch the job's row.
        """
        key = events_key(job_id)
        with contextlib.suppress(redis.RedisError), self.redis.pipeline(transaction=False) as pipe:
            pipe.xadd(key, {"event": event, "data": json.dumps(details)}, maxlen=200)
            pipe.expire(key, _EVENT_SECONDS)
            pipe.execute()

    def waiting_jobs(self, queues: Sequence[str]) -> set[str]:
        """The jobs that have a message in one of these queues."""
        with self.redis.pipeline() as pipe:
            for queue in queues:
                pipe.lrange(queue, 0, -1)
            named = [_JOB_ID.search(item) for items in pipe.execute() for item in items]
        return {match[1].decode() for match in named if match}

    def drop_ended(self, queue: str, running: Callable[[set[str]], Collection[str]]) -> None:
        """Take out the messages of jobs that have ended. `running` says which have not."""
        items = self.redis.lrange(queue, 0, -1)[::-1]  # the oldest first, as `LREM` will look
        named = [(match[1].decode(), item) for item in items if (match := _JOB_ID.search(item))]
        kept = running({job_id for job_id, _ in named})
        with self.redis.pipeline(transaction=False) as pipe:
            for item in (item for job_id, item in named if job_id not in kept):
                pipe.lrem(queue, -1, item)
            pipe.execute()

    def show_alive(self, service: str, replica: str) -> None:
        now, replicas = time.time(), _replicas_key(service)
        with self.redis.pipeline(transaction=False) as pipe:
            pipe.set(alive_key(service), 1, ex=_ALIVE_SECONDS)
            pipe.zadd(replicas, {replica: now + _ALIVE_SECONDS})
            pipe.zremrangebyscore(replicas, 0, now)
            pipe.execute()

    def is_alive(self, service: str) -> bool:
        return bool(self.redis.exists(alive_key(service)))

    def replicas(self, service: str) -> int:
        return int(self.redis.zcount(_replicas_key(service), time.time(), "+inf"))


def _replicas_key(service: str) -> str:
    return f"corrag:replicas:{service}"


def pack(message: Message) -> str:
    stamp = {"trace": trace_context(), "sent": time.time()}
    return message.model_copy(update=stamp).model_dump_json()

"""What `corrag doctor` checks."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import httpx
from sqlalchemy import text

from corrag.bus import Bus
from corrag.errors import CorragError, SetupError
from corrag.models.catalog import Task
from corrag.routes import QUEUES, WORKERS
from corrag.settings import Settings
from corrag.store.database import Database
from corrag_cli.common import connect

_LEAST_FREE_GB = 0.5
_MODELS: tuple[Task, ...] = ("embed", "rerank", "entail")
_MODEL_FIXES = {
    401: "Check CORRAG_LLM_API_KEY.",
    403: "Check CORRAG_LLM_API_KEY, and that it may use this model.",
    404: "Check CORRAG_LLM_MODEL, and that CORRAG_LLM_BASE_URL ends in /v1.",
    429: "The provider limits this key. Lower CORRAG_LLM_CONCURRENCY, or raise the quota.",
}


@dataclass(frozen=True)
class Finding:
    name: str
    state: Literal["ok", "failed", "skipped"]
    detail: str
    fix: str = ""


class Skip(Exception):
    pass


def run_checks(settings: Settings, data_dir: Path | None) -> Iterable[Finding]:
    remote = data_dir is None and "CORRAG_URL" in os.environ
    start = "Run `corrag up`; `corrag status` and logs/ in the data folder say more."
    yield _check("gateway", partial(_gateway, data_dir), start)
    yield from _queues(settings, remote)
    fix = "Check CORRAG_DATABASE_URL. `corrag up` creates and migrates the database."
    yield _check("database", partial(_database, settings, remote), fix)
    fix = "Check CORRAG_QDRANT_URL and the retrieve service's log. `corrag reindex` rebuilds it."
    yield _check("index", partial(_index, data_dir), fix)
    if not remote:
        yield _check("disk", partial(_disk, settings.data_dir), "Free some space.")
        for task in _MODELS:
            yield _check(f"{task} model", partial(_model, settings, task), "Run `corrag prepare`.")
    yield _language_model(settings)


def _check(name: str, probe: Callable[[], str], fix: str) -> Finding:
    """A driver's message may hold a password, so only its type is shown."""
    try:
        return Finding(name, "ok", probe())
    except Skip as reason:
        return Finding(name, "skipped", str(reason))
    except Exception as error:
        cause = str(error) if isinstance(error, CorragError) else type(error).__name__
        return Finding(name, "failed", cause, fix)


def _gateway(data_dir: Path | None) -> str:
    with connect(data_dir, timeout=10) as client:
        role = client.me().role
        client.check_ready()
    return f"ready; the key's role is {role}"


def _queues(settings: Settings, remote: bool) -> Iterator[Finding]:
    if settings.redis_url is None:
        why = "CORRAG_REDIS_URL is not set here" if remote else "`corrag up` starts its own"
        yield Finding("redis", "skipped", why)
        return
    bus = Bus("doctor", settings)
    fix = "Check CORRAG_REDIS_URL, and that Redis runs with maxmemory-policy noeviction."
    yield (redis := _check("redis", partial(_redis, bus), fix))
    for queue in QUEUES if redis.state == "ok" else ():
        service = queue if queue in WORKERS else "retrieve"
        fix = f"Read the {service} service's log, and start it: python -m corrag_{service}"
        yield _check(f"queue {queue}", partial(_consumers, bus, queue, service), fix)


def _redis(bus: Bus) -> str:
    info = bus.redis.info()
    if info.get("maxmemory") and info.get("maxmemory_policy") != "noeviction":
        raise SetupError("It may evict queued messages.")
    return f"version {info['redis_version']}, {info['used_memory_human']} in use"


def _consumers(bus: Bus, queue: str, service: str) -> str:
    waiting = bus.redis.llen(queue)
    if not (replicas := bus.replicas(service)):
        raise SetupError(f"No consumer, and {waiting} waiting.")
    return f"{replicas} consuming, {waiting} waiting"


def _database(settings: Settings, remote: bool) -> str:
    if settings.database_url is None:
        if remote:
            raise Skip("CORRAG_DATABASE_URL is not set here")
        if not (settings.data_dir / "corrag.db").exists():
            raise SetupError(f"There is none in {settings.data_dir}.")
    with Database.of(settings).read() as connection:
        version = connection.scalar(text("SELECT version_num FROM alembic_version"))
        return f"{connection.dialect.name}, schema {version}"


def _index(data_dir: Path | None) -> str:
    try:
        client = connect(data_dir, timeout=20)
        filled = [one.name for one in client.collections() if one.documents]
    except CorragError:
        raise Skip("it is reached through the gateway") from None
    if not filled:
        raise Skip("no collection has documents yet")
    client.search(filled[0], "test", k=1)
    return "a search works"


def _disk(folder: Path) -> str:
    existing = next(one for one in [folder.absolute(), *folder.absolute().parents] if one.exists())
    if (free := shutil.disk_usage(existing).free / 1e9) < _LEAST_FREE_GB:
        raise SetupError(f"{free:.1f} GB are free in {existing}.")
    return f"{free:.0f} GB free"


def _model(settings: Settings, task: Task) -> str:
    if task == "embed" and settings.embed_base_url:
        raise Skip("a server embeds, and the search above used it")
    if not (spec := settings.model(task)).folder.exists():
        raise SetupError(f"{spec.source} is not in {settings.cache_dir}.")
    return f"{spec.source} ({spec.precision})"


def _language_model(settings: Settings) -> Finding:
    """One short call, dropped once its reply begins."""
    name, key = "language model", settings.llm_api_key
    if settings.llm_model is None:
        return Finding(name, "skipped", "CORRAG_LLM_MODEL is not set, so answers are quoted")
    url = f"{(settings.llm_base_url or 'https://api.openai.com/v1').rstrip('/')}/chat/completions"
    body = {
        "model": settings.llm_model,
        "messages": [{"role": "user", "content": "Say OK."}],
        "stream": True,
    }
    headers = {"Authorization": f"Bearer {key.get_secret_value() if key else 'none'}"}
    try:
        with httpx.stream(
            "POST", url, json=body, headers=headers, timeout=settings.llm_timeout
        ) as reply:
            status = reply.status_code
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        fix = "Check CORRAG_LLM_BASE_URL, and that the server runs."
        return Finding(name, "failed", type(error).__name__, fix)
    if status == httpx.codes.OK:
        return Finding(name, "ok", settings.llm_model)
    return Finding(
        name, "failed", f"HTTP {status}", _MODEL_FIXES.get(status, "Read the server's log.")
    )

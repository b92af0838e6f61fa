"""A run from start to end: the checks, the scratch collection and the Locust process."""

import os
import signal
import subprocess
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from corrag import schemas
from corrag.bus import Bus
from corrag.client import Client
from corrag.errors import InvalidInput, Unavailable
from corrag.settings import Settings
from corrag_cli import files
from corrag_cli.common import connect, err
from corrag_cli.doctor import settings_in_force
from corrag_cli.load.inputs import MANUALS
from corrag_cli.load.plan import Plan
from corrag_cli.load.report import Report, Step, summarise
from corrag_cli.simulation.behaviour import MODEL

_CALLERS_OF_THE_MODEL = ("gateway", "generate")
_SEARCHERS = ("gateway", "retrieve")
_OWN_CPU_LIMIT = 0.8


def run(plan: Plan, rate: float | None, spend_tokens: bool) -> Report:
    settings = settings_in_force(plan.data_dir)
    with connect(plan.data_dir) as client:
        remote = plan.data_dir is None and "CORRAG_URL" in os.environ
        notes = model_notes(plan.service, None if remote else settings, spend_tokens)
        for note in notes:
            err.print(note)
        replicas = _replicas(plan.service, settings)
        plan.tenant = client.me().tenant
        with _scratch_collection(client, plan.service) as plan.collection:
            steps = _swarm(plan)
    if any(one.own_cpu > _OWN_CPU_LIMIT for one in steps):
        notes.append("Making the load took a whole core, so the service may be faster than this.")
    return summarise(plan.service, steps, replicas, rate).model_copy(update={"notes": notes})


def model_notes(service: str, settings: Settings | None, spend_tokens: bool) -> list[str]:
    """Refuses to call a model that may charge. `settings` is None where they cannot be read."""
    if service not in _CALLERS_OF_THE_MODEL:
        return []
    if settings and settings.llm_model is None:
        return ["No language model is set, so answers are quoted. See `corrag simulate`."]
    host = urlsplit(settings.llm_base_url or "").hostname if settings else None
    model = f"the model {settings.llm_model}" if settings else "that stack's model, if it has one"
    if settings and settings.llm_model == MODEL:
        return ["The language model is a simulation."]
    if not spend_tokens and host not in ("127.0.0.1", "localhost", "::1"):
        raise InvalidInput(
            f"Each request would call {model}, which may cost money. Pass --spend-tokens, or run "
            "the stack on `corrag simulate`."
        )
    return [f"Each request calls {model}, and spends its tokens."]


def _replicas(service: str, settings: Settings) -> int:
    replicas = 1 if service == "gateway" else Bus("loadtest", settings).replicas(service)
    if not replicas:
        raise Unavailable(f"No {service} service reads its queue. `corrag doctor` shows why.")
    return replicas


@contextmanager
def _scratch_collection(client: Client, service: str) -> Iterator[str]:
    name = f"loadtest-{uuid.uuid4().hex[:8]}"
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it is removed then too
    client.put_collection(name)
    try:
        held = MANUALS if service in _SEARCHERS else MANUALS[:1]
        manuals = [
            schemas.NewDocument(id=one.title, title=one.title, text=one.text) for one in held
        ]
        files.await_indexing(client, [client.add(name, manuals)], err)
        yield name
    finally:
        client.delete_collection(name)


def _swarm(plan: Plan) -> list[Step]:
    command = [sys.executable, "-m", "corrag_cli.load.swarm"]
    with err.status(f"Driving {plan.service} for {plan.seconds:g} s"):
        done = subprocess.run(
            command, input=plan.model_dump_json(), stdout=subprocess.PIPE, text=True
        )
    if done.returncode:
        raise Unavailable("The load test stopped early, for the reason above.")
    return [Step.model_validate_json(line) for line in done.stdout.splitlines()]

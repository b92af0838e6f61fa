"""Applies a collection's calibration, and the arm of its running experiment, to a question."""

import hashlib
import threading
from dataclasses import dataclass
from typing import Any

from cachetools import TTLCache, cached
from sqlalchemy import Connection, insert, select

from corrag.errors import Forbidden
from corrag.messages import Ask
from corrag.schemas import Options
from corrag.schemas.experiments import Arm, ExperimentRequest
from corrag.schemas.feedback import Calibration
from corrag.settings import Policy
from corrag.store.database import Database
from corrag.store.schema.feedback import calibrations, experiments, trials

_STALE_SECONDS = 1
"""How long another gateway may take to notice a change."""


@dataclass(frozen=True)
class Tuning:
    calibration: Calibration | None
    experiment_id: int | None
    arms: list[Arm]


@cached(TTLCache(4_096, _STALE_SECONDS), lock=threading.Lock())
def tuning_of(database: Database, collection_id: int) -> Tuning:
    latest = select(calibrations.c.body).filter_by(collection_id=collection_id)
    running = select(experiments).filter_by(collection_id=collection_id, stopped=None)
    with database.read() as connection:
        body = connection.scalar(latest.order_by(calibrations.c.id.desc()).limit(1))
        row = connection.execute(running).first()
    arms = ExperimentRequest(**row.plan).arms if row else []
    return Tuning(Calibration(**body) if body else None, row.id if row else None, arms)


def tuned(database: Database, ask: Ask, options: Options, may_weaken: bool) -> Policy:
    """A question that sets an option under test stays out of the experiment."""
    tuning, own = tuning_of(database, ask.scope.collection_id), _given(options)
    changes = tuning.calibration.model_dump() if tuning.calibration else {}
    if not may_weaken and own.get("threshold", 1) < changes.get("threshold", 0):
        raise Forbidden("Only an admin key may weaken the checks (options.threshold).")
    varied = {name for arm in tuning.arms for name in _given(arm.options)}
    if tuning.experiment_id is not None and not varied & own.keys():
        position = arm_of(
            tuning.experiment_id, unit_of(ask.user_id, ask.conversation_id), len(tuning.arms)
        )
        changes |= _given(tuning.arms[position].options) | {"arm": (tuning.experiment_id, position)}
    return ask.policy.model_copy(update=changes | own)


def enrol(connection: Connection, ask: Ask) -> None:
    if ask.policy.arm:
        experiment_id, arm = ask.policy.arm
        row = {"job_id": ask.job_id, "experiment_id": experiment_id, "arm": arm}
        connection.execute(insert(trials), row)


def unit_of(user_id: str | None, conversation_id: str) -> str:
    """What stays in one arm: a user or, with none, a conversation."""
    return f"user:{user_id}" if user_id else f"conversation:{conversation_id}"


def arm_of(experiment_id: int, unit: str, arms: int) -> int:
    return int.from_bytes(hashlib.sha256(f"{experiment_id} {unit}".encode()).digest()) % arms


def _given(options: Options) -> dict[str, Any]:
    return options.model_dump(exclude_none=True)

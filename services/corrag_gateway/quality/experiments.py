"""Starting, stopping and reporting experiments."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Path
from sqlalchemy import bindparam, insert, select, update

from corrag import schemas
from corrag.errors import InvalidInput, NotFound
from corrag.schemas.experiments import Experiment, ExperimentRequest, Report
from corrag.store.collections import line_up
from corrag.store.schema import jobs
from corrag.store.schema.feedback import experiments, ratings, trials
from corrag_gateway.access import Admin
from corrag_gateway.backend import Backend, Services
from corrag_gateway.documents import Name
from corrag_gateway.quality.trials import Trial, measures_of
from corrag_gateway.quality.tuning import tuning_of, unit_of

router = APIRouter(prefix="/collections/{collection}/experiments", tags=["feedback"])

ExperimentName = Annotated[schemas.CollectionName, Path()]
_BATCH = 500


@router.post("", status_code=201)
def start_experiment(
    collection: Name, body: ExperimentRequest, caller: Admin, backend: Services
) -> Experiment:
    """Split the collection's users between the arms, from the next question on."""
    _check(backend, body)
    collection_id = caller.collection(backend, collection).id
    row = {"collection_id": collection_id, "name": body.name, "plan": body.model_dump()}
    with backend.database.write() as connection:
        line_up(connection, collection_id)
        for other in connection.execute(select(experiments).filter_by(collection_id=collection_id)):
            if other.stopped is None:
                raise InvalidInput(f"The experiment {other.name!r} is running. Stop it first.")
            if other.name == body.name:
                raise InvalidInput(f"There has been an experiment {body.name!r}. Pick a new name.")
        connection.execute(insert(experiments), row | {"started": time.time()})
    tuning_of.cache_clear()
    return _described(_find(backend, collection_id, body.name))


@router.get("")
def list_experiments(collection: Name, caller: Admin, backend: Services) -> list[Experiment]:
    query = select(experiments).filter_by(collection_id=caller.collection(backend, collection).id)
    with backend.database.read() as connection:
        return [_described(row) for row in connection.execute(query.order_by(experiments.c.id))]


@router.post("/{name}/stop")
def stop_experiment(
    collection: Name, name: ExperimentName, caller: Admin, backend: Services
) -> Experiment:
    found = _find(backend, caller.collection(backend, collection).id, name)
    with backend.database.write() as connection:
        running = update(experiments).filter_by(id=found.id, stopped=None)
        connection.execute(running.values(stopped=time.time()))
    tuning_of.cache_clear()
    return _described(_find(backend, found.collection_id, name))


@router.get("/{name}")
def report_experiment(
    collection: Name, name: ExperimentName, caller: Admin, backend: Services
) -> Report:
    from corrag_gateway.quality.statistics import report  # SciPy is large, and seldom needed

    found = _find(backend, caller.collection(backend, collection).id, name)
    while _measure_some(backend, found.id):
        pass
    return report(_described(found), list(_trials(backend, found.id)))


def _check(backend: Backend, plan: ExperimentRequest) -> None:
    if len({arm.name for arm in plan.arms}) < len(plan.arms):
        raise InvalidInput("arms: each needs a name of its own.")
    for arm in plan.arms:
        needs_model = arm.options.scorer == "judge" or arm.options.retrieval is False
        if needs_model and backend.settings.llm_model is None:
            raise InvalidInput(
                f"The arm {arm.name!r} needs a language model. Set CORRAG_LLM_MODEL."
            )


def _find(backend: Backend, collection_id: int, name: str) -> Any:
    query = select(experiments).filter_by(collection_id=collection_id, name=name)
    with backend.database.read() as connection:
        if row := connection.execute(query).first():
            return row
    raise NotFound(f"There is no experiment {name!r} in this collection.")


def _described(row: Any) -> Experiment:
    stopped = row.stopped and datetime.fromtimestamp(row.stopped, UTC)
    return Experiment(
        **row.plan, started_at=datetime.fromtimestamp(row.started, UTC), stopped_at=stopped
    )


def _measure_some(backend: Backend, experiment_id: int) -> bool:
    """So that each answer is read once, however often the report is asked for."""
    new = trials.c.experiment_id == experiment_id, trials.c.measures.is_(None)
    query = select(*jobs.c["id", "result", "error"]).join(trials).limit(_BATCH)
    with backend.database.read() as connection:
        rows = connection.execute(query.where(*new, jobs.c.state != "running")).all()
    if rows:
        values = [{"key": row.id, "measures": measures_of(row.result, row.error)} for row in rows]
        with backend.database.write() as connection:
            connection.execute(update(trials).where(trials.c.job_id == bindparam("key")), values)
    return bool(rows)


def _trials(backend: Backend, experiment_id: int) -> Iterator[Trial]:
    query = select(trials, *jobs.c["user_id", "conversation_id"], *ratings.c["rating", "review"])
    query = query.select_from(trials.join(jobs).outerjoin(ratings)).order_by(jobs.c.created)
    with backend.database.read() as connection:
        for row in connection.execute(query.where(trials.c.experiment_id == experiment_id)):
            said = {"satisfaction": row.rating, "safety": row.review and row.review["safety"]}
            measures = (row.measures or {}) | {name: said[name] for name in said if said[name]}
            yield Trial(row.arm, unit_of(row.user_id, row.conversation_id), measures)

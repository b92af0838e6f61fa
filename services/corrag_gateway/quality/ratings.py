"""Users' ratings, and the reviewers' queue."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from corrag import schemas
from corrag.errors import NotFound
from corrag.groups import covers
from corrag.messages import Ask
from corrag.metrics import ARM_LABELS, histogram
from corrag.schemas.feedback import Case, Feedback, Review
from corrag.store.schema import collections, jobs
from corrag.store.schema.feedback import ratings
from corrag_gateway.access import Admin, Asker, Caller
from corrag_gateway.backend import Backend, Services
from corrag_gateway.documents import Name

router = APIRouter(tags=["feedback"])

AnswerId = Annotated[schemas.Identifier, Path()]
Limit = Annotated[int, Query(ge=1, le=500)]
_STARS = range(1, 6)
_ASPECTS = ("accuracy", "safety", "completeness")
_RATINGS = histogram("corrag_rating", "Users' first ratings.", _STARS, arm=ARM_LABELS)
_REVIEWS = histogram(
    "corrag_review", "Reviewers' first ratings.", _STARS, aspect=_ASPECTS, arm=ARM_LABELS
)
_NO_ANSWER = "There is no such answer. Answers are kept for CORRAG_JOB_DAYS days."
_BATCH = 100


@router.put("/answers/{answer_id}/feedback")
def rate_answer(answer_id: AnswerId, body: Feedback, caller: Asker, backend: Services) -> Feedback:
    """Rate an answer from 1 to 5. A second rating takes the place of the first."""
    job = caller.job(backend, answer_id)
    if job.kind != "ask" or job.result is None:
        raise NotFound(_NO_ANSWER)
    if _save(backend, answer_id, "rating", body.model_dump()):
        _RATINGS.labels(Ask.model_validate_json(job.message).policy.arm_label).observe(body.rating)
    return body


@router.get("/collections/{collection}/reviews")
def review_queue(
    collection: Name, caller: Admin, backend: Services, limit: Limit = 20
) -> list[Case]:
    """A random sample of the answers that have no review yet. It is the same until they get one."""
    here = jobs.c.collection_id == caller.collection(backend, collection).id
    found = _cases(backend, caller, here, ratings.c.review.is_(None))
    return [case for case, _ in islice(found, limit)]


@router.put("/answers/{answer_id}/review")
def review_answer(answer_id: AnswerId, body: Review, caller: Admin, backend: Services) -> Review:
    """Rate an answer's accuracy, safety and completeness."""
    for _, ask in _cases(backend, caller, jobs.c.id == answer_id):
        if _save(backend, answer_id, "review", {"review": body.model_dump()}):
            for aspect in _ASPECTS:
                _REVIEWS.labels(aspect, ask.policy.arm_label).observe(getattr(body, aspect))
        return body
    raise NotFound(_NO_ANSWER)


@router.get("/collections/{collection}/ratings")
def list_ratings(
    collection: Name,
    caller: Admin,
    backend: Services,
    after: Annotated[schemas.Line, Query(description="The last id of the page before.")] = "",
    limit: Limit = 100,
) -> list[Case]:
    """The answers that have a rating or a review, by id."""
    here = jobs.c.collection_id == caller.collection(backend, collection).id
    found = _cases(backend, caller, here, ratings.c.job_id > after)
    return [case for case, _ in islice(found, limit)]


def _cases(backend: Backend, caller: Caller, *conditions: Any) -> Iterator[tuple[Case, Ask]]:
    """In the order of their ids, which are random."""
    query = select(*jobs.c["id", "message", "result"], *ratings.c["rating", "comment", "review"])
    query = query.add_columns(collections.c.name).select_from(jobs.outerjoin(ratings))
    query = query.join(collections, collections.c.id == jobs.c.collection_id)
    answered = jobs.c.tenant == caller.tenant, jobs.c.kind == "ask", jobs.c.result.is_not(None)
    query, last = query.where(*answered, *conditions).order_by(jobs.c.id).limit(_BATCH), ""
    while True:
        with backend.database.read() as connection:
            rows = connection.execute(query.where(jobs.c.id > last)).all()
        for row in rows:
            ask = Ask.model_validate_json(row.message)
            if caller.grant.reaches(row.name) and covers(caller.groups, ask.scope.groups):
                answer = schemas.Answer.model_validate_json(row.result)
                said = {"rating": row.rating, "comment": row.comment or "", "review": row.review}
                yield Case(id=row.id, question=ask.question, answer=answer, **said), ask
        if len(rows) < _BATCH:
            return
        last = rows[-1].id


def _save(backend: Backend, job_id: str, column: str, values: dict[str, Any]) -> bool:
    """True if that column had no value before."""
    statement = backend.database.upsert(ratings).values(job_id=job_id, **values)
    try:
        with backend.database.write() as connection:
            before = connection.scalar(select(ratings.c[column]).filter_by(job_id=job_id))
            connection.execute(
                statement.on_conflict_do_update(index_elements=["job_id"], set_=values)
            )
    except IntegrityError:  # erased meanwhile
        raise NotFound(_NO_ANSWER) from None
    return before is None

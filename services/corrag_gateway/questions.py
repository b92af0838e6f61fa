"""Ask, search and verify."""

import contextlib
import uuid
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy.exc import SQLAlchemyError

from corrag import routes, schemas
from corrag.errors import InvalidInput, Unavailable
from corrag.messages import Ask, Search, Verify
from corrag.routes import M, Route
from corrag.store import jobs
from corrag_gateway.access import Asker, Caller
from corrag_gateway.admission import admit
from corrag_gateway.backend import Backend, LostSight, Services
from corrag_gateway.choices import resume_clarified
from corrag_gateway.jobs import accepted
from corrag_gateway.quality.tuning import enrol, tuned
from corrag_gateway.resends import IdempotencyKey, Note, Receipt, no_note

router = APIRouter(tags=["questions"])


@router.post("/ask", response_model=schemas.Answer, responses={202: {"model": schemas.Job}})
async def ask(
    request: schemas.AskRequest,
    caller: Asker,
    backend: Services,
    wait: Annotated[bool, Query(description="False: return a job to poll or follow.")] = True,
    idempotency_key: IdempotencyKey = None,
) -> Response:
    """Answer a question from a collection, or say why it has no answer."""
    if wait:
        return _json(await answer_json(backend, caller, request, idempotency_key))
    receipt = Receipt(backend.database, caller.key_id, idempotency_key)
    return await accepted(backend, caller.tenant, await _start(backend, caller, request, receipt))


@router.post("/search", response_model=schemas.SearchResult)
async def search(request: schemas.SearchRequest, caller: Asker, backend: Services) -> Response:
    """The passages that fit a query best."""
    return _json(await search_json(backend, caller, request))


@router.post("/verify", response_model=schemas.Verification)
async def verify(request: schemas.VerifyRequest, caller: Asker, backend: Services) -> Response:
    """Check each sentence of an answer against the evidence given."""
    return _json(await verify_json(backend, caller, request))


async def answer_json(
    backend: Backend,
    caller: Caller,
    request: schemas.AskRequest,
    idempotency_key: str | None = None,
) -> str:
    receipt = Receipt(backend.database, caller.key_id, idempotency_key)
    job_id = await _start(backend, caller, request, receipt)
    return (await backend.wait(caller.tenant, job_id)).result or ""


async def search_json(backend: Backend, caller: Caller, request: schemas.SearchRequest) -> str:
    scope = await run_in_threadpool(caller.scope, backend, request.collection, request.filter)
    message = Search(scope=scope, query=request.query, k=request.k)
    return await _result(backend, caller.tenant, "search", message, routes.SEARCH)


async def verify_json(backend: Backend, caller: Caller, request: schemas.VerifyRequest) -> str:
    return await _result(backend, caller.tenant, "verify", Verify(request=request), routes.VERIFY)


async def _start(
    backend: Backend, caller: Caller, request: schemas.AskRequest, receipt: Receipt
) -> str:
    submit = partial(submit_question, backend, caller, request)
    return await run_in_threadpool(receipt.once, partial(request.model_dump, mode="json"), submit)


def submit_question(
    backend: Backend, caller: Caller, request: schemas.AskRequest, note: Note = no_note
) -> str:
    policy = caller.policy(backend, request.options)
    if backend.settings.llm_model is None and (policy.scorer == "judge" or not policy.retrieval):
        raise InvalidInput("These options need a language model. Set CORRAG_LLM_MODEL.")
    message = Ask(
        question=request.question,
        scope=caller.scope(backend, request.collection, request.filter),
        policy=policy,
        user_id=caller.user(request.user_id),
        owner=caller.owner(request.user_id),
        conversation_id=request.conversation_id or uuid.uuid4().hex,
        choice=request.choice,
        history=request.history,
    )
    may_weaken = caller.grant.has_role("admin")
    message.policy = tuned(backend.database, message, request.options, may_weaken)
    if request.conversation_id:
        last = backend.jobs.latest(caller.tenant, message.owner, request.conversation_id)
        message = resume_clarified(message, last)
    whose = message.model_dump(include={"user_id", "owner", "conversation_id"})
    whose["collection_id"] = message.scope.collection_id
    timeout = backend.settings.question_timeout
    with backend.database.write() as connection:
        message = jobs.create(connection, caller.tenant, "ask", message, timeout, **whose)
        note(connection, message.job_id)
        enrol(connection, message)
        admit(backend, connection, message.job_id)
    backend.dispatch(message, routes.RECALL)
    return message.job_id


async def call(
    backend: Backend, tenant: str, kind: jobs.Kind, message: M, route: Route[M]
) -> Response:
    """One task's result, as a reply."""
    return _json(await _result(backend, tenant, kind, message, route))


async def _result(
    backend: Backend, tenant: str, kind: jobs.Kind, message: M, route: Route[M]
) -> str:
    """Nobody can come back for it, so its job is not kept."""

    def submit() -> str:
        with backend.database.write() as connection:
            sent = jobs.create(connection, tenant, kind, message, backend.settings.question_timeout)
            admit(backend, connection, sent.job_id)
        backend.dispatch(sent, route)
        return sent.job_id

    job_id = await run_in_threadpool(submit)
    try:
        return (await backend.wait(tenant, job_id)).result or ""
    except LostSight as lost:
        raise Unavailable(lost.cause) from lost
    finally:
        with contextlib.suppress(SQLAlchemyError):  # the coordinator drops it later
            await run_in_threadpool(backend.jobs.forget, job_id)


def _json(body: str) -> Response:
    return Response(body, media_type="application/json")

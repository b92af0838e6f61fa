"""`/v1/chat/completions` and `/v1/models`."""

import json
import logging
import time
from collections.abc import AsyncIterator
from typing import Any

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from sse_starlette import EventSourceResponse

from corrag import schemas
from corrag_gateway.access import Asker
from corrag_gateway.backend import Backend, Services
from corrag_gateway.chat.bodies import ChatRequest
from corrag_gateway.chat.errors import openai_error
from corrag_gateway.chat.markdown import as_markdown
from corrag_gateway.documents import Name, get_collection, list_collections
from corrag_gateway.problems import problem_of
from corrag_gateway.questions import answer_json, submit_question

router = APIRouter(tags=["OpenAI protocol"])

Json = dict[str, Any]
_log = logging.getLogger("corrag.gateway")


@router.get("/models")
def list_models(caller: Asker, backend: Services) -> Json:
    """The collections that the key may ask."""
    return {"object": "list", "data": [_model(one) for one in list_collections(caller, backend)]}


@router.get("/models/{collection}")
def get_model(collection: Name, caller: Asker, backend: Services) -> Json:
    return _model(get_collection(collection, caller, backend))


@router.post("/chat/completions", responses={200: {"content": {"text/event-stream": {}}}})
async def complete_chat(request: ChatRequest, caller: Asker, backend: Services) -> Response:
    """Answer the user's last message. Nothing is streamed before it has been checked."""
    asked = request.question()
    if request.stream:
        job_id = await run_in_threadpool(submit_question, backend, caller, asked)
        chunks = _chunks(backend, caller.tenant, job_id, request, asked.question)
        return EventSourceResponse(chunks, ping=10, sep="\n")
    answer = schemas.Answer.model_validate_json(await answer_json(backend, caller, asked))
    message = {"role": "assistant", "content": as_markdown(answer, asked.question), "refusal": None}
    choice = {"index": 0, "message": message, "finish_reason": "stop", "logprobs": None}
    body = _head("chat.completion", answer.id, request) | {"choices": [choice]}
    return JSONResponse(body | _usage(answer) | _details(answer))


async def _chunks(
    backend: Backend, tenant: str, job_id: str, request: ChatRequest, question: str
) -> AsyncIterator[str]:
    head = _head("chat.completion.chunk", job_id, request)

    def chunk(delta: Json, finish: str | None = None, **more: Any) -> str:
        choice = {"index": 0, "delta": delta, "finish_reason": finish, "logprobs": None}
        return json.dumps(head | {"choices": [choice]} | more)

    yield chunk({"role": "assistant", "content": ""})
    try:
        job = await backend.wait(tenant, job_id)
    except Exception as error:
        _log.exception("stream failed", extra={"job": job_id})
        yield json.dumps(openai_error(problem_of(error)))
        return
    answer = schemas.Answer.model_validate_json(job.result or "")
    for line in as_markdown(answer, question).splitlines(keepends=True):
        yield chunk({"content": line})
    yield chunk({}, "stop", **_details(answer))
    if request.stream_options and request.stream_options.include_usage:
        yield json.dumps(head | {"choices": []} | _usage(answer))
    yield "[DONE]"


def _head(kind: str, job_id: str, request: ChatRequest) -> Json:
    created = int(time.time())
    return {"id": f"chatcmpl-{job_id}", "object": kind, "created": created, "model": request.model}


def _usage(answer: schemas.Answer) -> Json:
    tokens = answer.usage.model_dump(include={"prompt_tokens", "completion_tokens"})
    return {"usage": tokens | {"total_tokens": sum(tokens.values())}}


def _details(answer: schemas.Answer) -> Json:
    whole = answer.model_dump(mode="json")
    return {"citations": whole["citations"], "corrag": whole}


def _model(collection: schemas.Collection) -> Json:
    return {"id": collection.name, "object": "model", "created": 0, "owned_by": "corrag"}

"""On OpenAI's paths, errors have OpenAI's shape, wherever they arose."""

from http import HTTPStatus
from typing import Any

from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from corrag.schemas import Problem
from corrag_gateway.problems import MEDIA_TYPE

_PATHS = ("/v1/chat/", "/v1/models")
_CODES = {401: "invalid_api_key", 404: "model_not_found", 429: "rate_limit_exceeded"}


def openai_error(problem: Problem) -> dict[str, Any]:
    kind = "server_error" if problem.status >= 500 else "invalid_request_error"
    code = _CODES.get(problem.status)
    return {"error": {"message": problem.detail, "type": kind, "param": None, "code": code}}


class OpenAIErrors:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith(_PATHS):
            return await self._app(scope, receive, send)
        held: dict[str, str] = {}

        async def reshaped(message: Message) -> None:
            headers = Headers(raw=message.get("headers", []))
            if headers.get("content-type") == MEDIA_TYPE:
                held.update(headers)
            elif held:
                problem = Problem.model_validate_json(message["body"])
                kept = {name: held[name] for name in held if not name.startswith("content-")}
                invalid = problem.status == HTTPStatus.UNPROCESSABLE_ENTITY
                status = HTTPStatus.BAD_REQUEST if invalid else problem.status
                await JSONResponse(openai_error(problem), status, kept)(scope, receive, send)
            else:
                await send(message)

        return await self._app(scope, receive, reshaped)

"""Errors as RFC 9457 problem documents."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from corrag.errors import CorragError, InvalidInput
from corrag.outages import explain
from corrag.schemas import Problem

MEDIA_TYPE = "application/problem+json"
DOCUMENTED: dict[int | str, dict[str, Any]] = {
    status: {
        "description": "A problem document.",
        "content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}},
    }
    for status in ("4XX", "5XX")
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "2"}}
_FAULTS_SHOWN = 5


def respond(problem: Problem, headers: Mapping[str, str] | None = None) -> Response:
    headers = {**_HEADERS.get(problem.status, {}), **(headers or {})}
    return Response(problem.model_dump_json(), problem.status, headers, MEDIA_TYPE)


def refuse(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        title = HTTPStatus(error.status_code).phrase
        problem = Problem(title=title, status=error.status_code, detail=error.detail)
        return respond(problem, error.headers)
    wait = known.retry_after if (known := explain(error)) else None
    return respond(problem_of(error), {"Retry-After": str(wait)} if wait else None)


def invalid(faults: Sequence[Any]) -> InvalidInput:
    """Names each field and what is wrong with it, and never repeats the value."""
    lines = [f"{_field(fault['loc'])}: {fault['msg']}" for fault in faults[:_FAULTS_SHOWN]]
    return InvalidInput("; ".join(lines).encode(errors="replace").decode())


def _field(path: Sequence[object]) -> str:
    return ".".join(str(part)[:60] for part in path if part != "body") or "body"


def problem_of(error: Exception) -> Problem:
    return (explain(error) or CorragError("The gateway failed. Its log has the details.")).problem()


def install(app: FastAPI) -> None:
    @app.exception_handler(CorragError)
    @app.exception_handler(HTTPException)
    async def known(_: Request, error: Exception) -> Response:
        return refuse(error)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        if isinstance(error.body, bytes):
            untyped = InvalidInput("Send the body with `Content-Type: application/json`.")
            return respond(untyped.problem())
        return respond(invalid(error.errors()).problem())

"""The knowledge graph."""

from typing import Any

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool

from corrag import routes
from corrag.messages.graph import Explore
from corrag.schemas.graph import (
    ConflictsRequest,
    GraphRequest,
    GraphResult,
    PathsRequest,
    RelationsRequest,
)
from corrag_gateway.access import Asker, Caller
from corrag_gateway.backend import Backend, Services
from corrag_gateway.questions import call

router = APIRouter(prefix="/graph", tags=["graph"])


@router.post("/relations", response_model=GraphResult)
async def relations(request: RelationsRequest, caller: Asker, backend: Services) -> Response:
    """An entity's facts, each with its source, and the conflicts among them."""
    return await _explore(backend, caller, "relations", request)


@router.post("/paths", response_model=GraphResult)
async def paths(request: PathsRequest, caller: Asker, backend: Services) -> Response:
    """The shortest chains of facts between two entities."""
    return await _explore(backend, caller, "paths", request)


@router.post("/conflicts", response_model=GraphResult)
async def conflicts(request: ConflictsRequest, caller: Asker, backend: Services) -> Response:
    """The facts that disagree, about one entity or in the whole collection."""
    return await _explore(backend, caller, "conflicts", request)


async def _explore(backend: Backend, caller: Caller, kind: str, request: GraphRequest) -> Response:
    scope = await run_in_threadpool(caller.scope, backend, request.collection, request.filter)
    fields: dict[str, Any] = {kind: request}
    message = Explore(scope=scope, **fields)
    return await call(backend, caller.tenant, "graph", message, routes.EXPLORE)

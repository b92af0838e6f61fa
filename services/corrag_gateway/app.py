"""The FastAPI application, and its probes."""

from fastapi import APIRouter, FastAPI
from fastapi.concurrency import run_in_threadpool
from redis import RedisError
from sqlalchemy.exc import SQLAlchemyError

from corrag import __version__
from corrag.bus import alive_key
from corrag.errors import Unavailable
from corrag.routes import WORKERS
from corrag.settings import Settings
from corrag_gateway import (
    documents,
    graph,
    jobs,
    keys,
    memory,
    parked,
    problems,
    questions,
    removal,
    tables,
)
from corrag_gateway.backend import Backend, Services
from corrag_gateway.chat import routes as chat
from corrag_gateway.chat.errors import OpenAIErrors
from corrag_gateway.guard import Guard
from corrag_gateway.mcp_server import mcp_app
from corrag_gateway.page import routes as page
from corrag_gateway.quality import calibration, experiments, ratings

probes = APIRouter(tags=["probes"])


@probes.get("/healthz")
async def healthz() -> dict[str, str]:
    """200 while this gateway runs."""
    return {"status": "ok"}


@probes.get("/readyz")
async def readyz(backend: Services) -> dict[str, str]:
    """200 once every service can work. The language model is never called."""
    try:
        alive = await backend.redis.mget([alive_key(service) for service in WORKERS])
        await run_in_threadpool(backend.collections.describe, "")
    except (RedisError, OSError):
        raise Unavailable("Redis cannot be reached.") from None
    except SQLAlchemyError:
        raise Unavailable("The database cannot be reached.") from None
    if waiting := [service for service, seen in zip(WORKERS, alive, strict=True) if not seen]:
        raise Unavailable(f"Waiting for: {', '.join(waiting)}.")
    return {"status": "ready"}


def create_app(settings: Settings) -> FastAPI:
    backend = Backend(settings)
    mcp = mcp_app(backend)
    app = FastAPI(
        lifespan=lambda _: mcp.router.lifespan_context(mcp),  # type: ignore[arg-type]
        title="corrag",
        summary="Answers from your documents, checked sentence by sentence.",
        version=__version__,
        docs_url=None,  # its script comes from a CDN, and this origin holds the page's key
        redoc_url=None,
        # FastAPI's own spans and logs hold paths, queries and exceptions' messages.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        responses=problems.DOCUMENTED,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.backend = backend
    problems.install(app)
    app.add_middleware(Guard, settings)
    app.add_middleware(OpenAIErrors)
    app.add_route("/mcp", mcp, ["POST"], name="mcp", include_in_schema=False)  # type: ignore[arg-type]
    for module in (questions, chat, memory, graph, documents, tables, jobs, parked, keys):
        app.include_router(module.router, prefix="/v1")
    for module in (removal, ratings, calibration, experiments):
        app.include_router(module.router, prefix="/v1")
    app.include_router(probes)
    app.include_router(page.router)
    return app

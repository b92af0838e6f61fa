"""Serves the page's files, and what only the page asks for."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from starlette.staticfiles import StaticFiles

from corrag.packs.loading import pack_names
from corrag_gateway.access import Asker
from corrag_gateway.backend import Services
from corrag_gateway.page import sign_in

router = APIRouter()
router.include_router(sign_in.router)

_FILES = StaticFiles(directory=Path(__file__).with_name("static"))
_POLICY = [
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "connect")),
    *(f"{name} 'none'" for name in ("base-uri", "form-action", "frame-ancestors", "trusted-types")),
    "require-trusted-types-for 'script'",  # with no policy allowed, no text can become markup
]
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # an upgrade never mixes old modules with new ones
}


@router.get("/", include_in_schema=False)
async def home(request: Request) -> Response:
    return await page_file("index.html", request)


@router.get("/page/{name:path}", include_in_schema=False)
async def page_file(name: str, request: Request) -> Response:
    response = await _FILES.get_response(name, request.scope)
    response.headers.update(_HEADERS)
    return response


@router.get("/v1/packs", tags=["documents"])
def list_packs(_: Asker, backend: Services) -> list[str]:
    """The packs that a collection can use."""
    return pack_names(backend.settings.packs_folder)

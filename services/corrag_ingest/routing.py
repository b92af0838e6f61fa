"""Which of a pack's routes a document serves."""

from corrag.documents import Document
from corrag.editions import stated_routes
from corrag.packs import Pack
from corrag.schemas import Metadata


def routes_of(document: Document, metadata: Metadata, pack: Pack) -> list[str]:
    """Those that its metadata states and the pack knows, or else those that its text touches."""
    known = {*pack.routes, "default"} if pack.routes else set()
    stated = [route for route in dict.fromkeys(stated_routes(metadata)) if route in known]
    return stated or pack.routes_of_document(document.title, document.text)

"""What a request may see."""

from pydantic import BaseModel

from corrag import schemas


class Scope(BaseModel):
    """The documents that a request may see."""

    tenant: str
    collection_id: int
    version: int
    """The collection's version, read before any retrieval."""
    filter: schemas.Metadata = {}
    pack: str = "general"
    groups: list[str] | None = None
    """The caller's access groups, sorted. None for a caller who may see every document."""

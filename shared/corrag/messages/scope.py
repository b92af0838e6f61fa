"""What a request may see."""

from pydantic import BaseModel

from corrag import schemas
from corrag.groups import covers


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

    def covers(self, other: "Scope") -> bool:
        """Whether what was drawn from the other's documents may be shown in this one."""
        return self.collection_id == other.collection_id and covers(self.groups, other.groups)

"""A look-up in the knowledge graph."""

from corrag.messages.base import Message
from corrag.messages.scope import Scope
from corrag.schemas.graph import ConflictsRequest, PathsRequest, RelationsRequest


class Explore(Message):
    """One of the three requests is set."""

    scope: Scope
    relations: RelationsRequest | None = None
    paths: PathsRequest | None = None
    conflicts: ConflictsRequest | None = None

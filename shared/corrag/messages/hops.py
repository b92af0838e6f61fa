"""A step along a chain of documents."""

from pydantic import BaseModel


class Hop(BaseModel):
    query: str
    entity: str = ""
    """The name that the hop before led to. Empty for the first hop."""
    document_id: str | None = None
    """Where its answer stands. None where none was found."""

"""The knowledge graph."""

from pydantic import BaseModel


class GraphFact(BaseModel):
    subject: str
    relation: str
    object: str
    document_id: str

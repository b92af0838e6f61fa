"""The knowledge graph."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, StringConstraints

from corrag.schemas.base import CollectionName, Metadata, Request, not_blank

Origin = Literal["table", "section", "triple", "prose"]
Name = Annotated[
    str, StringConstraints(max_length=200, pattern=r"^[^\x00]*$"), AfterValidator(not_blank)
]


class GraphFact(BaseModel):
    subject: str
    relation: str
    object: str
    document_id: str
    origin: Origin = "triple"
    period: str = ""
    context: str = Field("", description="What else its row or table says that it holds for.")
    unit: str = ""
    quote: str = Field("", description="The row, sentence or heading that states it.")
    section: str = ""
    page: int | None = None
    table_id: str | None = None
    row: int | None = None
    column: int | None = None
    source: str = Field("", description="What an imported triple names as its source.")


class Conflict(BaseModel):
    """Facts that give one subject different values, where only one can hold."""

    subject: str
    relation: str
    period: str
    facts: list[GraphFact]


class GraphRequest(Request):
    collection: CollectionName
    filter: Metadata = {}
    limit: int = Field(50, ge=1, le=500)


class RelationsRequest(GraphRequest):
    entity: Name
    relation: Name | None = None


class PathsRequest(GraphRequest):
    entity: Name
    target: Name
    max_hops: int = Field(3, ge=1, le=4)


class ConflictsRequest(GraphRequest):
    entity: Name | None = Field(None, description="If absent, the whole collection is searched.")


class GraphResult(BaseModel):
    facts: list[GraphFact] = []
    paths: list[list[GraphFact]] = []
    conflicts: list[Conflict] = []
    candidates: list[str] = Field([], description="The things that an ambiguous name may mean.")
    truncated: bool = Field(False, description="A limit was reached, so there may be more.")

"""Collections, their documents and tables, and search."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from corrag.schemas.base import (
    CollectionName,
    Identifier,
    Line,
    Metadata,
    Problem,
    Question,
    Request,
    Text,
)

MAX_DOCUMENTS_PER_REQUEST = 10_000


Pack = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_-]*$", max_length=50)]


class CollectionRequest(Request):
    """What is left out stays as it is."""

    pack: Pack | None = Field(None, description="`general` in a new collection.")
    graph_budget: int | None = Field(
        None,
        ge=0,
        le=10**9,
        description="How many model calls, in all, may read facts from prose. 0 at first.",
    )


class Collection(BaseModel):
    name: str
    pack: Pack
    version: int = Field(description="Grows with every change to the collection's documents.")
    documents: int
    graph_budget: int = 0
    graph_spent: int = Field(0, description="The model calls made so far to read facts from prose.")


class NewDocument(Request):
    id: Identifier
    title: Line = ""
    text: Text
    media_type: Identifier | None = Field(
        None, description="If absent, text is read as HTML, Markdown or plain text by its look."
    )
    metadata: Metadata = {}


class UploadRequest(Request):
    documents: list[NewDocument] = Field(min_length=1, max_length=MAX_DOCUMENTS_PER_REQUEST)


class Table(BaseModel):
    document_id: str
    table_id: str
    title: str
    columns: list[str]
    rows: list[list[str]]
    unit: str = ""
    notes: list[str] = []
    section: str = ""
    page: int | None = None
    total_rows: int = Field(description="More than the rows given, when this is one page of them.")
    offset: int = Field(0, description="The position of the first row given.")


class DocumentSummary(BaseModel):
    id: str
    title: str
    metadata: Metadata
    digest: str = Field(
        "", description="Of its content, title, media type and metadata, as uploaded."
    )
    state: Literal["keyword", "ready"] = Field(
        description="`keyword`: found by its words already, and still being embedded."
    )
    warnings: list[str]


class Document(DocumentSummary):
    text: str
    tables: list[Table]


class Section(BaseModel):
    document_id: str
    path: list[str]
    table_ids: list[str]


class SearchRequest(Request):
    collection: CollectionName
    query: Question
    k: int = Field(5, ge=1, le=100)
    filter: Metadata = {}


class Hit(BaseModel):
    document_id: str
    text: str
    score: float
    title: str = ""
    section: str = ""
    page: int | None = None


class SearchResult(BaseModel):
    hits: list[Hit]


class UploadedDocument(BaseModel):
    id: str
    state: Literal["received", "parsed", "keyword", "ready", "failed", "removed"]
    unchanged: bool = Field(description="The collection held this very document already.")
    error: Problem | None = None
    warnings: list[str] = []

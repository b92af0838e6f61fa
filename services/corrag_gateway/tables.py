"""Browsing a document's sections and tables."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Response

from corrag import schemas
from corrag.spreadsheets import csv_bytes
from corrag.table_views import PAGE_ROWS, public_table
from corrag_gateway.access import Asker
from corrag_gateway.backend import Services
from corrag_gateway.documents import Limit, Name, Offset

router = APIRouter(prefix="/collections/{collection}", tags=["tables"])

# A document's id may hold slashes, so it cannot be followed by more of the path.
DocumentId = Annotated[schemas.Identifier, Query()]
TableId = Annotated[schemas.Identifier, Path()]


@router.get("/sections")
def list_sections(
    collection: Name, document_id: DocumentId, caller: Asker, backend: Services
) -> list[schemas.Section]:
    """A document's sections in reading order, each with its tables."""
    found = caller.collection(backend, collection)
    return caller.library(backend).sections(found.id, document_id)


@router.get("/tables/{table_id}")
def get_table(
    collection: Name,
    table_id: TableId,
    document_id: DocumentId,
    caller: Asker,
    backend: Services,
    offset: Offset = 0,
    limit: Limit = PAGE_ROWS,
) -> schemas.Table:
    """One page of a table's rows."""
    found = caller.collection(backend, collection)
    return public_table(
        document_id, caller.library(backend).table(found.id, document_id, table_id), offset, limit
    )


@router.get(
    "/tables/{table_id}/csv",
    response_class=Response,
    responses={200: {"content": {"text/csv": {}}}},
)
def download_table(
    collection: Name, table_id: TableId, document_id: DocumentId, caller: Asker, backend: Services
) -> Response:
    """The whole table, as CSV that is safe to open in a spreadsheet."""
    found = caller.collection(backend, collection)
    table = caller.library(backend).table(found.id, document_id, table_id)
    body = csv_bytes([table.columns, *table.rows])
    return Response(
        body, 200, {"Content-Disposition": 'attachment; filename="table.csv"'}, "text/csv"
    )

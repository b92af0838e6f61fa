"""Reads the documents that a collection holds now."""

from typing import Any

from sqlalchemy import select

from corrag import schemas
from corrag.documents import Table
from corrag.errors import NotFound
from corrag.groups import Groups
from corrag.store.audiences import readable
from corrag.store.collections import LIVE
from corrag.store.database import Database
from corrag.store.schema import contents, passages, revisions
from corrag.store.table_rows import load_tables
from corrag.table_views import public_table


class Library:
    def __init__(self, database: Database, groups: Groups = None) -> None:
        """To a caller with these groups, a document of other groups does not exist."""
        self._database, self._groups = database, groups

    def summaries(
        self, collection_id: int, offset: int, limit: int
    ) -> list[schemas.DocumentSummary]:
        query = (
            self._live(collection_id).order_by(revisions.c.document_id).offset(offset).limit(limit)
        )
        return [schemas.DocumentSummary(**_summary(row)) for row in self._database.rows(query)]

    def document(self, collection_id: int, document_id: str) -> schemas.Document:
        row = self._revision(collection_id, document_id, contents.c.text)
        views = [public_table(document_id, table) for table in self.tables(row.id)]
        return schemas.Document(**_summary(row), text=row.text, tables=views)

    def table(self, collection_id: int, document_id: str, table_id: str) -> Table:
        found = self.tables(self._revision(collection_id, document_id).id, table_id)
        if not found:
            raise NotFound(f"The document {document_id!r} has no table {table_id!r}.")
        return found[0]

    def tables(self, revision_id: int, table_id: str | None = None) -> list[Table]:
        return load_tables(self._database, revision_id, table_id)

    def sections(self, collection_id: int, document_id: str) -> list[schemas.Section]:
        query = select(passages.c.section, passages.c.table_id).order_by(passages.c.position)
        query = query.filter_by(revision_id=self._revision(collection_id, document_id).id)
        found: dict[tuple[str, ...], dict[str, None]] = {}
        for section, table_id in self._database.rows(query):
            found.setdefault(tuple(section), {}).update({table_id: None} if table_id else {})
        return [
            schemas.Section(document_id=document_id, path=list(path), table_ids=list(table_ids))
            for path, table_ids in found.items()
        ]

    def _revision(self, collection_id: int, document_id: str, *columns: Any) -> Any:
        query = self._live(collection_id).join(contents).add_columns(*columns)
        rows = self._database.rows(query.where(revisions.c.document_id == document_id))
        if not rows:
            raise NotFound(f"There is no document {document_id!r} in this collection.")
        return rows[0]

    def _live(self, collection_id: int) -> Any:
        live = (revisions.c.collection_id == collection_id, revisions.c.state.in_(LIVE))
        return select(revisions).where(*live, readable(self._groups))


def _summary(row: Any) -> dict[str, Any]:
    fields = ("title", "metadata", "digest", "state", "warnings")
    return {"id": row.document_id} | {name: getattr(row, name) for name in fields}

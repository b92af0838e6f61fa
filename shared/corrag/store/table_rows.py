"""Stores and loads a document's tables. A long one is never read all at once."""

from collections.abc import Sequence
from functools import partial

from sqlalchemy import Connection, func, insert, select

from corrag.documents import Table
from corrag.errors import NotFound
from corrag.store.database import Database
from corrag.store.schema import tables
from corrag.store.schema.pages import table_pages
from corrag.table_pages import attach, split


def store_tables(connection: Connection, revision_id: int, found: Sequence[Table]) -> None:
    for position, table in enumerate(found):
        key = {"revision_id": revision_id, "table_id": table.id}
        head, pages = split(table)
        connection.execute(
            insert(tables), {**key, "position": position, "body": head.model_dump_json()}
        )
        for number, body in enumerate(pages):
            connection.execute(insert(table_pages), {**key, "number": number, "body": body})


def load_tables(database: Database, revision_id: int, table_id: str | None = None) -> list[Table]:
    query = select(tables.c.body).filter_by(revision_id=revision_id).order_by(tables.c.position)
    counts = select(table_pages.c.table_id, func.count()).filter_by(revision_id=revision_id)
    with database.read() as connection:
        bodies = connection.scalars(
            query if table_id is None else query.filter_by(table_id=table_id)
        )
        found = [Table.model_validate_json(body) for body in bodies]
        pages = {row[0]: row[1] for row in connection.execute(counts.group_by("table_id"))}
    for table in (one for one in found if one.id in pages):
        attach(table, partial(_page, database, revision_id, table.id), pages[table.id])
    return found


def _page(database: Database, revision_id: int, table_id: str, number: int) -> str:
    query = select(table_pages.c.body).filter_by(
        revision_id=revision_id, table_id=table_id, number=number
    )
    with database.read() as connection:
        body: str | None = connection.scalar(query)
    if body is None:
        raise NotFound("The table's document was replaced or deleted while it was being read.")
    return body

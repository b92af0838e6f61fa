"""Collections, and the version that changes whenever their documents do."""

import secrets
from dataclasses import dataclass

from sqlalchemy import Connection, func, select, update

from corrag import schemas
from corrag.errors import NotFound
from corrag.groups import Groups
from corrag.store.audiences import readable
from corrag.store.database import Database
from corrag.store.schema import collections, revisions

LIVE = ("keyword", "ready")
"""The states in which a revision is the document."""


@dataclass(frozen=True)
class CollectionRow:
    id: int
    tenant: str
    name: str
    pack: schemas.Pack
    version: int


class Collections:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(
        self,
        tenant: str,
        name: str,
        pack: schemas.Pack | None = None,
        graph_budget: int | None = None,
    ) -> CollectionRow:
        """Create it if need be. What is not given, an existing one keeps."""
        statement = self._database.upsert(collections).values(
            tenant=tenant, name=name, pack=pack or "general", version=secrets.randbits(40)
        )
        statement = statement.on_conflict_do_update(
            index_elements=["tenant", "name"],
            set_={"pack": pack or collections.c.pack, "version": collections.c.version + 1},
            where=collections.c.pack != (pack or collections.c.pack),
        )
        with self._database.write() as connection:
            connection.execute(statement)
            if graph_budget is not None:
                named = update(collections).filter_by(tenant=tenant, name=name)
                connection.execute(named.values(graph_budget=graph_budget))
        return self.get(tenant, name)

    def get(self, tenant: str, name: str) -> CollectionRow:
        query = select(*collections.c["id", "tenant", "name", "pack", "version"])
        query = query.filter_by(tenant=tenant, name=name)
        with self._database.read() as connection:
            row = connection.execute(query).mappings().first()
        if row is None:
            raise NotFound(f"There is no collection {name!r}. Add a document to create it.")
        return CollectionRow(**row)

    def version(self, collection_id: int) -> int:
        with self._database.read() as connection:
            query = select(collections.c.version).filter_by(id=collection_id)
            return int(connection.execute(query).scalar_one())

    def describe(
        self, tenant: str, name: str | None = None, groups: Groups = None
    ) -> list[schemas.Collection]:
        live = (revisions.c.collection_id == collections.c.id, revisions.c.state.in_(LIVE))
        count = select(func.count()).where(*live, readable(groups))
        documents = count.scalar_subquery().label("documents")
        query = select(collections, documents).filter_by(tenant=tenant).order_by("name")
        with self._database.read() as connection:
            rows = connection.execute(query.filter_by(name=name) if name else query).mappings()
            return [schemas.Collection(**row) for row in rows]


def line_up(connection: Connection, collection_id: int) -> None:
    """Wait for the collection's other writers. A stronger lock would block foreign key checks."""
    query = select(collections).filter_by(id=collection_id).with_for_update(key_share=True)
    if connection.execute(query).first() is None:
        raise NotFound("The collection was deleted meanwhile. Send the request again.")


def bump_version(connection: Connection, collection_id: int) -> None:
    """Also does as `line_up`. It comes before any change to what is in force."""
    statement = update(collections).filter_by(id=collection_id)
    connection.execute(statement.values(version=collections.c.version + 1))

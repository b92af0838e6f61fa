"""Writes a revision's facts, and removes them with it."""

from collections.abc import Collection, Sequence
from dataclasses import fields

from sqlalchemy import Connection, delete, func, insert, select, tuple_, update

from corrag.graph.facts import Fact
from corrag.graph.names import name_key
from corrag.store.database import Database
from corrag.store.schema import revisions
from corrag.store.schema.graph import graph_facts, graph_names, graph_readings

_STORED = [field.name for field in fields(Fact) if field.name != "named"]


def facts_stored(connection: Connection, revision_id: int) -> int:
    query = select(func.max(graph_facts.c.position)).filter_by(revision_id=revision_id)
    last = connection.scalar(query)
    return 0 if last is None else int(last) + 1


def add_facts(
    database: Database, connection: Connection, revision_id: int, facts: Sequence[Fact]
) -> None:
    if not facts:
        return
    collection_id = connection.scalar(select(revisions.c.collection_id).filter_by(id=revision_id))
    owner = {"revision_id": revision_id, "collection_id": collection_id}
    rows = [
        {name: getattr(fact, name) for name in _STORED}
        | {"subject_key": name_key(fact.subject), "object_key": name_key(fact.named) or None}
        | {"position": position, **owner}
        for position, fact in enumerate(facts, facts_stored(connection, revision_id))
    ]
    connection.execute(insert(graph_facts), rows)
    names = {(*name, fact.source) for fact in facts for name in fact.names()}
    rows = [
        {"key": key, "kind": kind, "target": target, "source": source, "source_deleted": False}
        | owner
        for key, kind, target, source in names
    ]
    connection.execute(database.upsert(graph_names).on_conflict_do_nothing(), rows)


def drop_facts(connection: Connection, revision_ids: Collection[int]) -> None:
    for table in (graph_facts, graph_names, graph_readings):
        connection.execute(delete(table).where(table.c.revision_id.in_(revision_ids)))


def orphan_triples(connection: Connection, revision_ids: Collection[int]) -> None:
    """Triples that name one of these documents as their source count only while it exists."""
    query = select(*revisions.c["collection_id", "document_id"])
    named = tuple_(*graph_names.c["collection_id", "source"])
    marked = update(graph_names).where(named.in_(query.where(revisions.c.id.in_(revision_ids))))
    connection.execute(marked.values(source_deleted=True))

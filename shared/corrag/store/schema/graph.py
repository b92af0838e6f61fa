"""The knowledge graph."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text

from corrag.store.schema.base import Id, metadata

# A fact points to a cell, or to a span of a passage. Its value is read from there.
graph_facts = Table(
    "graph_facts",
    metadata,
    Column("revision_id", ForeignKey("revisions.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("collection_id", Id, nullable=False),
    Column("origin", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("subject_key", Text, nullable=False),
    Column("relation", Text, nullable=False),
    Column("object_key", Text),  # null where the value is no name: a quantity, a date, a remark
    Column("period", Text, nullable=False),
    Column("context", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("table_id", Text),
    Column("row_at", Integer),
    Column("column_at", Integer),
    Column("passage_at", Integer),
    Column("span_start", Integer),
    Column("span_end", Integer),
    Index("graph_facts_subject", "collection_id", "subject_key", "relation"),
    Index("graph_facts_object", "collection_id", "object_key", "relation"),
)

# Each name that a revision's facts use (`own`), and the other names that lead to one: an `alias`,
# or a `short` form, which counts only where nothing else has that name.
graph_names = Table(
    "graph_names",
    metadata,
    Column("collection_id", Id, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("target", Text, primary_key=True),
    Column("revision_id", ForeignKey("revisions.id"), primary_key=True),
    Column("source", Text, primary_key=True),
    Column("source_deleted", Boolean, nullable=False),
    Index("graph_names_target", "collection_id", "target"),
    Index("graph_names_source", "collection_id", "source"),
    Index("graph_names_revision", "revision_id"),
)

# How far the language model has read each revision.
graph_readings = Table(
    "graph_readings",
    metadata,
    Column("revision_id", ForeignKey("revisions.id"), primary_key=True),
    Column("passage_at", Integer),  # the first that may be unread; null once all are read
    Column("tries", Integer, nullable=False),
    Column("lease", Double, nullable=False),
)

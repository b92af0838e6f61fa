"""Collections, and their documents as uploaded, parsed and indexed."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    Date,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from corrag.store.schema.base import Id, metadata

collections = Table(
    "collections",
    metadata,
    Column("id", Id, primary_key=True),
    Column("tenant", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("pack", Text, nullable=False),
    # Starts at a random number, so two databases never share cache keys in one Redis.
    Column("version", BigInteger, nullable=False),
    Column("graph_budget", Integer, nullable=False, server_default="0"),
    Column("graph_spent", Integer, nullable=False, server_default="0"),
    UniqueConstraint("tenant", "name", name="collections_name"),
    sqlite_autoincrement=True,
)

# One row for each upload of a document. Its state runs received, parsed, keyword, ready; or
# ends in failed; or goes to removed and, once nothing of it is left anywhere, purged.
revisions = Table(
    "revisions",
    metadata,
    Column("id", Id, primary_key=True),
    Column("collection_id", ForeignKey("collections.id"), nullable=False),
    Column("document_id", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("media_type", Text),
    Column("metadata", JSON, nullable=False),
    Column("audience", Text, nullable=False, server_default=""),  # see `groups.audience_of`
    Column("writer_groups", JSON(none_as_null=True)),  # it supersedes only what they may read
    Column("effective_date", Date),
    Column("supersedes", JSON(none_as_null=True)),
    Column("routes", JSON(none_as_null=True)),  # null where it serves every route
    Column("warnings", JSON, nullable=False),
    Column("error", JSON(none_as_null=True)),
    Column("progress", Double, nullable=False),
    Index("revisions_document", "collection_id", "document_id"),
    Index("revisions_state", "state", "id"),
    sqlite_autoincrement=True,
)

# Apart from `revisions`, whose rows are updated often.
contents = Table(
    "contents",
    metadata,
    Column("revision_id", ForeignKey("revisions.id"), primary_key=True),
    Column("text", Text),
    Column("file", LargeBinary),  # until it has been parsed
)

passages = Table(
    "passages",
    metadata,
    Column("id", Id, primary_key=True),
    Column("revision_id", ForeignKey("revisions.id"), nullable=False),
    Column("position", Integer, nullable=False),
    Column("stage", Integer, nullable=False),  # 0: stored, 1: found by keyword, 2: embedded too
    Column("text", Text, nullable=False),
    Column("section", JSON, nullable=False),
    Column("page", Integer),
    Column("table_id", Text),
    Column("terms", JSON(none_as_null=True)),  # what it added to `terms`
    Index("passages_revision", "revision_id", "stage"),
    Index("passages_position", "revision_id", "position"),
    sqlite_autoincrement=True,
)

tables = Table(
    "document_tables",
    metadata,
    Column("revision_id", ForeignKey("revisions.id"), primary_key=True),
    Column("table_id", Text, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("body", Text, nullable=False),
)

# Qdrant's own IDF would count across tenants. The empty term counts every passage.
terms = Table(
    "terms",
    metadata,
    Column("collection_id", ForeignKey("collections.id"), primary_key=True),
    Column("term", Text, primary_key=True),
    Column("audience", Text, primary_key=True),  # so that a caller counts only what it may read
    Column("word", Text, nullable=False),
    Column("passages", Integer, nullable=False),
)

# The vector index that `passages.stage` speaks of.
indexes = Table("indexes", metadata, Column("name", Text, primary_key=True))

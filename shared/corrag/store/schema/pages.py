"""The rows of long tables."""

from sqlalchemy import Column, ForeignKeyConstraint, Integer, Table, Text

from corrag.store.schema.base import Id, metadata

table_pages = Table(
    "table_pages",
    metadata,
    Column("revision_id", Id, primary_key=True),
    Column("table_id", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("body", Text, nullable=False),
    ForeignKeyConstraint(
        ["revision_id", "table_id"],
        ["document_tables.revision_id", "document_tables.table_id"],
        ondelete="CASCADE",
    ),
)

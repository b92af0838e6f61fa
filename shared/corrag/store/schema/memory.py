"""Profiles, and what memory made of each turn of a conversation."""

from sqlalchemy import JSON, Column, Double, ForeignKey, Index, Table, Text

from corrag.store.schema.base import metadata

facts = Table(
    "facts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("tenant", Text, nullable=False),
    Column("user_id", Text, nullable=False),
    Column("slot", Text, nullable=False),
    Column("concept", Text, nullable=False),
    Column("value", Text, nullable=False),
    Column("quote", Text, nullable=False),
    Column("stated", Double, nullable=False),
    Index("facts_user", "tenant", "user_id"),
    Index("facts_stated", "stated"),
)

# The question and its answer are in the job's row, and this goes when that does.
turns = Table(
    "turns",
    metadata,
    Column("job_id", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("question", Text, nullable=False),  # made to stand alone
    Column("subject", Text),  # whom it is about, if not the user
    Column("facts", JSON, nullable=False),  # what holds for this conversation alone
)

"""Keys, and the requests that may be sent again."""

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text

from corrag.store.schema.base import metadata

api_keys = Table(
    "api_keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("digest", Text, nullable=False),  # of the secret, which is kept nowhere
    Column("tenant", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("user_id", Text),
    Column("any_user", Boolean, nullable=False),
    Column("collections", JSON(none_as_null=True)),  # null for all
    Column("groups", JSON(none_as_null=True)),  # null for all
    Column("rate", Integer, nullable=False),
    Column("created", Double, nullable=False),
    Column("created_by", Text, nullable=False),
    Column("revoked", Double),
    Index("api_keys_digest", "digest", unique=True),
)

# Each `Idempotency-Key` in use, and the job that it started.
receipts = Table(
    "receipts",
    metadata,
    Column("name", Text, primary_key=True),  # a digest of the header and of the API key's id
    Column("request", Text, nullable=False),  # a digest of what was asked for
    Column("job_id", ForeignKey("jobs.id", ondelete="CASCADE"), nullable=False),
    Index("receipts_job", "job_id"),
)

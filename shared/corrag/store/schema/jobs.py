"""Accepted work, and its results."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
)

from corrag.store.schema.base import Id, metadata

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("tenant", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("attempt", Integer, nullable=False),
    Column("hop", Integer, nullable=False),
    Column("created", Double, nullable=False),
    Column("lease", Double),  # null while the indexer, which works from SQL, has the job
    Column("deadline", Double, nullable=False),
    Column("collection_id", Id),
    Column("user_id", Text),
    Column("owner", Text),  # as in `Ask.owner`
    Column("conversation_id", Text),
    Column("error", JSON(none_as_null=True)),
    Column("message", Text, nullable=False),
    Column("result", Text),
    Column("holder", Text),  # the process that has begun a task of the job
    Column("task", Text),  # that task
    Column("patience", Double),  # when a question stops waiting for the cache
    Column("suspect", Text),  # the last task in which its holder died
    Column("crashes", Integer, nullable=False, server_default="0"),  # in that task's service
    Column("parked", Double),  # when it was set aside, which is one way to fail
    Index("jobs_state", "state", "created"),
    Index("jobs_parked", "parked"),
    Index("jobs_user", "tenant", "user_id"),
    Index("jobs_conversation", "conversation_id", "created"),
)

# The revisions that a job adds or removes, or that its answer draws on.
job_revisions = Table(
    "job_revisions",
    metadata,
    Column("job_id", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("revision_id", ForeignKey("revisions.id"), primary_key=True),
    Column("unchanged", Boolean, nullable=False),
    Index("job_revisions_revision", "revision_id"),
)

# Who has, or waits for, a turn at something that all replicas share. See `corrag.store.lines`.
places = Table(
    "places",
    metadata,
    Column("id", Id, primary_key=True),
    Column("line", Text, nullable=False),
    Column("lease", Double, nullable=False),
    sqlite_autoincrement=True,
)

# The revisions in a batch that the indexer began, and how often it has not finished one.
unfinished = Table(
    "unfinished",
    metadata,
    Column("revision_id", ForeignKey("revisions.id", ondelete="CASCADE"), primary_key=True),
    Column("tries", Integer, nullable=False),
    Column("parked", Boolean, nullable=False),
)

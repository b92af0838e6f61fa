"""Questions that wait for another's run."""

from sqlalchemy import Column, ForeignKey, Index, Integer, Table, Text

from corrag.store.schema.base import metadata

followers = Table(
    "followers",
    metadata,
    Column("job_id", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("attempt", Integer, nullable=False),
    Column("leader_id", Text, nullable=False),  # no foreign key: a follower outlives its leader
    Column("ask", Text, nullable=False),
    Index("followers_leader", "leader_id"),
)

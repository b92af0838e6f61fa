"""Ratings, calibrations and experiments. What is said of an answer goes when the answer goes."""

from sqlalchemy import (
    JSON,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
)

from corrag.store.schema.base import Id, metadata

ratings = Table(
    "ratings",
    metadata,
    Column("job_id", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("rating", Integer),
    Column("comment", Text),
    Column("review", JSON(none_as_null=True)),
)

# A collection's last one is in force.
calibrations = Table(
    "calibrations",
    metadata,
    Column("id", Id, primary_key=True),
    Column("collection_id", ForeignKey("collections.id", ondelete="CASCADE"), nullable=False),
    Column("body", JSON, nullable=False),
    sqlite_autoincrement=True,
)

experiments = Table(
    "experiments",
    metadata,
    Column("id", Id, primary_key=True),
    Column("collection_id", ForeignKey("collections.id", ondelete="CASCADE"), nullable=False),
    Column("name", Text, nullable=False),
    Column("plan", JSON, nullable=False),
    Column("started", Double, nullable=False),
    Column("stopped", Double),
    UniqueConstraint("collection_id", "name", name="experiments_name"),
    sqlite_autoincrement=True,
)

# One question in an experiment.
trials = Table(
    "trials",
    metadata,
    Column("job_id", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("experiment_id", ForeignKey("experiments.id", ondelete="CASCADE"), nullable=False),
    Column("arm", Integer, nullable=False),
    Column("measures", JSON(none_as_null=True)),  # taken from its job, once, by a report
    Index("trials_experiment", "experiment_id"),
)

"""Ratings, calibrations and experiments."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _of(table: str, kind: Any, **details: Any) -> sa.Column[Any]:
    owner = sa.ForeignKey(f"{table}s.id", ondelete="CASCADE")
    return sa.Column(f"{table}_id", kind, owner, nullable=False, **details)


def upgrade() -> None:
    op.create_table(
        "ratings",
        _of("job", sa.Text(), primary_key=True),
        sa.Column("rating", sa.Integer()),
        sa.Column("comment", sa.Text()),
        sa.Column("review", sa.JSON(none_as_null=True)),
    )
    op.create_table(
        "calibrations",
        sa.Column("id", _Id, primary_key=True),
        _of("collection", _Id),
        sa.Column("body", sa.JSON(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "experiments",
        sa.Column("id", _Id, primary_key=True),
        _of("collection", _Id),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("plan", sa.JSON(), nullable=False),
        sa.Column("started", sa.Double(), nullable=False),
        sa.Column("stopped", sa.Double()),
        sa.UniqueConstraint("collection_id", "name", name="experiments_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "trials",
        _of("job", sa.Text(), primary_key=True),
        _of("experiment", _Id),
        sa.Column("arm", sa.Integer(), nullable=False),
        sa.Column("measures", sa.JSON(none_as_null=True)),
    )
    op.create_index("trials_experiment", "trials", ["experiment_id"])

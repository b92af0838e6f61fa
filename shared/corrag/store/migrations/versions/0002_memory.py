"""Profiles, turns, routes, and whose a job is."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    collection_id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.add_column("jobs", sa.Column("collection_id", collection_id))
    op.add_column("jobs", sa.Column("user_id", sa.Text()))
    op.add_column("jobs", sa.Column("owner", sa.Text()))
    op.create_index("jobs_user", "jobs", ["tenant", "user_id"])
    op.add_column("revisions", sa.Column("routes", sa.JSON(none_as_null=True)))
    texts = ("tenant", "user_id", "slot", "concept", "value", "quote")
    op.create_table(
        "facts",
        sa.Column("id", sa.Text(), primary_key=True),
        *(sa.Column(name, sa.Text(), nullable=False) for name in texts),
        sa.Column("stated", sa.Double(), nullable=False),
    )
    op.create_index("facts_user", "facts", ["tenant", "user_id"])
    op.create_index("facts_stated", "facts", ["stated"])
    job = sa.ForeignKey("jobs.id", ondelete="CASCADE")
    op.create_table(
        "turns",
        sa.Column("job_id", sa.Text(), job, primary_key=True),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text()),
        sa.Column("facts", sa.JSON(), nullable=False),
    )

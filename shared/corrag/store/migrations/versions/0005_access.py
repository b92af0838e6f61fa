"""Keys, receipts, and access groups."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    _add_keys()
    _add_receipts()


def _add_keys() -> None:
    texts = ("digest", "tenant", "name", "role", "created_by")
    op.create_table(
        "api_keys",
        sa.Column("id", sa.Text(), primary_key=True),
        *(sa.Column(name, sa.Text(), nullable=False) for name in texts),
        sa.Column("user_id", sa.Text()),
        sa.Column("any_user", sa.Boolean(), nullable=False),
        sa.Column("collections", sa.JSON(none_as_null=True)),
        sa.Column("groups", sa.JSON(none_as_null=True)),
        sa.Column("rate", sa.Integer(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("revoked", sa.Double()),
    )
    op.create_index("api_keys_digest", "api_keys", ["digest"], unique=True)


def _add_receipts() -> None:
    job = sa.ForeignKey("jobs.id", ondelete="CASCADE")
    op.create_table(
        "receipts",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("request", sa.Text(), nullable=False),
        sa.Column("job_id", sa.Text(), job, nullable=False),
    )
    op.create_index("receipts_job", "receipts", ["job_id"])

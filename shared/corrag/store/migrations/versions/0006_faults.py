"""Who holds a job, parked work, and turns at what replicas share."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    big = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    for name in ("holder", "task", "suspect"):
        op.add_column("jobs", sa.Column(name, sa.Text()))
    for name in ("patience", "parked"):
        op.add_column("jobs", sa.Column(name, sa.Double()))
    op.add_column("jobs", sa.Column("crashes", sa.Integer(), nullable=False, server_default="0"))
    op.create_index("jobs_parked", "jobs", ["parked"])
    op.create_table(
        "places",
        sa.Column("id", big, primary_key=True),
        sa.Column("line", sa.Text(), nullable=False),
        sa.Column("lease", sa.Double(), nullable=False),
        sqlite_autoincrement=True,
    )
    owner = sa.ForeignKey("revisions.id", ondelete="CASCADE")
    op.create_table(
        "unfinished",
        sa.Column("revision_id", big, owner, primary_key=True),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("parked", sa.Boolean(), nullable=False),
    )

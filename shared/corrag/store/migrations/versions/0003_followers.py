"""Questions that wait for another's run."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    job = sa.ForeignKey("jobs.id", ondelete="CASCADE")
    op.create_table(
        "followers",
        sa.Column("job_id", sa.Text(), job, primary_key=True),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("leader_id", sa.Text(), nullable=False),
        sa.Column("ask", sa.Text(), nullable=False),
    )
    op.create_index("followers_leader", "followers", ["leader_id"])

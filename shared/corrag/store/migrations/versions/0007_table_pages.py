"""The rows of long tables, a page at a time."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "table_pages",
        sa.Column(
            "revision_id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True
        ),
        sa.Column("table_id", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("body", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(
            ["revision_id", "table_id"],
            ["document_tables.revision_id", "document_tables.table_id"],
            ondelete="CASCADE",
        ),
    )

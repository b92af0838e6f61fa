"""Keys, receipts, and access groups."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    _add_keys()
    _add_receipts()
    _add_audiences()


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


def _add_audiences() -> None:
    op.add_column("revisions", sa.Column("audience", sa.Text(), nullable=False, server_default=""))
    op.add_column("revisions", sa.Column("writer_groups", sa.JSON(none_as_null=True)))
    op.rename_table("terms", "open_terms")
    collection_id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.create_table(
        "terms",
        sa.Column("collection_id", collection_id, sa.ForeignKey("collections.id"), nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("term", "audience", "word")),
        sa.Column("passages", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("collection_id", "term", "audience"),
    )
    op.execute("INSERT INTO terms SELECT collection_id, term, '', word, passages FROM open_terms")
    op.drop_table("open_terms")

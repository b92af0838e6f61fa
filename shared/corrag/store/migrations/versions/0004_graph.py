"""The knowledge graph."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    big = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

    def owner() -> sa.Column[int]:
        return sa.Column("revision_id", big, sa.ForeignKey("revisions.id"), primary_key=True)

    for name in ("graph_budget", "graph_spent"):
        count = sa.Column(name, sa.Integer(), nullable=False, server_default="0")
        op.add_column("collections", count)
    texts = ("origin", "subject", "subject_key", "relation", "period", "context", "source")
    places = ("row_at", "column_at", "passage_at", "span_start", "span_end")
    op.create_table(
        "graph_facts",
        owner(),
        sa.Column("position", sa.Integer(), primary_key=True),
        sa.Column("collection_id", big, nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in texts),
        sa.Column("object_key", sa.Text()),
        sa.Column("table_id", sa.Text()),
        *(sa.Column(name, sa.Integer()) for name in places),
    )
    for end in ("subject", "object"):
        columns = ["collection_id", f"{end}_key", "relation"]
        op.create_index(f"graph_facts_{end}", "graph_facts", columns)
    op.create_table(
        "graph_names",
        sa.Column("collection_id", big, primary_key=True),
        *(sa.Column(name, sa.Text(), primary_key=True) for name in ("key", "kind", "target")),
        owner(),
        sa.Column("source", sa.Text(), primary_key=True),
        sa.Column("source_deleted", sa.Boolean(), nullable=False),
    )
    for name in ("target", "source"):
        op.create_index(f"graph_names_{name}", "graph_names", ["collection_id", name])
    op.create_index("graph_names_revision", "graph_names", ["revision_id"])
    op.create_table(
        "graph_readings",
        owner(),
        sa.Column("passage_at", sa.Integer()),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("lease", sa.Double(), nullable=False),
    )

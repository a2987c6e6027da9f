"""Reviews, ratings, batches of labels, splits, and the names of places."""

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"


def _of_article() -> sa.Column[str]:
    return sa.Column("article_key", sa.Text, sa.ForeignKey("articles.key", ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    op.add_column("articles", sa.Column("uncorrected", sa.Text))
    op.add_column("facts", sa.Column("place", sa.Text))
    op.execute("UPDATE articles SET uncorrected = extraction")
    op.create_table(
        "reviews",
        _of_article(),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("review", sa.Text, nullable=False),
        sa.Column("is_complete", sa.Boolean),
    )
    op.create_table(
        "ratings",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("subject", "item", "regime", "author")),
        sa.Column("scores", sa.JSON, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "batches",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("made_at", sa.DateTime, nullable=False),
        sa.Column("teachers", sa.JSON, nullable=False),
        sa.Column("dataset", sa.Text),
    )
    op.create_table(
        "labels",
        sa.Column("batch", sa.Text, sa.ForeignKey("batches.id"), primary_key=True),
        _of_article(),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("version", "stratum")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("position", "facts", "disputes")),
        *(sa.Column(name, sa.Text) for name in ("tuples", "groups", "tables", "fault")),
        sa.Column("is_audited", sa.Boolean, nullable=False),
    )
    op.create_table("splits", _of_article(), sa.Column("split", sa.Text, nullable=False))

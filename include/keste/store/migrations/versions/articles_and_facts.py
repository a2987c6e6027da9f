"""Articles, their drafts and facts, and the quality gates' results."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def _of_article() -> sa.Column[str]:
    return sa.Column("article_key", sa.Text, sa.ForeignKey("articles.key", ondelete="CASCADE"), primary_key=True)


def _required(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def _optional(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text) for name in names]


def upgrade() -> None:
    op.create_table(
        "articles",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("published", sa.Date, index=True),
        sa.Column("source", sa.Text, index=True),
        sa.Column("stored_at", sa.DateTime, nullable=False, index=True),
        sa.Column("recipe", sa.Text, nullable=False, index=True),
        *_optional("quarantine", "extraction", "url", "title", "author", "abstract", "category"),
        *_required("version", "id", "text"),  # The text goes last, since SQLite reads a row from its start.
    )
    op.create_table(
        "earlier_versions",
        _of_article(),
        sa.Column("version", sa.Text, primary_key=True),
        sa.Column("replaced_at", sa.DateTime, nullable=False),
        *_required("article"),
    )
    op.create_table(
        "drafts", _of_article(), *_required("version", "recipe", "extraction", "state"), *_optional("reason")
    )
    op.create_table(
        "facts",
        _of_article(),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("source", sa.Text, index=True),
        sa.Column("published", sa.Date, index=True),
        *(sa.Column(name, sa.Double) for name in ("number", "high")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("start", "end")),
        *_optional("event", "value", "bound", "unit", "period", "period_iso", "scope", "table_title", "title", "url"),
        *_required("article_id", "sector", "subject", "kind", "status", "sentence", "fact"),
    )
    op.create_table(
        "fact_terms",
        _of_article(),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("term", sa.Text, primary_key=True, index=True),
        sa.Column("part", sa.Text, primary_key=True),
    )
    op.create_table(
        "checks",
        sa.Column("number", sa.Integer, primary_key=True),
        *_required("run_id", "gate", "rule"),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("checked", "failed")),
        sa.Column("checked_at", sa.DateTime, nullable=False, index=True),
    )

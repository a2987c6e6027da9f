"""Indexes for a store of a million facts."""

import sqlalchemy as sa
from alembic import op

revision = "7"
down_revision = "6"


def upgrade() -> None:
    op.add_column("facts", sa.Column("age", sa.Integer, nullable=False, server_default="0"))
    op.add_column("fact_terms", sa.Column("age", sa.Integer, nullable=False, server_default="0"))
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    days = (
        "CAST(julianday(published) - julianday('0001-01-01') AS INTEGER)"
        if is_sqlite
        else "published - DATE '0001-01-01'"
    )
    op.execute(f"UPDATE facts SET age = -1 - ({days}) WHERE published IS NOT NULL")
    op.execute(
        "UPDATE fact_terms SET age = (SELECT age FROM facts"
        " WHERE facts.article_key = fact_terms.article_key AND facts.position = fact_terms.position)"
    )
    for index, table in (("term", "fact_terms"), ("published", "facts"), ("source", "facts")):
        op.drop_index(f"ix_{table}_{index}", table)
    op.create_index("ix_fact_terms_newest", "fact_terms", ["term", "age", "article_key", "position", "part"])
    op.create_index("ix_facts_newest", "facts", ["age", "article_key", "position", *_FILTERED])
    for column in ("id", "url"):
        op.create_index(f"ix_articles_{column}", "articles", [column], postgresql_using="hash")
    is_stopped = sa.text("quarantine IS NOT NULL")
    op.create_index(
        "ix_articles_stopped", "articles", ["stored_at"], sqlite_where=is_stopped, postgresql_where=is_stopped
    )


_FILTERED = ("sector", "unit", "status", "source", "confidence")

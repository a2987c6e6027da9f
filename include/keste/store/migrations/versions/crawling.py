"""The crawl's pages, ledger and runs, near-duplicate groups, and the Parquet corpus."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def _columns(kind: Any, names: str, **options: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, **options) for name in names.split()]


def upgrade() -> None:
    key, required = {"primary_key": True}, {"nullable": False}
    op.create_table(
        "signatures",
        sa.Column("article_key", sa.Text, sa.ForeignKey("articles.key", ondelete="CASCADE"), primary_key=True),
        sa.Column("group", sa.Text, nullable=False, index=True),
        sa.Column("signature", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "bands",
        sa.Column("band", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True, autoincrement=False),
        sa.Column(
            "article_key", sa.Text, sa.ForeignKey("articles.key", ondelete="CASCADE"), nullable=False, index=True
        ),
    )
    op.create_table("made_objects", *_columns(sa.Text, "owner", **key), *_columns(sa.Text, "object", index=True, **key))
    op.create_table(
        "pages",
        *_columns(sa.Text, "key", **key),
        *_columns(sa.Text, "source id url state", **required),
        *_columns(sa.Integer, "nights", **required),
        *_columns(sa.DateTime, "listed_published listed_modified fetched_at"),
        *_columns(sa.DateTime, "queued_at", index=True, **required),
        *_columns(sa.DateTime, "changed_at", **required),
        *_columns(sa.Text, "article_key", index=True),
        *_columns(sa.Text, "reason etag last_modified charset final_url raw parser parsed_with parsed"),
        sa.Index("ix_pages_source_state", "source", "state", "key"),
    )
    op.create_table(
        "requests",
        *_columns(sa.Integer, "number", **key),
        *_columns(sa.Text, "run_id", index=True, **required),
        *_columns(sa.Text, "source url", **required),
        *_columns(sa.Integer, "status"),
        *_columns(sa.Integer, "tries", **required),
        *_columns(sa.Text, "error"),
        *_columns(sa.DateTime, "ended_at", **required),
    )
    op.create_table("hosts", *_columns(sa.Text, "host", **key), *_columns(sa.Double, "next_turn", **required))
    op.create_table(
        "crawls",
        *_columns(sa.Text, "run_id source", **key),
        *_columns(sa.DateTime, "started_at", index=True, **required),
        *_columns(sa.DateTime, "ended_at watermark gap_start gap_end"),
        *_columns(sa.Integer, "stored", **required),
    )
    op.create_table(
        "crawl_notes", *_columns(sa.Text, "run_id source message", **key), *_columns(sa.Text, "level", **required)
    )
    op.create_table(
        "corpus_files",
        *_columns(sa.Text, "source", **key),
        *_columns(sa.Date, "day", **key),
        *_columns(sa.Integer, "revision written", **required),
    )

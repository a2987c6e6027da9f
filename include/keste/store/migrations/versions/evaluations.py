"""Registered datasets, evaluations, and the cache of costly answers."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.create_table(
        "datasets",
        sa.Column("name", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("object", "labels")),
        sa.Column("articles", sa.Integer, nullable=False),
        sa.Column("added_at", sa.DateTime, nullable=False),
    )
    op.create_table("cache", sa.Column("key", sa.Text, primary_key=True), sa.Column("value", sa.Text, nullable=False))
    op.create_table(
        "evaluations",
        sa.Column("run_id", sa.Text, primary_key=True),
        sa.Column("made_at", sa.DateTime, nullable=False, index=True),
        *(
            sa.Column(name, sa.Text, nullable=False)
            for name in ("benchmark", "dataset", "system", "predictions", "report")
        ),
        sa.Column("verdict", sa.Text),
        *(sa.Column(name, sa.Double) for name in ("coverage", "accuracy")),
    )

"""The registry of models, what datasets are for, and cached answers that go with their article."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.add_column("cache", sa.Column("about", sa.Text, index=True))
    op.add_column("datasets", sa.Column("schema", sa.Text))
    op.add_column("datasets", sa.Column("role", sa.Text, nullable=False, server_default="benchmark"))
    op.add_column("datasets", sa.Column("card", sa.JSON))
    op.create_table(
        "models",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("made_at", sa.DateTime, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("slot", "object", "base_model", "code")),
        *(sa.Column(name, sa.Text) for name in ("revision", "dataset", "learned", "parent", "bar")),
        *(sa.Column(name, sa.Text) for name in ("evaluation", "benchmark", "rival", "verdict", "obstacle")),
        *(sa.Column(name, sa.JSON) for name in ("settings", "curves", "scores")),
    )
    op.create_table(
        "promotions",
        sa.Column("slot", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("action", "by")),
        sa.Column("model", sa.Text, sa.ForeignKey("models.id")),
        sa.Column("at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "checkpoints", sa.Column("job", sa.Text, primary_key=True), sa.Column("object", sa.Text, nullable=False)
    )

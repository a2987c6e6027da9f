"""All the mean scores of an evaluation, since those of questions and descriptions have no coverage."""

import sqlalchemy as sa
from alembic import op

revision = "8"
down_revision = "7"


def upgrade() -> None:
    op.add_column("evaluations", sa.Column("scores", sa.JSON))

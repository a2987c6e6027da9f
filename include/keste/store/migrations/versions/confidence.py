"""The confidence of each fact."""

import sqlalchemy as sa
from alembic import op

revision = "6"
down_revision = "5"


def upgrade() -> None:
    op.add_column("facts", sa.Column("confidence", sa.Double))

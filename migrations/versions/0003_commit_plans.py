"""Add the functions that commit plans, and a workspace's turn"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

from toolkeep.store.migrate import install_functions

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("workspaces", sa.Column("turn", sa.Uuid(), nullable=True))
    op.add_column("workspaces", sa.Column("turn_paths", postgresql.ARRAY(sa.Text()), nullable=True))
    op.add_column("workspaces", sa.Column("turn_ends_at", sa.DateTime(timezone=True), nullable=True))
    op.create_index(
        "session_reads_age",
        "session_reads",
        ["tenant_id", "created_at"],
        postgresql_where=sa.text("created_at IS NOT NULL"),
    )
    install_functions(op.get_bind(), "plans_v1", "check_plan_v1", "write_plan_v1", "commit_plans_v1")

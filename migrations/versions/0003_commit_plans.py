"""Add the functions that commit plans, and a workspace's reservation"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

from toolkeep.store.migrate import install_functions

revision = "0003"
down_revision = "0002"

# Each becomes partial, so that only queries on the named column can use it.
INDEXES = {
    "session_reads_age": ("session_reads", ["tenant_id", "created_at"], "created_at"),
    "call_records_age": ("call_records", ["tenant_id", "created_at"], "created_at"),
    "approvals_status": ("approvals", ["tenant_id", "status", "approval_id"], "status"),
    "file_versions_blob": ("file_versions", ["sha256", "tenant_id", "backend"], "sha256"),
}


def upgrade() -> None:
    op.add_column("workspaces", sa.Column("reserved_by", sa.Uuid(), nullable=True))
    op.add_column("workspaces", sa.Column("reserved_paths", postgresql.ARRAY(sa.Text()), nullable=True))
    op.add_column("workspaces", sa.Column("reserved_until", sa.DateTime(timezone=True), nullable=True))
    for name, (table, columns, only_by) in INDEXES.items():
        op.drop_index(name, table, if_exists=True)
        op.create_index(name, table, columns, postgresql_where=sa.text(f"{only_by} IS NOT NULL"))
    install_functions(op.get_bind(), "plans_v1", "check_plan_v1", "write_plan_v1", "commit_plans_v1")

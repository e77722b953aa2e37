"""Name the person in audit rows, sessions, versions, approvals, leases and retry records"""

import sqlalchemy as sa
from alembic import op

from toolkeep.store.migrate import install_functions

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    for table in ("audit_events", "audit_sessions", "file_versions", "approvals", "leases", "call_records"):
        op.add_column(table, sa.Column("subject", sa.Text(), nullable=True))
    op.add_column("approvals", sa.Column("decided_by_subject", sa.Text(), nullable=True))
    has_subject = sa.text("subject IS NOT NULL")
    op.create_index(
        "audit_events_subject", "audit_events", ["tenant_id", "subject", "time", "seq"], postgresql_where=has_subject
    )
    op.create_index(
        "approvals_subject", "approvals", ["tenant_id", "subject", "approval_id"], postgresql_where=has_subject
    )
    sum_sessions_by_subject()
    stop_older_sealers()


def sum_sessions_by_subject() -> None:
    for table, last in (("audit_sessions", []), ("audit_turns", ["turn_id"])):
        op.add_column(table, sa.Column("part", sa.Text(), nullable=False, server_default=sa.text("''")))
        op.drop_constraint(f"{table}_pkey", table)
        op.create_primary_key(f"{table}_pkey", table, ["tenant_id", "session_id", "workspace_id", "part", *last])
    op.create_index(
        "audit_sessions_part",
        "audit_sessions",
        ["part", "tenant_id", "last_at", "last_seq"],
        postgresql_where=sa.text("part <> ''"),
    )
    install_functions(op.get_bind(), "session_sums_v1")


def stop_older_sealers() -> None:
    """An older replica would seal a row with a subject as forged. It does not set this column, so its insert fails."""
    op.add_column("audit_checkpoints", sa.Column("row_format", sa.SmallInteger(), nullable=False, server_default="1"))
    op.alter_column("audit_checkpoints", "row_format", server_default=None)

"""Count refused requests and not held calls in the overview, and find a session's approvals and a person's changes"""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.create_index("approvals_session", "approvals", ["tenant_id", "session_id", "approval_id"])
    op.create_index(
        "audit_events_changes",
        "audit_events",
        ["tenant_id", "subject", "time", "seq"],
        postgresql_where=sa.text("committed AND subject IS NOT NULL"),
    )
    count_sealed_rows_again()


def count_sealed_rows_again() -> None:
    """The counts are derived from the log and are not part of its chain, so this changes nothing that is verified."""
    op.execute("SELECT set_config('toolkeep.all_tenants', 'on', true)")
    op.execute("LOCK TABLE audit_checkpoints IN SHARE MODE")
    op.execute("DELETE FROM audit_counts")
    op.execute("""
        INSERT INTO audit_counts (tenant_id, step, start, measure, name, calls, errors, total_ms)
        SELECT sealed.tenant_id, counts.*
        FROM (SELECT tenant_id, max(through_seq) AS through_seq FROM audit_checkpoints GROUP BY 1) sealed,
             call_counts_v1(sealed.tenant_id, 0, sealed.through_seq) counts
    """)
    op.execute("SELECT set_config('toolkeep.all_tenants', '', true)")

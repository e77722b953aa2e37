"""Count usage for billing"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0012"
down_revision = "0011"

BYTEWISE = sa.Text(collation="C")
MOMENT = sa.DateTime(timezone=True)


def amounts() -> list[sa.Column[int]]:
    names = ("calls", "errors", "microseconds", "bytes_written")
    return [sa.Column(name, sa.BigInteger(), nullable=False) for name in names]


def upgrade() -> None:
    """The tables start empty. A job counts the rows that the log has already, and until then queries read those."""
    op.create_table(
        "audit_usage_progress",
        sa.Column("tenant_id", sa.Uuid(), primary_key=True),
        sa.Column("through_seq", sa.BigInteger(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False, server_default=sa.text("0")),
        sa.Column("caught_up_at", MOMENT, nullable=True),
    )
    op.create_table(
        "audit_usage_quarters",
        sa.Column("tenant_id", sa.Uuid(), primary_key=True),
        sa.Column("start", MOMENT, primary_key=True),
        sa.Column("digest", sa.LargeBinary(), primary_key=True),
        sa.Column("workspace_id", sa.Uuid(), nullable=True),
        sa.Column("key_id", sa.Uuid(), nullable=True),
        *amounts(),
        sa.Column("workspace", sa.Text(), nullable=True),
        sa.Column("tool", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=True),
        sa.Column("labels", JSONB(), nullable=False),
    )
    op.create_index(
        "audit_usage_quarters_subject",
        "audit_usage_quarters",
        ["tenant_id", "subject", "start"],
        postgresql_where=sa.text("subject IS NOT NULL"),
    )
    op.create_table(
        "audit_usage_days",
        sa.Column("tenant_id", sa.Uuid(), primary_key=True),
        sa.Column("workspace_id", sa.Uuid(), primary_key=True),
        sa.Column("group_by", BYTEWISE, primary_key=True),
        sa.Column("start", MOMENT, primary_key=True),
        sa.Column("name", BYTEWISE, primary_key=True),
        *amounts(),
    )
    op.create_index(
        "audit_usage_days_workspace",
        "audit_usage_days",
        ["name", "tenant_id", "start"],
        postgresql_where=sa.text("group_by = 'workspace'"),
    )
    for table in ("audit_usage_progress", "audit_usage_quarters", "audit_usage_days"):
        op.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
        # As subqueries, the settings are read once for a statement, and not for each of the many rows that it sums.
        op.execute(f"""
            CREATE POLICY own_tenant ON {table} USING (
                tenant_id = (SELECT nullif(current_setting('toolkeep.tenant', true), '')::uuid)
                OR (SELECT current_setting('toolkeep.all_tenants', true) = 'on')
            )
        """)

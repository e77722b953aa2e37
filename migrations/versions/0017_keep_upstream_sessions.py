"""Keep the upstream sessions of stateful MCP providers"""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.add_column("providers", sa.Column("stateful", sa.Boolean(), nullable=False, server_default=sa.text("false")))
    op.create_table(
        "upstream_sessions",
        sa.Column("tenant_id", sa.Uuid(), primary_key=True),
        sa.Column("provider", sa.Text(collation="C"), primary_key=True),
        sa.Column("owner", sa.LargeBinary(), primary_key=True),
        sa.Column("handle", sa.Text(), nullable=True),
        sa.Column("closes_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("is_told", sa.Boolean(), nullable=False, server_default=sa.text("false")),
        sa.Column("told_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("told_in", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.tenant_id"], name="upstream_sessions_tenants_fkey"),
    )
    op.create_index(
        "upstream_sessions_open", "upstream_sessions", ["closes_at"], postgresql_where=sa.text("handle IS NOT NULL")
    )
    op.execute("ALTER TABLE upstream_sessions ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
    op.execute("""
        CREATE POLICY own_tenant ON upstream_sessions USING (
            tenant_id = nullif(current_setting('toolkeep.tenant', true), '')::uuid
            OR current_setting('toolkeep.all_tenants', true) = 'on'
        )
    """)

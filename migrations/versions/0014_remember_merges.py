"""Remember what has been merged"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.create_table(
        "merges",
        sa.Column("tenant_id", sa.Uuid(), primary_key=True),
        sa.Column("fork_id", sa.Uuid(), primary_key=True),
        sa.Column("source_id", sa.Uuid(), primary_key=True),
        sa.Column("number", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("into_fork", sa.Boolean(), nullable=False),
        sa.Column("from_change", sa.BigInteger(), nullable=False),
        sa.Column("audit_id", sa.Uuid(), nullable=False),
        sa.Column("apart", postgresql.ARRAY(sa.Text()), nullable=False),
        *(
            sa.ForeignKeyConstraint(
                ["tenant_id", column],
                ["workspaces.tenant_id", "workspaces.workspace_id"],
                name=f"merges_{column}_fkey",
                ondelete="CASCADE",
            )
            for column in ("fork_id", "source_id")
        ),
    )
    op.create_index("merges_source", "merges", ["source_id", "tenant_id"])
    op.execute("ALTER TABLE merges ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
    op.execute("""
        CREATE POLICY own_tenant ON merges USING (
            tenant_id = nullif(current_setting('toolkeep.tenant', true), '')::uuid
            OR current_setting('toolkeep.all_tenants', true) = 'on'
        )
    """)

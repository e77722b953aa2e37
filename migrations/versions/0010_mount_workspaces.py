"""Mount workspaces in one another"""

import sqlalchemy as sa
from alembic import op

from toolkeep.store.migrate import install_functions

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("workspaces", sa.Column("has_mounts", sa.Boolean(), nullable=False, server_default=sa.text("false")))
    op.create_table(
        "mounts",
        sa.Column("tenant_id", sa.Uuid(), primary_key=True),
        sa.Column("workspace_id", sa.Uuid(), primary_key=True),
        sa.Column("at", sa.Text(collation="C"), primary_key=True),
        sa.Column("source_id", sa.Uuid(), nullable=False),
        *(
            sa.ForeignKeyConstraint(
                ["tenant_id", column],
                ["workspaces.tenant_id", "workspaces.workspace_id"],
                name=f"mounts_{column}_fkey",
                ondelete="CASCADE",
            )
            for column in ("workspace_id", "source_id")
        ),
    )
    only_by_source = sa.text("source_id IS NOT NULL")
    op.create_index("mounts_source", "mounts", ["source_id", "tenant_id"], postgresql_where=only_by_source)
    op.execute("ALTER TABLE mounts ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
    op.execute("""
        CREATE POLICY own_tenant ON mounts USING (
            tenant_id = nullif(current_setting('toolkeep.tenant', true), '')::uuid
            OR current_setting('toolkeep.all_tenants', true) = 'on'
        )
    """)
    install_functions(op.get_bind(), "mounts_v1")

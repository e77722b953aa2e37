"""Keep search signatures, and how far the job that makes them has got"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "signatures",
        sa.Column("tenant_id", sa.Uuid(), primary_key=True),
        sa.Column("backend", sa.Text(), primary_key=True),
        sa.Column("sha256", sa.LargeBinary(), primary_key=True),
        sa.Column("extractor", sa.Text(), primary_key=True),
        sa.Column("extractor_version", sa.SmallInteger(), nullable=False),
        sa.Column("version", sa.SmallInteger(), nullable=False),
        sa.Column("has_secrets", sa.Boolean(), nullable=False),
        sa.Column("gap", sa.Text(), nullable=True),
        sa.Column("blocks", sa.LargeBinary(), nullable=False),
        sa.Column("bits", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant_id", "backend", "sha256"],
            ["blobs.tenant_id", "blobs.backend", "blobs.sha256"],
            name="signatures_blobs_fkey",
            ondelete="CASCADE",
        ),
    )
    # Hashed bits do not compress, and they load fastest from the row itself.
    op.execute("""
        ALTER TABLE signatures ALTER bits SET STORAGE EXTERNAL, ALTER blocks SET STORAGE EXTERNAL,
        SET (toast_tuple_target = 8160)
    """)
    op.create_table(
        "index_progress",
        sa.Column("tenant_id", sa.Uuid(), primary_key=True),
        sa.Column("workspace_id", sa.Uuid(), primary_key=True),
        sa.Column("edition", sa.Text(), primary_key=True),
        sa.Column("done", sa.BigInteger(), nullable=False, server_default=sa.text("0")),
        sa.Column("target", sa.BigInteger(), nullable=False),
        sa.Column("after_path", sa.Text(), nullable=False, server_default=sa.text("''")),
        sa.Column("claimed_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("turn_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant_id", "workspace_id"],
            ["workspaces.tenant_id", "workspaces.workspace_id"],
            name="index_progress_workspaces_fkey",
            ondelete="CASCADE",
        ),
    )
    for table in ("signatures", "index_progress"):
        op.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
        op.execute(f"""
            CREATE POLICY own_tenant ON {table} USING (
                tenant_id = nullif(current_setting('toolkeep.tenant', true), '')::uuid
                OR current_setting('toolkeep.all_tenants', true) = 'on'
            )
        """)

"""Keep erasures, and let one change audit rows"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0015"
down_revision = "0014"

MOMENT = sa.DateTime(timezone=True)
NOW = sa.text("clock_timestamp()")


def upgrade() -> None:
    create_erasures()
    create_finds()
    for table in ("erasures", "erasure_finds"):
        op.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
        op.execute(f"""
            CREATE POLICY own_tenant ON {table} USING (
                tenant_id = nullif(current_setting('toolkeep.tenant', true), '')::uuid
                OR current_setting('toolkeep.all_tenants', true) = 'on'
            )
        """)
    op.add_column("request_records", sa.Column("audit_id", sa.Uuid(), nullable=True))
    op.add_column("audit_events", sa.Column("erased", postgresql.JSON(), nullable=True))
    op.execute("""
        CREATE OR REPLACE FUNCTION refuse_audit_change() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            IF current_setting('toolkeep.erase_audit', true) = 'on'
                AND (TG_OP = 'DELETE' OR (TG_OP = 'UPDATE' AND TG_TABLE_NAME = 'audit_events')) THEN
                RETURN NULL;
            END IF;
            RAISE EXCEPTION 'the audit log is append-only' USING ERRCODE = 'insufficient_privilege';
        END $$
    """)


def create_erasures() -> None:
    op.create_table(
        "erasures",
        sa.Column("tenant_id", sa.Uuid(), primary_key=True),
        sa.Column("erasure_id", sa.Uuid(), primary_key=True),
        sa.Column("status", sa.Text(), nullable=False, server_default=sa.text("'running'")),
        sa.Column("selector", sa.Text(), nullable=False),
        sa.Column("dry_run", sa.Boolean(), nullable=False),
        sa.Column("sealed", sa.Text(), nullable=True),
        sa.Column("tag", sa.Text(), nullable=True),
        sa.Column("stage", sa.Text(), nullable=True),
        sa.Column("through_seq", sa.BigInteger(), nullable=True),
        sa.Column("claim", sa.Uuid(), nullable=True),
        sa.Column("claimed_until", MOMENT, nullable=False, server_default=NOW),
        sa.Column("counts", postgresql.JSON(), nullable=False),
        sa.Column("live_paths", postgresql.JSON(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("swept_at", MOMENT, nullable=True),
        sa.Column("created_at", MOMENT, nullable=False, server_default=NOW),
        sa.Column("finished_at", MOMENT, nullable=True),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.tenant_id"], name="erasures_tenants_fkey", ondelete="CASCADE"),
    )
    op.create_index("erasures_running", "erasures", ["claimed_until"], postgresql_where=sa.text("status = 'running'"))
    op.create_index("erasures_swept", "erasures", ["swept_at"], postgresql_where=sa.text("swept_at IS NOT NULL"))


def create_finds() -> None:
    op.create_table(
        "erasure_finds",
        sa.Column("tenant_id", sa.Uuid(), primary_key=True),
        sa.Column("erasure_id", sa.Uuid(), primary_key=True),
        sa.Column("workspace_id", sa.Uuid(), primary_key=True),
        sa.Column("path", sa.Text(collation="C"), primary_key=True),
        sa.Column("version", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.ForeignKeyConstraint(
            ["tenant_id", "erasure_id"],
            ["erasures.tenant_id", "erasures.erasure_id"],
            name="erasure_finds_erasures_fkey",
            ondelete="CASCADE",
        ),
    )

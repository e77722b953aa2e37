"""Keep webhooks and their deliveries"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0013"
down_revision = "0012"

MOMENT = sa.DateTime(timezone=True)
NOW = sa.text("clock_timestamp()")


def upgrade() -> None:
    create_webhooks()
    create_deliveries()
    for table in ("webhooks", "deliveries"):
        op.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
        op.execute(f"""
            CREATE POLICY own_tenant ON {table} USING (
                tenant_id = nullif(current_setting('toolkeep.tenant', true), '')::uuid
                OR current_setting('toolkeep.all_tenants', true) = 'on'
            )
        """)
    op.add_column("approvals", sa.Column("announced", sa.Text(), nullable=False, server_default=sa.text("'nothing'")))
    op.create_index(
        "approvals_unannounced",
        "approvals",
        [sa.text("(CASE WHEN announced = 'request' AND status = 'pending' THEN expires_at ELSE created_at END)")],
        postgresql_where=sa.text("announced <> 'end'"),
    )


def create_webhooks() -> None:
    op.create_table(
        "webhooks",
        sa.Column("tenant_id", sa.Uuid(), primary_key=True),
        sa.Column("webhook_id", sa.Uuid(), primary_key=True),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("credentials", sa.Text(), nullable=False),
        sa.Column("events", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("after_seq", sa.BigInteger(), nullable=False),
        sa.Column("created_at", MOMENT, nullable=False, server_default=NOW),
        sa.Column("updated_at", MOMENT, nullable=False, server_default=NOW),
        sa.Column("deleted_at", MOMENT, nullable=True),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.tenant_id"], name="webhooks_tenants_fkey"),
    )
    op.create_index("webhooks_deleted", "webhooks", ["deleted_at"], postgresql_where=sa.text("deleted_at IS NOT NULL"))


def create_deliveries() -> None:
    op.create_table(
        "deliveries",
        sa.Column("tenant_id", sa.Uuid(), primary_key=True),
        sa.Column("webhook_id", sa.Uuid(), primary_key=True),
        sa.Column("event_id", sa.Uuid(), primary_key=True),
        sa.Column("body", postgresql.JSON(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False, server_default=sa.text("'pending'")),
        sa.Column("attempts", sa.Integer(), nullable=False, server_default=sa.text("0")),
        sa.Column("response_status", sa.Integer(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("created_at", MOMENT, nullable=False, server_default=NOW),
        sa.Column("last_attempt_at", MOMENT, nullable=True),
        sa.Column("next_attempt_at", MOMENT, nullable=True),
        sa.ForeignKeyConstraint(
            ["tenant_id", "webhook_id"],
            ["webhooks.tenant_id", "webhooks.webhook_id"],
            name="deliveries_webhooks_fkey",
            ondelete="CASCADE",
        ),
    )
    for name, columns in (("age", ["tenant_id", "created_at"]), ("due", ["webhook_id", "next_attempt_at"])):
        only = sa.text(f"{columns[-1]} IS NOT NULL")
        op.create_index(f"deliveries_{name}", "deliveries", columns, postgresql_where=only)

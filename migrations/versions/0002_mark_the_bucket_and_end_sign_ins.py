"""Mark the bucket, end console sign-ins, and let budgets expire"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column(
        "session_budgets",
        sa.Column("updated_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
    )
    op.add_column(
        "discarded_objects", sa.Column("is_purged", sa.Boolean(), server_default=sa.text("false"), nullable=False)
    )
    op.create_table(
        "bucket_marks",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("mark_id", sa.Uuid(), nullable=False),
        sa.Column("family_id", sa.Uuid(), nullable=False),
        sa.Column("written_in", sa.Text(), nullable=False),
        sa.Column(
            "created_at", sa.DateTime(timezone=True), server_default=sa.text("clock_timestamp()"), nullable=False
        ),
        sa.PrimaryKeyConstraint("tenant_id", "mark_id"),
    )
    op.create_table(
        "ended_sign_ins",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("sign_in_id", sa.Uuid(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("tenant_id", "sign_in_id"),
    )
    for table in ("bucket_marks", "ended_sign_ins"):
        op.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
        op.execute(f"CREATE POLICY no_tenant ON {table} USING (current_setting('toolkeep.all_tenants', true) = 'on')")

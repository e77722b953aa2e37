"""Keep the text of documents"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_BLOB = ["blobs.tenant_id", "blobs.backend", "blobs.sha256"]


def upgrade() -> None:
    op.create_table(
        "document_texts",
        sa.Column("tenant_id", sa.Uuid(), primary_key=True),
        sa.Column("backend", sa.Text(), primary_key=True),
        sa.Column("source_sha256", sa.LargeBinary(), primary_key=True),
        sa.Column("extractor", sa.Text(), primary_key=True),
        sa.Column("version", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("sha256", sa.LargeBinary(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant_id", "backend", "source_sha256"], _BLOB, name="document_texts_source_fkey", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["tenant_id", "backend", "sha256"], _BLOB, name="document_texts_text_fkey", ondelete="CASCADE"
        ),
    )
    op.create_index(
        "document_texts_blob",
        "document_texts",
        ["sha256", "tenant_id", "backend"],
        postgresql_where=sa.text("sha256 IS NOT NULL"),
    )
    op.execute("ALTER TABLE document_texts ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
    op.execute("""
        CREATE POLICY own_tenant ON document_texts USING (
            tenant_id = nullif(current_setting('toolkeep.tenant', true), '')::uuid
            OR current_setting('toolkeep.all_tenants', true) = 'on'
        )
    """)

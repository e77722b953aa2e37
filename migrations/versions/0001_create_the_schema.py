"""Create the schema"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0001"
down_revision = None

TABLES = (
    "tenants",
    "workspaces",
    "api_keys",
    "providers",
    "blobs",
    "discarded_objects",
    "file_versions",
    "files",
    "session_reads",
    "call_records",
    "approvals",
    "leases",
    "session_budgets",
    "call_rates",
    "request_records",
    "audit_events",
    "audit_terms",
    "audit_checkpoints",
    "audit_sessions",
    "audit_turns",
    "audit_counts",
)


def upgrade() -> None:
    create_tables()
    isolate_tenants()
    make_log_append_only()
    compress_blobs()


def isolate_tenants() -> None:
    for table in TABLES:
        op.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
        op.execute(f"""
            CREATE POLICY own_tenant ON {table} USING (
                tenant_id = nullif(current_setting('toolkeep.tenant', true), '')::uuid
                OR current_setting('toolkeep.all_tenants', true) = 'on'
            )
        """)


def make_log_append_only() -> None:
    op.execute("""
        CREATE FUNCTION refuse_audit_change() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            IF TG_OP = 'DELETE' AND current_setting('toolkeep.erase_audit', true) = 'on' THEN
                RETURN NULL;
            END IF;
            RAISE EXCEPTION 'the audit log is append-only' USING ERRCODE = 'insufficient_privilege';
        END $$
    """)
    for table in ("audit_events", "audit_terms", "audit_checkpoints"):
        op.execute(f"""
            CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {table}
            FOR EACH STATEMENT EXECUTE FUNCTION refuse_audit_change()
        """)


def compress_blobs() -> None:
    op.execute("""
        DO $$ BEGIN
            ALTER TABLE blobs ALTER content SET COMPRESSION lz4;
            ALTER TABLE audit_events ALTER arguments SET COMPRESSION lz4, ALTER result SET COMPRESSION lz4;
        EXCEPTION WHEN feature_not_supported THEN
            NULL;  -- This server was built without lz4, and keeps its default method.
        END $$
    """)


def create_tables() -> None:
    op.create_table(
        "audit_checkpoints",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("rows", sa.Integer(), nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("entries_sha256", sa.Text(), nullable=False),
        sa.Column("forged", sa.BigInteger(), nullable=True),
        sa.Column("oldest", sa.DateTime(timezone=True), nullable=True),
        sa.Column("time", sa.DateTime(timezone=True), nullable=False),
        sa.Column("public_key", sa.Text(), nullable=False),
        sa.Column("signature", sa.Text(), nullable=False),
        sa.Column("entries", sa.LargeBinary(), nullable=False),
        sa.Column("through_seq", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("tenant_id", "position"),
    )
    op.create_table(
        "audit_counts",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("step", sa.Text(collation="C"), nullable=False),
        sa.Column("start", sa.DateTime(timezone=True), nullable=False),
        sa.Column("measure", sa.Text(collation="C"), nullable=False),
        sa.Column("name", sa.Text(collation="C"), nullable=False),
        sa.Column("calls", sa.BigInteger(), nullable=False),
        sa.Column("errors", sa.BigInteger(), nullable=False),
        sa.Column("total_ms", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("tenant_id", "step", "start", "measure", "name"),
    )
    op.create_index("audit_counts_period", "audit_counts", ["step", "start"])
    op.create_table(
        "audit_events",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("seq", sa.BigInteger(), sa.Identity(always=True, cache=1), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("time", sa.DateTime(timezone=True), server_default=sa.text("clock_timestamp()"), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("workspace_id", sa.Uuid(), nullable=True),
        sa.Column("workspace", sa.Text(), nullable=True),
        sa.Column("key_id", sa.Uuid(), nullable=True),
        sa.Column("session_id", sa.Text(), nullable=True),
        sa.Column("turn_id", sa.Text(), nullable=True),
        sa.Column("call_id", sa.Text(), nullable=True),
        sa.Column("parent_id", sa.Uuid(), nullable=True),
        sa.Column("tool", sa.Text(), nullable=False),
        sa.Column("arguments", postgresql.JSON(), nullable=True),
        sa.Column("arguments_bytes", sa.BigInteger(), nullable=False),
        sa.Column("arguments_sha256", sa.Text(), nullable=False),
        sa.Column("arguments_truncated", sa.Boolean(), nullable=False),
        sa.Column("result", postgresql.JSON(), nullable=True),
        sa.Column("result_bytes", sa.BigInteger(), nullable=False),
        sa.Column("result_sha256", sa.Text(), nullable=False),
        sa.Column("result_truncated", sa.Boolean(), nullable=False),
        sa.Column("call_hash", sa.Text(), nullable=True),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("error_kind", sa.Text(), nullable=True),
        sa.Column("error", postgresql.JSON(), nullable=True),
        sa.Column("effects", postgresql.JSON(), nullable=False),
        sa.Column("effects_total", sa.Integer(), nullable=False),
        sa.Column("committed", sa.Boolean(), nullable=False),
        sa.Column("dry_run", sa.Boolean(), nullable=False),
        sa.Column("replayed", sa.Boolean(), nullable=False),
        sa.Column("replay_of", sa.Uuid(), nullable=True),
        sa.Column("approval_id", sa.Uuid(), nullable=True),
        sa.Column("request_id", sa.Text(), nullable=False),
        sa.Column("labels", postgresql.JSON(), nullable=False),
        sa.Column("duration_ms", sa.Double(), nullable=False),
        sa.Column("terms", postgresql.ARRAY(sa.LargeBinary()), server_default=sa.text("'{}'"), nullable=False),
        sa.Column("mac", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("tenant_id", "seq"),
    )
    op.create_index(
        "audit_events_error_kind",
        "audit_events",
        ["tenant_id", "error_kind", "time", "seq"],
        postgresql_where=sa.text("error_kind IS NOT NULL"),
    )
    op.create_index("audit_events_id", "audit_events", ["id"])
    op.create_index(
        "audit_events_key_id",
        "audit_events",
        ["tenant_id", "key_id", "time", "seq"],
        postgresql_where=sa.text("key_id IS NOT NULL"),
    )
    op.create_index(
        "audit_events_parent_id",
        "audit_events",
        ["tenant_id", "parent_id", "time", "seq"],
        postgresql_where=sa.text("parent_id IS NOT NULL"),
    )
    op.create_index(
        "audit_events_session_id",
        "audit_events",
        ["tenant_id", "session_id", "time", "seq"],
        postgresql_where=sa.text("session_id IS NOT NULL"),
    )
    op.create_index(
        "audit_events_status",
        "audit_events",
        ["tenant_id", "status", "time", "seq"],
        postgresql_where=sa.text("status <> 'ok'"),
    )
    op.create_index("audit_events_time", "audit_events", ["tenant_id", "time", "seq"])
    op.create_index("audit_events_tool", "audit_events", ["tenant_id", "tool", "time", "seq"], postgresql_where=None)
    op.create_index(
        "audit_events_turn_id",
        "audit_events",
        ["tenant_id", "turn_id", "time", "seq"],
        postgresql_where=sa.text("turn_id IS NOT NULL"),
    )
    op.create_index(
        "audit_events_type",
        "audit_events",
        ["tenant_id", "type", "time", "seq"],
        postgresql_where=sa.text("type <> 'call'"),
    )
    op.create_index(
        "audit_events_workspace", "audit_events", ["tenant_id", "workspace", "time", "seq"], postgresql_where=None
    )
    op.create_table(
        "audit_sessions",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("session_id", sa.Text(), nullable=False),
        sa.Column("workspace_id", sa.Uuid(), nullable=False),
        sa.Column("tenant", sa.Text(), nullable=False),
        sa.Column("workspace", sa.Text(), nullable=False),
        sa.Column("turns", sa.BigInteger(), nullable=False),
        sa.Column("calls", sa.BigInteger(), nullable=False),
        sa.Column("errors", sa.BigInteger(), nullable=False),
        sa.Column("changes", sa.BigInteger(), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("last_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("last_seq", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("tenant_id", "session_id", "workspace_id"),
    )
    op.create_index("audit_sessions_id", "audit_sessions", ["session_id"])
    op.create_index("audit_sessions_latest", "audit_sessions", ["last_at", "last_seq"])
    op.create_index("audit_sessions_tenant", "audit_sessions", ["tenant_id", "last_at", "last_seq"])
    op.create_index(
        "audit_sessions_tenant_workspace", "audit_sessions", ["tenant_id", "workspace", "last_at", "last_seq"]
    )
    op.create_index("audit_sessions_workspace", "audit_sessions", ["workspace", "last_at", "last_seq"])
    op.create_table(
        "audit_terms",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("term", sa.LargeBinary(), nullable=False),
        sa.Column("time", sa.DateTime(timezone=True), nullable=False),
        sa.Column("seq", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("tenant_id", "term", "time", "seq"),
    )
    op.create_table(
        "audit_turns",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("session_id", sa.Text(), nullable=False),
        sa.Column("workspace_id", sa.Uuid(), nullable=False),
        sa.Column("turn_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("tenant_id", "session_id", "workspace_id", "turn_id"),
    )
    op.create_table(
        "call_rates",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("caught_up_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("tenant_id"),
    )
    op.create_table(
        "discarded_objects",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("object_id", sa.Uuid(), nullable=False),
        sa.PrimaryKeyConstraint("tenant_id", "object_id"),
    )
    op.create_table(
        "leases",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("workspace_id", sa.Uuid(), nullable=False),
        sa.Column("session_id", sa.Text(), nullable=False),
        sa.Column("lease_id", sa.Uuid(), nullable=False),
        sa.Column("key_id", sa.Uuid(), nullable=True),
        sa.Column("access", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("tenant_id", "workspace_id", "session_id"),
    )
    op.create_table(
        "request_records",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("request_hash", sa.LargeBinary(), nullable=False),
        sa.Column("response", sa.Text(), nullable=False),
        sa.Column(
            "created_at", sa.DateTime(timezone=True), server_default=sa.text("clock_timestamp()"), nullable=False
        ),
        sa.PrimaryKeyConstraint("tenant_id", "digest"),
    )
    op.create_index("request_records_digest", "request_records", ["digest"])
    op.create_table(
        "session_budgets",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("workspace_id", sa.Uuid(), nullable=False),
        sa.Column("session_id", sa.Text(), nullable=False),
        sa.Column("calls", sa.BigInteger(), nullable=False),
        sa.Column("failing_call", sa.Text(), nullable=True),
        sa.Column("failures", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("tenant_id", "workspace_id", "session_id"),
    )
    op.create_table(
        "session_reads",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("workspace_id", sa.Uuid(), nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column(
            "created_at", sa.DateTime(timezone=True), server_default=sa.text("clock_timestamp()"), nullable=False
        ),
        sa.PrimaryKeyConstraint("tenant_id", "workspace_id", "digest"),
    )
    op.create_table(
        "tenants",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("slug", sa.Text(collation="C"), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("suspended", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("calls_per_second", sa.Double(), nullable=True),
        sa.Column("concurrent_calls", sa.Integer(), nullable=True),
        sa.Column("max_stored_bytes", sa.BigInteger(), nullable=True),
        sa.Column("audit_days", sa.Double(), nullable=True),
        sa.Column("version_days", sa.Double(), nullable=True),
        sa.Column("audit_payloads", sa.Text(), server_default=sa.text("'excerpt'"), nullable=False),
        sa.Column("providers_revision", sa.Uuid(), nullable=True),
        sa.Column("swept_below", sa.Uuid(), nullable=True),
        sa.Column(
            "cleaned_at", sa.DateTime(timezone=True), server_default=sa.text("clock_timestamp()"), nullable=False
        ),
        sa.Column(
            "created_at", sa.DateTime(timezone=True), server_default=sa.text("clock_timestamp()"), nullable=False
        ),
        sa.Column("deleted_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("tenant_id"),
    )
    op.create_index("tenants_deleted", "tenants", ["deleted_at"], postgresql_where=sa.text("deleted_at IS NOT NULL"))
    op.create_index("tenants_slug", "tenants", ["slug"], unique=True, postgresql_where=sa.text("deleted_at IS NULL"))
    op.create_table(
        "api_keys",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("key_id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("token_hash", sa.LargeBinary(), nullable=False),
        sa.Column("scopes", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("workspace_ids", postgresql.ARRAY(sa.Uuid()), nullable=True),
        sa.Column("policy", postgresql.JSONB(), nullable=False),
        sa.Column(
            "created_at", sa.DateTime(timezone=True), server_default=sa.text("clock_timestamp()"), nullable=False
        ),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("revoked_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.tenant_id"]),
        sa.PrimaryKeyConstraint("tenant_id", "key_id"),
    )
    op.create_index("api_keys_token", "api_keys", ["token_hash"], unique=True)
    op.create_table(
        "blobs",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("backend", sa.Text(), nullable=False),
        sa.Column("sha256", sa.LargeBinary(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=True),
        sa.Column("object_id", sa.Uuid(), nullable=True),
        sa.Column(
            "created_at", sa.DateTime(timezone=True), server_default=sa.text("clock_timestamp()"), nullable=False
        ),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.tenant_id"]),
        sa.PrimaryKeyConstraint("tenant_id", "backend", "sha256"),
    )
    op.create_index(
        "blobs_object", "blobs", ["tenant_id", "object_id"], postgresql_where=sa.text("object_id IS NOT NULL")
    )
    op.create_table(
        "providers",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(collation="C"), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("header_names", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("credentials", sa.Text(), nullable=False),
        sa.Column("trust_hints", sa.Boolean(), nullable=False),
        sa.Column("tools", postgresql.JSON(), nullable=False),
        sa.Column("skipped", postgresql.JSON(), nullable=False),
        sa.Column(
            "created_at", sa.DateTime(timezone=True), server_default=sa.text("clock_timestamp()"), nullable=False
        ),
        sa.Column(
            "updated_at", sa.DateTime(timezone=True), server_default=sa.text("clock_timestamp()"), nullable=False
        ),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.tenant_id"]),
        sa.PrimaryKeyConstraint("tenant_id", "name"),
    )
    op.create_table(
        "workspaces",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("workspace_id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(collation="C"), nullable=False),
        sa.Column("backend", sa.Text(), nullable=False),
        sa.Column("policy", postgresql.JSONB(), nullable=False),
        sa.Column("revision", sa.BigInteger(), server_default=sa.text("1"), nullable=False),
        sa.Column("head", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column("head_id", sa.Uuid(), nullable=True),
        sa.Column("max_bytes", sa.BigInteger(), nullable=False),
        sa.Column("max_files", sa.BigInteger(), nullable=False),
        sa.Column("used_bytes", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column("used_files", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column("history_bytes", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column("expired_through", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column(
            "created_at", sa.DateTime(timezone=True), server_default=sa.text("clock_timestamp()"), nullable=False
        ),
        sa.Column("deleted_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.tenant_id"]),
        sa.PrimaryKeyConstraint("tenant_id", "workspace_id"),
    )
    op.create_index(
        "workspaces_deleted", "workspaces", ["deleted_at"], postgresql_where=sa.text("deleted_at IS NOT NULL")
    )
    op.create_index(
        "workspaces_name",
        "workspaces",
        ["tenant_id", "name"],
        unique=True,
        postgresql_where=sa.text("deleted_at IS NULL"),
    )
    op.create_table(
        "approvals",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("approval_id", sa.Uuid(), nullable=False),
        sa.Column("workspace_id", sa.Uuid(), nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("change_hash", sa.LargeBinary(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("is_open", sa.Boolean(), nullable=False),
        sa.Column("key_id", sa.Uuid(), nullable=True),
        sa.Column("session_id", sa.Text(), nullable=False),
        sa.Column("turn_id", sa.Text(), nullable=False),
        sa.Column("call_id", sa.Text(), nullable=False),
        sa.Column("tool", sa.Text(), nullable=False),
        sa.Column("preview", sa.LargeBinary(), nullable=True),
        sa.Column("backend", sa.Text(), nullable=False),
        sa.Column("sha256", sa.LargeBinary(), nullable=True),
        sa.Column(
            "created_at", sa.DateTime(timezone=True), server_default=sa.text("clock_timestamp()"), nullable=False
        ),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("decided_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("decided_by", sa.Uuid(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["tenant_id", "backend", "sha256"], ["blobs.tenant_id", "blobs.backend", "blobs.sha256"]
        ),
        sa.PrimaryKeyConstraint("tenant_id", "approval_id"),
    )
    op.create_index(
        "approvals_blob",
        "approvals",
        ["sha256", "tenant_id", "backend"],
        postgresql_where=sa.text("sha256 IS NOT NULL"),
    )
    op.create_index(
        "approvals_call",
        "approvals",
        ["tenant_id", "workspace_id", "digest"],
        unique=True,
        postgresql_where=sa.text("is_open"),
    )
    op.create_index("approvals_id", "approvals", ["approval_id"])
    op.create_index("approvals_status", "approvals", ["tenant_id", "status", "approval_id"])
    op.create_table(
        "call_records",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("workspace_id", sa.Uuid(), nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("key_id", sa.Uuid(), nullable=True),
        sa.Column("result", sa.LargeBinary(), nullable=True),
        sa.Column("backend", sa.Text(), nullable=False),
        sa.Column("sha256", sa.LargeBinary(), nullable=True),
        sa.Column("running_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column(
            "created_at", sa.DateTime(timezone=True), server_default=sa.text("clock_timestamp()"), nullable=False
        ),
        sa.ForeignKeyConstraint(
            ["tenant_id", "backend", "sha256"], ["blobs.tenant_id", "blobs.backend", "blobs.sha256"]
        ),
        sa.PrimaryKeyConstraint("tenant_id", "workspace_id", "digest"),
    )
    op.create_index("call_records_age", "call_records", ["tenant_id", "created_at"])
    op.create_index(
        "call_records_blob",
        "call_records",
        ["sha256", "tenant_id", "backend"],
        postgresql_where=sa.text("sha256 IS NOT NULL"),
    )
    op.create_table(
        "file_versions",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("workspace_id", sa.Uuid(), nullable=False),
        sa.Column("path", sa.Text(collation="C"), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("change_number", sa.BigInteger(), nullable=False),
        sa.Column("op", sa.Text(), nullable=False),
        sa.Column("from_path", sa.Text(collation="C"), nullable=True),
        sa.Column("backend", sa.Text(), nullable=False),
        sa.Column("sha256", sa.LargeBinary(), nullable=True),
        sa.Column("size", sa.BigInteger(), nullable=True),
        sa.Column("content_type", sa.Text(), nullable=True),
        sa.Column("is_binary", sa.Boolean(), nullable=True),
        sa.Column("superseded_bytes", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column("by_undo", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("audit_id", sa.Uuid(), nullable=False),
        sa.Column("session_id", sa.Text(), nullable=True),
        sa.Column("turn_id", sa.Text(), nullable=True),
        sa.Column("call_id", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant_id", "backend", "sha256"], ["blobs.tenant_id", "blobs.backend", "blobs.sha256"]
        ),
        sa.PrimaryKeyConstraint("tenant_id", "workspace_id", "path", "version"),
    )
    op.create_index("file_versions_blob", "file_versions", ["sha256", "tenant_id", "backend"])
    op.create_index("file_versions_call", "file_versions", ["audit_id"])
    op.create_index(
        "file_versions_change",
        "file_versions",
        ["tenant_id", "workspace_id", "change_number"],
        postgresql_where=sa.text("change_number > 0"),
    )
    op.create_index(
        "file_versions_turn",
        "file_versions",
        ["tenant_id", "workspace_id", "session_id", "turn_id"],
        postgresql_where=sa.text("session_id IS NOT NULL"),
    )
    op.create_table(
        "files",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("workspace_id", sa.Uuid(), nullable=False),
        sa.Column("path", sa.Text(collation="C"), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("sha256", sa.LargeBinary(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("content_type", sa.Text(), nullable=False),
        sa.Column("is_binary", sa.Boolean(), nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant_id", "workspace_id", "path", "version"],
            ["file_versions.tenant_id", "file_versions.workspace_id", "file_versions.path", "file_versions.version"],
        ),
        sa.PrimaryKeyConstraint("tenant_id", "workspace_id", "path"),
    )

"""The schema. `tenant_id` leads every key, and every table is under row-level security."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSON, JSONB

metadata = sa.MetaData(
    naming_convention={"pk": "%(table_name)s_pkey", "fk": "%(table_name)s_%(referred_table_name)s_fkey"}
)

BYTEWISE = sa.Text(collation="C")
MOMENT = sa.DateTime(timezone=True)
LIVE = sa.text("deleted_at IS NULL")


def _key(name: str, type_: Any = sa.Uuid) -> sa.Column[Any]:
    return sa.Column(name, type_, primary_key=True, autoincrement=False)


def _required(name: str, type_: Any, default: str | None = None) -> sa.Column[Any]:
    return sa.Column(name, type_, nullable=False, server_default=sa.text(default) if default else None)


def _now(name: str) -> sa.Column[Any]:
    return _required(name, MOMENT, "clock_timestamp()")


def _only_by(column: str) -> sa.TextClause:
    """Makes an index usable only by queries on this column.

    A plan that is made while a table is small may otherwise walk that index for a look-up by the primary key.
    """
    return sa.text(f"{column} IS NOT NULL")


def _belongs_to_tenant() -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(["tenant_id"], ["tenants.tenant_id"])


def _holds_blob() -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        ["tenant_id", "backend", "sha256"], ["blobs.tenant_id", "blobs.backend", "blobs.sha256"]
    )


tenants = sa.Table(
    "tenants",
    metadata,
    _key("tenant_id"),
    _required("slug", BYTEWISE),
    sa.Column("name", sa.Text),
    _required("suspended", sa.Boolean, "false"),
    sa.Column("calls_per_second", sa.Double),
    sa.Column("concurrent_calls", sa.Integer),
    sa.Column("max_stored_bytes", sa.BigInteger),
    sa.Column("audit_days", sa.Double),
    sa.Column("version_days", sa.Double),
    _required("audit_payloads", sa.Text, "'excerpt'"),
    sa.Column("providers_revision", sa.Uuid),  # Drawn afresh whenever a provider changes.
    sa.Column("swept_below", sa.Uuid),  # No blob may start to point to an object with a lower ID.
    _now("cleaned_at"),
    _now("created_at"),
    sa.Column("deleted_at", MOMENT),
    sa.Index("tenants_slug", "slug", unique=True, postgresql_where=LIVE),
    sa.Index("tenants_deleted", "deleted_at", postgresql_where=sa.text("deleted_at IS NOT NULL")),
)

workspaces = sa.Table(
    "workspaces",
    metadata,
    _key("tenant_id"),
    _key("workspace_id"),
    _required("name", BYTEWISE),
    _required("backend", sa.Text),
    _required("policy", JSONB),
    _required("revision", sa.BigInteger, "1"),  # Of the policy and the mounts.
    _required("has_mounts", sa.Boolean, "false"),  # Spares other workspaces' calls a look at `mounts`.
    _required("head", sa.BigInteger, "0"),  # The number of the latest change set.
    sa.Column("head_id", sa.Uuid),  # Its audit row. Unlike the number, it cannot recur after a restore.
    _required("max_bytes", sa.BigInteger),
    _required("max_files", sa.BigInteger),
    _required("used_bytes", sa.BigInteger, "0"),
    _required("used_files", sa.BigInteger, "0"),
    _required("history_bytes", sa.BigInteger, "0"),
    _required("expired_through", sa.BigInteger, "0"),  # What these change sets replaced is past retention.
    # An operation that keeps losing to other writers goes first for a moment: on these paths or, with none, on all.
    sa.Column("reserved_by", sa.Uuid),
    sa.Column("reserved_paths", ARRAY(sa.Text)),
    sa.Column("reserved_until", MOMENT),
    _now("created_at"),
    sa.Column("deleted_at", MOMENT),
    _belongs_to_tenant(),
    sa.Index("workspaces_name", "tenant_id", "name", unique=True, postgresql_where=LIVE),
    sa.Index("workspaces_deleted", "deleted_at", postgresql_where=sa.text("deleted_at IS NOT NULL")),
)

# A tenant that is being imported: see store.importing.
imports = sa.Table(
    "imports",
    metadata,
    _key("tenant_id"),
    _required("import_id", sa.Uuid),
    sa.Column("running_until", MOMENT),  # Null once it has been given up.
    _required("earlier_seq", sa.BigInteger),  # The tenant's audit rows up to here were there before it.
    sa.ForeignKeyConstraint(["tenant_id"], ["tenants.tenant_id"], ondelete="CASCADE"),
)

# The workspace shows the files of another, its source, under the folder `at`.
mounts = sa.Table(
    "mounts",
    metadata,
    _key("tenant_id"),
    _key("workspace_id"),
    _key("at", BYTEWISE),
    _required("source_id", sa.Uuid),
    *(
        sa.ForeignKeyConstraint(
            ["tenant_id", column],
            ["workspaces.tenant_id", "workspaces.workspace_id"],
            name=f"mounts_{column}_fkey",
            ondelete="CASCADE",
        )
        for column in ("workspace_id", "source_id")
    ),
    sa.Index("mounts_source", "source_id", "tenant_id", postgresql_where=_only_by("source_id")),
)

# Each time that a fork or its source took in the other's files. Number 0 is the fork itself.
merges = sa.Table(
    "merges",
    metadata,
    _key("tenant_id"),
    _key("fork_id"),
    _key("source_id"),
    _key("number", sa.BigInteger),
    _required("into_fork", sa.Boolean),
    _required("from_change", sa.BigInteger),  # The last change set of the other side that it took in.
    _required("audit_id", sa.Uuid),
    _required("apart", ARRAY(sa.Text)),  # Paths that it dealt with, other than by copying the other side's file.
    *(
        sa.ForeignKeyConstraint(
            ["tenant_id", column],
            ["workspaces.tenant_id", "workspaces.workspace_id"],
            name=f"merges_{column}_fkey",
            ondelete="CASCADE",
        )
        for column in ("fork_id", "source_id")
    ),
    sa.Index("merges_source", "source_id", "tenant_id"),
)

api_keys = sa.Table(
    "api_keys",
    metadata,
    _key("tenant_id"),
    _key("key_id"),
    sa.Column("name", sa.Text),
    _required("token_hash", sa.LargeBinary),
    _required("scopes", ARRAY(sa.Text)),
    sa.Column("workspace_ids", ARRAY(sa.Uuid)),
    _required("policy", JSONB),
    _now("created_at"),
    sa.Column("expires_at", MOMENT),
    sa.Column("revoked_at", MOMENT),
    sa.Column("trusts", JSONB(none_as_null=True)),
    _belongs_to_tenant(),
    sa.Index("api_keys_token", "token_hash", unique=True),
)

# The JSON is not JSONB, which would reorder a schema's properties.
providers = sa.Table(
    "providers",
    metadata,
    _key("tenant_id"),
    _key("name", BYTEWISE),
    _required("type", sa.Text),
    _required("url", sa.Text),  # As it is shown. The whole of it is among the credentials.
    _required("header_names", ARRAY(sa.Text)),
    _required("credentials", sa.Text),  # Sealed.
    _required("trust_hints", sa.Boolean),
    _required("tools", JSON),
    _required("skipped", JSON),
    _now("created_at"),
    _now("updated_at"),
    _required("stateful", sa.Boolean, "false"),
    _belongs_to_tenant(),
)

upstream_sessions = sa.Table(
    "upstream_sessions",
    metadata,
    _key("tenant_id"),
    _key("provider", BYTEWISE),
    _key("owner", sa.LargeBinary),  # A hash of the workspace, the subject and the session.
    sa.Column("handle", sa.Text),  # Sealed. Null once the session has ended.
    _required("closes_at", MOMENT),
    _required("is_told", sa.Boolean, "false"),  # Whether the model has been told of that end.
    # When the model was last told of an end, and a hash of that turn. They stay when a new session opens.
    sa.Column("told_at", MOMENT),
    sa.Column("told_in", sa.LargeBinary),
    _belongs_to_tenant(),
    sa.Index("upstream_sessions_open", "closes_at", postgresql_where=_only_by("handle")),
)

webhooks = sa.Table(
    "webhooks",
    metadata,
    _key("tenant_id"),
    _key("webhook_id"),
    _required("url", sa.Text),  # As it is shown. The whole of it is among the credentials.
    _required("credentials", sa.Text),  # Sealed.
    _required("events", ARRAY(sa.Text)),
    _required("after_seq", sa.BigInteger),  # The last audit row that has been looked at for it.
    _now("created_at"),
    _now("updated_at"),
    sa.Column("deleted_at", MOMENT),
    _belongs_to_tenant(),
    sa.Index("webhooks_deleted", "deleted_at", postgresql_where=sa.text("deleted_at IS NOT NULL")),
)

# One event for one webhook: see store.deliveries. `body` is the text that is signed and sent.
deliveries = sa.Table(
    "deliveries",
    metadata,
    _key("tenant_id"),
    _key("webhook_id"),
    _key("event_id"),
    _required("body", JSON),
    _required("status", sa.Text, "'pending'"),
    _required("attempts", sa.Integer, "0"),
    sa.Column("response_status", sa.Integer),
    sa.Column("error", sa.Text),
    _now("created_at"),
    sa.Column("last_attempt_at", MOMENT),
    sa.Column("next_attempt_at", MOMENT),
    sa.ForeignKeyConstraint(
        ["tenant_id", "webhook_id"], ["webhooks.tenant_id", "webhooks.webhook_id"], ondelete="CASCADE"
    ),
    sa.Index("deliveries_age", "tenant_id", "created_at", postgresql_where=_only_by("created_at")),
    sa.Index("deliveries_due", "webhook_id", "next_attempt_at", postgresql_where=_only_by("next_attempt_at")),
)

blobs = sa.Table(
    "blobs",
    metadata,
    _key("tenant_id"),
    _key("backend", sa.Text),
    _key("sha256", sa.LargeBinary),
    _required("size", sa.BigInteger),
    sa.Column("content", sa.LargeBinary),
    sa.Column("object_id", sa.Uuid),
    _now("created_at"),
    _belongs_to_tenant(),
    sa.Index("blobs_object", "tenant_id", "object_id", postgresql_where=sa.text("object_id IS NOT NULL")),
)

# Objects that no blob points to any more. They leave S3 only after that fact has committed.
discarded_objects = sa.Table(
    "discarded_objects",
    metadata,
    _key("tenant_id"),
    _key("object_id"),
    _required("is_purged", sa.Boolean, "false"),  # Its workspace was deleted, so the bucket must keep no version.
)

# The marks that this database wrote to the bucket lately: see s3.guard. They belong to no tenant.
bucket_marks = sa.Table(
    "bucket_marks",
    metadata,
    _key("tenant_id"),
    _key("mark_id"),
    _required("family_id", sa.Uuid),
    _required("written_in", sa.Text),  # Tells this database from one that was restored from its dump.
    _now("created_at"),
)

# Console cookies that were signed out, until they would have expired. They belong to no tenant.
ended_sign_ins = sa.Table(
    "ended_sign_ins", metadata, _key("tenant_id"), _key("sign_in_id"), _required("expires_at", MOMENT)
)

# One row for each state that a path has had, the current one included. A deletion has no content, and a
# version past retention keeps its size but not its hash.
file_versions = sa.Table(
    "file_versions",
    metadata,
    _key("tenant_id"),
    _key("workspace_id"),
    _key("path", BYTEWISE),
    _key("version", sa.BigInteger),
    _required("change_number", sa.BigInteger),
    _required("op", sa.Text),
    sa.Column("from_path", BYTEWISE),
    _required("backend", sa.Text),
    sa.Column("sha256", sa.LargeBinary),
    sa.Column("size", sa.BigInteger),
    sa.Column("content_type", sa.Text),
    sa.Column("is_binary", sa.Boolean),
    sa.Column("executable_bit", sa.Boolean),
    sa.Column("has_shebang", sa.Boolean),
    _required("superseded_bytes", sa.BigInteger, "0"),  # What this change moved into the history.
    _required("by_undo", sa.Boolean, "false"),
    _required("audit_id", sa.Uuid),
    sa.Column("session_id", sa.Text),
    sa.Column("turn_id", sa.Text),
    sa.Column("call_id", sa.Text),
    sa.Column("subject", sa.Text),
    _required("created_at", MOMENT),
    _holds_blob(),
    sa.Index("file_versions_blob", "sha256", "tenant_id", "backend", postgresql_where=_only_by("sha256")),
    sa.Index("file_versions_call", "audit_id"),
    # Every row meets this condition, but only a query that states it can use the index. Until a workspace has
    # statistics, Postgres would otherwise take it for look-ups by key too, and read the whole workspace for each.
    sa.Index(
        "file_versions_change",
        *("tenant_id", "workspace_id", "change_number"),
        postgresql_where=sa.text("change_number > 0"),
    ),
    sa.Index(
        "file_versions_turn",
        *("tenant_id", "workspace_id", "session_id", "turn_id"),
        postgresql_where=sa.text("session_id IS NOT NULL"),
    ),
)

files = sa.Table(
    "files",
    metadata,
    _key("tenant_id"),
    _key("workspace_id"),
    _key("path", BYTEWISE),
    _required("version", sa.BigInteger),
    _required("sha256", sa.LargeBinary),
    _required("size", sa.BigInteger),
    _required("content_type", sa.Text),
    _required("is_binary", sa.Boolean),
    sa.Column("executable_bit", sa.Boolean),  # See vfs.changes.FileEntry for these two.
    sa.Column("has_shebang", sa.Boolean),
    _required("updated_at", MOMENT),
    sa.ForeignKeyConstraint(
        ["tenant_id", "workspace_id", "path", "version"],
        [f"file_versions.{column}" for column in ("tenant_id", "workspace_id", "path", "version")],
    ),
)

# A digest of each (session, path, version) that has been read. Version 0 means that some version was read or written.
session_reads = sa.Table(
    "session_reads",
    metadata,
    _key("tenant_id"),
    _key("workspace_id"),
    _key("digest", sa.LargeBinary),
    _now("created_at"),
    sa.Index("session_reads_age", "tenant_id", "created_at", postgresql_where=_only_by("created_at")),
)

# The first result of each call that can have side effects: inline, or as a blob when it is large.
call_records = sa.Table(
    "call_records",
    metadata,
    _key("tenant_id"),
    _key("workspace_id"),
    _key("digest", sa.LargeBinary),
    sa.Column("key_id", sa.Uuid),
    sa.Column("subject", sa.Text),
    sa.Column("result", sa.LargeBinary),
    _required("backend", sa.Text),
    sa.Column("sha256", sa.LargeBinary),
    sa.Column("running_until", MOMENT),  # Until then a call with outside effects may still replace `result`.
    _now("created_at"),
    _holds_blob(),
    sa.Index("call_records_blob", "sha256", "tenant_id", "backend", postgresql_where=sa.text("sha256 IS NOT NULL")),
    sa.Index("call_records_age", "tenant_id", "created_at", postgresql_where=_only_by("created_at")),
)

# Spelt as Postgres prints it, so that Alembic finds its index unchanged.
NEXT_EVENT_AT = """(
CASE
    WHEN announced = 'request'::text AND status = 'pending'::text THEN expires_at
    ELSE created_at
END)"""
"""When an approval's next event is due: at its expiry if only that is left to wait for, and otherwise already."""

# A call that waits for a decision. Its arguments and diff are inline, or a blob when they are large.
approvals = sa.Table(
    "approvals",
    metadata,
    _key("tenant_id"),
    _key("approval_id"),
    _required("workspace_id", sa.Uuid),
    _required("digest", sa.LargeBinary),  # Of the key, the subject, the session and the call.
    _required("change_hash", sa.LargeBinary),
    _required("status", sa.Text),
    _required("is_open", sa.Boolean),  # Whether sending the call again still finds this row.
    sa.Column("key_id", sa.Uuid),
    sa.Column("subject", sa.Text),
    _required("session_id", sa.Text),
    _required("turn_id", sa.Text),
    _required("call_id", sa.Text),
    _required("tool", sa.Text),
    sa.Column("preview", sa.LargeBinary),
    _required("backend", sa.Text),
    sa.Column("sha256", sa.LargeBinary),
    _now("created_at"),
    _required("expires_at", MOMENT),
    sa.Column("decided_at", MOMENT),
    sa.Column("decided_by", sa.Uuid),
    sa.Column("decided_by_subject", sa.Text),
    sa.Column("reason", sa.Text),
    sa.Column("run_sha256", sa.LargeBinary),  # The record of a held script's run, which is one of its `held_blobs`.
    _required("announced", sa.Text, "'nothing'"),  # As events: then its 'request', and then its 'end'.
    _holds_blob(),
    sa.Index("approvals_unannounced", sa.text(NEXT_EVENT_AT), postgresql_where=sa.text("announced <> 'end'")),
    sa.Index("approvals_blob", "sha256", "tenant_id", "backend", postgresql_where=sa.text("sha256 IS NOT NULL")),
    sa.Index("approvals_call", "tenant_id", "workspace_id", "digest", unique=True, postgresql_where=sa.text("is_open")),
    sa.Index("approvals_session", "tenant_id", "session_id", "approval_id"),
    sa.Index("approvals_id", "approval_id"),
    sa.Index("approvals_subject", "tenant_id", "subject", "approval_id", postgresql_where=_only_by("subject")),
    sa.Index("approvals_status", "tenant_id", "status", "approval_id", postgresql_where=_only_by("status")),
)

# The blobs that a held script's run needs, for as long as its approval can be used.
held_blobs = sa.Table(
    "held_blobs",
    metadata,
    _key("tenant_id"),
    _key("workspace_id"),
    _key("approval_id"),
    _key("sha256", sa.LargeBinary),
    _required("backend", sa.Text),
    _holds_blob(),
    sa.Index("held_blobs_blob", "sha256", "tenant_id", "backend"),
)

# What an extractor made of a document. The text is a blob too, and the row goes with either blob.
document_texts = sa.Table(
    "document_texts",
    metadata,
    _key("tenant_id"),
    _key("backend", sa.Text),
    _key("source_sha256", sa.LargeBinary),
    _key("extractor", sa.Text),
    _key("version", sa.Integer),
    _required("sha256", sa.LargeBinary),
    _required("size", sa.BigInteger),
    *(
        sa.ForeignKeyConstraint(
            ["tenant_id", "backend", column],
            ["blobs.tenant_id", "blobs.backend", "blobs.sha256"],
            name=f"document_texts_{name}_fkey",
            ondelete="CASCADE",
        )
        for name, column in (("source", "source_sha256"), ("text", "sha256"))
    ),
    sa.Index("document_texts_blob", "sha256", "tenant_id", "backend", postgresql_where=_only_by("sha256")),
)

# See derived.signatures. A text file's `extractor` is empty.
signatures = sa.Table(
    "signatures",
    metadata,
    _key("tenant_id"),
    _key("backend", sa.Text),
    _key("sha256", sa.LargeBinary),
    _key("extractor", sa.Text),
    _required("extractor_version", sa.SmallInteger),
    _required("version", sa.SmallInteger),
    _required("has_secrets", sa.Boolean),
    sa.Column("gap", sa.Text),
    _required("blocks", sa.LargeBinary),
    _required("bits", sa.LargeBinary),
    sa.ForeignKeyConstraint(
        ["tenant_id", "backend", "sha256"], ["blobs.tenant_id", "blobs.backend", "blobs.sha256"], ondelete="CASCADE"
    ),
)

# See store.index_progress. The edition stands for the versions of the signatures and of all the extractors.
index_progress = sa.Table(
    "index_progress",
    metadata,
    _key("tenant_id"),
    _key("workspace_id"),
    _key("edition", sa.Text),
    _required("done", sa.BigInteger, "0"),
    _required("target", sa.BigInteger),
    _required("after_path", sa.Text, "''"),  # Empty between passes.
    sa.Column("claimed_until", MOMENT),
    _required("turn_at", MOMENT),
    sa.ForeignKeyConstraint(
        ["tenant_id", "workspace_id"], ["workspaces.tenant_id", "workspaces.workspace_id"], ondelete="CASCADE"
    ),
)

leases = sa.Table(
    "leases",
    metadata,
    _key("tenant_id"),
    _key("workspace_id"),
    _key("session_id", sa.Text),
    _required("lease_id", sa.Uuid),
    sa.Column("key_id", sa.Uuid),
    sa.Column("subject", sa.Text),
    _required("access", sa.Text),
    _required("expires_at", MOMENT),
)

# What a session has used of the policy's budgets. It has a row only under a policy that sets one.
session_budgets = sa.Table(
    "session_budgets",
    metadata,
    _key("tenant_id"),
    _key("workspace_id"),
    _key("session_id", sa.Text),  # From `session_key_v1`.
    _required("calls", sa.BigInteger),
    sa.Column("failing_call", sa.Text),
    _required("failures", sa.BigInteger),
    _required("updated_at", MOMENT, "now()"),  # A row that has long been idle is deleted.
)

# The moment by which a tenant's calls so far would have been spread out at its `calls_per_second`.
call_rates = sa.Table("call_rates", metadata, _key("tenant_id"), _required("caught_up_at", MOMENT))

# The first response, sealed, to each admin request that carried an Idempotency-Key.
request_records = sa.Table(
    "request_records",
    metadata,
    _key("tenant_id"),
    _key("digest", sa.LargeBinary),
    _required("request_hash", sa.LargeBinary),
    _required("response", sa.Text),  # Empty once it has been erased.
    sa.Column("audit_id", sa.Uuid),
    _now("created_at"),
    sa.Index("request_records_digest", "digest"),
)

erasures = sa.Table(
    "erasures",
    metadata,
    _key("tenant_id"),
    _key("erasure_id"),
    _required("status", sa.Text, "'running'"),
    _required("selector", sa.Text),  # Only its kind.
    _required("dry_run", sa.Boolean),
    sa.Column("sealed", sa.Text),  # The request, for as long as it runs.
    sa.Column("tag", sa.Text),  # A keyed hash of a subject or a label, by which a repeat finds what this had to leave.
    sa.Column("stage", sa.Text),
    sa.Column("through_seq", sa.BigInteger),
    sa.Column("claim", sa.Uuid),
    _now("claimed_until"),
    _required("counts", JSON),
    _required("live_paths", JSON),
    sa.Column("problem", sa.Text),
    sa.Column("swept_at", MOMENT),  # When the replicas were told to drop what they have cached of the tenant.
    _now("created_at"),
    sa.Column("finished_at", MOMENT),
    sa.ForeignKeyConstraint(["tenant_id"], ["tenants.tenant_id"], ondelete="CASCADE"),
    sa.Index("erasures_running", "claimed_until", postgresql_where=sa.text("status = 'running'")),
    sa.Index("erasures_swept", "swept_at", postgresql_where=_only_by("swept_at")),
)

# See store.erasure_finds.
erasure_finds = sa.Table(
    "erasure_finds",
    metadata,
    _key("tenant_id"),
    _key("erasure_id"),
    _key("workspace_id"),
    _key("path", BYTEWISE),
    _key("version", sa.BigInteger),
    sa.ForeignKeyConstraint(
        ["tenant_id", "erasure_id"], ["erasures.tenant_id", "erasures.erasure_id"], ondelete="CASCADE"
    ),
)


def _audit_index(column: str, only: str | None = None) -> sa.Index:
    where = sa.text(only) if only else None
    return sa.Index(f"audit_events_{column}", "tenant_id", column, "time", "seq", postgresql_where=where)


audit_events = sa.Table(
    "audit_events",
    metadata,
    _key("tenant_id"),
    sa.Column("seq", sa.BigInteger, sa.Identity(always=True, cache=1), primary_key=True),
    _required("id", sa.Uuid),
    _now("time"),
    _required("type", sa.Text),
    _required("tenant", sa.Text),
    sa.Column("workspace_id", sa.Uuid),
    sa.Column("workspace", sa.Text),
    sa.Column("key_id", sa.Uuid),
    sa.Column("session_id", sa.Text),
    sa.Column("turn_id", sa.Text),
    sa.Column("call_id", sa.Text),
    sa.Column("parent_id", sa.Uuid),
    _required("tool", sa.Text),
    sa.Column("arguments", JSON),
    _required("arguments_bytes", sa.BigInteger),
    _required("arguments_sha256", sa.Text),
    _required("arguments_truncated", sa.Boolean),
    sa.Column("result", JSON),
    _required("result_bytes", sa.BigInteger),
    _required("result_sha256", sa.Text),
    _required("result_truncated", sa.Boolean),
    sa.Column("call_hash", sa.Text),
    _required("status", sa.Text),
    sa.Column("error_kind", sa.Text),
    sa.Column("error", JSON),
    _required("effects", JSON),
    _required("effects_total", sa.Integer),
    _required("committed", sa.Boolean),
    _required("dry_run", sa.Boolean),
    _required("replayed", sa.Boolean),
    sa.Column("replay_of", sa.Uuid),
    sa.Column("approval_id", sa.Uuid),
    _required("request_id", sa.Text),
    _required("labels", JSON),
    _required("duration_ms", sa.Double),
    sa.Column("subject", sa.Text),
    _required("terms", ARRAY(sa.LargeBinary), "'{}'"),  # Its rows in audit_terms, for retention to find.
    sa.Column("mac", sa.LargeBinary),
    sa.Column("erased", JSON),  # See audit.erased.
    sa.Index("audit_events_id", "id"),
    # A search across tenants merges the tenants' own ranges of these, so it needs no indexes of its own.
    sa.Index("audit_events_time", "tenant_id", "time", "seq"),
    _audit_index("workspace"),
    *(_audit_index(name, f"{name} IS NOT NULL") for name in ("session_id", "turn_id", "key_id", "subject")),
    # What agents changed for a person, however much they read for them.
    sa.Index(
        "audit_events_changes",
        *("tenant_id", "subject", "time", "seq"),
        postgresql_where=sa.text("committed AND subject IS NOT NULL"),
    ),
    _audit_index("tool"),
    # A call that succeeds, which most rows are, pays for none of these.
    *(_audit_index(name, f"{name} IS NOT NULL") for name in ("error_kind", "parent_id")),
    _audit_index("status", "status <> 'ok'"),
    _audit_index("type", "type <> 'call'"),
)

# Finds audit rows by path or label. Row-level security keeps Postgres from using a GIN index for that,
# since the containment operators are not leakproof.
audit_terms = sa.Table(
    "audit_terms",
    metadata,
    _key("tenant_id"),
    _key("term", sa.LargeBinary),
    _key("time", MOMENT),
    _key("seq", sa.BigInteger),
)

# The signed links of each tenant's hash chain. The columns up to `signature` are audit.checkpoints.Checkpoint.
audit_checkpoints = sa.Table(
    "audit_checkpoints",
    metadata,
    _key("tenant_id"),
    _key("position", sa.BigInteger),
    _required("kind", sa.Text),
    _required("tenant", sa.Text),
    _required("rows", sa.Integer),
    _required("hash", sa.Text),
    _required("entries_sha256", sa.Text),
    sa.Column("forged", sa.BigInteger),
    sa.Column("oldest", MOMENT),
    _required("time", MOMENT),
    _required("public_key", sa.Text),
    _required("signature", sa.Text),
    _required("entries", sa.LargeBinary),
    _required("through_seq", sa.BigInteger),  # Of its last row. It would show how busy other tenants are.
    _required("row_format", sa.SmallInteger),  # See audit_rows.ROW_FORMAT.
)

# Each is an audit.handovers.Handover: the keys that sealed a log before it was imported.
audit_handovers = sa.Table(
    "audit_handovers",
    metadata,
    _key("tenant_id"),
    _key("position", sa.BigInteger),
    _required("start", sa.BigInteger),
    _required("earlier_keys", ARRAY(sa.Text)),
    _required("time", MOMENT),
    _required("public_key", sa.Text),
    _required("signature", sa.Text),
)


def _part() -> sa.Column[Any]:
    """Empty in the sums of a whole session. Each subject's share has sums too, under its `subject_key_v1`."""
    return sa.Column("part", sa.Text, primary_key=True, server_default=sa.text("''"))


# These three sum up the sealed rows. Readers add the rows that are not sealed yet.
audit_sessions = sa.Table(
    "audit_sessions",
    metadata,
    _key("tenant_id"),
    _key("session_id", sa.Text),
    _key("workspace_id"),
    _part(),
    _required("tenant", sa.Text),
    _required("workspace", sa.Text),
    sa.Column("subject", sa.Text),
    *(_required(name, sa.BigInteger) for name in ("turns", "calls", "errors", "changes")),
    _required("started_at", MOMENT),
    _required("last_at", MOMENT),
    _required("last_seq", sa.BigInteger),
    sa.Index("audit_sessions_id", "session_id"),
    sa.Index("audit_sessions_part", "part", "tenant_id", "last_at", "last_seq", postgresql_where=sa.text("part <> ''")),
    sa.Index("audit_sessions_latest", "last_at", "last_seq"),
    sa.Index("audit_sessions_tenant", "tenant_id", "last_at", "last_seq"),
    sa.Index("audit_sessions_tenant_workspace", "tenant_id", "workspace", "last_at", "last_seq"),
    sa.Index("audit_sessions_workspace", "workspace", "last_at", "last_seq"),
)

audit_turns = sa.Table(
    "audit_turns",
    metadata,
    _key("tenant_id"),
    _key("session_id", sa.Text),
    _key("workspace_id"),
    _part(),
    _key("turn_id", sa.Text),
)

# Calls in an hour or a day, counted by `measure`: by tool, by kind of error, and by band of latency.
audit_counts = sa.Table(
    "audit_counts",
    metadata,
    _key("tenant_id"),
    _key("step", BYTEWISE),
    _key("start", MOMENT),
    _key("measure", BYTEWISE),
    _key("name", BYTEWISE),
    _required("calls", sa.BigInteger),
    _required("errors", sa.BigInteger),
    _required("total_ms", sa.Double),
    sa.Index("audit_counts_period", "step", "start"),
)


def _amounts() -> list[sa.Column[Any]]:
    return [_required(name, sa.BigInteger) for name in ("calls", "errors", "microseconds", "bytes_written")]


# These three hold usage, and outlive the log's retention: see store.usage_counting.
audit_usage_progress = sa.Table(
    "audit_usage_progress",
    metadata,
    _key("tenant_id"),
    _required("through_seq", sa.BigInteger),  # The watermark.
    _required("position", sa.BigInteger, "0"),  # Of the last checkpoint, when the job last caught up.
    sa.Column("caught_up_at", MOMENT),
)

# The sums of like calls in a quarter of an hour.
audit_usage_quarters = sa.Table(
    "audit_usage_quarters",
    metadata,
    _key("tenant_id"),
    _key("start", MOMENT),
    _key("digest", sa.LargeBinary),  # Of the workspace, key, tool, subject and labels, which may be long or null.
    sa.Column("workspace_id", sa.Uuid),
    sa.Column("key_id", sa.Uuid),
    *_amounts(),
    sa.Column("workspace", sa.Text),
    _required("tool", sa.Text),
    sa.Column("subject", sa.Text),
    _required("labels", JSONB),
    sa.Index("audit_usage_quarters_subject", "tenant_id", "subject", "start", postgresql_where=_only_by("subject")),
)

# A day's sums for each group of each `group_by`: once for each workspace, and once for the whole tenant.
audit_usage_days = sa.Table(
    "audit_usage_days",
    metadata,
    _key("tenant_id"),
    _key("workspace_id"),
    _key("group_by", BYTEWISE),
    _key("start", MOMENT),
    _key("name", BYTEWISE),
    *_amounts(),
    sa.Index(
        "audit_usage_days_workspace", "name", "tenant_id", "start", postgresql_where=sa.text("group_by = 'workspace'")
    ),
)

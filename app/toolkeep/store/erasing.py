"""Reads each table that can hold content or a name, a page at a time, and changes the rows that an erasure picks.

The choice is made in Python, so the text to erase is never sent to Postgres, whose own log could quote it.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from toolkeep.store.audit_log import ALLOW_ERASING, lock_chain
from toolkeep.store.audit_rows import FIELDS, JSON_FIELDS
from toolkeep.store.database import Row, Transaction


class Source(NamedTuple):
    table: str
    key: str
    """The columns that follow `tenant_id` in the index by which it is read."""
    columns: str
    where: str = "true"
    page_rows: int = 500

    def key_of(self, row: Row) -> list[Any]:
        return [row[name] for name in self.key.split(", ")]

    def places(self, first: int) -> str:
        return ", ".join(f"${first + index}" for index in range(self.key.count(",") + 1))


_LOG_FIELDS = ", ".join(f"{name}::text" if name in JSON_FIELDS else name for name in FIELDS)
_LOG_COLUMNS = f"{_LOG_FIELDS}, erased::text, terms"

LOG = Source("audit_events", "seq", _LOG_COLUMNS, page_rows=250)
HELD_CALLS = Source("audit_events", "time, seq", _LOG_COLUMNS, "status = 'pending' AND status <> 'ok'", 250)
DECISIONS = Source(
    "audit_events", "time, seq", _LOG_COLUMNS, "type = 'review' AND type <> 'call' AND approval_id IS NOT NULL", 250
)
VERSIONS = Source(
    "file_versions",
    "workspace_id, path, version",
    "backend, sha256, size, content_type, is_binary, audit_id, subject, created_at",
)
APPROVALS = Source(
    "approvals",
    "approval_id",
    "workspace_id, subject, decided_by_subject, reason, preview, backend, sha256, created_at",
    page_rows=100,
)
CALL_RECORDS = Source(
    "call_records", "workspace_id, digest", "subject, result, backend, sha256, created_at", page_rows=250
)
REQUEST_RECORDS = Source("request_records", "digest", "audit_id, response")
DELIVERIES = Source("deliveries", "webhook_id, event_id", "body, created_at")
LEASES = Source("leases", "workspace_id, session_id", "subject")
SESSIONS = Source("audit_sessions", "session_id, workspace_id, part", "workspace, subject, started_at")
TOOL_COUNTS = Source("audit_counts", "step, start, measure, name", "name", "measure = 'tool'")
USAGE = Source(
    "audit_usage_quarters",
    "start, digest",
    "workspace_id, workspace, key_id, tool, subject, labels, calls, errors, microseconds, bytes_written",
)

REWRITTEN = (
    *("tool", "arguments", "arguments_sha256", "arguments_truncated", "result", "result_sha256", "result_truncated"),
    *("call_hash", "error", "effects", "request_id", "labels", "subject", "erased", "terms"),
)
"""The columns of an audit row that an erasure may change."""

_SET = ", ".join(
    f"{name} = ${number}{'::text::json' if name in (*JSON_FIELDS, 'erased') else ''}"
    for number, name in enumerate(REWRITTEN, 3)
)
_REWRITE = f"UPDATE audit_events SET {_SET}, mac = NULL WHERE tenant_id = $1 AND seq = $2"
_DROP_TERM = "DELETE FROM audit_terms WHERE tenant_id = $1 AND term = $2 AND time = $3 AND seq = $4"
_LOG_ROWS = f"""
    SELECT found.* FROM unnest($2::uuid[]) AS wanted, LATERAL (
        SELECT {_LOG_COLUMNS} FROM audit_events WHERE id = wanted OFFSET 0
    ) found WHERE tenant_id = $1
"""
_NAMES_IN_APPROVALS = """
    SELECT found.* FROM unnest($2::uuid[]) AS wanted, LATERAL (
        SELECT approval_id, subject, decided_by_subject FROM approvals WHERE tenant_id = $1 AND approval_id = wanted
        LIMIT 1
    ) found
"""
_THE_APPROVAL = "tenant_id = $1 AND approval_id = $2"
_DENY = f"""
    UPDATE approvals
    SET status = 'denied', decided_at = now(), decided_by = NULL, decided_by_subject = NULL, reason = $3
    WHERE {_THE_APPROVAL} AND is_open AND status IN ('pending', 'approved') AND expires_at > now()
"""
_DROP_PREVIEW = f"""
    WITH released AS (DELETE FROM held_blobs WHERE {_THE_APPROVAL} AND workspace_id = $3)
    UPDATE approvals SET preview = NULL, sha256 = NULL, run_sha256 = NULL, reason = NULL WHERE {_THE_APPROVAL}
"""
_THE_SESSION = "tenant_id = $1 AND session_id = $2 AND workspace_id = $3"
_UNNAME_SESSION = f"""
    WITH sums AS (DELETE FROM audit_sessions WHERE {_THE_SESSION} AND part = subject_key_v1($4)),
    turns AS (DELETE FROM audit_turns WHERE {_THE_SESSION} AND part = subject_key_v1($4)),
    budget AS (
        DELETE FROM session_budgets WHERE tenant_id = $1 AND workspace_id = $3 AND session_id = session_key_v1($2, $4)
    )
    UPDATE audit_sessions SET subject = NULL WHERE {_THE_SESSION} AND part = '' AND subject = $4
"""


async def page(tx: Transaction, source: Source, tenant_id: UUID, after: Row | None) -> list[Row]:
    """With the source's columns first, and then those of its key that are not among them."""
    keys = [name for name in source.key.split(", ") if name not in source.columns.split(", ")]
    further = f"AND ({source.key}) > ({source.places(2)})" if after else ""
    query = f"""
        SELECT {", ".join([source.columns, *keys])} FROM {source.table}
        WHERE tenant_id = $1 AND {source.where} {further} ORDER BY {source.key} LIMIT {source.page_rows}
    """
    await tx.execute("SET LOCAL enable_sort = off")  # Or else each page could sort all that is left.
    return await tx.rows(query, tenant_id, *(source.key_of(after) if after else ()))


async def change(
    tx: Transaction, source: Source, tenant_id: UUID, changes: Sequence[tuple[Row, Mapping[str, Any]]]
) -> None:
    """Gives each row its new values."""
    for names in {tuple(values) for _, values in changes}:
        assignments = ", ".join(f"{name} = ${number}" for number, name in enumerate(names, 2))
        the_row = f"tenant_id = $1 AND ({source.key}) = ({source.places(2 + len(names))})"
        await tx.execute_many(
            f"UPDATE {source.table} SET {assignments} WHERE {the_row}",
            [(tenant_id, *values.values(), *source.key_of(row)) for row, values in changes if tuple(values) == names],
        )


async def delete(tx: Transaction, source: Source, tenant_id: UUID, rows: Sequence[Row]) -> None:
    statement = f"DELETE FROM {source.table} WHERE tenant_id = $1 AND ({source.key}) = ({source.places(2)})"
    await tx.execute_many(statement, [(tenant_id, *source.key_of(row)) for row in rows])


async def workspaces(tx: Transaction, tenant_id: UUID) -> list[Row]:
    """Deleted ones too, until they are purged."""
    query = "SELECT workspace_id, name, deleted_at IS NOT NULL AS is_deleted FROM workspaces WHERE tenant_id = $1"
    return await tx.rows(query, tenant_id)


async def mounts(tx: Transaction, tenant_id: UUID) -> list[Row]:
    return await tx.rows("SELECT source_id, workspace_id, at FROM mounts WHERE tenant_id = $1", tenant_id)


async def log_rows(tx: Transaction, tenant_id: UUID, ids: Collection[UUID]) -> dict[UUID, Row]:
    """By ID, with the columns of `LOG`."""
    return {row["id"]: row for row in await tx.rows(_LOG_ROWS, tenant_id, list(ids))}


async def rewrite_log(tx: Transaction, tenant_id: UUID, changes: Sequence[tuple[Row, Mapping[str, Any]]]) -> None:
    """The one way to change audit rows, which must be sealed. Each comes with its new values for `REWRITTEN`."""
    await lock_chain(tx, tenant_id)
    await tx.execute(ALLOW_ERASING)
    await tx.execute_many(_REWRITE, [(tenant_id, row["seq"], *map(new.get, REWRITTEN)) for row, new in changes])
    gone = [(row, term) for row, new in changes for term in set(row["terms"]).difference(new["terms"])]
    await tx.execute_many(_DROP_TERM, [(tenant_id, term, row["time"], row["seq"]) for row, term in gone])


async def unname_sessions(tx: Transaction, tenant_id: UUID, shares: Collection[tuple[str, UUID, str]]) -> None:
    """Each is a session, its workspace and a subject. The sums of the whole session stay."""
    await lock_chain(tx, tenant_id)
    await tx.execute_many(_UNNAME_SESSION, [(tenant_id, *share) for share in shares])


async def names_in_approvals(tx: Transaction, tenant_id: UUID, ids: Collection[UUID]) -> dict[UUID, Row]:
    return {row["approval_id"]: row for row in await tx.rows(_NAMES_IN_APPROVALS, tenant_id, list(ids))}


async def held_hashes(tx: Transaction, tenant_id: UUID, approval: Row) -> list[Row]:
    """The `backend`, `sha256` and `size` of each blob of a held script's run."""
    query = f"""
        SELECT backend, sha256, (
            SELECT size FROM blobs WHERE tenant_id = $1 AND backend = held.backend AND sha256 = held.sha256
        ) FROM held_blobs held WHERE {_THE_APPROVAL} AND workspace_id = $3
    """
    return await tx.rows(query, tenant_id, approval["approval_id"], approval["workspace_id"])


async def drop_previews(tx: Transaction, tenant_id: UUID, approvals: Sequence[Row], reason: str) -> None:
    """With their held runs. One that could still let its call through is denied, for `reason`."""
    await tx.execute_many(_DROP_PREVIEW, [(tenant_id, row["approval_id"], row["workspace_id"]) for row in approvals])
    await tx.execute_many(_DENY, [(tenant_id, row["approval_id"], reason) for row in approvals])


async def purge_all_discarded(tx: Transaction, tenant_id: UUID) -> None:
    """Has the bucket keep no old version of any object that is queued for removal."""
    await tx.execute("UPDATE discarded_objects SET is_purged = true WHERE tenant_id = $1 AND NOT is_purged", tenant_id)

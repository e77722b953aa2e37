"""What events are made from: audit rows past a webhook's cursor, and approvals that have not been announced."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from toolkeep.store.database import Row, Transaction
from toolkeep.store.tables import NEXT_EVENT_AT

ROWS_AT_ONCE = 500

_UNANNOUNCED = f"announced <> 'end' AND {NEXT_EVENT_AT} <= now() ORDER BY {NEXT_EVENT_AT}"
_LOOK = f"""
    SELECT (SELECT last_value FROM audit_events_seq_seq WHERE EXISTS (SELECT FROM webhooks)),
           (SELECT true FROM approvals WHERE {_UNANNOUNCED} LIMIT 1)
"""
_BEHIND = """
    SELECT tenant_id, webhook_id FROM webhooks w JOIN tenants t USING (tenant_id)
    WHERE w.deleted_at IS NULL AND t.deleted_at IS NULL AND (
        SELECT seq FROM audit_events WHERE tenant_id = w.tenant_id AND seq > w.after_seq ORDER BY seq LIMIT 1
    ) <= $1
"""
# The cursor rests on a committed row: after a crash, Postgres may draw uncommitted numbers again.
_ADVANCE = f"""
    WITH locked AS (
        SELECT w.* FROM unnest($1::uuid[], $2::uuid[]) AS asked (tenant_id, webhook_id), LATERAL (
            SELECT tenant_id, webhook_id, after_seq FROM webhooks
            WHERE tenant_id = asked.tenant_id AND webhook_id = asked.webhook_id AND deleted_at IS NULL
            FOR NO KEY UPDATE SKIP LOCKED
        ) AS w
    )
    UPDATE webhooks w SET after_seq = span.through_seq FROM locked, LATERAL (
        SELECT max(seq) AS through_seq, count(*) AS rows FROM (
            SELECT seq FROM audit_events WHERE tenant_id = locked.tenant_id AND seq > locked.after_seq AND seq <= $3
            ORDER BY seq LIMIT {ROWS_AT_ONCE}
        ) AS next_rows
    ) AS span
    WHERE w.tenant_id = locked.tenant_id AND w.webhook_id = locked.webhook_id AND span.rows > 0
    RETURNING w.tenant_id, w.webhook_id, locked.after_seq, span.through_seq, 'files.changed' = ANY(w.events),
              'call.refused' = ANY(w.events), span.rows
"""
# Each OFFSET 0 keeps the outer conditions out of a look-up, where they could make Postgres choose another index.
_NOTABLE = """
    SELECT span.webhook_id, e.tenant_id, id, time, type, tenant, workspace, key_id, subject, session_id, turn_id,
           call_id, parent_id, tool, committed, error_kind, error ->> 'code' AS error_code, seq
    FROM unnest($1::uuid[], $2::uuid[], $3::bigint[], $4::bigint[], $5::boolean[], $6::boolean[])
        AS span (tenant_id, webhook_id, after_seq, through_seq, wants_changes, wants_refusals), LATERAL (
            SELECT * FROM audit_events
            WHERE tenant_id = span.tenant_id AND seq > span.after_seq AND seq <= span.through_seq ORDER BY seq OFFSET 0
        ) AS e
    WHERE workspace IS NOT NULL AND type <> 'admin' AND NOT dry_run AND NOT replayed AND CASE
        WHEN committed THEN wants_changes AND parent_id IS NULL
        ELSE wants_refusals AND (error_kind IN ('permission', 'budget') OR error ->> 'code' = 'workspace_locked')
    END
"""
_CHANGED_PATHS = """
    SELECT asked.id, changed.*, CASE WHEN paths IS NULL THEN (
        SELECT effects FROM audit_events WHERE tenant_id = asked.tenant_id AND seq = asked.seq
    ) END AS effects
    FROM unnest($1::uuid[], $2::uuid[], $3::bigint[]) AS asked (tenant_id, id, seq), LATERAL (
        SELECT array_agg(path) AS paths, array_agg(op = 'delete') AS are_deleted, max(total) AS paths_total FROM (
            SELECT path, op, count(*) OVER () AS total
            FROM (SELECT tenant_id, path, op FROM file_versions WHERE audit_id = asked.id OFFSET 0) AS versions
            WHERE tenant_id = asked.tenant_id ORDER BY path LIMIT $4
        ) AS first_paths
    ) AS changed
"""
# An approval that was approved may since have expired or been superseded. A denial never changes.
_ANNOUNCE = f"""
    WITH due AS (
        SELECT tenant_id, approval_id, announced AS announced_before, CASE
            WHEN decided_at IS NOT NULL AND status <> 'denied' THEN 'approved'
            WHEN status = 'pending' AND expires_at <= now() THEN 'expired'
            ELSE status
        END AS outcome
        FROM approvals WHERE {_UNANNOUNCED} LIMIT {ROWS_AT_ONCE} FOR NO KEY UPDATE SKIP LOCKED
    )
    UPDATE approvals a SET announced = CASE WHEN outcome = 'pending' THEN 'request' ELSE 'end' END FROM due
    WHERE a.tenant_id = due.tenant_id AND a.approval_id = due.approval_id
    RETURNING due.*, key_id, subject, session_id, turn_id, call_id, tool, created_at, expires_at, decided_by,
        decided_by_subject, coalesce(decided_at, least(expires_at, clock_timestamp())) AS ended_at,
        (SELECT slug FROM tenants WHERE tenant_id = a.tenant_id) AS tenant,
        (SELECT name FROM workspaces WHERE tenant_id = a.tenant_id AND workspace_id = a.workspace_id) AS workspace
"""
_EXPIRE_PENDING = """
    UPDATE approvals SET expires_at = now()
    WHERE tenant_id = $1 AND workspace_id = $2 AND is_open AND status = 'pending' AND expires_at > now()
"""
_STILL_TO_ANNOUNCE = """
    SELECT EXISTS (SELECT FROM webhooks WHERE tenant_id = $1 AND deleted_at IS NULL)
       AND EXISTS (SELECT FROM approvals WHERE tenant_id = $1 AND workspace_id = $2 AND announced <> 'end')
"""


class Span(NamedTuple):
    """The audit rows that a webhook's cursor has just passed."""

    tenant_id: UUID
    webhook_id: UUID
    after_seq: int
    through_seq: int
    wants_changes: bool
    wants_refusals: bool
    rows: int


async def look(tx: Transaction) -> tuple[int | None, bool]:
    """The log's latest number, or None while nobody has a webhook, and whether an approval is to be announced."""
    latest, has_approvals = await tx.one(_LOOK)
    return latest, bool(has_approvals)


async def webhooks_behind(tx: Transaction, settled: int) -> list[tuple[UUID, UUID]]:
    """Each with its tenant's ID first."""
    return [(row[0], row[1]) for row in await tx.rows(_BEHIND, settled)]


async def advance(tx: Transaction, webhooks: Sequence[tuple[UUID, UUID]], settled: int) -> list[Span]:
    """Moves their cursors on by up to `ROWS_AT_ONCE`. One that another transaction has locked is left out."""
    return [Span(*row) for row in await tx.rows(_ADVANCE, *zip(*webhooks, strict=True), settled)]


async def notable_rows(tx: Transaction, spans: Sequence[Span]) -> list[Row]:
    """The rows that changed files, which are `committed`, and those of refusals. Each has its `webhook_id`."""
    wanted = [span[:6] for span in spans if span.wants_changes or span.wants_refusals]
    return await tx.rows(_NOTABLE, *zip(*wanted, strict=True)) if wanted else []


async def changed_paths(tx: Transaction, notable: Sequence[Row], most: int) -> dict[UUID, Row]:
    """By the ID of each row that changed files: its first `paths`, whether they `are_deleted`, and `paths_total`.

    If the workspace's history has been purged, there are only the row's `effects`.
    """
    asked = {(row["tenant_id"], row["id"], row["seq"]) for row in notable if row["committed"]}
    return {row["id"]: row for row in await tx.rows(_CHANGED_PATHS, *zip(*asked, strict=True), most)} if asked else {}


async def announce_approvals(tx: Transaction) -> list[Row]:
    """Marks up to `ROWS_AT_ONCE` as announced, and returns them with `announced_before` and their `outcome` so far."""
    return await tx.rows(_ANNOUNCE)


async def end_approvals(tx: Transaction, tenant_id: UUID, workspace_id: UUID) -> bool:
    """Expires a deleted workspace's pending approvals. Says whether all can go without the loss of an event."""
    await tx.execute(_EXPIRE_PENDING, tenant_id, workspace_id)
    return not await tx.value(_STILL_TO_ANNOUNCE, tenant_id, workspace_id)

"""Sums for each session. Sealing adds to them, so that listing sessions does not grow with their length."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from toolkeep.core.access import Principal
from toolkeep.store.audit_checkpoints import BEHIND
from toolkeep.store.audit_search import Place
from toolkeep.store.database import Row, Transaction

_KEY = "tenant_id, session_id, workspace_id, part"
_COLUMNS = f"""
    {_KEY}, tenant, workspace, nullif(subject, '') AS subject,
    turns, calls, errors, changes, started_at, last_at, last_seq
"""

# The sessions that have unsealed rows, with those rows added to their stored sums.
_ACTIVE = f"""
    SELECT n.tenant_id, n.session_id, n.workspace_id, n.part, n.tenant, n.workspace,
           one_subject_v1(s.subject, n.subject) AS subject,
           (SELECT count(*) FROM unnest(n.turn_ids) AS turn (id) WHERE (
                SELECT true FROM audit_turns
                WHERE ({_KEY}, turn_id) = (n.tenant_id, n.session_id, n.workspace_id, n.part, turn.id)
           ) IS NULL) + coalesce(s.turns, 0) AS turns,
           n.calls + coalesce(s.calls, 0) AS calls,
           n.errors + coalesce(s.errors, 0) AS errors,
           n.changes + coalesce(s.changes, 0) AS changes,
           least(n.started_at, s.started_at) AS started_at, greatest(n.last_at, s.last_at) AS last_at, n.last_seq
    FROM {BEHIND} behind, session_sums_v1(behind.tenant_id, behind.sealed_seq, behind.last_seq) n
    LEFT JOIN LATERAL (
        SELECT * FROM audit_sessions WHERE ({_KEY}) = (n.tenant_id, n.session_id, n.workspace_id, n.part) LIMIT 1
    ) s ON true
"""
# The CASE is for the index of subjects. That has only rows with `part <> ''`, and under row-level security Postgres
# uses no index for a condition with a COALESCE.
_WANTED = """
    ($1::uuid IS NULL OR tenant_id = $1) AND ($2::uuid[] IS NULL OR workspace_id = ANY($2))
    AND ($3::text IS NULL OR workspace = $3) AND ($4::text IS NULL OR session_id = $4)
    AND ($5::timestamptz IS NULL OR last_at >= $5) AND ($6::timestamptz IS NULL OR last_at < $6)
    AND ($7::timestamptz IS NULL OR (last_at, last_seq) < ($7, $8::bigint))
    AND CASE WHEN $10::text IS NULL THEN part = '' ELSE part = subject_key_v1($10) AND part <> '' END
    AND tenant_id NOT IN (SELECT tenant_id FROM imports)
    AND ($11::text[] IS NULL OR (
        session_id = ANY($11) AND (session_id, workspace_id) IN (SELECT * FROM unnest($11, $12::uuid[]))
    ))
"""
_NEWEST = "ORDER BY last_at DESC, last_seq DESC LIMIT $9"
# Read from the log, so that an erasure has no copy of them to find. Only the session's index serves the inner query.
_LABELS = """
    SELECT labels FROM (
        SELECT labels, workspace_id, subject, key_id, type FROM audit_events
        WHERE tenant_id = sessions.tenant_id AND session_id = sessions.session_id AND time <= sessions.last_at
        ORDER BY time DESC, seq DESC LIMIT 50
    ) latest
    WHERE workspace_id = sessions.workspace_id AND type = 'call' AND labels::text <> '{}'
      AND ($10::text IS NULL OR (subject = $10 AND key_id IS NOT NULL))
    LIMIT 1
"""
# In one statement, so that a row which is being sealed meanwhile counts exactly once.
_LATEST = f"""
    WITH active AS MATERIALIZED ({_ACTIVE})
    SELECT *, last_at AS time, last_seq AS seq, coalesce(({_LABELS}), '{{}}') AS labels FROM (
        SELECT {_COLUMNS} FROM active WHERE {_WANTED}
        UNION ALL
        (SELECT {_COLUMNS} FROM audit_sessions WHERE {_WANTED} AND ({_KEY}) NOT IN (SELECT {_KEY} FROM active)
         {_NEWEST})
    ) sessions {_NEWEST}
"""
_FORGET = f"""
    WITH gone AS (
        DELETE FROM audit_sessions WHERE tenant_id = $1 AND last_seq <= $2 RETURNING {_KEY}
    )
    DELETE FROM audit_turns WHERE ctid = ANY(ARRAY(
        SELECT turn.ctid FROM gone, LATERAL (
            SELECT ctid FROM audit_turns
            WHERE ({_KEY}) = (gone.tenant_id, gone.session_id, gone.workspace_id, gone.part) OFFSET 0
        ) turn
    ))
"""


async def forget(tx: Transaction, tenant_id: UUID, through_seq: int) -> None:
    """Drops the sessions that have no row left."""
    await tx.execute(_FORGET, tenant_id, through_seq)


async def latest(
    tx: Transaction,
    principal: Principal,
    *,
    limit: int,
    workspace: str | None = None,
    session_id: str | None = None,
    subject: str | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
    before: Place | None = None,
    of_rows: Sequence[Row] | None = None,
) -> list[Row]:
    """Most recently active first. A filter of None matches every session. With a subject, only its rows count.

    `of_rows` limits it to the sessions of these audit rows.
    """
    if principal.token:
        if subject not in (None, principal.subject):
            return []
        subject = principal.subject
    tenant, key = principal.tenant, principal.key
    reach = tenant.id if tenant else None, key.workspace_ids if key else None
    wanted = workspace, session_id, since, until, *(before or (None, None))
    among = [None if of_rows is None else [row[name] for row in of_rows] for name in ("session_id", "workspace_id")]
    return await tx.rows(_LATEST, *reach, *wanted, limit, subject, *among)

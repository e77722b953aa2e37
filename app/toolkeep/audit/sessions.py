"""Sums up each session as its rows are sealed, so that listing sessions does not grow with their length."""

from uuid import UUID

from toolkeep.audit.models import SessionFilter
from toolkeep.audit.search import Place
from toolkeep.audit.unsealed import BEING_SEALED, UNSEALED
from toolkeep.core.access import Principal
from toolkeep.store.database import Row, Transaction

_KEY = "tenant_id, session_id, workspace_id"
_COLUMNS = f"{_KEY}, tenant, workspace, turns, calls, errors, changes, started_at, last_at, last_seq"
_IN_A_SESSION = "session_id IS NOT NULL AND workspace_id IS NOT NULL AND workspace IS NOT NULL"


def _updated_by(rows: str) -> str:
    """The sessions that have any of `rows`, with those added to their stored sums."""
    return f"""
        SELECT n.tenant_id, n.session_id, n.workspace_id, n.tenant, n.workspace,
               (SELECT count(*) FROM unnest(n.turn_ids) AS turn (id) WHERE turn.id IS NOT NULL AND (
                    SELECT true FROM audit_turns
                    WHERE ({_KEY}, turn_id) = (n.tenant_id, n.session_id, n.workspace_id, turn.id)
               ) IS NULL) + coalesce(s.turns, 0) AS turns,
               n.calls + coalesce(s.calls, 0) AS calls,
               n.errors + coalesce(s.errors, 0) AS errors,
               n.changes + coalesce(s.changes, 0) AS changes,
               least(n.started_at, s.started_at) AS started_at, greatest(n.last_at, s.last_at) AS last_at, n.last_seq
        FROM (
            SELECT {_KEY}, min(tenant) AS tenant, min(workspace) AS workspace, array_agg(DISTINCT turn_id) AS turn_ids,
                   count(*) AS calls, count(*) FILTER (WHERE status = 'error') AS errors,
                   count(*) FILTER (WHERE committed) AS changes,
                   min(time) AS started_at, max(time) AS last_at, max(seq) AS last_seq
            FROM {rows} e WHERE {_IN_A_SESSION} GROUP BY {_KEY}
        ) n LEFT JOIN LATERAL (
            SELECT * FROM audit_sessions WHERE ({_KEY}) = (n.tenant_id, n.session_id, n.workspace_id) LIMIT 1
        ) s ON true
    """


_ADD = f"""
    WITH turns AS (
        INSERT INTO audit_turns ({_KEY}, turn_id)
        SELECT DISTINCT {_KEY}, turn_id FROM {BEING_SEALED} e WHERE {_IN_A_SESSION} AND turn_id IS NOT NULL
        ON CONFLICT DO NOTHING
    )
    INSERT INTO audit_sessions ({_COLUMNS}) {_updated_by(BEING_SEALED)}
    ON CONFLICT ({_KEY}) DO UPDATE SET
        turns = excluded.turns, calls = excluded.calls, errors = excluded.errors, changes = excluded.changes,
        started_at = excluded.started_at, last_at = excluded.last_at, last_seq = excluded.last_seq
"""
_WANTED = """
    ($1::uuid IS NULL OR tenant_id = $1) AND ($2::uuid[] IS NULL OR workspace_id = ANY($2))
    AND ($3::text IS NULL OR workspace = $3) AND ($4::text IS NULL OR session_id = $4)
    AND ($5::timestamptz IS NULL OR last_at >= $5) AND ($6::timestamptz IS NULL OR last_at < $6)
    AND ($7::timestamptz IS NULL OR (last_at, last_seq) < ($7, $8::bigint))
"""
_NEWEST = "ORDER BY last_at DESC, last_seq DESC LIMIT $9"
_LATEST = f"""
    WITH active AS MATERIALIZED ({_updated_by(UNSEALED)})
    SELECT *, last_at AS time, last_seq AS seq FROM (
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
            SELECT ctid FROM audit_turns WHERE ({_KEY}) = (gone.tenant_id, gone.session_id, gone.workspace_id) OFFSET 0
        ) turn
    ))
"""


async def add(tx: Transaction, tenant_id: UUID, after_seq: int, through_seq: int) -> None:
    await tx.execute(_ADD, tenant_id, after_seq, through_seq)


async def forget(tx: Transaction, tenant_id: UUID, through_seq: int) -> None:
    """Drops the sessions that have no row left."""
    await tx.execute(_FORGET, tenant_id, through_seq)


async def latest(
    tx: Transaction, principal: Principal, where: SessionFilter, limit: int, before: Place | None
) -> list[Row]:
    tenant, key = principal.tenant, principal.key
    reach = tenant.id if tenant else None, key.workspace_ids if key else None
    wanted = where.workspace, where.session_id, where.since, where.until
    return await tx.rows(_LATEST, *reach, *wanted, *(before or (None, None)), limit)

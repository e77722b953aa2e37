"""Adds audit rows to the sums of usage, each exactly once. `usage_reading` adds the rows that are not counted yet.

A tenant's rows are counted in sequence, and its watermark moves in the same transaction as its sums.
"""

from datetime import timedelta
from uuid import UUID

from toolkeep.store.database import Row, Transaction

QUARTER = timedelta(minutes=15)
"""The shortest period that has sums. Midnight in every time zone is the start of one."""
ALL_WORKSPACES = UUID(int=0)
"""The `workspace_id` of a whole tenant's sums."""

AMOUNTS = "calls, errors, microseconds, bytes_written"
SUMS = ", ".join(f"sum({name})::bigint AS {name}" for name in AMOUNTS.split(", "))
GROUPS = {
    "day": "date_trunc('day', start AT TIME ZONE 'UTC')",
    "workspace": "workspace",
    "tool": "tool",
    "key": "key_id",
    "subject": "subject",
}
"""The group of a call, or of a row of `audit_usage_quarters`, for each `group_by` but a label."""
NO_GROUP = "-"
"""The stored name of the calls that lack a subject, a key or a label. Every other name starts with `=`."""

_ROWS_AT_ONCE = 2500
_WRITES = "op IN ('create', 'modify', 'append')"
_BYTES_WRITTEN = f"""coalesce(CASE
    WHEN effects_total <= json_array_length(effects) THEN (
        SELECT sum(bytes_after)::bigint FROM json_to_recordset(effects) AS (op text, bytes_after bigint) WHERE {_WRITES}
    )
    -- The row lists only some of its effects, and the history has them all.
    ELSE (SELECT sum(size) FILTER (WHERE {_WRITES})::bigint FROM file_versions WHERE audit_id = event.id)
END, 0)"""
_OF_THE_SOURCE = "file_versions WHERE tenant_id = $1 AND workspace_id = moved.workspace_id AND path = moved.from_path"
# Only the history tells whether a moved file was changed too: its old content was then superseded, or was empty.
_BYTES_MOVED_AND_CHANGED = f"""coalesce(CASE
    WHEN effects_total > json_array_length(effects) OR strpos(effects::text, '"rename"') > 0 THEN (
        SELECT sum(size)::bigint FROM (SELECT * FROM file_versions WHERE audit_id = event.id OFFSET 0) moved, LATERAL (
            SELECT version, superseded_bytes FROM {_OF_THE_SOURCE} AND change_number <= moved.change_number
            ORDER BY version DESC LIMIT 1
        ) removal
        WHERE op = 'rename' AND (
            removal.superseded_bytes > 0 OR (SELECT size FROM {_OF_THE_SOURCE} AND version = removal.version - 1) = 0
        )
    )
END, 0)"""


def name_of(group_by: str, group: str) -> str:
    """SQL for a group's stored name, which is never null, so that it can be part of a key and of a cursor."""
    text = f"to_char({group}, 'YYYY-MM-DD')" if group_by == "day" else f"{group}::text"
    return f"""coalesce('=' || {text}, '{NO_GROUP}') COLLATE "C" """


def calls_in_log(rows: str, order: str) -> str:
    """SQL for the calls among some audit rows of the tenant `$1`, with the columns of `audit_usage_quarters`.

    This is the one definition of what is billed. ORDER BY and OFFSET keep it to one index, whatever the statistics say.
    """
    return f"""(
        SELECT time AS start, workspace_id, workspace, key_id, tool, subject, labels,
               1 AS calls, (status = 'error')::int AS errors, round(duration_ms * 1000)::bigint AS microseconds,
               -- A script's row has the changes of its inner calls too.
               CASE WHEN committed AND parent_id IS NULL THEN {_BYTES_WRITTEN} + {_BYTES_MOVED_AND_CHANGED} ELSE 0 END
                   AS bytes_written
        FROM (SELECT * FROM audit_events WHERE tenant_id = $1 AND {rows} ORDER BY {order} OFFSET 0) event
        -- A pending row is a held call, or announces one with outside effects. The row with the result counts.
        WHERE type = 'call' AND status <> 'pending' AND NOT replayed AND (
            parent_id IS NULL
            OR (SELECT status FROM audit_events WHERE id = event.parent_id LIMIT 1) IS DISTINCT FROM 'pending'
        )
    )"""


_ADD = ", ".join(f"{name} = stored.{name} + excluded.{name}" for name in AMOUNTS.split(", "))
_ALIKE = "workspace_id, workspace, key_id, tool, subject, labels"
_GROUPS_OF_A_CALL = ", ".join(f"('{group_by}', {name_of(group_by, group)})" for group_by, group in GROUPS.items())


def adding(quarters: str) -> str:
    """SQL that adds to the sums of the tenant `$1`. `quarters` selects one row for each quarter's like calls."""
    return f"""
        WITH quarters AS (
            {quarters}
        ), added AS (
            INSERT INTO audit_usage_quarters AS stored (tenant_id, start, digest, {_ALIKE}, {AMOUNTS})
            SELECT $1, start, substr(sha256(convert_to(ROW({_ALIKE})::text, 'UTF8')), 1, 16), {_ALIKE}, {AMOUNTS}
            FROM quarters
            ON CONFLICT (tenant_id, start, digest) DO UPDATE SET {_ADD}
        ), days AS (
            SELECT workspace_id, group_by, date_bin('1 day', start, '2000-01-01Z') AS start, name, {SUMS}
            FROM quarters, LATERAL (
                VALUES {_GROUPS_OF_A_CALL}
                UNION ALL
                -- A day's total, less the calls that have a label, gives those that lack it.
                SELECT named.* FROM jsonb_each_text(labels), LATERAL (
                    VALUES ('label:' || key, {name_of("label", "value")}), ('labelled', 'label:' || key)
                ) named
            ) groups (group_by, name)
            GROUP BY 1, 2, 3, 4
        )
        INSERT INTO audit_usage_days AS stored (tenant_id, workspace_id, group_by, start, name, {AMOUNTS})
        SELECT $1, workspace_id, group_by, start, name, {AMOUNTS} FROM days WHERE workspace_id IS NOT NULL
        UNION ALL
        SELECT $1, '{ALL_WORKSPACES}', group_by, start, name, {SUMS} FROM days GROUP BY group_by, start, name
        ORDER BY 2, 3, 4, 5  -- Rows that are read together are then stored together.
        ON CONFLICT (tenant_id, workspace_id, group_by, start, name) DO UPDATE SET {_ADD}
    """


_COUNT = adding(f"""
    SELECT date_bin($4, start, '2000-01-01Z') AS start,
           workspace_id, workspace, key_id, tool, subject, labels::jsonb, {SUMS}
    FROM {calls_in_log("seq > $2 AND seq <= $3", "seq")} log GROUP BY 1, 2, 3, 4, 5, 6, 7
""")
_NEXT_ROWS = f"""
    SELECT max(seq), count(*) FROM (
        SELECT seq FROM audit_events WHERE tenant_id = $1 AND seq > $2 AND seq <= $3 ORDER BY seq LIMIT {_ROWS_AT_ONCE}
    ) rows
"""
_MOVE_WATERMARK = """
    INSERT INTO audit_usage_progress (tenant_id, through_seq) VALUES ($1, $2)
    ON CONFLICT (tenant_id) DO UPDATE SET through_seq = $2
"""
_DUE = """
    SELECT t.tenant_id, sealed.through_seq, sealed.position
    FROM tenants t LEFT JOIN audit_usage_progress counted USING (tenant_id), LATERAL (
        SELECT through_seq, position FROM audit_checkpoints WHERE tenant_id = t.tenant_id ORDER BY position DESC LIMIT 1
    ) sealed
    WHERE deleted_at IS NULL AND sealed.through_seq > coalesce(counted.through_seq, 0) AND (
        sealed.position >= coalesce(counted.position, 0) + $1
        OR coalesce(caught_up_at, created_at) < now() - $2::interval
    )
"""


async def tenants_due(tx: Transaction, rows: int, age: timedelta) -> list[Row]:
    """Those with this many sealed rows to count, or with any that may have waited this long.

    Each is its ID, and the `through_seq` and `position` of its last checkpoint.
    """
    return await tx.rows(_DUE, rows, age)


async def lock(tx: Transaction, tenant_id: UUID, *, wait: bool = True) -> bool:
    """Whoever changes a tenant's sums holds this lock."""
    name = b"usage" + tenant_id.bytes
    if not wait:
        return await tx.try_lock(name)
    await tx.lock(name)
    return True


async def watermark(tx: Transaction, tenant_id: UUID) -> int:
    """The tenant's rows up to this sequence number are in the sums, and no others."""
    return await tx.value("SELECT through_seq FROM audit_usage_progress WHERE tenant_id = $1", tenant_id) or 0


async def count_some(tx: Transaction, tenant_id: UUID, settled: int) -> bool:
    """Counts a batch of rows, and says whether there may be more. No row up to `settled` may still be uncommitted."""
    await lock(tx, tenant_id)
    after = await watermark(tx, tenant_id)
    # The watermark rests on a committed row: after a crash, Postgres may draw uncommitted numbers again.
    last, rows = await tx.one(_NEXT_ROWS, tenant_id, after, settled)
    if rows:
        await tx.execute(_COUNT, tenant_id, after, last, QUARTER)
        await tx.execute(_MOVE_WATERMARK, tenant_id, last)
    return bool(rows == _ROWS_AT_ONCE)


async def note_caught_up(tx: Transaction, tenant_id: UUID, position: int) -> None:
    """This only decides when the tenant is next due."""
    await tx.execute(
        "UPDATE audit_usage_progress SET position = $2, caught_up_at = now() WHERE tenant_id = $1", tenant_id, position
    )

"""Moves sums of usage from one subject, tool or set of labels to another. No total changes."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from toolkeep.store import tables
from toolkeep.store.database import Transaction
from toolkeep.store.erase import erase_batch
from toolkeep.store.usage_counting import AMOUNTS, adding, lock

_NEW = "json_to_recordset($2) AS new (start timestamptz, digest text, tool text, subject text, labels jsonb)"
_OLD = """LATERAL (
    SELECT ctid, * FROM audit_usage_quarters
    WHERE tenant_id = $1 AND start = new.start AND digest = decode(new.digest, 'hex') LIMIT 1
) old"""
# Each row is added twice: negated under its old names, and as it is under its new ones.
_MOVE = adding(f"""
    SELECT old.start, workspace_id, workspace, key_id, side.tool, side.subject, side.labels,
           {", ".join(f"sum(sign * {name})::bigint AS {name}" for name in AMOUNTS.split(", "))}
    FROM {_NEW}, {_OLD}, LATERAL (
        VALUES (-1, old.tool, old.subject, old.labels), (1, new.tool, new.subject, new.labels)
    ) side (sign, tool, subject, labels)
    GROUP BY 1, 2, 3, 4, 5, 6, 7
""")
_DROP = f"DELETE FROM audit_usage_quarters WHERE ctid = ANY(ARRAY(SELECT old.ctid FROM {_NEW}, {_OLD} WHERE calls = 0))"


async def rename(tx: Transaction, tenant_id: UUID, quarters: Sequence[Mapping[str, Any]]) -> None:
    """Each has the `start` and the hexadecimal `digest` of a row, and its new `tool`, `subject` and `labels`."""
    await lock(tx, tenant_id)
    for statement in (_MOVE, _DROP):
        await tx.execute(statement, tenant_id, quarters)


async def drop_some_empty_days(tx: Transaction, tenant_id: UUID) -> bool:
    """Deletes a batch of the days' sums that `rename` left with nothing but their names. False if there were none."""
    await lock(tx, tenant_id)
    days = tables.audit_usage_days
    return bool(await erase_batch(tx, days, where=[days.c.calls == 0], tenant_id=tenant_id))

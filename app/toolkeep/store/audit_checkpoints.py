"""The checkpoints of tenants' hash chains. Only `with_entries_between` reads their lists of entries."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any
from uuid import UUID

import sqlalchemy as sa

from toolkeep.store.audit_rows import ROW_FORMAT
from toolkeep.store.database import Row, Transaction
from toolkeep.store.tables import audit_checkpoints as checkpoints

# OFFSET has Postgres look each tenant's number up once, so that it can bound a range of the key of `audit_events`.
BEHIND = """(
    SELECT * FROM (
        SELECT tenant_id, slug, deleted_at,
               coalesce((
                   SELECT through_seq FROM audit_checkpoints WHERE tenant_id = t.tenant_id
                   ORDER BY position DESC LIMIT 1
               ), 0) AS sealed_seq,
               (SELECT seq FROM audit_events WHERE tenant_id = t.tenant_id ORDER BY seq DESC LIMIT 1) AS last_seq
        FROM tenants t WHERE $1::uuid IS NULL OR tenant_id = $1 OFFSET 0
    ) ends WHERE last_seq > sealed_seq
)"""
"""The tenants with unsealed rows, which are after `sealed_seq` and up to `last_seq`. `$1` is one tenant or null."""

_EXPIRING = """
    SELECT tenant_id, audit_days FROM tenants t
    WHERE deleted_at IS NULL AND audit_days IS NOT NULL AND audit_days * 86400 < extract(epoch FROM $1 - (
        SELECT time FROM audit_checkpoints WHERE tenant_id = t.tenant_id AND kind = 'rows' ORDER BY position LIMIT 1
    ))
"""
_WITHOUT_ENTRIES = [column for column in checkpoints.c if column.name != "entries"]


async def tenants_behind(tx: Transaction) -> list[Row]:
    """The ID and name of each live tenant that has unsealed rows."""
    return await tx.rows(f"SELECT tenant_id, slug FROM {BEHIND} behind WHERE deleted_at IS NULL", None)


async def tenants_past_retention(tx: Transaction, now: datetime) -> list[Row]:
    """The ID and `audit_days` of each live tenant that has a checkpoint older than that."""
    return await tx.rows(_EXPIRING, now)


async def is_live(tx: Transaction, tenant_id: UUID) -> bool:
    return bool(await tx.value("SELECT true FROM tenants WHERE tenant_id = $1 AND deleted_at IS NULL", tenant_id))


async def first(tx: Transaction, tenant_id: UUID) -> Row | None:
    return await tx.row(_of(tenant_id).order_by(checkpoints.c.position).limit(1))


async def last(tx: Transaction, tenant_id: UUID) -> Row | None:
    return await tx.row(_of(tenant_id).order_by(checkpoints.c.position.desc()).limit(1))


async def newest(tx: Transaction, tenant_id: UUID, before_position: int | None, limit: int) -> list[Row]:
    query = _of(tenant_id).order_by(checkpoints.c.position.desc()).limit(limit)
    return await tx.rows(query if before_position is None else query.where(checkpoints.c.position < before_position))


async def oldest_with_rows(tx: Transaction, tenant_id: UUID, limit: int) -> list[Row]:
    query = _of(tenant_id).where(checkpoints.c.kind == "rows")
    return await tx.rows(query.order_by(checkpoints.c.position).limit(limit))


async def with_entries_between(
    tx: Transaction, tenant_id: UUID, after_position: int | None, through_position: int, limit: int
) -> list[Row]:
    """Oldest first."""
    query = _of(tenant_id).add_columns(checkpoints.c.entries).where(checkpoints.c.position <= through_position)
    if after_position is not None:
        query = query.where(checkpoints.c.position > after_position)
    return await tx.rows(query.order_by(checkpoints.c.position).limit(limit))


async def insert_start(tx: Transaction, checkpoint: Mapping[str, Any], through_seq: int) -> None:
    await tx.execute(
        checkpoints.insert().values(**checkpoint, entries=b"", through_seq=through_seq, row_format=ROW_FORMAT)
    )


def _of(tenant_id: UUID) -> sa.Select[Any]:
    return sa.select(*_WITHOUT_ENTRIES).where(checkpoints.c.tenant_id == tenant_id)

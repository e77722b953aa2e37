"""Webhooks' rows. A deleted webhook keeps its row until its deliveries are purged, and only the purge finds it."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any
from uuid import UUID

import sqlalchemy as sa

from toolkeep.store.database import Row, Transaction
from toolkeep.store.erase import erase_batch
from toolkeep.store.tables import audit_events, deliveries, webhooks

_COLUMNS = webhooks, webhooks.c.webhook_id.label("id")


async def insert(tx: Transaction, tenant_id: UUID, settled: int, columns: Mapping[str, Any]) -> Row:
    """Its cursor starts at the tenant's last audit row up to `settled`, which is from `settled_position`."""
    log = audit_events.c
    last = sa.select(log.seq).where(log.tenant_id == tenant_id, log.seq <= settled).order_by(log.seq.desc()).limit(1)
    cursor = sa.func.coalesce(last.scalar_subquery(), 0)
    return await tx.one(webhooks.insert().values(tenant_id=tenant_id, after_seq=cursor, **columns).returning(*_COLUMNS))


async def lock_and_count(tx: Transaction, tenant_id: UUID) -> int:
    """Others that count wait until the transaction ends."""
    await tx.lock(b"webhooks" + tenant_id.bytes)
    return int(await tx.value(_live(tenant_id).with_only_columns(sa.func.count())))


async def find(tx: Transaction, tenant_id: UUID, webhook_id: UUID, *, lock: bool = False) -> Row | None:
    query = _live(tenant_id).where(webhooks.c.webhook_id == webhook_id)
    return await tx.row(query.with_for_update(key_share=True) if lock else query)


async def page(tx: Transaction, tenant_id: UUID, after_id: UUID | None, limit: int) -> list[Row]:
    query = _live(tenant_id).order_by(webhooks.c.webhook_id).limit(limit)
    return await tx.rows(query if after_id is None else query.where(webhooks.c.webhook_id > after_id))


async def update(tx: Transaction, tenant_id: UUID, webhook_id: UUID, columns: Mapping[str, Any]) -> Row:
    the_row = webhooks.update().filter_by(tenant_id=tenant_id, webhook_id=webhook_id)
    return await tx.one(the_row.values(**columns, updated_at=sa.func.clock_timestamp()).returning(*_COLUMNS))


async def mark_deleted(tx: Transaction, tenant_id: UUID, webhook_id: UUID) -> None:
    await update(tx, tenant_id, webhook_id, {"deleted_at": sa.func.now(), "credentials": ""})


async def subscribers(tx: Transaction, tenant_ids: set[UUID]) -> dict[UUID, list[tuple[UUID, list[str], datetime]]]:
    """For each tenant, its webhooks' IDs, types of event and times of creation."""
    query = """
        SELECT tenant_id, webhook_id, events, created_at FROM webhooks
        WHERE tenant_id = ANY($1) AND deleted_at IS NULL FOR KEY SHARE
    """
    found: dict[UUID, list[tuple[UUID, list[str], datetime]]] = {tenant_id: [] for tenant_id in tenant_ids}
    for tenant_id, webhook_id, events, created_at in await tx.rows(query, list(tenant_ids)):
        found[tenant_id].append((webhook_id, events, created_at))
    return found


async def oldest_cursor(tx: Transaction, tenant_id: UUID) -> int | None:
    """Audit rows after this number may still become events. None if the tenant has no webhook."""
    seq: int | None = await tx.value(_live(tenant_id).with_only_columns(sa.func.min(webhooks.c.after_seq)))
    return seq


async def tenants_with_deleted(tx: Transaction) -> list[UUID]:
    query = sa.select(webhooks.c.tenant_id).where(webhooks.c.deleted_at.is_not(None)).distinct()
    return [row[0] for row in await tx.rows(query)]


async def erase_some_deleted(tx: Transaction, tenant_id: UUID) -> bool:
    """Erases a batch of a deleted webhook's deliveries, or else its row. Says whether there was one."""
    query = sa.select(webhooks.c.webhook_id).filter_by(tenant_id=tenant_id).where(webhooks.c.deleted_at.is_not(None))
    if (webhook_id := await tx.value(query.limit(1))) is None:
        return False
    return await _erase_some(tx, tenant_id=tenant_id, webhook_id=webhook_id)


async def erase_some(tx: Transaction, tenant_id: UUID) -> bool:
    """The same for all the webhooks of a deleted tenant."""
    return await _erase_some(tx, tenant_id=tenant_id)


async def _erase_some(tx: Transaction, **owner: Any) -> bool:
    return bool(await erase_batch(tx, deliveries, **owner) or await erase_batch(tx, webhooks, **owner))


def _live(tenant_id: UUID) -> sa.Select[Any]:
    return sa.select(*_COLUMNS).where(webhooks.c.tenant_id == tenant_id, webhooks.c.deleted_at.is_(None))

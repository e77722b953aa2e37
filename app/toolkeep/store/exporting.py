"""Reads all of a tenant's rows from one snapshot."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any
from uuid import UUID

import sqlalchemy as sa

from toolkeep.store.database import Database, Row, Transaction, lock_number
from toolkeep.store.moved_tables import BLOBS, CARRIED, ERASURES, FINDS, LOG, TENANT, MovedTable, is_cursor

_ROWS_AT_ONCE = 200
_TAG_IF_NEEDED = """(
    SELECT tag FROM erasure_finds WHERE tenant_id = $1 AND erasure_id = erasures.erasure_id LIMIT 1
) AS tag"""
_ALSO_READ = {BLOBS: ["object_id"], LOG: ["tenant_id", "tenant", "seq", "mac"], ERASURES: [_TAG_IF_NEEDED]}
# Only a dry run can be running during an export, and it stays behind.
_ONLY = {
    ERASURES: ["status <> 'running'"],
    FINDS: [
        "erasure_id NOT IN (SELECT erasure_id FROM erasures WHERE tenant_id = $1 AND status = 'running')",
        "workspace_id IN (SELECT workspace_id FROM workspaces WHERE tenant_id = $1)",
    ],
}


@asynccontextmanager
async def snapshot(db: Database, tenant_id: UUID, idle_seconds: float) -> AsyncIterator[Transaction]:
    """While it is open, `is_being_exported` says so, and so the objects that it points to stay in the bucket."""
    hold = "SELECT pg_advisory_xact_lock_shared($1)", lock_number(_lock_name(tenant_id))
    async with AsyncExitStack() as stack:
        # A snapshot dates from just before its first statement, so another transaction holds the lock until then.
        async with db.transaction(tenant_id) as earlier:
            await earlier.execute(*hold)
            tx = await stack.enter_async_context(db.snapshot(tenant_id, idle_seconds))
            await tx.execute(*hold)
        yield tx


async def is_being_exported(tx: Transaction, tenant_id: UUID) -> bool:
    """If not, a later export sees all that has committed by now."""
    return not await tx.try_lock(_lock_name(tenant_id))


def _lock_name(tenant_id: UUID) -> bytes:
    return b"export" + tenant_id.bytes


async def tenant_row(tx: Transaction, tenant_id: UUID) -> Row | None:
    return await tx.row(_query(TENANT), tenant_id)


async def pages(tx: Transaction, tenant_id: UUID, moved: MovedTable) -> AsyncIterator[list[Row]]:
    """With the columns as the file names them. Blobs, audit rows and erasures have some more."""
    cursor = f"exported_{moved.name}"
    order = "ORDER BY seq" if moved is LOG else ""
    await tx.execute(f"DECLARE {cursor} NO SCROLL CURSOR FOR {_query(moved)} {order}", tenant_id)
    while rows := await tx.rows(f"FETCH {_ROWS_AT_ONCE} FROM {cursor}"):
        yield rows


def _query(moved: MovedTable) -> str:
    columns = [f'{_value(column)} AS "{name}"' for name, column in moved.columns.items()] + _ALSO_READ.get(moved, [])
    conditions = ["tenant_id = $1", *_is_live(moved), *_ONLY.get(moved, [])]
    if moved is BLOBS:
        conditions.append(f"({' OR '.join(_held_by(holder) for holder in CARRIED if _holds_blobs(holder))})")
    return f"SELECT {', '.join(columns)} FROM {moved.name} WHERE {' AND '.join(conditions)}"


def _value(column: sa.Column[Any]) -> str:
    name = f'{column.table.name}."{column.name}"'
    if is_cursor(column):
        return f"(SELECT id FROM audit_events WHERE tenant_id = $1 AND seq <= {name} ORDER BY seq DESC LIMIT 1)"
    return f"{name}::text" if isinstance(column.type, sa.JSON) else name


def _is_live(moved: MovedTable) -> list[str]:
    """Leaves out what has been deleted, and only waits for its purge."""
    if "deleted_at" in moved.table.c:
        return ["deleted_at IS NULL"]
    owners = [(column, "workspaces", "workspace_id") for column in moved.workspace_columns]
    if "webhook_id" in moved.columns:
        owners.append(("webhook_id", "webhooks", "webhook_id"))
    return [
        f"{column} NOT IN (SELECT {key} FROM {table} WHERE tenant_id = $1 AND deleted_at IS NOT NULL)"
        for column, table, key in owners
    ]


def _holds_blobs(moved: MovedTable) -> bool:
    return any(key.referred_table is BLOBS.table for key in moved.table.foreign_key_constraints)


def _held_by(holder: MovedTable) -> str:
    conditions = ["(sha256, tenant_id, backend) = (blobs.sha256, blobs.tenant_id, blobs.backend)", *_is_live(holder)]
    return f"(SELECT true FROM {holder.name} WHERE {' AND '.join(conditions)} LIMIT 1)"

"""Writes an imported tenant's rows, in many short transactions. One long one would hold up every tenant's log.

Until the last of them the tenant counts as deleted, so no request or job finds it. Its row in `imports` keeps the purge
away for as long as the import renews it. If the import fails or dies, the purge takes all that it wrote.
"""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID

import asyncpg
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql

from toolkeep.core.access import TenantRef
from toolkeep.core.errors import StorageUnavailable
from toolkeep.store import audit_rows, tables
from toolkeep.store.checking import counted_and_real_usage
from toolkeep.store.database import Database, ReferenceBroken, Row, Transaction
from toolkeep.store.moved_tables import LOG, TENANT, MovedTable, is_cursor

LEASE = timedelta(seconds=15)

# Some queries and caches go by one of these alone.
_UNIQUE_IDS = {
    "workspaces": "workspace_id",
    "api_keys": "key_id",
    "webhooks": "webhook_id",
    "approvals": "approval_id",
    "audit_events": "id",
}
_BEGIN = """
    INSERT INTO imports (tenant_id, import_id, running_until, earlier_seq)
    SELECT $1, $2, clock_timestamp() + $3::interval, coalesce(max(seq), 0) FROM audit_events WHERE tenant_id = $1
"""
_RENEW = """
    UPDATE imports SET running_until = clock_timestamp() + $3::interval
    WHERE tenant_id = $1 AND import_id = $2 AND running_until IS NOT NULL RETURNING true
"""
_ABANDON_LAPSED = """
    UPDATE imports SET running_until = NULL
    WHERE tenant_id IN (SELECT tenant_id FROM imports WHERE running_until < now() FOR UPDATE SKIP LOCKED)
"""
_ADD_TERMS = """
    INSERT INTO audit_terms (tenant_id, term, time, seq)
    SELECT tenant_id, unnest(terms), time, seq FROM audit_events WHERE tenant_id = $1 AND seq > $2
    ON CONFLICT DO NOTHING
"""
_WRONG_SIZE = """
    SELECT true FROM unnest($2::text[], $3::bytea[], $4::bigint[]) AS given (backend, sha256, size)
    WHERE size IS DISTINCT FROM (
        SELECT size FROM blobs WHERE tenant_id = $1 AND backend = given.backend AND sha256 = given.sha256
    ) LIMIT 1
"""
_EARLIER_ROWS = 1000


class Unfit(Exception):
    """Postgres refused a row."""


class Taken(Exception):
    """Something that must be unique in the installation is there already."""


class Import(NamedTuple):
    tenant: TenantRef
    id: UUID


async def holders_of(tx: Transaction, tenant: TenantRef) -> list[Row]:
    """The `slug` and `deleted_at` of the tenants that have this one's name or ID. It reads across tenants."""
    query = "SELECT slug, deleted_at FROM tenants WHERE tenant_id = $1 OR (slug = $2 AND deleted_at IS NULL)"
    return await tx.rows(query, tenant.id, tenant.name)


async def begin(db: Database, run: Import, settings: Mapping[str, Any]) -> bool:
    """False if a tenant has its ID."""
    columns = {name: settings[name] for name in TENANT.columns}
    statement = postgresql.insert(tables.tenants).values(
        **columns, tenant_id=run.tenant.id, providers_revision=run.id, deleted_at=sa.func.now()
    )
    async with db.transaction(run.tenant.id) as tx:
        if is_new := await tx.value(statement.on_conflict_do_nothing().returning(sa.true())):
            await tx.execute(_BEGIN, run.tenant.id, run.id, LEASE)
    return bool(is_new)


@asynccontextmanager
async def step(db: Database, run: Import, *, durable: bool = True) -> AsyncIterator[Transaction]:
    """A transaction that renews the import, and that fails if the import has been given up."""
    try:
        async with db.transaction(run.tenant.id, durable=durable) as tx:
            if not await tx.value(_RENEW, run.tenant.id, run.id, LEASE):
                raise StorageUnavailable("database")
            yield tx
    except asyncpg.UniqueViolationError as error:
        is_shared = error.constraint_name in ("api_keys_token", "tenants_slug")
        raise (Taken if is_shared else Unfit)(error.args[0]) from error
    except (
        ReferenceBroken,
        asyncpg.DataError,
        asyncpg.IntegrityConstraintViolationError,
        asyncpg.ProgramLimitExceededError,
        asyncpg.StatementTooComplexError,
    ) as error:
        raise Unfit(str(error).partition("\n")[0]) from error


async def abandon(tx: Transaction, run: Import) -> None:
    await tx.execute(
        tables.imports.update().filter_by(tenant_id=run.tenant.id, import_id=run.id).values(running_until=None)
    )


async def abandon_lapsed(tx: Transaction) -> None:
    """Those whose process has died."""
    await tx.execute(_ABANDON_LAPSED)


async def earlier_seq(tx: Transaction, tenant_id: UUID) -> int | None:
    """The audit rows up to this number were there before the import. None for a tenant that has no import."""
    seq: int | None = await tx.value("SELECT earlier_seq FROM imports WHERE tenant_id = $1", tenant_id)
    return seq


async def has_anothers_id(db: Database, tenant_id: UUID, moved: MovedTable, rows: Sequence[Mapping[str, Any]]) -> bool:
    if (column := _UNIQUE_IDS.get(moved.name)) is None:
        return False
    query = f"SELECT true FROM (SELECT tenant_id FROM {moved.name} WHERE {column} = ANY($2) OFFSET 0) same"
    async with db.across_tenants() as tx:
        return bool(await tx.value(f"{query} WHERE tenant_id <> $1 LIMIT 1", tenant_id, [row[column] for row in rows]))


async def insert(tx: Transaction, tenant: TenantRef, moved: MovedTable, rows: Sequence[Mapping[str, Any]]) -> None:
    """In their order. An audit row needs a `mac` too, and an erasure a `tag`."""
    columns = moved.columns | {name: moved.table.c[name] for name in ("mac", "tag") if name in moved.table.c}
    owner = (tenant.id, tenant.name)[: len(moved.owner_columns)]
    values = {name: f"${number}" for number, name in enumerate(moved.owner_columns, 1)}
    values |= {column.name: _value(column, f"${n}") for n, column in enumerate(columns.values(), len(owner) + 1)}
    # What was sealed under the old secret key stays behind, and this text opens under no key.
    values = {name: "'moved'" for name in ("credentials", "response") if name in moved.table.c} | values
    names = ", ".join(f'"{name}"' for name in values)
    before = await audit_rows.last_seq(tx, tenant.id) if moved is LOG else None
    await tx.execute_many(
        f"INSERT INTO {moved.name} ({names}) VALUES ({', '.join(values.values())})",
        [(*owner, *(row[name] for name in columns)) for row in rows],
    )
    if moved is LOG:
        await tx.execute(_ADD_TERMS, tenant.id, before or 0)


def _value(column: sa.Column[Any], parameter: str) -> str:
    if is_cursor(column):
        rows = f"SELECT tenant_id, seq FROM audit_events WHERE id = {parameter} OFFSET 0"
        earlier = "SELECT earlier_seq FROM imports WHERE tenant_id = $1"
        return f"coalesce((SELECT max(seq) FROM ({rows}) same WHERE tenant_id = $1 AND seq > ({earlier})), 0)"
    return f"{parameter}::text::{type(column.type).__name__}" if isinstance(column.type, sa.JSON) else parameter


async def has_wrong_size(tx: Transaction, tenant_id: UUID, versions: Sequence[Mapping[str, Any]]) -> bool:
    given = [(row["backend"], row["sha256"], row["size"]) for row in versions if row["sha256"] is not None]
    return bool(given and await tx.value(_WRONG_SIZE, tenant_id, *zip(*given, strict=True)))


async def recount(tx: Transaction, tenant_id: UUID, workspace_id: UUID) -> None:
    """Sets what the workspace's row says of its other rows, such as the counters that quotas go by."""
    _, real = await counted_and_real_usage(tx, tenant_id, workspace_id)
    counters = {"used_files": real.files, "used_bytes": real.bytes, "history_bytes": real.history_bytes}
    here = {"tenant_id": tenant_id, "workspace_id": workspace_id}
    has_mounts = sa.select(tables.mounts.c.at).filter_by(**here).exists()
    await tx.execute(tables.workspaces.update().filter_by(**here).values(**counters, has_mounts=has_mounts))


async def take_earlier_rows(tx: Transaction, tenant_id: UUID) -> list[Row]:
    """Removes and returns the row that a purge of this same tenant left here, which would come before its log."""
    seq = await earlier_seq(tx, tenant_id) or 0
    if rows := await audit_rows.with_macs_between(tx, tenant_id, None, seq, _EARLIER_ROWS):
        await tx.execute("SET LOCAL toolkeep.erase_audit = on")
        await tx.execute("DELETE FROM audit_events WHERE tenant_id = $1 AND seq <= $2", tenant_id, seq)
    return rows


async def finish(tx: Transaction, tenant_id: UUID) -> None:
    await tx.execute(tables.imports.delete().filter_by(tenant_id=tenant_id))
    await tx.execute(tables.tenants.update().filter_by(tenant_id=tenant_id).values(deleted_at=None))

"""Seals a tenant's rows into its hash chain, and takes expired ones off the chain's start."""

import hashlib
from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

import sqlalchemy as sa
import structlog

from toolkeep.audit import sessions, statistics
from toolkeep.audit.checkpoints import EMPTY_HASH, AuditKeys, Checkpoint, digest_of, entry_of, extended, now
from toolkeep.audit.log import erase_through, lock_chain, present_end
from toolkeep.audit.records import STORED, stored_record
from toolkeep.audit.unsealed import SEALED_THROUGH
from toolkeep.core.access import TenantRef
from toolkeep.core.offload import offload
from toolkeep.store.database import Database, Row, Transaction
from toolkeep.store.tables import audit_checkpoints as checkpoints
from toolkeep.store.tables import audit_events as events

_ROWS_IN_A_CHECKPOINT = 500
_ROWS_EXPIRED_AT_ONCE = 2000
_BYTES_PER_ROW = 4096  # Enough of a guess to tell which batches are worth a thread.

_BEHIND = f"""
    SELECT tenant_id, slug FROM tenants t
    WHERE deleted_at IS NULL
      AND (SELECT seq FROM audit_events WHERE tenant_id = t.tenant_id ORDER BY seq DESC LIMIT 1) > {SEALED_THROUGH}
"""
_EXPIRING = """
    SELECT tenant_id, audit_days FROM tenants t
    WHERE deleted_at IS NULL AND audit_days IS NOT NULL AND audit_days * 86400 < extract(epoch FROM $1 - (
        SELECT time FROM audit_checkpoints WHERE tenant_id = t.tenant_id AND kind = 'rows' ORDER BY position LIMIT 1
    ))
"""
_IS_LIVE = "SELECT true FROM tenants WHERE tenant_id = $1 AND deleted_at IS NULL"

_twin = events.alias("twin")
_FIRST_WITH_THIS_ID = sa.select(sa.func.min(_twin.c.seq + 0)).where(_twin.c.id == events.c.id).scalar_subquery()
_MARK_COLUMNS = [*checkpoints.c[tuple(Checkpoint.model_fields)], checkpoints.c.through_seq]

log = structlog.get_logger()


class Chain:
    def __init__(self, db: Database, keys: AuditKeys) -> None:
        self._db = db
        self._keys = keys

    async def tenants_to_seal(self) -> list[TenantRef]:
        async with self._db.across_tenants() as tx:
            return [TenantRef(*row) for row in await tx.rows(_BEHIND)]

    async def tenants_to_expire(self) -> list[tuple[UUID, float]]:
        """With the days for which each keeps its rows."""
        async with self._db.across_tenants() as tx:
            return [(row[0], row[1]) for row in await tx.rows(_EXPIRING, now())]

    async def seal_all(self, tenant: TenantRef) -> None:
        """Seals every row that has committed."""
        settled = await present_end(self._db)
        while await self.seal_some(tenant, settled, wait=True):
            pass

    async def seal_some(self, tenant: TenantRef, settled: int, *, wait: bool) -> bool:
        """Adds one checkpoint, and says whether more rows may be waiting. `settled` is from `settled_position`."""
        async with self._db.transaction(tenant.id) as tx:
            if not await lock_chain(tx, tenant.id, wait=wait) or not await tx.value(_IS_LIVE, tenant.id):
                return False
            head = await last_checkpoint(tx, tenant.id)
            after = head["through_seq"] if head else 0
            if not (rows := await tx.rows(rows_to_vouch_for(tenant.id, after, settled, _ROWS_IN_A_CHECKPOINT))):
                return False
            mark, entries = await offload(len(rows) * _BYTES_PER_ROW, self._seal, tenant, head, rows)
            through = rows[-1]["seq"]
            await tx.execute(checkpoints.insert().values(**dict(mark), entries=entries, through_seq=through))
            await sessions.add(tx, tenant.id, after, through)
            await statistics.add(tx, tenant.id, after, through)
        if mark.forged:
            log.warning("an audit row is not as the service wrote it", tenant=tenant.name, position=mark.forged)
        return len(rows) == _ROWS_IN_A_CHECKPOINT

    async def expire_some(self, tenant_id: UUID, before: datetime) -> bool:
        """Replaces the oldest checkpoints and their rows by a signed start, and says whether it did.

        It goes by the time of signing, which the database's owner cannot set back.
        """
        async with self._db.transaction(tenant_id) as tx:
            if not await lock_chain(tx, tenant_id, wait=False) or not await tx.value(_IS_LIVE, tenant_id):
                return False
            oldest = marks_of(tenant_id).where(checkpoints.c.kind == "rows").order_by(checkpoints.c.position)
            last, count, doubted = None, 0, False
            for row in await tx.rows(oldest.limit(200)):
                if row["time"] >= before or count >= _ROWS_EXPIRED_AT_ONCE:
                    break
                if checkpoint_of(row).is_signed_by(self._keys.public_keys):
                    last, count = row, count + row["rows"]
                else:
                    doubted = True
            if last is None:
                if doubted:
                    log.warning("expired audit rows stay: no known key signed them", tenant_id=str(tenant_id))
                return False
            kept = {name: last[name] for name in ("tenant", "tenant_id", "position", "hash")}
            start = self._keys.sign(Checkpoint(kind="start", oldest=before, time=now(), **kept))
            await erase_through(tx, tenant_id, last["through_seq"], start.position)
            await tx.execute(checkpoints.insert().values(**dict(start), entries=b"", through_seq=last["through_seq"]))
            await sessions.forget(tx, tenant_id, last["through_seq"])
            await statistics.forget(tx, tenant_id, before)
        return True

    def _seal(self, tenant: TenantRef, head: Row | None, rows: Sequence[Row]) -> tuple[Checkpoint, bytes]:
        """A forged row is sealed too, and named: it can then neither hold up the rest nor be taken back."""
        position, chain_hash = (head["position"], _hash_of(head)) if head else (0, EMPTY_HASH)
        entries, forged, times = bytearray(), None, [now()]
        for row in rows:
            position += 1
            digest = digest_of(stored_record(row))
            chain_hash = extended(chain_hash, digest)
            entries += entry_of(row["id"], digest)
            if is_genuine(self._keys, row, digest):
                times.append(row["time"])
            else:
                forged = forged or position
        mark = Checkpoint(
            kind="rows",
            tenant=tenant.name,
            tenant_id=tenant.id,
            position=position,
            rows=len(rows),
            hash=chain_hash.hex(),
            entries_sha256=hashlib.sha256(entries).hexdigest(),
            forged=forged,
            oldest=min(times),
            time=now(),
        )
        return self._keys.sign(mark), bytes(entries)


def marks_of(tenant_id: UUID) -> sa.Select[Any]:
    return sa.select(*_MARK_COLUMNS).where(checkpoints.c.tenant_id == tenant_id)


async def last_checkpoint(tx: Transaction, tenant_id: UUID) -> Row | None:
    return await tx.row(marks_of(tenant_id).order_by(checkpoints.c.position.desc()).limit(1))


async def start_of(tx: Transaction, tenant_id: UUID) -> Checkpoint | None:
    """None until retention has removed rows."""
    first = await tx.row(marks_of(tenant_id).order_by(checkpoints.c.position).limit(1))
    return checkpoint_of(first) if first and first["kind"] == "start" else None


def checkpoint_of(row: Row) -> Checkpoint:
    """Unvalidated, so that nonsense in the table fails as a bad signature and not as a crash."""
    return Checkpoint.model_construct(**{name: row[name] for name in Checkpoint.model_fields})


def rows_between(tenant_id: UUID, after: int | None, through: int, limit: int) -> sa.Select[Any]:
    query = sa.select(*STORED).where(events.c.tenant_id == tenant_id, events.c.seq <= through)
    return (query if after is None else query.where(events.c.seq > after)).order_by(events.c.seq).limit(limit)


def rows_to_vouch_for(tenant_id: UUID, after: int | None, through: int, limit: int) -> sa.Select[Any]:
    """With what `is_genuine` needs."""
    is_copy = (events.c.seq > _FIRST_WITH_THIS_ID).label("is_copy")
    return rows_between(tenant_id, after, through, limit).add_columns(events.c.mac, is_copy)


def is_genuine(keys: AuditKeys, row: Row, digest: bytes) -> bool:
    """A copy has a good MAC too."""
    return keys.wrote(digest, row["mac"]) and not row["is_copy"]


def _hash_of(head: Row) -> bytes:
    try:
        return bytes.fromhex(head["hash"])
    except ValueError:  # Verification reports that checkpoint. New rows must be sealed all the same.
        return EMPTY_HASH

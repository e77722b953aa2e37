"""Seals rows into their tenants' hash chains, many tenants at once, and takes expired rows off a chain's start."""

import asyncio
import hashlib
from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple
from uuid import UUID

import structlog

from toolkeep.audit import statistics
from toolkeep.audit.checkpoints import EMPTY_HASH, AuditKeys, Checkpoint, digest_of, entry_of, extended, now
from toolkeep.audit.handovers import LogKeys
from toolkeep.audit.records import stored_record
from toolkeep.core.access import TenantRef
from toolkeep.store import audit_checkpoints, audit_handovers, audit_sealing, audit_sessions
from toolkeep.store.audit_log import erase_through, lock_chain, present_end
from toolkeep.store.audit_sealing import NewCheckpoint
from toolkeep.store.database import Database, Row, Transaction
from toolkeep.store.webhooks import oldest_cursor

TENANTS_AT_ONCE = 50
"""Each takes a lock, and Postgres allows for 64 in the average transaction."""
_ROWS_IN_A_CHECKPOINT = 500
_ROWS_AT_ONCE = 500  # A transaction takes no further tenant after this many, so it holds fewer than twice as many.
_BYTES_BETWEEN_PAUSES = 2**20
_ROWS_EXPIRED_AT_ONCE = 2000
_CHECKPOINTS_EXPIRED_AT_ONCE = 200

log = structlog.get_logger()


class Progress(NamedTuple):
    not_reached: Sequence[TenantRef]
    """Those that came after the transaction was full."""
    unfinished: Sequence[TenantRef]
    """Those that got a full checkpoint, and so may have more rows."""


class Chain:
    def __init__(self, db: Database, keys: AuditKeys) -> None:
        self._db = db
        self._keys = keys

    async def tenants_to_seal(self) -> list[TenantRef]:
        async with self._db.across_tenants() as tx:
            return [TenantRef(*row) for row in await audit_checkpoints.tenants_behind(tx)]

    async def tenants_to_expire(self) -> list[tuple[UUID, float]]:
        """With the days for which each keeps its rows."""
        async with self._db.across_tenants() as tx:
            return [(row[0], row[1]) for row in await audit_checkpoints.tenants_past_retention(tx, now())]

    async def seal_all(self, tenant: TenantRef) -> None:
        """Seals every row of the tenant that has committed."""
        settled = await present_end(self._db)
        while (await self.seal_some([tenant], settled, wait=True)).unfinished:
            pass

    async def seal_some(self, tenants: Sequence[TenantRef], settled: int, *, wait: bool = False) -> Progress:
        """Adds a checkpoint for each of the first tenants. `settled` is from `settled_position`.

        Without `wait`, a tenant whose chain is locked is left to whoever holds the lock.
        """
        by_id = {tenant.id: tenant for tenant in tenants}
        sealed: dict[TenantRef, NewCheckpoint] = {}
        async with self._db.transaction(tenants[0].id) as tx:
            for tenant in tenants if wait else ():
                await lock_chain(tx, tenant.id)
            rows = await audit_sealing.claim(tx, list(by_id), settled, each=_ROWS_IN_A_CHECKPOINT, enough=_ROWS_AT_ONCE)
            for tenant_id, its_rows in groupby(await _with_digests(rows), lambda pair: pair[0]["tenant_id"]):
                sealed[by_id[tenant_id]] = self._checkpoint(by_id[tenant_id], list(its_rows))
            if sealed:
                await audit_sealing.add_checkpoints(tx, list(sealed.values()))
        for tenant, checkpoint in sealed.items():
            if position := checkpoint.signed["forged"]:
                log.warning("an audit row is not as the service wrote it", tenant=tenant.name, position=position)
        reached = len(tenants) if len(rows) < _ROWS_AT_ONCE else list(by_id).index(rows[-1]["tenant_id"]) + 1
        full = [tenant for tenant, checkpoint in sealed.items() if checkpoint.signed["rows"] == _ROWS_IN_A_CHECKPOINT]
        return Progress(not_reached=tenants[reached:], unfinished=full)

    async def expire_some(self, tenant_id: UUID, before: datetime) -> bool:
        """Replaces the oldest checkpoints and their rows by a signed start, and says whether it did.

        It goes by the time of signing, which the database's owner cannot set back. Rows stay until the tenant's
        webhooks have made their events of them.
        """
        async with self._db.transaction(tenant_id) as tx:
            if not await lock_chain(tx, tenant_id, wait=False) or not await audit_checkpoints.is_live(tx, tenant_id):
                return False
            last, count, doubted = None, 0, False
            cursor, keys = await oldest_cursor(tx, tenant_id), await log_keys(tx, self._keys, tenant_id)
            for row in await audit_checkpoints.oldest_with_rows(tx, tenant_id, _CHECKPOINTS_EXPIRED_AT_ONCE):
                if row["time"] >= before or count >= _ROWS_EXPIRED_AT_ONCE:
                    break
                if cursor is not None and row["through_seq"] > cursor:
                    break
                if checkpoint_of(row).is_signed_by(keys.at(tenant_id, row["position"])):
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
            await audit_checkpoints.insert_start(tx, dict(start), last["through_seq"])
            await audit_sessions.forget(tx, tenant_id, last["through_seq"])
            await statistics.forget(tx, tenant_id, before)
        return True

    def _checkpoint(self, tenant: TenantRef, rows: Sequence[tuple[Row, bytes]]) -> NewCheckpoint:
        """A forged row is sealed too, and named: it can then neither hold up the rest nor be taken back."""
        position, chain_hash = _head_before(rows[0][0])
        entries, forged, times = bytearray(), None, [now()]
        for row, digest in rows:
            position += 1
            chain_hash = extended(chain_hash, digest)
            entries += entry_of(row["id"], digest)
            if is_genuine(self._keys, row, digest):
                times.append(row["time"])
            else:
                forged = forged or position
        checkpoint = Checkpoint(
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
        return NewCheckpoint(dict(self._keys.sign(checkpoint)), bytes(entries), rows[-1][0]["seq"])


async def start_of(tx: Transaction, tenant_id: UUID) -> Checkpoint | None:
    """None until retention has removed rows."""
    first = await audit_checkpoints.first(tx, tenant_id)
    return checkpoint_of(first) if first and first["kind"] == "start" else None


async def log_keys(tx: Transaction, keys: AuditKeys, tenant_id: UUID) -> LogKeys:
    return LogKeys.of_rows(keys.public_keys, await audit_handovers.of_tenant(tx, tenant_id))


def checkpoint_of(row: Row) -> Checkpoint:
    """Unvalidated, so that nonsense in the table fails as a bad signature and not as a crash."""
    return Checkpoint.model_construct(**{name: row[name] for name in Checkpoint.model_fields})


def is_genuine(keys: AuditKeys, row: Row, digest: bytes) -> bool:
    """A valid MAC is not enough, since a duplicated row has one."""
    return keys.wrote(digest, row["mac"]) and not row["is_copy"]


async def _with_digests(rows: Sequence[Row]) -> list[tuple[Row, bytes]]:
    """Hashes on the event loop, and pauses for other work.

    A thread would be slower: each hash lets go of the interpreter's lock, and would wait to get it back from the loop.
    """
    hashed, bytes_since_pause = [], 0
    for row in rows:
        line = stored_record(row)
        hashed.append((row, digest_of(line)))
        bytes_since_pause += len(line)
        if bytes_since_pause > _BYTES_BETWEEN_PAUSES:
            bytes_since_pause = 0
            await asyncio.sleep(0)
    return hashed


def _head_before(row: Row) -> tuple[int, bytes]:
    """The position and hash that the chain has reached."""
    if row["head_position"] is None:
        return 0, EMPTY_HASH
    try:
        return row["head_position"], bytes.fromhex(row["head_hash"])
    except ValueError:  # Verification reports that checkpoint. New rows must be sealed all the same.
        return row["head_position"], EMPTY_HASH

"""Verifies a tenant's log where it is stored, and shows its checkpoints."""

from collections.abc import Sequence
from contextlib import suppress

from pydantic import BaseModel, Field

from toolkeep.audit.chain import Chain, checkpoint_of, is_genuine, log_keys, start_of
from toolkeep.audit.checkpoints import AuditKeys, Checkpoint, digest_of
from toolkeep.audit.records import exported_line, stored_record
from toolkeep.audit.search import whole_log_of
from toolkeep.audit.verifier import Broken, Seen, Verification, Verifier, forged
from toolkeep.audit.walk import PAGE_ROWS, Link, Overtaken, Walk
from toolkeep.core.access import Principal
from toolkeep.core.offload import in_thread
from toolkeep.core.pages import BadCursor, Page, name_after, name_cursor
from toolkeep.store import audit_checkpoints, audit_rows
from toolkeep.store.database import Database, Row

_ATTEMPTS = 5
_LONGEST_POSITION = 18


class ChainState(BaseModel):
    public_keys: list[str] = Field(description="From the service's settings, not its database. The first one signs.")
    start: Checkpoint | None = Field(description="Present if retention has removed the oldest rows.")
    last: Checkpoint | None
    unsealed: int = Field(description="How many rows wait for a checkpoint.")


class AuditProofs:
    def __init__(self, db: Database, chain: Chain, keys: AuditKeys) -> None:
        self._db = db
        self._chain = chain
        self._keys = keys

    async def state(self, principal: Principal) -> ChainState:
        tenant = whole_log_of(principal)
        async with self._db.transaction(tenant.id) as tx:
            start, last = await start_of(tx, tenant.id), await audit_checkpoints.last(tx, tenant.id)
            unsealed = await audit_rows.count_after(tx, tenant.id, last["through_seq"] if last else 0)
        return ChainState(
            public_keys=self._keys.public_keys,
            start=start,
            last=checkpoint_of(last) if last else None,
            unsealed=unsealed,
        )

    async def checkpoints(self, principal: Principal, *, limit: int, cursor: str | None) -> Page[Checkpoint]:
        """Newest first."""
        tenant = whole_log_of(principal)
        before = name_after(cursor) if cursor else None
        if before is not None and (not before.isdecimal() or len(before) > _LONGEST_POSITION):
            raise BadCursor
        async with self._db.transaction(tenant.id) as tx:
            rows = await audit_checkpoints.newest(tx, tenant.id, int(before) if before else None, limit + 1)
        found = [checkpoint_of(row) for row in rows]
        return Page[Checkpoint].of(found, limit, lambda last: name_cursor(str(last.position)))

    async def verify(self, principal: Principal, kept: Sequence[Checkpoint] = ()) -> Verification:
        tenant = whole_log_of(principal)
        await self._chain.seal_all(tenant)
        for _ in range(_ATTEMPTS):
            with suppress(Overtaken):
                return await self._verify(await Walk.begin(self._db, tenant.id), kept)
        raise Overtaken

    async def _verify(self, walk: Walk, kept: Sequence[Checkpoint]) -> Verification:
        async with self._db.transaction(walk.tenant_id) as tx:
            verifier = Verifier(await log_keys(tx, self._keys, walk.tenant_id), walk.tenant_id, kept)
        try:
            async for page in walk.pages():
                await in_thread(_feed, verifier, page)
            await in_thread(verifier.finish)
            await self._check_unsealed(walk)
        except Broken as broken:
            return verifier.outcome(broken.problem)
        return verifier.outcome()

    async def _check_unsealed(self, walk: Walk) -> None:
        """Sealing never comes to a row that was inserted far ahead of the sequence."""
        async with self._db.transaction(walk.tenant_id) as tx:
            end = await audit_rows.last_seq(tx, walk.tenant_id)
        after = walk.through_seq
        while end is not None and after != end:
            async with self._db.transaction(walk.tenant_id) as tx:
                rows = await audit_rows.with_macs_between(tx, walk.tenant_id, after, end, PAGE_ROWS)
            await in_thread(self._require_genuine, rows)
            after = rows[-1]["seq"] if rows else end

    def _require_genuine(self, rows: Sequence[Row]) -> None:
        for row in rows:
            if not is_genuine(self._keys, row, digest := digest_of(stored_record(row))):
                raise forged(Seen(digest, row["id"]))


def _feed(verifier: Verifier, page: Sequence[Link | Row]) -> None:
    for item in page:
        if isinstance(item, Link):
            verifier.checkpoint(*item)
        else:
            verifier.row(Seen.of(exported_line(item), item["id"]))

"""One erasure, while this process has the claim on it: what its stages read and write through."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from toolkeep.audit.chain import Chain
from toolkeep.audit.checkpoints import AuditKeys
from toolkeep.core.access import TenantRef
from toolkeep.erasure.models import ErasureCounts, Order
from toolkeep.erasure.selection import Selection
from toolkeep.s3.objects import Objects
from toolkeep.store import erasing, erasure_finds, erasures
from toolkeep.store.audit_log import present_end
from toolkeep.store.database import Database, Row, Transaction
from toolkeep.store.erasing import Source
from toolkeep.vfs.blobs import CHUNK_BYTES, Blobs


class ClaimLost(Exception):
    """Another process has taken the erasure over, or its tenant has gone."""


class NotYet(Exception):
    """Something has to happen first. The message says what."""


@dataclass(frozen=True, slots=True)
class Stores:
    db: Database
    blobs: Blobs
    objects: Objects | None
    chain: Chain
    keys: AuditKeys


class Run:
    def __init__(self, stores: Stores, claimed: Row, order: Order, workspaces: Sequence[Row]) -> None:
        self.stores = stores
        self.id: UUID = claimed["erasure_id"]
        self.tenant = TenantRef(claimed["tenant_id"], claimed["tenant"])
        self.tag: str | None = claimed["tag"]
        self.dry_run = order.request.dry_run
        self.until = order.until
        self.selection = Selection(order.request)
        self.workspaces: dict[UUID, str] = {row["workspace_id"]: row["name"] for row in workspaces}
        self.counts = ErasureCounts.model_validate(claimed["counts"])
        self._claimed = claimed
        self._through_seq: int | None = claimed["through_seq"]

    def reading(self) -> AbstractAsyncContextManager[Transaction]:
        return self.stores.db.transaction(self.tenant.id)

    @asynccontextmanager
    async def writing(self, **columns: Any) -> AsyncIterator[Transaction]:
        """It commits only under the claim, with the counts so far and with these columns of the erasure's row.

        A stage that starts again finds only what is left, but in a dry run that is everything. So there the counts
        are saved only along with the stage.
        """
        if not self.dry_run or "stage" in columns:
            columns["counts"] = self.counts.model_dump()
        async with self.reading() as tx:
            if not await erasures.update(tx, self._claimed, columns | {"problem": None}):
                raise ClaimLost
            yield tx

    async def save(self, **columns: Any) -> None:
        async with self.writing(**columns):
            pass

    async def end_of_log(self) -> int:
        """As it was when a stage first asked, so that usage and the log lose the names of the same rows."""
        if self._through_seq is None:
            self._through_seq = await present_end(self.stores.db)
            await self.save(through_seq=self._through_seq)
        return self._through_seq

    async def pages(self, source: Source) -> AsyncIterator[list[Row]]:
        """The tenant's rows. No connection is held between pages."""
        after = None
        while True:
            async with self.reading() as tx:
                rows = await erasing.page(tx, source, self.tenant.id, after)
            if rows:
                yield rows
            if len(rows) < source.page_rows:
                return
            after = rows[-1]

    async def finds(self, *, with_bare_paths: bool = False) -> AsyncIterator[list[Row]]:
        """A bare path has no version: that was purged, or a held call never made it."""
        after = None
        while True:
            async with self.reading() as tx:
                rows = await erasure_finds.page(tx, self.tenant.id, self.id, after)
            if not rows:
                return
            yield [row for row in rows if with_bare_paths or row["audit_id"]]
            after = rows[-1]

    async def log_rows(self, ids: set[UUID]) -> dict[UUID, Row]:
        async with self.reading() as tx:
            return await erasing.log_rows(tx, self.tenant.id, ids)

    async def contents(self, holders: Sequence[Row]) -> AsyncIterator[tuple[Row, bytes | None]]:
        """Each row with the content of its `sha256`, or None if that is lost. None of it enters the cache."""
        start, size = 0, 0
        for end, row in enumerate(holders, 1):
            size += row.get("size") or CHUNK_BYTES
            if size >= CHUNK_BYTES or end == len(holders) or holders[end]["backend"] != row["backend"]:
                some, store = holders[start:end], self.stores.blobs.store(row["backend"])
                found = await store.get(self.stores.db.of(self.tenant.id), {each["sha256"] for each in some})
                for each in some:
                    yield each, found.get(each["sha256"])
                start, size = end, 0

    async def body(self, row: Row, inline: str) -> bytes | None:
        """Of a retry record or a preview, which is in the column `inline` or else in a blob."""
        body: bytes | None = row[inline]
        async for _, data in self.contents([row] if row["sha256"] else []):
            body = data
        return body

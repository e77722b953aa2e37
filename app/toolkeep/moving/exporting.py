"""Streams a tenant whole, as it was at one moment, while it goes on working."""

from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from contextlib import aclosing, suppress
from uuid import UUID

import msgspec
from pydantic import BaseModel

from toolkeep import __version__
from toolkeep.audit.chain import Chain, log_keys
from toolkeep.audit.checkpoints import AuditKeys, now
from toolkeep.core.access import TenantRef
from toolkeep.core.errors import RequestError, StorageUnavailable
from toolkeep.core.limits import MIB
from toolkeep.core.offload import offload
from toolkeep.core.sealing import Sealer
from toolkeep.erasure.tags import Tags
from toolkeep.moving.frames import CONTENT, HEADER, ROWS, Writer
from toolkeep.moving.log_rows import digest_of_row
from toolkeep.moving.models import STALL_SECONDS, Header
from toolkeep.s3.objects import Objects
from toolkeep.store import audit_checkpoints, bucket_marks, erasures, exporting, usage_counting
from toolkeep.store.audit_log import present_end
from toolkeep.store.blobs import get_contents
from toolkeep.store.database import Row, Transaction
from toolkeep.store.moved_tables import BLOBS, CARRIED, ERASURES, LOG, TENANT, MovedTable
from toolkeep.tenants.access import NoSuchTenant
from toolkeep.tenants.changes import Actor, AdminChanges, Changed
from toolkeep.vfs.blobs import CHUNK_BYTES, damaged, intact

Frame = tuple[bytes, bytes]


class _Begun(BaseModel):
    pass


class Exporter:
    """`at_once` bounds the exports of this process, since each keeps a connection to the database."""

    def __init__(
        self,
        changes: AdminChanges,
        chain: Chain,
        keys: AuditKeys,
        sealer: Sealer,
        objects: Objects | None,
        at_once: int,
    ) -> None:
        self._changes = changes
        self._db = changes.db
        self._chain = chain
        self._keys = keys
        self._sealer = sealer
        self._objects = objects
        self._room = at_once

    async def pieces(self, actor: Actor, tenant: TenantRef) -> AsyncGenerator[bytes]:
        """What can refuse the request does so before the first piece."""
        if not self._room:
            raise RequestError(429, "too_many_exports", "Other exports are under way. Try again.", retry_after=10)
        self._room -= 1
        try:
            installation = await self._prepare(actor, tenant)
            async with exporting.snapshot(self._db, tenant.id, 2 * STALL_SECONDS) as tx:
                header, writer = await self._header(tx, tenant, installation), Writer()
                yield writer.first_line + writer.head_of(HEADER, header) + header
                async with aclosing(self._frames(tx, tenant.id)) as frames:
                    async for kind, payload in frames:
                        head = await offload(len(payload), writer.head_of, kind, payload)
                        yield head + payload[:MIB]
                        for at in range(MIB, len(payload), MIB):
                            yield payload[at : at + MIB]
            yield writer.end(self._keys.signature_of)
        finally:
            self._room += 1

    async def _prepare(self, actor: Actor, tenant: TenantRef) -> UUID | None:
        """Records the export and seals the log. It returns the installation's ID."""

        async def only_record(tx: Transaction) -> Changed[_Begun]:
            await _require_no_erasure(tx, tenant.id)
            return Changed(_Begun())

        await self._changes.make(actor, tenant, "tenant.export", {}, _Begun, only_record)
        # Usage takes the bytes of a large change from its workspace's history, which stays behind if that is deleted.
        settled, more = await present_end(self._db), True
        while more:
            async with self._db.transaction(tenant.id) as tx:
                more = await usage_counting.count_some(tx, tenant.id, settled)
        if self._objects:
            with suppress(StorageUnavailable):
                await self._objects.leave_mark()  # By this an import sees whether it shares the bucket and prefix.
        async with self._db.across_tenants() as tx:
            installation = await bucket_marks.family_id(tx)
        await self._chain.seal_all(tenant)
        return installation

    async def _header(self, tx: Transaction, tenant: TenantRef, installation: UUID | None) -> bytes:
        if (settings := await exporting.tenant_row(tx, tenant.id)) is None:
            raise NoSuchTenant
        await _require_no_erasure(tx, tenant.id)
        header = Header(
            tenant_id=tenant.id,
            settings=msgspec.to_builtins(_in_file(TENANT, settings)),
            exported_at=now(),
            toolkeep_version=__version__,
            installation=installation,
            public_keys=self._keys.public_keys,
            handovers=(await log_keys(tx, self._keys, tenant.id)).handovers,
        )
        return header.model_dump_json().encode()

    async def _frames(self, tx: Transaction, tenant_id: UUID) -> AsyncGenerator[Frame]:
        last = await audit_checkpoints.last(tx, tenant_id)
        sealed_seq = last["through_seq"] if last else 0
        for moved in CARRIED:
            async for rows in exporting.pages(tx, tenant_id, moved):
                if moved is BLOBS:
                    async for frame in self._blob_frames(tx, tenant_id, rows):
                        yield frame
                    continue
                lines = [msgspec.json.encode(self._row(tenant_id, moved, row, sealed_seq)) for row in rows]
                for run in _runs([len(line) for line in lines]):
                    yield _rows_frame(moved, lines[run])

    def _row(self, tenant_id: UUID, moved: MovedTable, row: Row, sealed_seq: int) -> msgspec.Struct:
        """What needs this installation's secret key is put in a form that does not."""
        if moved is LOG and row["seq"] > sealed_seq:
            return _in_file(LOG, row, is_genuine=self._keys.wrote(digest_of_row(dict(row)), row["mac"]))
        if moved is ERASURES:
            return _in_file(ERASURES, row, selector_sha256=Tags(self._sealer, tenant_id).opened(row["tag"]))
        return _in_file(moved, row)

    async def _blob_frames(self, tx: Transaction, tenant_id: UUID, page: list[Row]) -> AsyncIterator[Frame]:
        """Some blobs' rows, then the content of each, and so on."""
        for run in _runs([row["size"] for row in page]):
            rows = page[run]
            yield _rows_frame(BLOBS, [msgspec.json.encode(_in_file(BLOBS, row)) for row in rows])
            contents = await self._contents(tx, tenant_id, rows)
            for row in rows:
                yield CONTENT, contents[row["sha256"]]
            del contents

    async def _contents(self, tx: Transaction, tenant_id: UUID, rows: Sequence[Row]) -> dict[bytes, bytes]:
        in_postgres = {row["sha256"] for row in rows if row["backend"] == "postgres"}
        in_bucket = {row["sha256"]: row["object_id"] for row in rows if row["sha256"] not in in_postgres}
        found: dict[bytes, bytes | None] = dict(await get_contents(tx, tenant_id, in_postgres))
        if in_bucket and self._objects:
            found |= zip(in_bucket, await self._objects.get(tenant_id, list(in_bucket.values())), strict=True)
        contents = await offload(sum(row["size"] for row in rows), intact, found)
        if lost := {row["sha256"] for row in rows} - contents.keys():
            raise damaged(self._db.of(tenant_id), lost)
        return contents


async def _require_no_erasure(tx: Transaction, tenant_id: UUID) -> None:
    if await erasures.any_running(tx, tenant_id):
        raise RequestError(409, "erasure_running", "An erasure is running. Export the tenant when it has ended.")


def _in_file(moved: MovedTable, row: Row, **more: object) -> msgspec.Struct:
    return moved.row_type(**{name: row[name] for name in moved.columns}, **more)


def _rows_frame(moved: MovedTable, lines: Sequence[bytes]) -> Frame:
    return ROWS, b"\n".join([moved.name.encode(), *lines, b""])


def _runs(sizes: Sequence[int]) -> Iterator[slice]:
    """Of neighbours that are a reasonable amount to hold at once."""
    start, total = 0, 0
    for index, size in enumerate(sizes):
        if total and total + size > CHUNK_BYTES:
            yield slice(start, index)
            start, total = index, 0
        total += size
    yield slice(start, None)

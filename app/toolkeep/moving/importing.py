"""Brings an exported tenant in, whole or not at all. `store.importing` explains how it stays hidden until then."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from pydantic import ValidationError

from toolkeep.audit import log as audit_log
from toolkeep.audit.chain import is_genuine, start_of
from toolkeep.audit.checkpoints import AuditKeys, digest_of, now
from toolkeep.audit.events import Event, to_row
from toolkeep.audit.handovers import Handover
from toolkeep.audit.proofs import AuditProofs
from toolkeep.audit.records import stored_record
from toolkeep.core.access import Backend, Principal, TenantRef
from toolkeep.core.errors import RequestError, StorageUnavailable
from toolkeep.core.ids import new_id
from toolkeep.core.limits import Limits
from toolkeep.core.sealing import Sealer
from toolkeep.moving.checks import Values, settings_in
from toolkeep.moving.frames import HEADER, Damaged, Reader
from toolkeep.moving.loading import Loader
from toolkeep.moving.models import Header, ImportedTenant
from toolkeep.s3.objects import Objects
from toolkeep.store import audit_checkpoints, audit_handovers, importing
from toolkeep.store.database import NO_TENANT, Database, Transaction
from toolkeep.store.importing import Import
from toolkeep.store.moved_tables import LOG
from toolkeep.tenants.changes import Actor
from toolkeep.vfs.blobs import Blobs

_WAIT_FOR_PURGE_SECONDS = 50  # Many proxies cut a request that has been silent for a minute.
_POLL_SECONDS = 0.25


class Importer:
    def __init__(
        self,
        db: Database,
        blobs: Blobs,
        objects: Objects | None,
        keys: AuditKeys,
        sealer: Sealer,
        proofs: AuditProofs,
        limits: Limits,
        wake_purge: Callable[[], None],
    ) -> None:
        self._db = db
        self._blobs = blobs
        self._objects = objects
        self._keys = keys
        self._sealer = sealer
        self._proofs = proofs
        self._limits = limits
        self._wake_purge = wake_purge

    async def run(
        self,
        actor: Actor,
        chunks: AsyncIterator[bytes],
        backend: Backend | None,
        public_key: str | None,
        service_url: str,
    ) -> ImportedTenant:
        reader = Reader(chunks)
        header = await _read_header(reader)
        if public_key not in (None, header.public_keys[0]):
            message = f"The export is signed with {header.public_keys[0]}, and not with the key that was given."
            raise RequestError(422, "export_wrong_key", message)
        settings = settings_in(header.settings)
        run = Import(TenantRef(header.tenant_id, settings["slug"]), new_id())
        await self._begin(run, header, settings)
        async with self._running(run):
            loader = Loader(self._db, self._blobs, self._sealer, run, backend, service_url)
            await loader.load(reader, header.public_keys[0])
            imported = ImportedTenant(
                id=run.tenant.name,
                exported_at=header.exported_at,
                public_keys=header.public_keys,
                workspaces=loader.rows["workspaces"],
                files=loader.rows["files"],
                audit_rows=loader.rows[LOG.name],
                content_bytes=loader.content_bytes,
                missing_credentials=loader.missing_credentials,
            )
            event = Event(
                type="admin",
                tenant=run.tenant,
                origin=actor.origin,
                tool="tenant.import",
                arguments={"backend": backend},
                result=imported.model_dump(mode="json", exclude={"log"}),
                committed=True,
            )
            await self._finish(run, header, event)
        with suppress(StorageUnavailable):
            imported.log = await self._proofs.verify(Principal(run.tenant, None))
        return imported

    async def _begin(self, run: Import, header: Header, settings: Values) -> None:
        """The log's hashes cover the tenant's ID, so it keeps that, and an earlier copy must be gone first."""
        deadline = time.monotonic() + _WAIT_FOR_PURGE_SECONDS
        while time.monotonic() < deadline:
            async with self._db.across_tenants() as tx:
                holders = await importing.holders_of(tx, run.tenant)
            for holder in holders:
                if holder["deleted_at"] is None:
                    raise _exists(holder["slug"])
            if not holders:
                await self._require_own_folder(header)
                if await importing.begin(self._db, run, settings):
                    return
            self._wake_purge()
            await asyncio.sleep(_POLL_SECONDS)
        message = f"The tenant {run.tenant.name} is still being imported or purged here. Try again later."
        raise RequestError(409, "tenant_busy", message)

    async def _require_own_folder(self, header: Header) -> None:
        """Two installations with one folder for the tenant would each delete the other's objects."""
        if self._objects and await self._objects.is_used_by_another(header.tenant_id, header.installation):
            raise RequestError(
                409,
                "bucket_shared",
                "Another installation has had this tenant in the same bucket and prefix, and each would delete the "
                "other's objects. Give this one a TOOLKEEP_S3_PREFIX of its own.",
            )

    @asynccontextmanager
    async def _running(self, run: Import) -> AsyncIterator[None]:
        async def heartbeat() -> None:
            while True:
                await asyncio.sleep(importing.LEASE.total_seconds() / 5)
                with suppress(StorageUnavailable):
                    async with importing.step(self._db, run, durable=False):
                        pass

        beating = asyncio.create_task(heartbeat())
        try:
            yield
        except Exception:
            with suppress(StorageUnavailable):  # Then it lapses, as if the process had died.
                async with self._db.transaction(run.tenant.id) as tx:
                    await importing.abandon(tx, run)
            self._wake_purge()
            raise
        finally:
            beating.cancel()

    async def _finish(self, run: Import, header: Header, event: Event) -> None:
        try:
            async with importing.step(self._db, run) as tx:
                await self._hand_over(tx, header)
                await self._append_earlier_rows(tx, run.tenant)
                await audit_log.append(tx, [to_row(event, self._limits)])
                await importing.finish(tx, run.tenant.id)
        except importing.Taken:
            raise _exists(run.tenant.name) from None
        except importing.Unfit as error:
            raise Damaged(f"its header does not fit: {error}") from None

    async def _hand_over(self, tx: Transaction, header: Header) -> None:
        """Vouches for the old installation's keys, and for those that it vouched for in its turn."""
        start, last = await start_of(tx, header.tenant_id), await audit_checkpoints.last(tx, header.tenant_id)
        if last is None or last["position"] < 1 or (start and start.position < 0):
            raise Damaged("its log has no sound checkpoints")
        latest = Handover(
            tenant_id=header.tenant_id,
            earlier_keys=header.public_keys,
            start=start.position if start else 0,
            position=last["position"],
            time=now(),
        )
        for earlier in header.handovers:
            is_ours = earlier.tenant_id == latest.tenant_id and earlier.start <= latest.start
            if not (is_ours and earlier.position < latest.position and earlier.is_signed_by(header.public_keys)):
                raise Damaged("the record of an earlier import does not fit its log")
        for handover in (*header.handovers, latest):
            await audit_handovers.insert(tx, dict(handover.signed(self._keys)))

    async def _append_earlier_rows(self, tx: Transaction, tenant: TenantRef) -> None:
        """If the tenant was here before, the row of its purge joins its log, with the ID and time that it had."""
        rows = await importing.take_earlier_rows(tx, tenant.id)
        genuine = [dict(row) for row in rows if is_genuine(self._keys, row, digest_of(stored_record(row)))]
        blank: Values = dict.fromkeys(LOG.columns) | {"terms": []}
        await importing.insert(tx, tenant, LOG, [blank | row for row in genuine if row["tenant"] == tenant.name])


async def _read_header(reader: Reader) -> Header:
    await reader.check_first_line()
    try:
        header = Header.model_validate_json((await reader.frame(HEADER))[1])
    except ValidationError as error:
        fault = error.errors()[0]
        raise Damaged(f"in its header, {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
    if header.tenant_id == NO_TENANT:
        raise Damaged("its header names no tenant")
    return header


def _exists(name: str) -> RequestError:
    return RequestError(409, "tenant_exists", f"The tenant {name} exists already.")

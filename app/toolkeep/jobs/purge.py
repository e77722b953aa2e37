"""Erases deleted workspaces, webhooks and tenants, in short steps that any replica can pick up."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from uuid import UUID

from toolkeep.audit import log as audit_log
from toolkeep.audit.events import Event, to_row
from toolkeep.core.access import TenantRef
from toolkeep.core.calls import Origin
from toolkeep.core.errors import SetupError
from toolkeep.core.ids import new_id
from toolkeep.core.limits import Limits
from toolkeep.jobs.failures import Failures
from toolkeep.s3.objects import Objects
from toolkeep.store import audit_log as log_rows
from toolkeep.store import event_sources, importing, purging, upstream_sessions, usage_counting, webhooks
from toolkeep.store.database import Database, Transaction
from toolkeep.store.exporting import is_being_exported
from toolkeep.store.objects import some_discarded, tenants_with_discarded
from toolkeep.vfs.collection import remove_discarded

_Step = Callable[[Transaction, UUID], Awaitable[bool]]


class _NotNow(Exception):
    """Another replica is at it, or something has to happen first. The next round tries again."""


class Purger:
    def __init__(self, db: Database, objects: Objects | None, limits: Limits) -> None:
        self._db = db
        self._objects = objects
        self._limits = limits

    async def run_once(self) -> None:
        failures = Failures()
        async with self._db.across_tenants() as tx:
            await importing.abandon_lapsed(tx)
            workspaces, tenants = await purging.deleted_workspaces(tx), await purging.deleted_tenants(tx)
            with_deleted_webhooks = await webhooks.tenants_with_deleted(tx)
        # Every call writes its audit row and then checks that its workspace and tenant still exist. So once
        # the calls that are writing now have ended, nothing more can be written for those listed above.
        if (workspaces or tenants) and (settled := await log_rows.settled_position(self._db)) is not None:
            for tenant_id, workspace_id in workspaces:
                with failures.noted(), suppress(_NotNow):
                    # Usage takes the bytes of some changes from the workspace's history, so it is counted first.
                    await self._repeat(tenant_id, partial(usage_counting.count_some, settled=settled))
                    async with self._db.transaction(tenant_id) as tx:
                        are_announced = await event_sources.end_approvals(tx, tenant_id, workspace_id)
                    if are_announced:
                        await self._purge_workspace(tenant_id, workspace_id)
            for tenant in tenants:
                with failures.noted(), suppress(_NotNow):
                    await self._purge_tenant(tenant)
        for tenant_id in with_deleted_webhooks:
            with failures.noted(), suppress(_NotNow):
                await self._repeat(tenant_id, webhooks.erase_some_deleted)
        if self._objects:
            async with self._db.across_tenants() as tx:
                waiting = await tenants_with_discarded(tx)
            for tenant_id in waiting:
                with failures.noted():
                    await remove_discarded(self._db, self._objects, tenant_id)
        failures.raise_if_any()

    async def _purge_workspace(self, tenant_id: UUID, workspace_id: UUID) -> None:
        async def step(tx: Transaction, tenant_id: UUID) -> bool:
            if not await purging.workspace_awaits_purge(tx, tenant_id, workspace_id):
                return False
            if await purging.erase_some_files(tx, tenant_id, workspace_id):
                return True
            await purging.erase_workspace_row(tx, tenant_id, workspace_id)
            return False

        await self._repeat(tenant_id, step)

    async def _purge_tenant(self, tenant: TenantRef) -> None:
        """Once another replica has finished, an import may bring the same IDs back. So each step checks again."""

        async def require_deleted() -> None:
            async with self._db.transaction(tenant.id) as tx:
                if not await purging.awaits_purge(tx, tenant.id):
                    raise _NotNow

        async with self._db.transaction(tenant.id) as tx:
            if await is_being_exported(tx, tenant.id):
                raise _NotNow
            has_open_sessions = await _if_deleted(upstream_sessions.end_soon, tx, tenant.id)
            workspace_ids = await purging.workspace_ids(tx, tenant.id)
        for workspace_id in workspace_ids:
            await self._purge_workspace(tenant.id, workspace_id)
        if has_open_sessions:  # Their rows are all that can close them.
            raise _NotNow
        for step in (purging.erase_some_blobs, webhooks.erase_some, purging.erase_some_keys):
            await self._repeat(tenant.id, partial(_if_deleted, step))
        if self._objects:
            await remove_discarded(self._db, self._objects, tenant.id)
            # What is left are old versions, and uploads of calls that crashed.
            await self._objects.purge_tenant(tenant.id, require_deleted)
        await self._repeat(tenant.id, partial(self._erase_log_and_tenant, tenant))

    async def _erase_log_and_tenant(self, tenant: TenantRef, tx: Transaction, tenant_id: UUID) -> bool:
        if await some_discarded(tx, tenant_id):
            if self._objects is None:
                raise SetupError("A deleted tenant has objects in S3. Set TOOLKEEP_S3_BUCKET, so that they can go.")
            raise _NotNow
        if not await purging.awaits_purge(tx, tenant_id):  # Another replica has written the last row already.
            return False
        before_import = await importing.earlier_seq(tx, tenant_id)
        if await log_rows.erase_some(tx, tenant_id, before_import):
            return True
        await purging.erase_tenant_row(tx, tenant_id)
        if before_import is not None:  # Its import failed, so it never existed.
            return False
        event = Event(type="admin", tenant=tenant, origin=Origin(new_id().hex), tool="tenant.purge", committed=True)
        await audit_log.append(tx, [to_row(event, self._limits)])
        return False

    async def _repeat(self, tenant_id: UUID, step: _Step) -> None:
        """Runs `step`, each time in a transaction of its own, for as long as it finds something to do."""
        more = True
        while more:
            async with self._db.transaction(tenant_id) as tx:
                if not await tx.try_lock(b"purge" + tenant_id.bytes):
                    raise _NotNow
                more = await step(tx, tenant_id)


async def _if_deleted(step: _Step, tx: Transaction, tenant_id: UUID) -> bool:
    return await purging.awaits_purge(tx, tenant_id) and await step(tx, tenant_id)

"""Carries erasures out, on whichever replica claims one, and has every replica sweep its caches afterwards.

An erasure goes through `_STAGES` in order. A stage can start again from its beginning, and takes away nothing that a
later stage finds its own rows by. So after a crash, any replica carries on with the stage that was under way.
"""

import asyncio
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

import structlog

from toolkeep.audit import log as audit_log
from toolkeep.audit.events import Event, to_row
from toolkeep.core.access import TenantRef
from toolkeep.core.calls import Origin
from toolkeep.core.errors import SetupError, StorageUnavailable, ToolError
from toolkeep.core.ids import new_id
from toolkeep.core.limits import Limits
from toolkeep.core.sealing import Sealer
from toolkeep.erasure.leftovers import erase_leftovers
from toolkeep.erasure.log_rows import erase_log
from toolkeep.erasure.models import Order, purpose_of
from toolkeep.erasure.names import erase_names
from toolkeep.erasure.records import (
    erase_approvals,
    erase_deliveries,
    erase_retry_records,
    find_held_paths,
    recall_reasons,
)
from toolkeep.erasure.run import ClaimLost, NotYet, Run, Stores
from toolkeep.erasure.versions import erase_versions, find_copies, find_versions, forget_finds, recall_finds
from toolkeep.s3.guard import PrefixShared
from toolkeep.sandbox.client import Sandbox
from toolkeep.store import erasing, erasures
from toolkeep.store import tenants as tenant_rows
from toolkeep.store.database import ReferenceBroken, Row

LOOK_SECONDS = 1
"""How often each process looks for work, and for caches to sweep."""

_STAGES: dict[str, Callable[[Run], Awaitable[None]]] = {
    "finding": find_versions,
    "copies": find_copies,
    "held paths": find_held_paths,
    "approvals": erase_approvals,
    "retry records": erase_retry_records,
    "names": erase_names,
    "log": erase_log,
    "versions": erase_versions,
    "leftovers": erase_leftovers,
    "deliveries": erase_deliveries,
    "finds": forget_finds,
}
_NEED_FINDS = ("approvals", "retry records", "names", "log")
_CLAIM = timedelta(seconds=8)
_PAUSE = timedelta(seconds=2)
_AT_ONCE = 4
_MAY_PASS = (NotYet, ToolError, PrefixShared, ReferenceBroken, SetupError)

log = structlog.get_logger()


class Eraser:
    def __init__(self, stores: Stores, sandbox: Sandbox, sealer: Sealer, limits: Limits) -> None:
        self._stores = stores
        self._db = stores.db
        self._sandbox = sandbox
        self._sealer = sealer
        self._limits = limits
        self._running: set[asyncio.Task[None]] = set()
        self._sweeping: set[asyncio.Task[None]] = set()
        self._looked_at: datetime | None = None
        self._swept: set[tuple[UUID, datetime]] = set()

    async def run_once(self) -> None:
        async with self._db.across_tenants() as tx:
            self._looked_at, any_running, sweeps = await erasures.look(tx, self._looked_at)
        for tenant_id, _ in sweeps - self._swept:
            _start(self._sweep_until_done(tenant_id), self._sweeping)
        self._swept = sweeps
        while any_running and len(self._running) < _AT_ONCE:
            async with self._db.across_tenants() as tx:
                claimed = await erasures.claim_one(tx, new_id(), _CLAIM)
            if claimed is None:
                return
            _start(self._carry_out(claimed), self._running)

    async def close(self) -> None:
        for task in (tasks := self._running | self._sweeping):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _carry_out(self, claimed: Row) -> None:
        """No exception's message is logged or stored unless it is the service's own, since it could quote the text."""
        renewing = asyncio.create_task(self._keep_claim(claimed))
        with suppress(ClaimLost, StorageUnavailable):  # The claim runs out, and the erasure is taken up again.
            try:
                await self._end(claimed, await self._go_through_stages(claimed))
            except _MAY_PASS as error:
                renewing.cancel()
                await self._update(claimed, problem=str(error), claim=None, claimed_until=erasures.from_now(_PAUSE))
            except ClaimLost:
                raise
            except Exception as error:
                where = "".join(traceback.format_tb(error.__traceback__))
                log.error(
                    "an erasure failed", erasure_id=str(claimed["erasure_id"]), cause=type(error).__name__, at=where
                )
                await self._end(claimed, "The service's log has the cause, under the erasure's ID. Send it again.")
            finally:
                renewing.cancel()

    async def _go_through_stages(self, claimed: Row) -> str | None:
        """Returns why it cannot be done, if so."""
        tenant = TenantRef(claimed["tenant_id"], claimed["tenant"])
        if not (opened := self._sealer.open(purpose_of(tenant.id, claimed["erasure_id"]), claimed["sealed"] or "")):
            return "No secret in TOOLKEEP_SECRET_KEY opens its request. Send it again."
        async with self._db.transaction(tenant.id) as tx:
            workspaces = await erasing.workspaces(tx, tenant.id)
        run = Run(self._stores, claimed, Order.model_validate_json(opened), workspaces)
        stages = list(_STAGES)
        left, knows_finds = stages[stages.index(claimed["stage"]) :] if claimed["stage"] else stages, False
        for stage in left:
            await run.save(stage=stage)
            if stage in _NEED_FINDS and not knows_finds:
                await recall_finds(run)
                await recall_reasons(run)
                knows_finds = True
            await _STAGES[stage](run)
        if not run.dry_run:
            await run.save(swept_at=claimed["swept_at"] or erasures.from_now(timedelta(0)))
            await self._sweep(tenant.id)
            await asyncio.sleep(1.5 * LOOK_SECONDS)  # Every other process that reaches the database has looked by then.
        return None

    async def _end(self, claimed: Row, problem: str | None) -> None:
        tenant, status = TenantRef(claimed["tenant_id"], claimed["tenant"]), "failed" if problem else "done"
        ended = {"status": status, "problem": problem, "sealed": None, "finished_at": erasures.from_now(timedelta(0))}
        async with self._db.transaction(tenant.id) as tx:
            if not await tenant_rows.lock(tx, tenant.id, to_change=False):
                return
            if not await erasures.update(tx, claimed, ended | {"claim": None, "through_seq": None}):
                raise ClaimLost
            row = await erasures.find(tx, tenant.id, claimed["erasure_id"])
            assert row
            event = Event(
                type="admin",
                tenant=tenant,
                origin=Origin(new_id().hex),
                tool="erasure.finish",
                arguments={"id": str(row["erasure_id"])},
                result={"status": status, "dry_run": row["dry_run"], "counts": row["counts"]},
                committed=True,
            )
            await audit_log.append(tx, [to_row(event, self._limits)])

    async def _keep_claim(self, claimed: Row) -> None:
        while True:
            await asyncio.sleep(_CLAIM.total_seconds() / 4)
            with suppress(StorageUnavailable):
                await self._update(claimed, claimed_until=erasures.from_now(_CLAIM))

    async def _update(self, claimed: Row, **columns: Any) -> None:
        async with self._db.transaction(claimed["tenant_id"]) as tx:
            await erasures.update(tx, claimed, columns)

    async def _sweep(self, tenant_id: UUID) -> None:
        self._stores.blobs.cache.forget(tenant_id)
        await self._sandbox.forget(tenant_id.hex)

    async def _sweep_until_done(self, tenant_id: UUID) -> None:
        while True:
            with suppress(ToolError):  # The runner does not answer.
                return await self._sweep(tenant_id)
            await asyncio.sleep(_CLAIM.total_seconds())


def _start(work: Awaitable[None], tasks: set[asyncio.Task[None]]) -> None:
    tasks.add(task := asyncio.ensure_future(work))
    task.add_done_callback(tasks.discard)

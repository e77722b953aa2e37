"""Where the doors hand in a batch of calls. It admits the batch under its tenant's limits, and has it run."""

from collections.abc import Awaitable, Callable
from functools import partial

from msgspec.structs import replace

from toolkeep.core.access import Grant
from toolkeep.core.calls import Batch, CallResult, Observer
from toolkeep.core.errors import RequestError
from toolkeep.core.offload import offload
from toolkeep.core.preferences import CALL_TOOL
from toolkeep.deferred.tools import listing, unwrapped, with_stand_ins
from toolkeep.execution.batch_run import BatchRun, unobserved
from toolkeep.execution.context import RequestContext
from toolkeep.execution.storage import Storage
from toolkeep.execution.transaction import GrantOutdated
from toolkeep.tenants.admission import Admission
from toolkeep.toolkit.definitions import ToolDefinition
from toolkeep.toolkit.registry import Catalog, Registry
from toolkeep.workspace_tools.catalog import WorkspaceCatalog

Admitted = Callable[[Observer], Awaitable[list[CallResult]]]


class Executor:
    def __init__(self, storage: Storage, catalog: Catalog) -> None:
        self._storage = storage
        self._limits = storage.limits
        self._catalog = catalog
        self._workspace_catalog = WorkspaceCatalog(storage.db, storage.files, storage.blobs)
        self._admission = Admission(storage.db)

    async def registry(self, grant: Grant) -> Registry:
        """The tenant's tools, and those that the workspace's files define."""
        return await self._workspace_catalog.added_to(await self._catalog(grant.workspace.tenant), grant)

    async def tools(self, grant: Grant) -> list[ToolDefinition]:
        """As they are listed."""
        return listing(await self.registry(grant), grant.policy, "search")

    async def all_tools(self, grant: Grant) -> list[ToolDefinition]:
        """Every tool that a call may name, whether it is listed or not."""
        return with_stand_ins(await self.registry(grant)).offered(grant.policy)

    async def run(self, grant: Grant, batch: Batch) -> list[CallResult]:
        """One result for each call."""
        return await (await self.admit(grant, batch))(unobserved)

    async def run_remembered(self, grant: Grant, batch: Batch) -> list[CallResult] | None:
        """Like `run`, for a grant that was remembered from an earlier request. The first commit checks it.

        None means that nothing has happened, and that the batch must be run with a fresh grant.
        """
        tenant, registry = grant.workspace.tenant, await self._catalog(grant.workspace.tenant)
        for call in batch.calls:
            if not registry.is_cheap(call.name):
                return None
        if not (0 < len(batch.calls) <= self._limits.max_batch_calls and self._admission.try_enter(tenant)):
            return None
        try:
            context = RequestContext(self._storage, grant, batch.origin, is_remembered=True)
            return await BatchRun(context, registry, batch, unobserved).results()
        except GrantOutdated:
            return None
        finally:
            self._admission.leave(tenant)

    async def admit(self, grant: Grant, batch: Batch) -> Admitted:
        """Refuses the batch as a whole, or returns what runs it, which must then be called once.

        Its observer hears of a call's end only once the call's row has committed.
        """
        if len(batch.calls) > self._limits.max_batch_calls:
            message = f"calls: there are more than the limit, {self._limits.cite('max_batch_calls')}."
            raise RequestError(422, "batch_too_large", message)
        await self._admission.enter(grant.workspace.tenant, len(batch.calls))
        return partial(self._run, grant, batch)

    async def _run(self, grant: Grant, batch: Batch, observe: Observer) -> list[CallResult]:
        tenant = grant.workspace.tenant
        try:
            context, registry = RequestContext(self._storage, grant, batch.origin), await self._catalog(tenant)
            if is_wrapped := any(call.name == CALL_TOOL for call in batch.calls) and CALL_TOOL not in registry:
                batch = replace(
                    batch, calls=await offload(batch.size, unwrapped, batch.calls, grant.policy, self._limits)
                )
            registry = await self._workspace_catalog.for_calls(registry, grant, batch.calls)
            if is_wrapped or grant.policy.tool_preferences:
                registry = with_stand_ins(registry)
            return await BatchRun(context, registry, batch, observe).results()
        finally:
            self._admission.leave(tenant)

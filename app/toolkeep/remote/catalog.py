"""Each tenant's tools: the service's own, then its providers'."""

import asyncio
from collections import OrderedDict
from dataclasses import dataclass
from functools import partial
from uuid import UUID
from weakref import WeakValueDictionary

import structlog

from toolkeep.core.access import TenantRef
from toolkeep.core.json_values import json_size
from toolkeep.core.limits import KIB, MIB
from toolkeep.core.offload import checkpoint, in_thread
from toolkeep.core.sealing import Sealer
from toolkeep.egress.guard import Guard
from toolkeep.remote import records
from toolkeep.remote.credentials import Credentials
from toolkeep.remote.mcp_tools import call_mcp
from toolkeep.remote.stateful import UpstreamSessions
from toolkeep.remote.tools import Send, remote_tool
from toolkeep.remote.webhook import call_webhook
from toolkeep.store import providers as provider_rows
from toolkeep.store.database import Database, Row
from toolkeep.toolkit import Registry

_SEND: dict[str, Send] = {"mcp": call_mcp, "webhook": call_webhook}
_CACHED_BYTES = 8 * MIB  # Of definitions as JSON. Compiled, they take some tens of times that.
_LEAST_WEIGHT = KIB

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class _Entry:
    made_from: tuple[object, ...]
    registry: Registry
    weight: int


class TenantCatalog:
    """A registry is cached under the tenant's `providers_revision`, which is part of every grant."""

    def __init__(self, own: Registry, db: Database, sealer: Sealer, guard: Guard, sessions: UpstreamSessions) -> None:
        self._own = own
        self._db = db
        self._sealer = sealer
        self._guard = guard
        self._sessions = sessions
        self._entries: OrderedDict[UUID, _Entry] = OrderedDict()
        self._weight = 0
        self._loading: WeakValueDictionary[UUID, asyncio.Lock] = WeakValueDictionary()

    async def __call__(self, tenant: TenantRef) -> Registry:
        if tenant.settings.providers_revision is None:
            return self._own
        made_from = (tenant.settings.providers_revision, self._own.version, self._own.middleware)
        if entry := self._cached(tenant, made_from):
            return entry.registry
        async with self._loading.setdefault(tenant.id, asyncio.Lock()):
            if not (entry := self._cached(tenant, made_from)):
                async with self._db.transaction(tenant.id) as tx:
                    rows = await provider_rows.page(tx, tenant.id)
                entry = await in_thread(self._build, tenant, rows, made_from)
                self._keep(tenant, entry)
        return entry.registry

    def _cached(self, tenant: TenantRef, made_from: tuple[object, ...]) -> _Entry | None:
        entry = self._entries.get(tenant.id)
        if entry is None or entry.made_from != made_from:
            return None
        self._entries.move_to_end(tenant.id)
        return entry

    def _keep(self, tenant: TenantRef, entry: _Entry) -> None:
        if replaced := self._entries.pop(tenant.id, None):
            self._weight -= replaced.weight
        while self._entries and self._weight + entry.weight > _CACHED_BYTES:
            self._weight -= self._entries.popitem(last=False)[1].weight
        self._entries[tenant.id] = entry
        self._weight += entry.weight

    def _build(self, tenant: TenantRef, rows: list[Row], made_from: tuple[object, ...]) -> _Entry:
        tools = {tool.name: tool for tool in self._own}
        for row in rows:
            credentials = Credentials.opened(self._sealer, tenant.id, row["name"], row["credentials"])
            send = partial(self._sessions.call, row["name"]) if row["stateful"] else _SEND[row["type"]]
            for spec in records.tools_of(row):
                checkpoint()
                try:
                    tool = remote_tool(row["name"], spec, credentials, self._guard, send)
                    if tools.setdefault(tool.name, tool) is not tool:
                        raise ValueError("the service has a tool of that name")
                except ValueError as error:  # An upgrade or a new plug-in must not cost the tenant its other tools.
                    log.warning("tool left out", provider=row["name"], tool=spec.name, cause=str(error))
        weight = _LEAST_WEIGHT + sum(json_size(row["tools"]) for row in rows)
        return _Entry(made_from, Registry(tools.values(), self._own.middleware), weight)

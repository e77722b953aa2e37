"""Tenants."""

from typing import Any

from toolkeep.core.access import TenantRef
from toolkeep.core.errors import RequestError
from toolkeep.core.ids import new_id
from toolkeep.core.pages import Page, name_after, name_cursor
from toolkeep.store import tenants as tenant_rows
from toolkeep.store.database import Row, Transaction
from toolkeep.tenants.access import NoSuchTenant
from toolkeep.tenants.changes import Actor, AdminChanges, Changed
from toolkeep.tenants.models import Deletion, NewTenant, Retention, Tenant, TenantLimits, TenantPatch

_GROUPS = {"limits": list(TenantLimits.model_fields), "retention": list(Retention.model_fields)}
_DEFAULTS = {"suspended": False, "audit_payloads": "excerpt"}


class Tenants:
    def __init__(self, changes: AdminChanges) -> None:
        self._changes = changes

    async def create(self, actor: Actor, new: NewTenant) -> Tenant:
        tenant, given = TenantRef(new_id(), new.id), new.model_dump(exclude_unset=True)

        async def change(tx: Transaction) -> Changed[Tenant]:
            if row := await tenant_rows.insert(tx, tenant.id, new.id, _columns(given)):
                return Changed(_tenant(row))
            raise RequestError(409, "tenant_exists", f"The tenant {new.id} exists already.")

        return await self._changes.make(actor, tenant, "tenant.create", given, Tenant, change)

    async def page(self, limit: int, cursor: str | None) -> Page[Tenant]:
        async with self._changes.db.across_tenants() as tx:
            rows = await tenant_rows.page(tx, name_after(cursor), limit + 1)
        return Page[Tenant].of([_tenant(row) for row in rows], limit, lambda last: name_cursor(last.id))

    async def get(self, name: str) -> Tenant:
        async with self._changes.db.across_tenants() as tx:
            if row := await tenant_rows.find(tx, name):
                return _tenant(row)
        raise NoSuchTenant

    async def update(self, actor: Actor, tenant: TenantRef, patch: TenantPatch) -> Tenant:
        given = patch.model_dump(exclude_unset=True)
        values = _columns(given)

        async def change(tx: Transaction) -> Changed[Tenant]:
            if "calls_per_second" in values:  # Calls made under the old rate must not delay those under the new.
                await tenant_rows.reset_call_rate(tx, tenant.id)
            return Changed(_tenant(await tenant_rows.update(tx, tenant.id, values)))

        return await self._changes.make(actor, tenant, "tenant.update", given, Tenant, change)

    async def delete(self, actor: Actor, tenant: TenantRef) -> Deletion:
        async def change(tx: Transaction) -> Changed[Deletion]:
            return Changed(Deletion(deleted_at=await tenant_rows.mark_deleted(tx, tenant.id)))

        return await self._changes.make(actor, tenant, "tenant.delete", {}, Deletion, change)


def _columns(given: dict[str, Any]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, value in given.items():
        if name in _GROUPS:
            values |= dict.fromkeys(_GROUPS[name]) if value is None else value
        elif name != "id":
            values[name] = _DEFAULTS.get(name) if value is None else value
    return values


def _tenant(row: Row) -> Tenant:
    groups = {group: {name: row[name] for name in names} for group, names in _GROUPS.items()}
    return Tenant.model_validate({**dict(row), **groups, "id": row["slug"]})

"""API keys."""

import secrets
from datetime import UTC, datetime
from uuid import UUID

from toolkeep.core.access import TenantRef
from toolkeep.core.errors import InvalidRequest, RequestError
from toolkeep.core.ids import new_id, parse_id
from toolkeep.core.pages import Page, id_after, name_cursor
from toolkeep.store import keys as key_rows
from toolkeep.store import workspaces as workspace_rows
from toolkeep.store.database import Row, Transaction
from toolkeep.tenants import policies
from toolkeep.tenants.access import hash_token
from toolkeep.tenants.changes import Actor, AdminChanges, Changed
from toolkeep.tenants.models import ApiKey, CreatedKey, NewKey
from toolkeep.tenants.trust import Trusts
from toolkeep.toolkit.registry import Catalog


class Keys:
    def __init__(self, changes: AdminChanges, catalog: Catalog, trusts: Trusts) -> None:
        self._changes = changes
        self._catalog = catalog
        self._trusts = trusts

    async def create(self, actor: Actor, tenant: TenantRef, new: NewKey, service_url: str) -> CreatedKey:
        policy = policies.to_store(new.policy, await self._catalog(tenant))

        async def change(tx: Transaction) -> Changed[CreatedKey]:
            if new.expires_at and new.expires_at <= datetime.now(UTC):
                raise InvalidRequest("expires_at: is in the past.")
            token = f"tk_{secrets.token_urlsafe(32)}"
            columns = {
                "name": new.name,
                "token_hash": hash_token(token),
                "scopes": list(dict.fromkeys(new.scopes)),
                "workspace_ids": await _workspace_ids(tx, tenant, new.workspaces) if new.workspaces else None,
                "policy": policy,
                "expires_at": new.expires_at,
            }
            if new.trusts:
                columns["trusts"] = await self._trusts.to_store(tx, tenant, new.trusts, new.workspaces, service_url)
            row = await key_rows.insert(tx, tenant.id, new_id(), columns)
            return Changed(CreatedKey(**dict(self._key(tenant, row)), token=token))

        arguments = new.model_dump(mode="json", exclude_unset=True)
        return await self._changes.make(actor, tenant, "key.create", arguments, CreatedKey, change)

    async def page(self, tenant: TenantRef, limit: int, cursor: str | None) -> Page[ApiKey]:
        after = id_after(cursor)
        async with self._changes.db.transaction(tenant.id) as tx:
            rows = await key_rows.page(tx, tenant.id, after, limit + 1)
        keys = [self._key(tenant, row) for row in rows]
        return Page[ApiKey].of(keys, limit, lambda last: name_cursor(str(last.id)))

    async def revoke(self, actor: Actor, tenant: TenantRef, key_id: str) -> ApiKey:
        async def change(tx: Transaction) -> Changed[ApiKey]:
            if (parsed := parse_id(key_id)) and (row := await key_rows.revoke(tx, tenant.id, parsed)):
                return Changed(self._key(tenant, row))
            raise RequestError(404, "key_not_found", "There is no such key.")

        return await self._changes.make(actor, tenant, "key.revoke", {"id": key_id}, ApiKey, change)

    def _key(self, tenant: TenantRef, row: Row) -> ApiKey:
        names = None if row["workspace_ids"] is None else row["workspace_names"]
        fields = {**dict(row), "id": row["key_id"], "workspaces": names}
        if row["trusts"]:
            resource = self._trusts.resource(tenant, row["key_id"], row["trusts"])
            fields |= {"trusts": resource.trust, "mcp_url": resource.url}
        return ApiKey.model_validate(fields)


async def _workspace_ids(tx: Transaction, tenant: TenantRef, names: list[str]) -> list[UUID]:
    """A key holds internal IDs, so it does not reach a later workspace that takes the same name."""
    ids = await workspace_rows.ids_by_name(tx, tenant.id, names)
    if missing := set(names) - ids.keys():
        raise InvalidRequest(f"workspaces: there is no workspace {min(missing)}. Create it first.")
    return list(ids.values())

"""API keys."""

import secrets
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

import sqlalchemy as sa

from toolkeep.core.access import TenantRef
from toolkeep.core.errors import InvalidRequest, RequestError
from toolkeep.core.ids import new_id, parse_id
from toolkeep.core.pages import BadCursor, Page, name_after, name_cursor
from toolkeep.store.database import Row, Transaction
from toolkeep.store.tables import api_keys, workspaces
from toolkeep.tenants import policies
from toolkeep.tenants.access import hash_token
from toolkeep.tenants.changes import Actor, AdminChanges, Changed
from toolkeep.tenants.models import ApiKey, CreatedKey, NewKey
from toolkeep.tenants.workspaces import live_workspaces
from toolkeep.toolkit.registry import Catalog


class Keys:
    def __init__(self, changes: AdminChanges, catalog: Catalog) -> None:
        self._changes = changes
        self._catalog = catalog

    async def create(self, actor: Actor, tenant: TenantRef, new: NewKey) -> CreatedKey:
        policy = policies.to_store(new.policy, await self._catalog(tenant))

        async def change(tx: Transaction) -> Changed[CreatedKey]:
            if new.expires_at and new.expires_at <= datetime.now(UTC):
                raise InvalidRequest("expires_at: is in the past.")
            key_id, token = new_id(), f"tk_{secrets.token_urlsafe(32)}"
            await tx.execute(
                api_keys.insert().values(
                    tenant_id=tenant.id,
                    key_id=key_id,
                    name=new.name,
                    token_hash=hash_token(token),
                    scopes=list(dict.fromkeys(new.scopes)),
                    workspace_ids=await _workspace_ids(tx, tenant, new.workspaces) if new.workspaces else None,
                    policy=policy,
                    expires_at=new.expires_at,
                )
            )
            row = await tx.one(_keys(tenant).where(api_keys.c.key_id == key_id))
            return Changed(CreatedKey(**dict(_key(row)), token=token))

        arguments = new.model_dump(mode="json", exclude_unset=True)
        return await self._changes.make(actor, tenant, "key.create", arguments, CreatedKey, change)

    async def page(self, tenant: TenantRef, limit: int, cursor: str | None) -> Page[ApiKey]:
        query = _keys(tenant).order_by(api_keys.c.key_id).limit(limit + 1)
        if cursor:
            if (after := parse_id(name_after(cursor))) is None:
                raise BadCursor
            query = query.where(api_keys.c.key_id > after)
        async with self._changes.db.transaction(tenant.id) as tx:
            rows = await tx.rows(query)
        return Page[ApiKey].of([_key(row) for row in rows], limit, lambda last: name_cursor(str(last.id)))

    async def revoke(self, actor: Actor, tenant: TenantRef, key_id: str) -> ApiKey:
        this_key = api_keys.c.key_id == parse_id(key_id)

        async def change(tx: Transaction) -> Changed[ApiKey]:
            unrevoked = api_keys.update().filter_by(tenant_id=tenant.id, revoked_at=None).where(this_key)
            await tx.execute(unrevoked.values(revoked_at=sa.func.now()))
            if row := await tx.row(_keys(tenant).where(this_key)):
                return Changed(_key(row))
            raise RequestError(404, "key_not_found", "There is no such key.")

        return await self._changes.make(actor, tenant, "key.revoke", {"id": key_id}, ApiKey, change)


async def _workspace_ids(tx: Transaction, tenant: TenantRef, names: list[str]) -> list[UUID]:
    """A key holds internal IDs, so it does not reach a later workspace that takes the same name."""
    rows = await tx.rows(live_workspaces(tenant).where(workspaces.c.name.in_(names)))
    if missing := set(names) - {row["name"] for row in rows}:
        raise InvalidRequest(f"workspaces: there is no workspace {min(missing)}. Create it first.")
    return [row["workspace_id"] for row in rows]


def _keys(tenant: TenantRef) -> sa.Select[Any]:
    names = (
        live_workspaces(tenant)
        .with_only_columns(workspaces.c.name)
        .where(workspaces.c.workspace_id == sa.any_(api_keys.c.workspace_ids))
        .order_by(workspaces.c.name)
    )
    listed = sa.func.array(names.scalar_subquery()).label("names")
    return sa.select(api_keys, listed).where(api_keys.c.tenant_id == tenant.id)


def _key(row: Row) -> ApiKey:
    names = None if row["workspace_ids"] is None else row["names"]
    return ApiKey.model_validate({**dict(row), "id": row["key_id"], "workspaces": names})

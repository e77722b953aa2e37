"""Leases: a session keeps other sessions from changing a workspace, or from using it at all."""

from dataclasses import replace
from datetime import datetime, timedelta
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field

from toolkeep.core.access import Grant, LeaseAccess
from toolkeep.core.errors import RequestError
from toolkeep.core.ids import Storable, new_id, parse_id
from toolkeep.store.database import Transaction
from toolkeep.tenants.access import NoSuchWorkspace
from toolkeep.tenants.changes import Actor, AdminChanges, Changed
from toolkeep.tenants.standing import Leased

_HERE = "tenant_id = $1 AND workspace_id = $2"
_COLUMNS = "lease_id AS id, session_id, key_id, access, expires_at"
# The same lock as a commit's, so that no change of another session lands once a lease is granted.
_LOCK = f"SELECT true FROM workspaces WHERE {_HERE} AND deleted_at IS NULL FOR NO KEY UPDATE"
_DROP_EXPIRED = f"DELETE FROM leases WHERE {_HERE} AND expires_at <= clock_timestamp()"
_IN_THE_WAY = f"""
    SELECT max(expires_at) - clock_timestamp() FROM leases
    WHERE {_HERE} AND session_id <> $3 AND 'write' IN (access, $4)
"""
_TAKE = f"""
    INSERT INTO leases AS held (tenant_id, workspace_id, session_id, access, lease_id, key_id, expires_at)
    VALUES ($1, $2, $3, $4, $5, $6, clock_timestamp() + $7::interval)
    ON CONFLICT (tenant_id, workspace_id, session_id) DO UPDATE SET
        access = CASE WHEN held.access = 'write' THEN 'write' ELSE $4 END,
        expires_at = greatest(held.expires_at, excluded.expires_at)
    RETURNING {_COLUMNS}
"""
_LIST = f"SELECT {_COLUMNS} FROM leases WHERE {_HERE} AND expires_at > clock_timestamp() ORDER BY lease_id LIMIT 1000"
_RELEASE = f"DELETE FROM leases WHERE {_HERE} AND lease_id = $3 RETURNING session_id"


class NewLease(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        strict=True,
        json_schema_extra={"examples": [{"session_id": "s-1", "access": "write", "ttl_seconds": 60}]},
    )

    session_id: Storable = Field(min_length=1)
    access: LeaseAccess
    ttl_seconds: float = Field(60, gt=0, le=24 * 3600)


class Lease(BaseModel):
    id: UUID
    session_id: str
    key_id: UUID | None
    access: LeaseAccess
    expires_at: datetime


class _Released(BaseModel):
    released: bool


class Leases:
    def __init__(self, changes: AdminChanges) -> None:
        self._changes = changes

    async def take(self, actor: Actor, grant: Grant, new: NewLease) -> Lease:
        """A session that has a lease already keeps it, with the stronger access and the later end."""
        workspace = grant.workspace
        ids = (workspace.tenant.id, workspace.id)
        if new.access == "write" and grant.principal.key and grant.policy.read_only:
            raise RequestError(403, "read_only", "The policy is read-only, so this key can take a read lease only.")

        async def change(tx: Transaction) -> Changed[Lease]:
            if not await tx.value(_LOCK, *ids):
                raise NoSuchWorkspace
            await tx.execute(_DROP_EXPIRED, *ids)
            if (left := await tx.value(_IN_THE_WAY, *ids, new.session_id, new.access)) is not None:
                raise RequestError(409, "workspace_locked", str(Leased(left)))
            holder = (new.session_id, new.access, new_id(), grant.principal.key_id)
            row = await tx.one(_TAKE, *ids, *holder, timedelta(seconds=new.ttl_seconds))
            return Changed(Lease(**row), workspace.id, workspace.name, {"committed": False})

        arguments = {"workspace": workspace.name, **new.model_dump()}
        return await self._changes.make(actor, workspace.tenant, "lease.take", arguments, Lease, change)

    async def held(self, grant: Grant) -> list[Lease]:
        workspace = grant.workspace
        async with self._changes.db.transaction(workspace.tenant.id) as tx:
            return [Lease(**row) for row in await tx.rows(_LIST, workspace.tenant.id, workspace.id)]

    async def release(self, actor: Actor, grant: Grant, lease_id: str) -> None:
        workspace = grant.workspace

        async def change(tx: Transaction) -> Changed[_Released]:
            session_id = await tx.value(_RELEASE, workspace.tenant.id, workspace.id, parse_id(lease_id))
            logged = {"committed": False, "origin": replace(actor.origin, session_id=session_id)}
            return Changed(_Released(released=session_id is not None), workspace.id, workspace.name, logged)

        await self._changes.make(actor, workspace.tenant, "lease.release", {"id": lease_id}, _Released, change)

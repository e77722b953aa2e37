"""Leases: one session keeps all others from changing a workspace, or from using it at all."""

import math
from datetime import datetime, timedelta
from uuid import UUID

from msgspec.structs import replace
from pydantic import BaseModel, ConfigDict, Field

from toolkeep.core.access import Grant, LeaseAccess
from toolkeep.core.errors import RequestError, ToolError
from toolkeep.core.ids import Storable, new_id, parse_id
from toolkeep.store import leases as rows
from toolkeep.store.database import Transaction
from toolkeep.tenants.access import NoSuchWorkspace
from toolkeep.tenants.changes import Actor, AdminChanges, Changed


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
    subject: str | None = None
    access: LeaseAccess
    expires_at: datetime


class _Released(BaseModel):
    released: bool


def lease_in_the_way(seconds: int) -> ToolError:
    message = f"Another session holds a lease on the workspace, for up to {seconds} more seconds."
    return ToolError("workspace_locked", message)


class Leases:
    def __init__(self, changes: AdminChanges) -> None:
        self._changes = changes

    async def take(self, actor: Actor, grant: Grant, new: NewLease) -> Lease:
        """A holder that has a lease already keeps it, with the stronger access and the later end."""
        workspace, holder = (
            grant.workspace,
            rows.Holder(new.session_id, grant.principal.key_id, grant.principal.subject),
        )
        if new.access == "write" and grant.principal.key and grant.policy.read_only:
            raise RequestError(403, "read_only", "The policy is read-only, so this key can take a read lease only.")

        async def change(tx: Transaction) -> Changed[Lease]:
            if not await rows.lock_and_tidy(tx, workspace):
                raise NoSuchWorkspace
            if (left := await rows.longest_in_the_way(tx, workspace, holder, new.access)) is not None:
                error = lease_in_the_way(math.ceil(left.total_seconds())).info
                raise RequestError(409, error.code, error.message)
            row = await rows.take(tx, workspace, holder, new.access, new_id(), timedelta(seconds=new.ttl_seconds))
            return Changed(Lease(**row), workspace.id, workspace.name, {"committed": False})

        arguments = {"workspace": workspace.name, **new.model_dump()}
        return await self._changes.make(actor, workspace.tenant, "lease.take", arguments, Lease, change)

    async def held(self, grant: Grant) -> list[Lease]:
        """A token sees only its subject's."""
        subject = grant.principal.subject if grant.principal.token else None
        async with self._changes.db.transaction(grant.workspace.tenant.id) as tx:
            return [Lease(**row) for row in await rows.in_force(tx, grant.workspace, subject)]

    async def release(self, actor: Actor, grant: Grant, lease_id: str) -> None:
        """Only the key and subject that took a lease can release it, and the admin token."""
        workspace, caller = grant.workspace, grant.principal

        async def change(tx: Transaction) -> Changed[_Released]:
            if lease := await rows.find(tx, workspace, parse_id(lease_id)):
                if caller.key and (lease["key_id"], lease["subject"]) != (caller.key_id, caller.subject):
                    raise RequestError(403, "not_lease_holder", "The lease belongs to another key or subject.")
                await rows.release(tx, workspace, lease["id"])
            origin = replace(actor.origin, session_id=lease["session_id"] if lease else None)
            logged = {"committed": False, "origin": origin}
            return Changed(_Released(released=lease is not None), workspace.id, workspace.name, logged)

        await self._changes.make(actor, workspace.tenant, "lease.release", {"id": lease_id}, _Released, change)

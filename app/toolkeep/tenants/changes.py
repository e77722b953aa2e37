"""Runs an admin change as one transaction with its audit row and its retry record."""

import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar
from uuid import UUID

from msgspec.structs import replace
from pydantic import BaseModel

from toolkeep.audit import log as audit_log
from toolkeep.audit.events import Event, to_row
from toolkeep.core.access import Principal, TenantRef
from toolkeep.core.calls import RESULT_ERASED, Origin
from toolkeep.core.errors import RequestError
from toolkeep.core.json_values import canonical_json
from toolkeep.core.limits import Limits
from toolkeep.core.sealing import Sealer
from toolkeep.store import request_records
from toolkeep.store import tenants as tenant_rows
from toolkeep.store.database import Database, Transaction
from toolkeep.tenants.access import NoSuchTenant, tenant_of

M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class Actor:
    principal: Principal
    origin: Origin
    idempotency_key: str | None = None


@dataclass(frozen=True, slots=True)
class Changed(Generic[M]):
    result: M
    workspace_id: UUID | None = None
    workspace: str | None = None
    logged: dict[str, Any] = field(default_factory=dict)
    """Fields of its audit event that differ from those of an ordinary admin change."""


class AdminChanges:
    def __init__(self, db: Database, sealer: Sealer, limits: Limits) -> None:
        self.db = db
        self._sealer = sealer
        self._limits = limits

    async def find_tenant(self, principal: Principal, name: str) -> TenantRef:
        if principal.key and principal.tenant:
            return principal.tenant
        async with self.db.across_tenants() as tx:
            row = await tenant_rows.find(tx, name)
        if row is None:
            raise NoSuchTenant
        return tenant_of(row)

    async def make(
        self,
        actor: Actor,
        tenant: TenantRef,
        action: str,
        arguments: dict[str, Any],
        result_type: type[M],
        change: Callable[[Transaction], Awaitable[Changed[M]]],
    ) -> M:
        """`action` is what the log shows, such as `key.create`."""
        # A repeat of a tenant's creation must find the first one's record, under an ID that it does not know.
        founding = action == "tenant.create"
        async with self.db.across_tenants() if founding else self.db.transaction(tenant.id) as tx:
            changes_tenant = action.startswith(("tenant.", "provider."))
            if not founding and not await tenant_rows.lock(tx, tenant.id, to_change=changes_tenant):
                raise NoSuchTenant
            retry = None
            if actor.idempotency_key is not None:
                scope = [None if founding else str(tenant.id), *actor.principal.identity, actor.idempotency_key]
                retry = _Retry(self._sealer, scope, [action, arguments])
                if (first := await retry.first_response(tx)) is not None:
                    return result_type.model_validate_json(first)
            changed = await change(tx)
            event = Event(
                type="admin",
                tenant=tenant,
                origin=actor.origin,
                tool=action,
                workspace_id=changed.workspace_id,
                workspace=changed.workspace,
                key_id=actor.principal.key_id,
                arguments=arguments,
                result=changed.result.model_dump(mode="json", exclude={"token"}),
                committed=True,
            )
            row = to_row(replace(event, **changed.logged), self._limits)
            await audit_log.append(tx, [row])
            if retry:
                await retry.record(tx, tenant, changed.result.model_dump_json().encode(), row["id"])
            return changed.result


class _Retry:
    """A response may hold a new key's token, so it is sealed to the Idempotency-Key, which is not stored."""

    def __init__(self, sealer: Sealer, scope: list[Any], request: list[Any]) -> None:
        self._sealer = sealer
        self._purpose = canonical_json(scope).decode()
        self._digest = hashlib.sha256(self._purpose.encode()).digest()
        self._request_hash = hashlib.sha256(canonical_json(request)).digest()

    async def first_response(self, tx: Transaction) -> bytes | None:
        row = await request_records.lock_and_find(tx, self._digest)
        if row is None:
            return None
        if row["request_hash"] != self._request_hash:
            raise RequestError(422, "idempotency_key_reused", "This Idempotency-Key was used for another request.")
        if not row["response"]:
            raise RequestError(409, RESULT_ERASED.code, RESULT_ERASED.message)
        if (response := self._sealer.open(self._purpose, row["response"])) is None:
            message = "This request has been carried out, but under a secret key that is retired, or before a move."
            raise RequestError(409, "already_done", message)
        return response

    async def record(self, tx: Transaction, tenant: TenantRef, response: bytes, audit_id: UUID) -> None:
        sealed = self._sealer.seal(self._purpose, response)
        await request_records.insert(tx, tenant.id, self._digest, self._request_hash, sealed, audit_id)

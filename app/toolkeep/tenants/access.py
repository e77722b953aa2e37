"""Turns a token into a principal, and a workspace's name into a grant."""

import hmac
from collections import OrderedDict
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple
from uuid import UUID

from toolkeep.core.access import Grant, Key, Principal, Scope, TenantRef, TenantSettings, WorkspaceRef
from toolkeep.core.errors import RequestError
from toolkeep.core.hashing import sha256
from toolkeep.core.ids import is_name
from toolkeep.core.limits import KIB, MIB
from toolkeep.core.policy import Policy
from toolkeep.store import grants
from toolkeep.store.database import Database, Row
from toolkeep.store.grants import GrantRows

_REMEMBERED_BYTES = 8 * MIB  # Of policies as JSON, which is some 8,000 callers with ordinary ones.
_LEAST_WEIGHT = KIB

_Asked = tuple[bytes, str | None, str | None]


class Unauthenticated(RequestError):
    def __init__(self, message: str = "The token is unknown, revoked or expired.") -> None:
        super().__init__(401, "unauthenticated", message)


class NoSuchTenant(RequestError):
    def __init__(self) -> None:
        super().__init__(404, "tenant_not_found", "There is no such tenant.")


class NoSuchWorkspace(RequestError):
    def __init__(self) -> None:
        super().__init__(404, "workspace_not_found", "There is no such workspace.")


def hash_token(token: str) -> bytes:
    """A token has 256 random bits, so a fast hash is enough."""
    return sha256(token.encode())


class GrantRef(NamedTuple):
    """Enough to look a grant up again without its token. Whoever can forge one has the grant, so it travels sealed."""

    tenant_id: UUID
    workspace_id: UUID
    key_id: UUID | None
    admin_mark: str | None
    """In place of a key. It tells the admin token from an earlier one."""


class Caller:
    """An authenticated principal, and the workspace that its request names if that is within its reach."""

    def __init__(
        self, principal: Principal, grant: Grant | None = None, refusal: Callable[[], RequestError] | None = None
    ) -> None:
        self.principal = principal
        self._grant = grant
        self._refusal = refusal

    def refusal(self) -> RequestError | None:
        """For a key that is known, and so can be audited, but that may do nothing at all."""
        return self._refusal() if self._refusal else None

    def admit(self) -> Principal:
        if self._refusal:
            raise self._refusal()
        return self.principal

    def require(self, scope: Scope) -> Principal:
        key = self.admit().key
        if key and scope not in key.scopes:
            raise RequestError(403, "missing_scope", f"This needs a key with the {scope} scope.")
        return self.principal

    def grant(self, scope: Scope) -> Grant:
        if self.require(scope).tenant is None:
            raise RequestError(422, "tenant_required", "With the admin token, name a tenant in Toolkeep-Tenant.")
        if self._grant is None:
            raise NoSuchWorkspace
        return self._grant

    def managing(self, tenant: str) -> Principal:
        self._require_own(tenant)
        return self.require("manage")

    def operator(self, tenant: str | None = None) -> Principal:
        if tenant is not None:
            self._require_own(tenant)
        if self.principal.key:
            raise RequestError(403, "missing_scope", "This needs the admin token.")
        return self.principal

    @property
    def may_call(self) -> bool:
        key = self.principal.key
        return self._grant is not None and not self._refusal and (key is None or "call" in key.scopes)

    @property
    def workspace(self) -> WorkspaceRef | None:
        return self._grant.workspace if self._grant else None

    def _require_own(self, tenant: str) -> None:
        own = self.principal.tenant
        if not is_name(tenant) or (self.principal.key and own and own.name != tenant):
            raise NoSuchTenant


class Authenticator:
    def __init__(self, db: Database, admin_token: str) -> None:
        self._rows = GrantRows(db)
        self._admin_hash = hash_token(admin_token)
        self._admin_mark = sha256(self._admin_hash).hex()[:16]
        self._remembered: OrderedDict[_Asked, tuple[Caller, int]] = OrderedDict()
        self._weight = 0

    def remembered(self, token: str, *, tenant: str | None, workspace: str | None) -> Caller | None:
        """The key's holder as it was last found, which may be out of date: a commit must check its grant."""
        asked = hash_token(token), tenant, workspace
        if (known := self._remembered.get(asked)) is None:
            return None
        self._remembered.move_to_end(asked)
        return known[0]

    async def authenticate(
        self, token: str, *, tenant: str | None, workspace: str | None, is_admin_route: bool
    ) -> Caller:
        """Always asks Postgres. On an admin route the path names the tenant, so `tenant` need not even exist yet."""
        return await self.recognise(
            hash_token(token), tenant=tenant, workspace=workspace, is_admin_route=is_admin_route
        )

    async def recognise(
        self, token_hash: bytes, *, tenant: str | None, workspace: str | None, is_admin_route: bool = False
    ) -> Caller:
        """Only for the hash of a token that the caller has shown, now or when it signed in."""
        workspace = workspace if workspace and is_name(workspace) else None
        if hmac.compare_digest(token_hash, self._admin_hash):
            return await self._operator(None if is_admin_route else tenant, workspace)
        row = await self._rows.by_token(token_hash, workspace)
        asked = token_hash, tenant, workspace
        self._forget(asked)
        if row is None:
            raise Unauthenticated
        caller = _caller(row, _refusal(row, tenant))
        if caller.may_call:
            self._remember(asked, caller, _LEAST_WEIGHT + len(row["policy"]) + len(row["key_policy"]))
        return caller

    def reference(self, grant: Grant) -> GrantRef:
        workspace, key_id = grant.workspace, grant.principal.key_id
        return GrantRef(workspace.tenant.id, workspace.id, key_id, None if key_id else self._admin_mark)

    async def recall(self, ref: GrantRef) -> Caller:
        """The holder of that grant, as it is now. A suspended tenant is refused even if that is the operator."""
        row = await self._rows.by_ids(ref.tenant_id, ref.key_id, ref.workspace_id)
        if row is None or row["key_id"] != ref.key_id:
            raise Unauthenticated
        has_lapsed = ref.key_id is None and ref.admin_mark != self._admin_mark
        return _caller(row, Unauthenticated if has_lapsed else _refusal(row, None))

    async def _operator(self, tenant: str | None, workspace: str | None) -> Caller:
        if tenant is None:
            return Caller(Principal(None, None))
        if is_name(tenant) and (row := await self._rows.by_tenant(tenant, workspace)):
            return _caller(row)
        raise NoSuchTenant

    def _remember(self, asked: _Asked, caller: Caller, weight: int) -> None:
        self._remembered[asked] = caller, weight
        self._weight += weight
        while self._weight > _REMEMBERED_BYTES:
            self._forget(next(iter(self._remembered)))

    def _forget(self, asked: _Asked) -> None:
        if known := self._remembered.pop(asked, None):
            self._weight -= known[1]


async def current_grant(db: Database, old: Grant) -> Grant:
    """The same grant as it is now. If it is gone, the old one will do: its next commit is refused."""
    row = await grants.by_ids(db, old.workspace.tenant.id, old.principal.key_id, old.workspace.id)
    return (_grant(row, _principal(row)) if row and row["key_id"] == old.principal.key_id else None) or old


def tenant_gone(principal: Principal) -> RequestError:
    return Unauthenticated() if principal.key else NoSuchTenant()


def tenant_of(row: Row) -> TenantRef:
    return TenantRef(row["tenant_id"], row["slug"], TenantSettings(*(row[name] for name in grants.SETTINGS)))


def _refusal(row: Row, tenant: str | None) -> Callable[[], RequestError] | None:
    if row["lapsed"]:
        return Unauthenticated
    if tenant is not None and tenant != row["slug"]:
        return NoSuchTenant
    return partial(RequestError, 403, "tenant_suspended", "The tenant is suspended.") if row["suspended"] else None


def _caller(row: Row, refusal: Callable[[], RequestError] | None = None) -> Caller:
    principal = _principal(row)
    return Caller(principal, _grant(row, principal), refusal)


def _principal(row: Row) -> Principal:
    if row["key_id"] is None:
        return Principal(tenant_of(row), None)
    key = Key(row["key_id"], frozenset(row["scopes"]), row["workspace_ids"], stored_policy(row["key_policy"]))
    return Principal(tenant_of(row), key)


def _grant(row: Row, principal: Principal) -> Grant | None:
    reach = principal.key.workspace_ids if principal.key else None
    if not (principal.tenant and row["workspace_id"] and (reach is None or row["workspace_id"] in reach)):
        return None
    workspace = WorkspaceRef(principal.tenant, row["workspace_id"], row["workspace"], row["backend"])
    return Grant(principal, workspace, stored_policy(row["policy"]), row["stamp"])


@lru_cache(maxsize=256)
def stored_policy(stored: str) -> Policy:
    return Policy.model_validate_json(stored)

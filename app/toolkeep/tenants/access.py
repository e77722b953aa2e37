"""Turns a token into a principal, and a workspace's name into a grant."""

import hashlib
import hmac
from collections.abc import Callable
from dataclasses import fields
from functools import lru_cache, partial

from toolkeep.core.access import Grant, Key, Principal, Scope, TenantRef, TenantSettings, WorkspaceRef
from toolkeep.core.errors import RequestError
from toolkeep.core.ids import is_name
from toolkeep.core.policy import Policy
from toolkeep.store.database import Database, Row

_SETTINGS = [field.name for field in fields(TenantSettings)]
_TENANT_COLUMNS = ", ".join(f"t.{name}" for name in ("tenant_id", "slug", *_SETTINGS))
_WORKSPACE_COLUMNS = "w.workspace_id, w.name AS workspace, w.backend, w.policy::text AS policy, w.revision"
_WORKSPACE_JOIN = """
    LEFT JOIN workspaces w ON w.tenant_id = t.tenant_id AND w.name = wanted.workspace AND w.deleted_at IS NULL
"""
# For a day after a key lapses, its attempts are worth an audit row. After that it cannot even grow the log.
_BY_TOKEN = f"""
    SELECT n, found.*
    FROM unnest($1::bytea[], $2::text[]) WITH ORDINALITY AS wanted (token_hash, workspace, n), LATERAL (
        SELECT {_TENANT_COLUMNS}, t.suspended, k.key_id, k.scopes, k.workspace_ids, k.policy::text AS key_policy,
               k.revoked_at IS NOT NULL OR coalesce(k.expires_at <= now(), false) AS lapsed, {_WORKSPACE_COLUMNS}
        FROM api_keys k JOIN tenants t USING (tenant_id) {_WORKSPACE_JOIN}
        WHERE k.token_hash = wanted.token_hash AND t.deleted_at IS NULL
          AND coalesce(least(k.revoked_at, k.expires_at) > now() - interval '1 day', true)
        LIMIT 1
    ) AS found
"""
_BY_TENANT = f"""
    SELECT n, found.*
    FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS wanted (slug, workspace, n), LATERAL (
        SELECT {_TENANT_COLUMNS}, {_WORKSPACE_COLUMNS} FROM tenants t {_WORKSPACE_JOIN}
        WHERE t.slug = wanted.slug AND t.deleted_at IS NULL LIMIT 1
    ) AS found
"""
_MOST_CALLERS = 1024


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
    return hashlib.sha256(token.encode()).digest()


class Caller:
    """An authenticated principal, and the workspace that its request names if that is within its reach."""

    def __init__(
        self, principal: Principal, grant: Grant | None = None, refusal: Callable[[], RequestError] | None = None
    ) -> None:
        self.principal = principal
        self._grant = grant
        self._refusal = refusal

    def admit(self) -> Principal:
        """Refuses a key that is known, and so can be audited, but that may do nothing at all."""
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
    def workspace(self) -> WorkspaceRef | None:
        return self._grant.workspace if self._grant else None

    def _require_own(self, tenant: str) -> None:
        own = self.principal.tenant
        if not is_name(tenant) or (self.principal.key and own and own.name != tenant):
            raise NoSuchTenant


class Authenticator:
    """It always asks Postgres, so a revoked key or a changed policy binds the very next request on every replica."""

    def __init__(self, db: Database, admin_token: str) -> None:
        self._db = db
        self._admin_hash = hash_token(admin_token)
        self._callers: dict[tuple[bytes, str | None, str | None], tuple[tuple[object, ...], Caller]] = {}

    async def authenticate(
        self, token: str, *, tenant: str | None, workspace: str | None, is_admin_route: bool
    ) -> Caller:
        """On an admin route the path names the tenant, so the operator's `tenant` need not even exist yet."""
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
        row = await self._db.find(_BY_TOKEN, token_hash, workspace)
        if row is None:
            raise Unauthenticated
        # The row is read every time. Only the work of turning an unchanged one into a caller is saved.
        asked, facts = (token_hash, tenant and tenant[:64], workspace), row[1:]
        if (known := self._callers.get(asked)) is None or known[0] != facts:
            if len(self._callers) >= _MOST_CALLERS:
                self._callers.clear()
            known = self._callers[asked] = facts, _key_holder(row, tenant)
        return known[1]

    async def _operator(self, tenant: str | None, workspace: str | None) -> Caller:
        if tenant is None:
            return Caller(Principal(None, None))
        if is_name(tenant) and (row := await self._db.find(_BY_TENANT, tenant, workspace)):
            return _caller(row, None)
        raise NoSuchTenant


def tenant_of(row: Row) -> TenantRef:
    return TenantRef(row["tenant_id"], row["slug"], TenantSettings(*(row[name] for name in _SETTINGS)))


def _key_holder(row: Row, tenant: str | None) -> Caller:
    refusal: Callable[[], RequestError] | None = None
    if row["lapsed"]:
        refusal = Unauthenticated
    elif tenant is not None and tenant != row["slug"]:
        refusal = NoSuchTenant
    elif row["suspended"]:
        refusal = partial(RequestError, 403, "tenant_suspended", "The tenant is suspended.")
    return _caller(
        row,
        Key(row["key_id"], frozenset(row["scopes"]), row["workspace_ids"], stored_policy(row["key_policy"])),
        refusal,
    )


def _caller(row: Row, key: Key | None, refusal: Callable[[], RequestError] | None = None) -> Caller:
    tenant = tenant_of(row)
    principal = Principal(tenant, key)
    reach = key.workspace_ids if key else None
    grant = None
    if row["workspace_id"] and (reach is None or row["workspace_id"] in reach):
        workspace = WorkspaceRef(tenant, row["workspace_id"], row["workspace"], row["backend"])
        grant = Grant(principal, workspace, stored_policy(row["policy"]), row["revision"])
    return Caller(principal, grant, refusal)


@lru_cache(maxsize=256)
def stored_policy(stored: str) -> Policy:
    return Policy.model_validate_json(stored)

"""Turns a token into a principal, and a workspace's name into a grant."""

import hmac
import json
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple
from uuid import UUID

from toolkeep.core.access import (
    NO_MOUNTS,
    Grant,
    Key,
    Mount,
    Mounts,
    Principal,
    Scope,
    TenantRef,
    TenantSettings,
    Token,
    WorkspaceRef,
)
from toolkeep.core.errors import RequestError
from toolkeep.core.hashing import sha256
from toolkeep.core.ids import is_name
from toolkeep.core.limits import KIB
from toolkeep.core.path_rules import PathRules
from toolkeep.core.policy import Policy, stored_policy
from toolkeep.store import grants
from toolkeep.store.database import Database, Row
from toolkeep.store.grants import GrantRows
from toolkeep.tenants.remembered import Remembered
from toolkeep.tenants.signed_tokens import TokenSigner

_AUDITED_AFTER_EXPIRY_SECONDS = 86_400  # As for a key. After that, an old token cannot even grow the log.
_COMPILED_RULES_BYTES = 16 * KIB

_Asked = tuple[bytes, str | None, str | None]


class Unauthenticated(RequestError):
    def __init__(self, message: str = "The token is unknown, revoked or expired.") -> None:
        super().__init__(401, "unauthenticated", message)


class TokenExpired(Unauthenticated):
    def __init__(self) -> None:
        super().__init__("The token has expired. Ask for a new one.")


class NoSuchTenant(RequestError):
    def __init__(self, detail: str = "There is no such tenant.") -> None:
        super().__init__(404, "tenant_not_found", detail)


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
    token: Token | None = None


class Caller:
    """An authenticated principal, and the workspace that its request names if that is within its reach."""

    def __init__(
        self,
        principal: Principal,
        grant: Grant | None = None,
        refusal: Callable[[], RequestError] | None = None,
        stamp: str | None = None,
    ) -> None:
        self.principal = principal
        self.stamp = stamp
        """As a grant's, also where the request names no workspace."""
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
            what = "role" if key.id is None else "token" if self.principal.token and scope != "manage" else "key"
            raise RequestError(403, "missing_scope", f"This needs a {what} with the {scope} scope.")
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
        if self.principal.key and own and own.name != tenant:  # The same answer whether that tenant exists or not.
            raise NoSuchTenant("The request names a tenant that is not this key's. Check TOOLKEEP_TENANT or the URL.")
        if not is_name(tenant):
            raise NoSuchTenant


class Authenticator:
    def __init__(self, db: Database, admin_token: str, signer: TokenSigner) -> None:
        self._rows = GrantRows(db)
        self._signer = signer
        self._admin_hash = hash_token(admin_token)
        self._admin_mark = sha256(self._admin_hash).hex()[:16]
        self._callers = Remembered[Caller]()
        self._keys = Remembered[Row]()
        """The rows of keys that have made tokens, so that a new token costs no query either."""

    def remembered(self, token: str, *, tenant: str | None, workspace: str | None) -> Caller | None:
        """The caller as it was last found, which may be out of date: a commit must check its stamp."""
        asked = hash_token(token), tenant, workspace
        if caller := self._callers.get(asked):
            return None if (signed := caller.principal.token) and signed.has_expired else caller
        if (read := self._signer.read(token)) and (row := self._keys.get((read.key_id, workspace))):
            return self._remember(asked, _caller(row, _refusal(row, tenant, read.token), read.token), row)
        return None

    async def authenticate(
        self, token: str, *, tenant: str | None, workspace: str | None, is_admin_route: bool
    ) -> Caller:
        """Always asks Postgres. On an admin route the path names the tenant, so `tenant` need not even exist yet."""
        token_hash = hash_token(token)
        if (read := self._signer.read(token)) is None:
            return await self.recognise(token_hash, tenant=tenant, workspace=workspace, is_admin_route=is_admin_route)
        if time.time() > read.token.expires_at + _AUDITED_AFTER_EXPIRY_SECONDS:
            raise TokenExpired
        asked = token_hash, tenant, workspace
        self._callers.forget(asked)
        self._keys.forget((read.key_id, workspace))
        row = await self._key_row(read.tenant_id, read.key_id, workspace)
        if self._remember(asked, caller := _caller(row, _refusal(row, tenant, read.token), read.token), row):
            self._keys.put((read.key_id, workspace), row, _policy_bytes(row))
        return caller

    async def recognise(
        self, token_hash: bytes, *, tenant: str | None, workspace: str | None, is_admin_route: bool = False
    ) -> Caller:
        """Only for the hash of a key or the admin token that the caller has shown, now or when it signed in."""
        if hmac.compare_digest(token_hash, self._admin_hash):
            return await self._operator(None if is_admin_route else tenant, _if_name(workspace))
        row = await self._rows.by_token(token_hash, _if_name(workspace))
        asked = token_hash, tenant, workspace
        self._callers.forget(asked)
        if row is None:
            raise Unauthenticated
        self._remember(asked, caller := _caller(row, _refusal(row, tenant)), row)
        return caller

    async def acting_as(self, tenant_id: UUID, key_id: UUID, token: Token | None, workspace: str | None) -> Caller:
        """For one who has shown in another way that they may use the key, as far as `token` allows."""
        row = await self._key_row(tenant_id, key_id, workspace)
        return _caller(row, _refusal(row, None, token), token)

    async def signed_in(
        self, subject: str, scopes: frozenset[str] | None, tenant: str | None, workspace: str | None
    ) -> Caller:
        """A person whom the operator's issuer vouches for: with `scopes` in this tenant or, with None, an operator."""
        key = None if scopes is None else Key(None, scopes, None, Policy())
        if tenant is None and key is None:
            return Caller(Principal(None, None, subject))
        row = await self._tenant_row(tenant or "", _if_name(workspace))
        principal = Principal(tenant_of(row), key, subject)
        return Caller(principal, _grant(row, principal), _refusal(row, None) if key else None, row["stamp"])

    def reference(self, grant: Grant) -> GrantRef:
        workspace, key_id = grant.workspace, grant.principal.key_id
        admin_mark = None if grant.principal.key else self._admin_mark
        return GrantRef(workspace.tenant.id, workspace.id, key_id, admin_mark, grant.principal.token)

    async def recall(self, ref: GrantRef) -> Caller:
        """The holder of that grant, as it is now. A suspended tenant is refused even if that is the operator."""
        row = await self._rows.by_ids(ref.tenant_id, ref.key_id, ref.workspace_id)
        if row is None or row["key_id"] != ref.key_id:
            raise Unauthenticated
        has_lapsed = ref.key_id is None and ref.admin_mark != self._admin_mark
        return _caller(row, Unauthenticated if has_lapsed else _refusal(row, None), ref.token)

    async def _operator(self, tenant: str | None, workspace: str | None) -> Caller:
        if tenant is None:
            return Caller(Principal(None, None))
        return _caller(await self._tenant_row(tenant, workspace))

    async def _tenant_row(self, tenant: str, workspace: str | None) -> Row:
        if is_name(tenant) and (row := await self._rows.by_tenant(tenant, workspace)):
            return row
        raise NoSuchTenant

    async def _key_row(self, tenant_id: UUID, key_id: UUID, workspace: str | None) -> Row:
        if row := await self._rows.by_key(tenant_id, key_id, _if_name(workspace)):
            return row
        raise Unauthenticated

    def _remember(self, asked: _Asked, caller: Caller, row: Row) -> Caller | None:
        """Only a caller that a direct route can serve: one that may call, or a key that names no workspace."""
        token, names_workspace = caller.principal.token, asked[2] is not None
        if not (caller.may_call if names_workspace else token is None and caller.refusal() is None):
            return None
        self._callers.put(asked, caller, _policy_bytes(row) + (_token_bytes(token, caller) if token else 0))
        return caller


async def current_grant(db: Database, old: Grant) -> Grant:
    """The same grant as it is now. If it is gone, the old one will do: its next commit is refused."""
    row = await grants.by_ids(db, old.workspace.tenant.id, old.principal.key_id, old.workspace.id)
    if row is None or row["key_id"] != old.principal.key_id:
        return old
    if row["key_id"] is None:  # The operator, or a person, whose role is in no row.
        return _grant(row, replace(old.principal, tenant=tenant_of(row))) or old
    return _grant(row, _principal(row, old.principal.token)) or old


def tenant_gone(principal: Principal) -> RequestError:
    return Unauthenticated() if principal.key else NoSuchTenant()


def tenant_of(row: Row) -> TenantRef:
    return TenantRef(row["tenant_id"], row["slug"], TenantSettings(*(row[name] for name in grants.SETTINGS)))


def _if_name(text: str | None) -> str | None:
    return text if text and is_name(text) else None


def _policy_bytes(row: Row) -> int:
    return len(row["policy"] or "") + len(row["mounts"] or "") + len(row["key_policy"])


def _token_bytes(token: Token, caller: Caller) -> int:
    """A rule that protects is compiled, and one that names the subject is shared with no other token."""
    policy, name = caller.grant("call").policy, token.subject
    own = any(name in rule.replace("\\", "") for rule in (*policy.deny_paths, *policy.read_only_paths))
    return len(token.policy or "") + sum(map(len, chain(*token.labels))) + own * _COMPILED_RULES_BYTES


def _refusal(row: Row, tenant: str | None, token: Token | None = None) -> Callable[[], RequestError] | None:
    if row["lapsed"]:
        return Unauthenticated
    if token and token.has_expired:
        return TokenExpired
    if tenant is not None and tenant != row["slug"]:
        return NoSuchTenant
    return partial(RequestError, 403, "tenant_suspended", "The tenant is suspended.") if row["suspended"] else None


def _caller(row: Row, refusal: Callable[[], RequestError] | None = None, token: Token | None = None) -> Caller:
    principal = _principal(row, token)
    return Caller(principal, _grant(row, principal), refusal, row["stamp"])


def _principal(row: Row, token: Token | None) -> Principal:
    if row["key_id"] is None:
        return Principal(tenant_of(row), None)
    scopes, reach = frozenset(row["scopes"]), row["workspace_ids"]
    if token:
        scopes = scopes.intersection(token.scopes or scopes) - {"manage"}
        if token.workspace_ids is not None:
            reach = [each for each in token.workspace_ids if reach is None or each in reach]
    key = Key(row["key_id"], scopes, reach, stored_policy(row["key_policy"]), row["expires_at"])
    return Principal(tenant_of(row), key, token.subject if token else None, token)


def _grant(row: Row, principal: Principal) -> Grant | None:
    reach = principal.key.workspace_ids if principal.key else None
    if not (principal.tenant and row["workspace_id"] and (reach is None or row["workspace_id"] in reach)):
        return None
    workspace = WorkspaceRef(principal.tenant, row["workspace_id"], row["workspace"], row["backend"])
    mounts = _mounts(row["mounts"], workspace, principal.token_subject) if row["mounts"] else NO_MOUNTS
    return Grant(principal, workspace, stored_policy(row["policy"]), row["stamp"], mounts)


def _mounts(stored: str, reader: WorkspaceRef, subject: str | None) -> Mounts:
    """The policies of the key and the token are about the reader's paths, so they are no part of a source's rules."""
    mounts = []
    for at, source_id, name, backend, policy in json.loads(stored):
        source = WorkspaceRef(reader.tenant, UUID(source_id), name, backend)
        mounts.append(Mount(at, source, PathRules(stored_policy(policy).for_subject(subject)), reader))
    return Mounts(mounts)

"""Makes short-lived tokens. A token has no row: all that its making writes is a line in the log."""

import asyncio
import time
from datetime import UTC, datetime
from uuid import UUID

from toolkeep.audit.events import Event
from toolkeep.core.access import Key, TenantRef, Token
from toolkeep.core.calls import Origin
from toolkeep.core.errors import InvalidRequest, RequestError
from toolkeep.core.limits import KIB
from toolkeep.store.commits import Commits
from toolkeep.store.plans import CommitPlan, Committed
from toolkeep.tenants import policies
from toolkeep.tenants.access import Authenticator, Caller
from toolkeep.tenants.models import CreatedToken, NewToken
from toolkeep.tenants.signed_tokens import SignedToken, TokenSigner
from toolkeep.toolkit.registry import Catalog

_MOST_BYTES = 7 * KIB  # Proxies commonly refuse a header of over 8 KiB.


class Tokens:
    def __init__(self, authenticator: Authenticator, signer: TokenSigner, commits: Commits, catalog: Catalog) -> None:
        self._authenticator = authenticator
        self._signer = signer
        self._commits = commits
        self._catalog = catalog

    async def create(self, caller: Caller, new: NewToken, origin: Origin) -> CreatedToken | None:
        """If `caller` has a workspace, that is the token's only one.

        None means that `caller` is out of date, and that nothing was made.
        """
        tenant, key = _maker(caller)
        assert key.id  # Only the console has keys with none.
        named = caller.workspace
        expires_at = round(time.time() + new.ttl_seconds, 3)
        token = Token(
            subject=new.subject,
            expires_at=min(expires_at, key.expires_at.timestamp()) if key.expires_at else expires_at,
            scopes=_scopes(new, key),
            workspace_ids=(named.id,) if named else await self._workspace_ids(tenant, key.id, new.workspaces),
            policy=await self._policy(tenant, key, new),
            labels=tuple(new.labels.items()) if new.labels else (),
            session_id=new.session_id,
        )
        text = self._signer.sign(SignedToken(tenant.id, key.id, token))
        if len(text) > _MOST_BYTES:
            raise InvalidRequest(
                f"The token would have {len(text)} bytes, and at most {_MOST_BYTES} fit in a header. "
                "Put what all people share into the policy of the key or the workspace."
            )
        created = CreatedToken(token=text, expires_at=datetime.fromtimestamp(token.expires_at, UTC))
        event = Event(
            type="admin",
            tenant=tenant,
            origin=origin,
            tool="token.create",
            key_id=key.id,
            arguments=new.model_dump(mode="json", exclude_unset=True),
            result=created.model_dump(mode="json", exclude={"token"}),
            committed=True,
            size=len(text),
        )
        plan = CommitPlan(
            tenant.id, named.id if named else None, key_id=key.id, grant_stamp=caller.stamp, audit_events=[event]
        )
        return created if isinstance(await self._commits.commit(plan), Committed) else None

    async def _workspace_ids(self, tenant: TenantRef, key_id: UUID, names: list[str] | None) -> tuple[UUID, ...] | None:
        """Like a key, a token holds internal IDs, and so does not reach a later workspace that takes the same name."""
        if names is None:
            return None
        names = list(dict.fromkeys(names))
        found = await asyncio.gather(*(self._authenticator.acting_as(tenant.id, key_id, None, name) for name in names))
        ids = []
        for name, caller in zip(names, found, strict=True):
            if caller.workspace is None:
                raise InvalidRequest(f"workspaces: the key reaches no workspace {name}.")
            ids.append(caller.workspace.id)
        return tuple(ids)

    async def _policy(self, tenant: TenantRef, key: Key, new: NewToken) -> str | None:
        if new.policy is None or not new.policy.model_fields_set:
            return None
        policies.check(new.policy, await self._catalog(tenant))
        if name := new.policy.field_laxer_than(key.policy):
            raise InvalidRequest(f"policy.{name}: allows more than the key's policy does, and a token can only narrow.")
        return new.policy.model_dump_json(exclude_unset=True)


def _maker(caller: Caller) -> tuple[TenantRef, Key]:
    principal = caller.admit()
    if principal.token or not (principal.tenant and principal.key):
        raise RequestError(403, "missing_scope", "Only a key makes tokens: not a token, nor the admin token.")
    return principal.tenant, principal.key


def _scopes(new: NewToken, key: Key) -> tuple[str, ...] | None:
    if new.scopes is None:
        if key.scopes == {"manage"}:
            raise InvalidRequest("scopes: the key has only manage, which a token never has.")
        return None
    if "manage" in new.scopes:
        raise InvalidRequest("scopes: a token never has manage.")
    if beyond := set(new.scopes) - key.scopes:
        raise InvalidRequest(f"scopes: the key lacks {min(beyond)}, and a token can only narrow its key.")
    return tuple(dict.fromkeys(new.scopes))

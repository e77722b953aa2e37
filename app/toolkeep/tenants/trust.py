"""Keys that trust an OIDC issuer: their MCP URLs, and how the issuer's JWT becomes a token of the key."""

import re
import time
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any
from uuid import UUID

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, field_validator

from toolkeep.core.access import TenantRef, Token
from toolkeep.core.errors import InvalidRequest, RequestError, quote
from toolkeep.core.ids import Storable, is_name, parse_id, require_storable
from toolkeep.egress.addresses import parse_url
from toolkeep.egress.errors import AddressNotAllowed
from toolkeep.oidc.claims import SCOPE, as_list, described, first_unmet, subject_in
from toolkeep.oidc.documents import issuer_url
from toolkeep.oidc.errors import BadToken
from toolkeep.oidc.issuers import Issuers
from toolkeep.oidc.signatures import UnverifiedToken
from toolkeep.store import keys as key_rows
from toolkeep.store.database import Database, Transaction
from toolkeep.store.grants import GrantRows
from toolkeep.tenants.access import Unauthenticated, hash_token
from toolkeep.tenants.concurrency_limits import standing_aside
from toolkeep.tenants.remembered import Remembered

_OAUTH_SCOPE = re.compile(r"[!#-\[\]-~]+")
_DAY = 24 * 3600

_Text = Annotated[str, StringConstraints(min_length=1, max_length=500), AfterValidator(require_storable)]


class Trust(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    issuer: Annotated[Storable, AfterValidator(issuer_url)] = Field(description="The `iss` of its tokens.")
    claims: dict[_Text, Any] | None = Field(
        None, max_length=20, description="A token must have each claim, with this value or with one of this list."
    )

    @field_validator("claims")
    @classmethod
    def _can_be_met(cls, claims: dict[str, Any] | None) -> dict[str, Any] | None:
        for name, accepted in (claims or {}).items():
            values = as_list(accepted)
            if not (0 < len(values) <= 100 and all(map(_is_claim_value, values))):
                raise ValueError(
                    f"{quote(name)} must be a text of up to 500 characters, a whole number, true or false, "
                    "or a list of 1 to 100 of those"
                )
            if name == SCOPE and not all(isinstance(each, str) and _OAUTH_SCOPE.fullmatch(each) for each in values):
                raise ValueError("each scope must be one word of ASCII, with no quote or backslash")
        return claims


def _is_claim_value(value: Any) -> bool:
    if isinstance(value, str):
        return len(require_storable(value)) <= 500
    return isinstance(value, int) and abs(value) <= 2**53


class StoredTrust(Trust):
    base_url: str
    """The service's URL when the key was made. An audience must never come from the Host header of the request
    that brings the token, or another server could pass on a token that was made for itself."""
    workspace: str
    """The one in the key's `mcp_url`."""


@dataclass(frozen=True, slots=True)
class Resource:
    """One workspace as one key offers it. OAuth calls that a protected resource."""

    tenant: TenantRef
    key_id: UUID
    workspace: str
    base_url: str
    trust: Trust
    has_lapsed: bool = False

    @property
    def path(self) -> str:
        return f"/mcp/{self.tenant.name}/{self.key_id}/{self.workspace}"

    @property
    def url(self) -> str:
        return self.base_url + self.path

    @property
    def scopes(self) -> list[str]:
        """What a client should ask the issuer for. Any one of a list will do."""
        return as_list((self.trust.claims or {}).get(SCOPE, []))[:1]


class InsufficientScope(RequestError):
    def __init__(self, scope: str) -> None:
        super().__init__(403, "insufficient_scope", f"The token lacks the issuer's scope {quote(scope)}.")


class Trusts:
    def __init__(self, db: Database, issuers: Issuers, public_url: str | None) -> None:
        self._rows = GrantRows(db)
        self._issuers = issuers
        self._public_url = public_url
        self._checked = Remembered[tuple[Token, float]]()
        """So that a JWT is checked once for each fetch of its issuer's keys."""

    async def to_store(
        self, tx: Transaction, tenant: TenantRef, trust: Trust, workspaces: list[str] | None, base_url: str
    ) -> dict[str, Any]:
        if self._issuers.guard.refuses_outright(parse_url(trust.issuer)):
            raise InvalidRequest(f"trusts.issuer: {AddressNotAllowed()}.")
        workspace = workspaces[0] if workspaces else await key_rows.usual_workspace(tx, tenant.id)
        return StoredTrust(**dict(trust), base_url=base_url, workspace=workspace).model_dump()

    def resource(self, tenant: TenantRef, key_id: UUID, stored: Any, workspace: str | None = None) -> Resource:
        trust = StoredTrust.model_construct(**stored)
        shown = Trust.model_construct(issuer=trust.issuer, claims=trust.claims)
        return Resource(tenant, key_id, workspace or trust.workspace, self._public_url or trust.base_url, shown)

    async def find(self, tenant: str, key_id: str, workspace: str) -> Resource | None:
        """None unless the key trusts an issuer. It says nothing about which workspaces exist."""
        if not (is_name(tenant) and is_name(workspace) and (parsed := parse_id(key_id))):
            return None
        if (row := await self._rows.trust(tenant, parsed)) is None:
            return None
        resource = self.resource(TenantRef(row["tenant_id"], tenant), parsed, row["trusts"], workspace)
        return replace(resource, has_lapsed=row["lapsed"])

    async def token_for(self, resource: Resource, text: str) -> Token:
        """Raises `Unauthenticated`, `InsufficientScope`, or `IssuerUnavailable` if the JWT cannot be checked now."""
        issuer = self._issuers.of(str(resource.tenant.id), resource.trust.issuer)
        # The sender is not known yet, so it waits in neither the tenant's seats nor those that all strangers share.
        waiting = partial(standing_aside, ("issuers of", resource.tenant.id))
        asked = hash_token(text), resource.url
        if known := self._checked.get(asked):
            token, keys_asked_at = known
            if not token.has_expired and (await issuer.published(waiting)).asked_at == keys_asked_at:
                return token
        try:
            verified = await issuer.verify(UnverifiedToken(text, resource.trust.issuer, resource.url), waiting)
            token = _as_token(verified.claims, resource)
        except BadToken as fault:
            raise Unauthenticated(f"The token {fault}.") from None
        self._checked.put(asked, (token, verified.keys_asked_at), 0)
        return token


def _as_token(claims: dict[str, Any], resource: Resource) -> Token:
    if (name := first_unmet(claims, resource.trust.claims or {})) == SCOPE:
        raise InsufficientScope(resource.scopes[0])
    if name:
        raise BadToken(f"has no value of the {described(name)} that the key accepts")
    return Token(subject_in(claims, "sub"), min(int(claims["exp"]), time.time() + _DAY), scopes=("call",))

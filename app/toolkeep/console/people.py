"""What a person who signed in through the issuer may do on one request."""

from contextlib import suppress

from toolkeep.core.errors import RequestError, quote
from toolkeep.oidc.roles import Access
from toolkeep.tenants.access import Authenticator, Caller, NoSuchTenant, Unauthenticated


async def caller_for(
    authenticator: Authenticator, subject: str, access: Access, tenant: str | None, workspace: str | None
) -> Caller:
    """Where the address names no tenant, someone who is not an operator gets the first of theirs that admits them."""
    if access.is_operator:
        return await authenticator.signed_in(subject, None, tenant, workspace)
    scopes = access.scopes_by_tenant
    if not scopes:  # The setting has changed since they signed in.
        raise Unauthenticated
    if tenant is not None and tenant not in scopes:
        raise NoSuchTenant
    if tenant is not None:
        return await authenticator.signed_in(subject, scopes[tenant], tenant, workspace)
    refused = None
    for name in scopes:
        with suppress(NoSuchTenant):
            caller = await authenticator.signed_in(subject, scopes[name], name, workspace)
            if caller.refusal() is None:
                return caller
            refused = refused or caller
    if refused is None:
        raise RequestError(403, "no_role", f"Your role is in the tenant {quote(min(scopes))}, which does not exist.")
    return refused

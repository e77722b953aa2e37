"""The MCP URL of a key that trusts an issuer, and what a client needs to find that issuer (RFC 9728)."""

from collections.abc import Awaitable, Callable
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Path, Request, Response
from pydantic import BaseModel, Field

from toolkeep.api import mcp
from toolkeep.api.problems import documented, problem_for
from toolkeep.api.routing import ApiRequest, ApiRoute
from toolkeep.api.services import Services
from toolkeep.core.calls import absent
from toolkeep.core.errors import RequestError
from toolkeep.tenants.access import Unauthenticated
from toolkeep.tenants.trust import InsufficientScope, Resource

_PATH = "/mcp/{tenant}/{key_id}/{workspace}"
_WELL_KNOWN = "/.well-known/oauth-protected-resource"
_NO_SUCH_KEY = "This URL's key is unknown, revoked or expired, or trusts no issuer."


class ResourceMetadata(BaseModel):
    resource: str = Field(description="The audience that a token must have.")
    authorization_servers: list[str]
    bearer_methods_supported: list[str] = ["header"]
    scopes_supported: list[str] | None = Field(None, exclude_if=absent)


class TrustedRequest(ApiRequest):
    resource: Resource | None = None

    async def authenticate(self, *, is_admin_route: bool = False, may_remember: bool = False) -> None:
        trusts = self.services.trusts
        self.resource = resource = await trusts.find(**self.path_params)
        if resource is None or (resource.has_lapsed and not self.bearer):
            raise Unauthenticated(_NO_SUCH_KEY)
        if not self.bearer:
            raise Unauthenticated("Send an access token of the key's issuer as Authorization: Bearer TOKEN.")
        token = await trusts.token_for(resource, self.bearer)
        self.caller = await self.services.authenticator.acting_as(
            resource.tenant.id, resource.key_id, token, resource.workspace
        )


class TrustedRoute(ApiRoute):
    request_class = TrustedRequest

    async def guard(
        self, request: ApiRequest, handler: Callable[[ApiRequest], Awaitable[Response]], *, may_remember: bool = False
    ) -> Response:
        assert isinstance(request, TrustedRequest)
        try:
            return await super().guard(request, handler)
        except RequestError as refusal:
            resource, lacks_scope = request.resource, isinstance(refusal, InsufficientScope)
            if not (refusal.status == 401 or lacks_scope) or resource is None or resource.has_lapsed:
                raise
            # RFC 6750 gives an error code only to a request that had a token.
            error = "insufficient_scope" if lacks_scope else "invalid_token" if request.bearer else None
            response = problem_for(refusal, request.state.request_id)
            response.headers["WWW-Authenticate"] = _challenge(resource, error)
            return response


def _challenge(resource: Resource, error: str | None) -> str:
    fields = {
        "error": error,
        "resource_metadata": quote(f"{resource.base_url}{_WELL_KNOWN}{resource.path}", safe=":/[]%"),
        "scope": " ".join(resource.scopes),
    }
    return "Bearer " + ", ".join(f'{name}="{value}"' for name, value in fields.items() if value)


async def _of_key(tenant: str, key_id: Annotated[str, Path(description="A key that trusts an issuer.")]) -> None:
    """Only puts these two in the OpenAPI document. `TrustedRequest` reads them."""


router = APIRouter(tags=["Single sign-on"])
router.add_api_route(
    _PATH,
    mcp.mcp,
    methods=["POST"],
    name="mcp_with_issuers_token",
    description="The MCP endpoint, for a bearer JWT of the key's issuer whose audience is this URL.",
    dependencies=[Depends(_of_key)],
    route_class_override=TrustedRoute,
    response_class=Response,
    responses=mcp.RESPONSES | documented(401, 403, 404, 408, 413, 422, 429, 503),
    openapi_extra={**mcp.REQUEST_BODY, "security": [{"token": []}]},
)


@router.get(_WELL_KNOWN + _PATH, responses=documented(404, 422, 429, 503))
async def get_resource_metadata(request: Request, tenant: str, key_id: str, workspace: str) -> ResourceMetadata:
    """Tells an MCP client which issuer to ask for a token. It needs no token itself."""
    services: Services = request.state.services
    if (resource := await services.trusts.find(tenant, key_id, workspace)) is None or resource.has_lapsed:
        raise RequestError(404, "key_not_found", _NO_SUCH_KEY)
    return ResourceMetadata(
        resource=resource.url, authorization_servers=[resource.trust.issuer], scopes_supported=resource.scopes or None
    )

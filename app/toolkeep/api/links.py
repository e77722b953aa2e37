"""Making links, and the routes that take a link in place of a token."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Response
from pydantic import BaseModel, Field

from toolkeep.api.addresses import service_url
from toolkeep.api.bodies import file_body
from toolkeep.api.downloads import send_file
from toolkeep.api.files import GET_FILE, HEAD_FILE, PUT_FILE, Conditional, Ranged, WorkspaceFiles, store_file
from toolkeep.api.problems import documented
from toolkeep.api.routing import ApiRequest, ApiRoute, IdempotencyKey, api_router
from toolkeep.core.calls import Origin
from toolkeep.core.errors import RequestError
from toolkeep.execution.audit_events import record_refusal
from toolkeep.execution.files import FileInfo, Files
from toolkeep.transfers.downloads import Download
from toolkeep.transfers.links import Link, NewLink


class CreatedLink(BaseModel):
    url: str = Field(description="Whoever has it can use it, so keep it as you would a password.")
    expires_at: datetime


class LinkRequest(ApiRequest):
    link: Link

    async def authenticate(self, *, is_admin_route: bool = False, may_remember: bool = False) -> None:
        self.link = self.services.links.open(self.path_params["token"])
        self.caller = await self.services.authenticator.recall(self.link.grant)

    @property
    def link_origin(self) -> Origin:
        """It has no session: what a person fetches or uploads must not count as seen by an agent."""
        return self.origin(labels={"link": str(self.link.id)})


class LinkRoute(ApiRoute):
    request_class = LinkRequest

    async def record(self, request: ApiRequest, refusal: RequestError) -> None:
        assert isinstance(request, LinkRequest)
        route, sent = f"{request.method} {self.path_format}", {"path": request.link.path}
        await record_refusal(request.services.storage, request.caller, request.link_origin, route, sent, refusal)


making = api_router("/v1/workspaces/{workspace}", "Files", 413)
using = APIRouter(
    prefix="/links/{token}",
    tags=["Links"],
    route_class=LinkRoute,
    responses=documented(401, 403, 404, 408, 409, 412, 413, 422, 429, 503),
)


@making.post("/links", status_code=201)
async def create_link(
    request: ApiRequest, files: WorkspaceFiles, body: NewLink, idempotency_key: IdempotencyKey = None
) -> CreatedLink:
    """A URL that gets or puts one file with no header. It is bound by its maker's policy, and ends with its key.

    An upload fails if the link expires midway, but a download that has begun goes on. A use has no session, so a lease
    keeps it out. Without TOOLKEEP_PUBLIC_URL, the URL's start comes from this request's `Forwarded`,
    `X-Forwarded-Proto`, `X-Forwarded-Host` and `Host` headers.
    """
    body.check(request.limits)
    services, made = request.services, await files.allow_link(body, idempotency_key)
    grant = services.authenticator.reference(request.caller.grant("files"))
    link, token = services.links.make(made.audit_id, grant, made.data or {})
    url = f"{service_url(request)}/links/{token}"
    return CreatedLink(url=url, expires_at=link.expires_at)


async def _files(request: LinkRequest, token: Annotated[str, Path(description="From the link's `url`.")]) -> Files:
    request.link.check(request.method)
    return Files(request.services.storage, request.caller.grant("files"), request.link_origin, by_link=True)


LinkedFiles = Annotated[Files, Depends(_files)]


@using.get("", **GET_FILE)
async def get_by_link(request: LinkRequest, files: LinkedFiles, conditions: Ranged) -> Response:
    return await send_file(files, request.link.path, Download(conditions, request.link.version))


@using.head("", **HEAD_FILE)
async def head_by_link(request: LinkRequest, files: LinkedFiles, conditions: Conditional) -> Response:
    return await send_file(files, request.link.path, Download(conditions, request.link.version, is_head=True))


@using.put("", **PUT_FILE)
async def put_by_link(
    request: LinkRequest, response: Response, files: LinkedFiles, conditions: Conditional
) -> FileInfo:
    async with file_body(request, request.limits) as upload:
        request.link.check(request.method)  # Again, or a body that trickles in could outlast the link.
        return await store_file(request, response, files, request.link.path, upload, conditions)


@using.api_route("", methods=["POST", "PATCH", "DELETE"], include_in_schema=False)
async def refuse_other_methods(request: LinkRequest) -> None:
    """Unlike the router's own 405, this refusal is audited."""
    request.link.check(request.method)

"""A tenant's export and import."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Annotated

from fastapi import Query, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ConfigDict, Field
from starlette.types import Message, Receive, Scope, Send

from toolkeep.api.addresses import service_url
from toolkeep.api.routing import ApiRequest, api_router
from toolkeep.audit.handovers import Hex32
from toolkeep.core.access import Backend
from toolkeep.moving.models import STALL_SECONDS, ImportedTenant
from toolkeep.tenants.changes import Actor

router = api_router("/v1/admin", "Admin", 409)

_MEDIA_TYPE = "application/octet-stream"
_FILE = {"content": {_MEDIA_TYPE: {"schema": {"type": "string", "format": "binary"}}}}


class ImportQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    backend: Backend | None = Field(None, description="For all workspaces. By default each keeps its own.")
    public_key: Hex32 | None = Field(None, description="Refuses a file that this key did not sign.")


class _Export(StreamingResponse):
    """Closes the export's snapshot however the response ends, also if its client stops reading."""

    def __init__(self, first: bytes, rest: AsyncGenerator[bytes], tenant: str) -> None:
        async def pieces() -> AsyncGenerator[bytes]:
            yield first
            async for piece in rest:
                yield piece

        headers = {"Content-Disposition": f'attachment; filename="{tenant}.toolkeep"', "X-Accel-Buffering": "no"}
        super().__init__(pieces(), headers=headers, media_type=_MEDIA_TYPE)
        self._rest = rest

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_in_time(message: Message) -> None:
            async with asyncio.timeout(STALL_SECONDS):
                await send(message)

        async with aclosing(self._rest):
            await super().__call__(scope, receive, send_in_time)


@router.get("/tenants/{tenant}/export", response_class=Response, responses={200: _FILE})
async def export_tenant(request: ApiRequest, tenant: str) -> Response:
    """Streams the whole tenant as it is now, without providers' and webhooks' credentials. It goes on working.

    Until the export ends, none of the tenant's objects leaves the bucket, and a purge of the tenant waits.
    """
    principal = request.caller.operator(tenant)
    ref = await request.services.admin.find_tenant(principal, tenant)
    pieces = request.services.exporter.pieces(Actor(principal, request.origin()), ref)
    return _Export(await anext(pieces), pieces, ref.name)


@router.post("/imports", status_code=201, openapi_extra={"requestBody": {"required": True, **_FILE}})
async def import_tenant(request: ApiRequest, query: Annotated[ImportQuery, Query()]) -> ImportedTenant:
    """Creates a tenant from its export, whole or not at all. The body may have any size."""
    actor = Actor(request.caller.operator(), request.origin())
    request.scope["state"]["body_timeout_seconds"] = STALL_SECONDS
    return await request.services.importer.run(
        actor, request.stream(), query.backend, query.public_key, service_url(request)
    )

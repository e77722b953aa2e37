"""Probes for a load balancer. They need no token."""

import asyncio
from typing import Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel

from toolkeep.api.problems import documented
from toolkeep.api.services import Services
from toolkeep.core.errors import StorageUnavailable

router = APIRouter(tags=["Health"])

_PROBE_SECONDS = 2


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@router.get("/healthz")
async def alive() -> Health:
    """The process is serving requests."""
    return Health()


@router.get("/readyz", responses=documented(503))
async def ready(request: Request) -> Health:
    """Postgres answers. S3 is left out, since its outage must not take Postgres workspaces out of service."""
    services: Services = request.state.services
    try:
        async with asyncio.timeout(_PROBE_SECONDS), services.storage.db.across_tenants():
            return Health()
    except TimeoutError:
        raise StorageUnavailable("database") from None

"""What a load balancer and a monitor ask for. It is answered however busy the process is."""

import asyncio
import hmac
from typing import Literal

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import BaseModel

from toolkeep.api.problems import documented
from toolkeep.api.services import Services
from toolkeep.core.errors import StorageUnavailable
from toolkeep.core.offload import in_thread
from toolkeep.store.database import Database
from toolkeep.store.health import require_writable
from toolkeep.telemetry.metrics import exposition
from toolkeep.tenants.access import Unauthenticated, hash_token

router = APIRouter(tags=["Health"])

UNSEATED = frozenset(("/healthz", "/readyz", "/metrics"))

_PROBE_SECONDS = 2


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@router.get("/healthz")
async def alive() -> Health:
    """The process is serving requests."""
    return Health()


@router.get("/readyz", responses=documented(503))
async def ready(request: Request) -> Health:
    """Postgres takes writes. S3 is left out, since its outage must not take Postgres workspaces out of service."""
    services: Services = request.state.services
    # Probes need neither a token nor a seat, so those that overlap share one connection.
    probe: asyncio.Task[bool] | None = getattr(request.app.state, "probe", None)
    if probe is None or probe.done():
        probe = request.app.state.probe = asyncio.create_task(_takes_writes(services.storage.db))
    if not await asyncio.shield(probe):
        raise StorageUnavailable("database")
    return Health()


async def _takes_writes(db: Database) -> bool:
    try:
        async with asyncio.timeout(_PROBE_SECONDS), db.across_tenants() as tx:
            await require_writable(tx)
    except (TimeoutError, StorageUnavailable):
        return False
    return True


@router.get(
    "/metrics",
    response_class=Response,
    responses={200: {"content": {"text/plain": {"schema": {"type": "string"}}}}, **documented(401)},
    openapi_extra={"security": [{"token": []}]},
)
async def metrics(request: Request) -> Response:
    """Prometheus metrics, summed over this replica's workers. It takes the admin token or the metrics token."""
    services: Services = request.state.services
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    given = hash_token(token.strip())
    if scheme.lower() != "bearer" or not any(hmac.compare_digest(given, each) for each in services.scrapers):
        raise Unauthenticated("Send TOOLKEEP_METRICS_TOKEN or the admin token as Authorization: Bearer TOKEN.")
    return Response(await in_thread(exposition), media_type=CONTENT_TYPE_PLAIN_0_0_4)

"""One attempt at a delivery: a signed POST through the outbound guard, and what is to follow from its answer."""

import asyncio
import random
from datetime import timedelta
from uuid import UUID

import httpx2
import structlog

from toolkeep.core.sealing import Sealer
from toolkeep.egress.errors import EgressError
from toolkeep.egress.guard import USER_AGENT, Guard
from toolkeep.remote.credentials import Credentials
from toolkeep.remote.webhook import signature_headers
from toolkeep.store.deliveries import Attempted, Claimed
from toolkeep.telemetry.metrics import DELIVERY_ATTEMPTS

ANSWER_SECONDS = 15
CLAIM = timedelta(seconds=ANSWER_SECONDS + 5)
RETRY_FOR = timedelta(days=1)
CREDENTIALS_LOST = (
    "The URL and the secret were sealed under a retired secret key, or stayed behind in a move. "
    "PATCH the webhook's url and secret."
)

_LONGEST_WAIT_SECONDS = 3600

log = structlog.get_logger()


def owner_name(webhook_id: UUID) -> str:
    """What a webhook's credentials are sealed to, and its lane in the guard. No provider or tenant has such a name.

    With a lane of its own, a slow receiver takes nothing from its tenant's outbound calls or other webhooks.
    """
    return f"webhook {webhook_id}"


class Poster:
    def __init__(self, guard: Guard, sealer: Sealer) -> None:
        self._guard = guard
        self._sealer = sealer

    async def attempt(self, delivery: Claimed, sealed_credentials: str, *, may_retry: bool = True) -> Attempted:
        status, error, asked_wait = None, None, 0
        name = owner_name(delivery.webhook_id)
        if credentials := Credentials.opened(self._sealer, delivery.tenant_id, name, sealed_credentials):
            try:
                response = await self._post(delivery, credentials)
                status, error, asked_wait = response.status_code, _fault(response), _retry_after(response)
            except EgressError as failure:
                error = f"The receiver {failure}."
            except TimeoutError:
                error = f"The receiver did not answer in {ANSWER_SECONDS} seconds."
            except Exception:  # It must still be recorded, or the delivery would neither back off nor end.
                log.exception("an event could not be sent", webhook_id=str(delivery.webhook_id))
                error = "The request failed unexpectedly. The service's log has the cause."
        else:
            error = CREDENTIALS_LOST
        retry_in = _wait(delivery.attempt, asked_wait) if error and may_retry and delivery.age < RETRY_FOR else None
        DELIVERY_ATTEMPTS.labels("retried" if retry_in else "failed" if error else "delivered").inc()
        return Attempted(*delivery[:3], delivery.attempt, status, error, retry_in)

    async def _post(self, delivery: Claimed, credentials: Credentials) -> httpx2.Response:
        """Only the status and the headers count, so the body is never read."""
        assert credentials.secret is not None
        body = delivery.body.encode()
        headers = {"Content-Type": "application/json", "User-Agent": USER_AGENT}
        headers |= signature_headers(credentials.secret, str(delivery.event_id), body)
        request = httpx2.Request("POST", credentials.url, headers=headers, content=body)
        lane = owner_name(delivery.webhook_id)
        async with asyncio.timeout(ANSWER_SECONDS), self._guard.transport(lane, ANSWER_SECONDS) as transport:
            response = await transport.handle_async_request(request)
            await response.aclose()
        return response


def _fault(response: httpx2.Response) -> str | None:
    if response.is_success:
        return None
    remark = " Redirects are not followed." if response.has_redirect_location else ""
    return f"The receiver answered with HTTP {response.status_code}.{remark}"


def _retry_after(response: httpx2.Response) -> int:
    try:
        return int(response.headers.get("retry-after", ""))
    except ValueError:
        return 0


def _wait(attempt: int, asked_seconds: int) -> timedelta:
    """A second after the first attempt, then twice as long each time. The jitter spreads out a backlog's retries."""
    seconds = min(max(2 ** (attempt - 1), asked_seconds), _LONGEST_WAIT_SECONDS)
    return timedelta(seconds=seconds * random.uniform(1, 1.2))

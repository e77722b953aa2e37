"""Refuses at once what the process has no seat for, before it costs a query, and ends uploads that have stalled."""

from collections.abc import Hashable

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from toolkeep.api.health import UNSEATED
from toolkeep.core.access import TenantRef
from toolkeep.core.deadlines import TimeIsUp, within
from toolkeep.core.errors import RequestError
from toolkeep.core.limits import Limits
from toolkeep.telemetry import metrics
from toolkeep.tenants.concurrency_limits import SEAT, Room, Seat

_STRANGERS, _OPERATOR = "strangers", "operator"
_CREDENTIALS = frozenset((b"authorization", b"cookie", b"toolkeep-tenant"))
_NO_CREDENTIALS = hash(())  # As when a link is used. It may be any tenant's.
_MOST_REMEMBERED = 50_000


class Overload:
    """A request is seated under the tenant that its credentials last proved to be.

    Those never seen share one holder's seats until they are authenticated, so bad tokens cannot crowd out good ones.
    What is remembered decides only whose seat is taken: it grants nothing.
    """

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app = app
        self._limits = limits
        self._working = Room(limits.max_requests, metrics.IN_FLIGHT)
        self._waiting = Room(limits.max_waiting_requests, metrics.WAITING)
        self._holders: dict[int, Hashable] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in UNSEATED:
            return await self._app(scope, receive, send)
        # Python's hash is keyed afresh in each process, and keeps no token in memory.
        credentials = hash(tuple([value for name, value in scope["headers"] if name in _CREDENTIALS]))
        seat = Seat(self._holders.get(credentials, _STRANGERS), self._working, self._waiting)
        if not self._working.has_room_for(seat.holder):
            raise self._refusal(seat.holder)
        has_more = True

        def identify(tenant: TenantRef | None) -> None:
            if (holder := tenant.id.int if tenant else _OPERATOR) != seat.holder:
                if credentials != _NO_CREDENTIALS:
                    self._remember(credentials, holder)
                self._move(seat, holder)

        async def receive_in_time() -> Message:
            nonlocal has_more
            if not has_more:
                return await receive()
            routes_own = scope["state"].get("body_timeout_seconds")
            try:
                message = await within(routes_own or self._limits.body_timeout_seconds, receive())
            except TimeIsUp:
                limit = routes_own or self._limits.cite("body_timeout_seconds")
                raise RequestError(408, "body_timeout", f"No more of the body came in {limit} seconds.") from None
            has_more = message.get("more_body", False)
            return message

        scope["state"]["identify"] = identify
        SEAT.set(seat)
        self._working.enter(seat.holder)
        try:
            return await self._app(scope, receive_in_time, send)
        finally:
            self._working.leave(seat.holder)

    def _remember(self, credentials: int, holder: Hashable) -> None:
        if len(self._holders) >= _MOST_REMEMBERED:
            self._holders.clear()
        self._holders[credentials] = holder

    def _move(self, seat: Seat, holder: Hashable) -> None:
        self._working.leave(seat.holder)
        try:
            if not self._working.has_room_for(holder):
                raise self._refusal(holder)
            seat.holder = holder
        finally:
            self._working.enter(seat.holder)

    def _refusal(self, holder: Hashable) -> RequestError:
        limit = self._limits.cite("max_requests")
        if self._working.free > 0 and holder != _STRANGERS:
            refusal = RequestError(429, "too_many_requests", f"The tenant has its share of the {limit} seats.")
        else:
            refusal = RequestError(503, "overloaded", f"The service is busy: its seats are {limit}. Try again shortly.")
        metrics.SHED.labels(refusal.code).inc()
        return refusal

"""Keeps attempts under way for every webhook that has deliveries due, so that none waits for another's receiver.

Each round is one transaction: it records the attempts that have ended, and claims as many new ones as there is room
for. No connection to Postgres is held while a receiver answers.
"""

import asyncio
from collections import Counter
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from uuid import UUID

from toolkeep.core.errors import StorageUnavailable
from toolkeep.store import deliveries
from toolkeep.store.database import Database
from toolkeep.store.deliveries import Attempted, Claimed
from toolkeep.webhooks.posting import CLAIM, Poster

_EACH_WEBHOOK = 8
# A webhook starts an attempt only while the process has fewer than this many under way. So neither backlogs nor a dead
# host behind many webhooks can take all the room.
_LIMIT_IF_BUSY, _LIMIT_IF_FAILING, _LIMIT = 128, 384, 512
_REST_SECONDS = 1  # A failed attempt keeps its place this long, or a dead receiver's backlog would keep a core busy.
_CLOSING_SECONDS = 2


class Sender:
    def __init__(self, db: Database, poster: Poster, wake: Callable[[], None]) -> None:
        """`wake` asks for another round."""
        self._db = db
        self._poster = poster
        self._wake = wake
        self._under_way: dict[asyncio.Task[None], UUID] = {}
        self._failing: set[UUID] = set()
        self._ended: list[Attempted] = []

    async def run_once(self) -> None:
        ended = self._ended[:]
        async with self._db.across_tenants() as tx:
            await deliveries.record(tx, ended)
            credentials = {row["webhook_id"]: row["credentials"] for row in await deliveries.webhooks_due(tx)}
            most = shares(list(credentials), Counter(self._under_way.values()), self._failing)
            claimed = await deliveries.claim(tx, most, CLAIM)
        del self._ended[: len(ended)]
        for delivery in claimed:
            task = asyncio.create_task(self._attempt(delivery, credentials[delivery.webhook_id]))
            self._under_way[task] = delivery.webhook_id
            task.add_done_callback(self._make_room)

    async def close(self) -> None:
        """Records what ends in a moment. The other attempts are made again once their claims have lapsed."""
        if self._under_way:
            _, unfinished = await asyncio.wait(self._under_way, timeout=_CLOSING_SECONDS)
            for task in unfinished:
                task.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)
        if self._ended:
            with suppress(StorageUnavailable, TimeoutError):
                async with asyncio.timeout(_CLOSING_SECONDS), self._db.across_tenants() as tx:
                    await deliveries.record(tx, self._ended)

    async def _attempt(self, delivery: Claimed, sealed_credentials: str) -> None:
        attempted = await self._poster.attempt(delivery, sealed_credentials)
        self._ended.append(attempted)
        if attempted.error:
            self._failing.add(delivery.webhook_id)
            self._wake()
            await asyncio.sleep(_REST_SECONDS)
        else:
            self._failing.discard(delivery.webhook_id)

    def _make_room(self, task: asyncio.Task[None]) -> None:
        del self._under_way[task]
        self._wake()


def shares(due: Sequence[UUID], under_way: Counter[UUID], failing: Container[UUID]) -> Counter[UUID]:
    """How many more attempts each webhook may start. Every webhook gets its first before any gets its second."""
    granted, total = Counter[UUID](), under_way.total()
    for level in range(_EACH_WEBHOOK):
        for webhook_id in due:
            limit = _LIMIT_IF_BUSY if level else _LIMIT_IF_FAILING if webhook_id in failing else _LIMIT
            if under_way[webhook_id] + granted[webhook_id] == level and total < limit:
                granted[webhook_id] += 1
                total += 1
    return granted

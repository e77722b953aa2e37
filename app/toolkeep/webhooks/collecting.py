"""Turns what has committed into deliveries. Calls do nothing for it.

The transaction that queues an event also moves its webhook's cursor, or marks its approval. So each event is queued
once, whichever process does it and wherever one dies.
"""

import asyncio
from collections.abc import Callable, Sequence
from uuid import UUID

from toolkeep.store import deliveries, event_sources
from toolkeep.store import webhooks as webhook_rows
from toolkeep.store.audit_log import present_end, settled_position
from toolkeep.store.database import Database
from toolkeep.store.deliveries import NewDelivery
from toolkeep.store.event_sources import ROWS_AT_ONCE
from toolkeep.webhooks import events

_WEBHOOKS_AT_ONCE = 50
_EVENTS_BETWEEN_PAUSES = 100


class Collector:
    def __init__(self, db: Database, on_queued: Callable[[], None]) -> None:
        self._db = db
        self._on_queued = on_queued
        self._done_through: int | None = None
        """The log's end when no webhook was last found behind. While the log ends there, it need not be read."""

    async def run_once(self) -> None:
        # A failure forgets it, since Postgres may have crashed and draw the same numbers again.
        done_through, self._done_through = self._done_through, None
        has_more = True
        while has_more:
            async with self._db.across_tenants() as tx:
                latest, has_approvals = await event_sources.look(tx)
            has_more = has_approvals and await self._take_approvals()
            if latest not in (None, done_through) and (settled := await settled_position(self._db)) is not None:
                async with self._db.across_tenants() as tx:
                    behind = await event_sources.webhooks_behind(tx, settled)
                done_through = None if behind else settled
                for start in range(0, len(behind), _WEBHOOKS_AT_ONCE):
                    has_more |= await self._take_rows(behind[start : start + _WEBHOOKS_AT_ONCE], settled)
        self._done_through = done_through

    async def catch_up(self, tenant_id: UUID) -> None:
        """Queues the events of all that the tenant has committed so far."""
        settled = await present_end(self._db)
        while await self._take_approvals():
            pass
        while True:
            async with self._db.transaction(tenant_id) as tx:
                behind = await event_sources.webhooks_behind(tx, settled)
            if not (behind := [each for each in behind if each[0] == tenant_id]):
                return
            if not await self._take_rows(behind, settled):
                await asyncio.sleep(0.02)  # Another process may be at it.

    async def _take_rows(self, webhooks: Sequence[tuple[UUID, UUID]], settled: int) -> bool:
        """Reads a stretch of the log for each, and says whether any may have more."""
        async with self._db.across_tenants() as tx:
            spans = await event_sources.advance(tx, webhooks, settled)
            rows = await event_sources.notable_rows(tx, spans)
            changes, new = await event_sources.changed_paths(tx, rows, events.MOST_PATHS), []
            for row in rows:
                event = events.of_change(row, changes[row["id"]]) if row["committed"] else events.of_refusal(row)
                new.append(_delivery(row["tenant_id"], row["webhook_id"], event))
                if len(new) % _EVENTS_BETWEEN_PAUSES == 0:
                    await asyncio.sleep(0)
            await deliveries.queue(tx, new)
        if new:
            self._on_queued()
        return any(span.rows == ROWS_AT_ONCE for span in spans)

    async def _take_approvals(self) -> bool:
        """Says whether there may be more."""
        async with self._db.across_tenants() as tx:
            rows = await event_sources.announce_approvals(tx)
            subscribers = await webhook_rows.subscribers(tx, {row["tenant_id"] for row in rows})
            new = [
                _delivery(row["tenant_id"], webhook_id, event)
                for row in rows
                for event in events.of_approval(row)
                for webhook_id, types, created_at in subscribers[row["tenant_id"]]
                if event["type"] in types and event["time"] >= created_at
            ]
            await deliveries.queue(tx, new)
        if new:
            self._on_queued()
        return len(rows) == ROWS_AT_ONCE


def _delivery(tenant_id: UUID, webhook_id: UUID, event: events.Event) -> NewDelivery:
    return NewDelivery(tenant_id, webhook_id, event["id"], events.body_of(event))

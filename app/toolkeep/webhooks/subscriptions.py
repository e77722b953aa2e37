"""Adds, changes, tests and removes a tenant's webhooks, and lists their deliveries."""

from typing import Any
from uuid import UUID

from httpx2 import URL
from pydantic import BaseModel

from toolkeep.core.access import TenantRef
from toolkeep.core.errors import InvalidRequest, RequestError
from toolkeep.core.ids import new_id, parse_id
from toolkeep.core.pages import Page, id_after, name_cursor
from toolkeep.core.sealing import Sealer
from toolkeep.egress.addresses import without_credentials
from toolkeep.egress.errors import AddressNotAllowed
from toolkeep.egress.guard import Guard
from toolkeep.remote.credentials import Credentials, new_secret, with_fingerprint
from toolkeep.store import deliveries
from toolkeep.store import webhooks as webhook_rows
from toolkeep.store.audit_log import present_end
from toolkeep.store.database import Row, Transaction
from toolkeep.store.deliveries import Claimed, NewDelivery
from toolkeep.tenants.changes import Actor, AdminChanges, Changed
from toolkeep.webhooks import events
from toolkeep.webhooks.collecting import Collector
from toolkeep.webhooks.models import ChangedWebhook, Delivery, DeliveryStatus, NewWebhook, Webhook, WebhookPatch
from toolkeep.webhooks.posting import CLAIM, CREDENTIALS_LOST, Poster, owner_name

_MOST_WEBHOOKS = 20


class _Test(BaseModel):
    event_id: UUID


class Webhooks:
    def __init__(self, changes: AdminChanges, sealer: Sealer, guard: Guard, collector: Collector) -> None:
        self._changes = changes
        self._db = changes.db
        self._sealer = sealer
        self._guard = guard
        self._collector = collector

    async def create(self, actor: Actor, tenant: TenantRef, new: NewWebhook) -> ChangedWebhook:
        is_refused = await self._guard.refuses(tenant.name, URL(new.url))
        settled = await present_end(self._db)

        async def change(tx: Transaction) -> Changed[Webhook]:
            if is_refused:
                raise _address_not_allowed()
            if await webhook_rows.lock_and_count(tx, tenant.id) >= _MOST_WEBHOOKS:
                raise RequestError(409, "too_many_webhooks", f"A tenant may have {_MOST_WEBHOOKS} webhooks.")
            webhook_id = new_id()
            columns = self._sealed(tenant, webhook_id, new.url, new.secret or new_secret())
            columns |= {"webhook_id": webhook_id, "events": new.events}
            return Changed(_shown(await webhook_rows.insert(tx, tenant.id, settled, columns)))

        arguments = with_fingerprint(self._sealer, tenant.id, new)
        webhook = await self._changes.make(actor, tenant, "webhook.create", arguments, Webhook, change)
        return await self._with_secret(tenant, webhook, new.secret is None)

    async def page(self, tenant: TenantRef, limit: int, cursor: str | None) -> Page[Webhook]:
        async with self._db.transaction(tenant.id) as tx:
            rows = await webhook_rows.page(tx, tenant.id, id_after(cursor), limit + 1)
        return Page[Webhook].of([_shown(row) for row in rows], limit, lambda last: name_cursor(str(last.id)))

    async def get(self, tenant: TenantRef, webhook_id: str) -> Webhook:
        async with self._db.transaction(tenant.id) as tx:
            return _shown(await _find(tx, tenant, webhook_id))

    async def update(self, actor: Actor, tenant: TenantRef, webhook_id: str, patch: WebhookPatch) -> ChangedWebhook:
        given = patch.model_fields_set
        for name in given & {"url", "events"}:
            if getattr(patch, name) is None:
                raise InvalidRequest(f"{name}: cannot be removed.")
        if patch.url and await self._guard.refuses(tenant.name, URL(patch.url)):
            raise _address_not_allowed()
        if patch.events:  # What has committed so far goes by the old list.
            await self._collector.catch_up(tenant.id)

        async def change(tx: Transaction) -> Changed[Webhook]:
            row = await _find(tx, tenant, webhook_id, lock=True)
            old = self._opened(tenant, row)
            url = patch.url or (old and old.url)
            secret = (patch.secret or new_secret()) if "secret" in given else old and old.secret
            if not (url and secret):
                raise RequestError(409, "credentials_lost", CREDENTIALS_LOST)
            if given & {"url", "secret"}:
                await deliveries.hasten(tx, tenant.id, row["id"])
            columns = self._sealed(tenant, row["id"], url, secret) | {"events": patch.events or row["events"]}
            return Changed(_shown(await webhook_rows.update(tx, tenant.id, row["id"], columns)))

        arguments = {"id": webhook_id} | with_fingerprint(self._sealer, tenant.id, patch)
        webhook = await self._changes.make(actor, tenant, "webhook.update", arguments, Webhook, change)
        return await self._with_secret(tenant, webhook, "secret" in given and patch.secret is None)

    async def delete(self, actor: Actor, tenant: TenantRef, webhook_id: str) -> None:
        async def change(tx: Transaction) -> Changed[Webhook]:
            row = await _find(tx, tenant, webhook_id, lock=True)
            await webhook_rows.mark_deleted(tx, tenant.id, row["id"])
            return Changed(_shown(row))

        await self._changes.make(actor, tenant, "webhook.delete", {"id": webhook_id}, Webhook, change)

    async def test(self, actor: Actor, tenant: TenantRef, webhook_id: str) -> Delivery:
        """Sends one event now, ahead of any backlog, and does not retry it."""
        to_send: list[tuple[Claimed, str]] = []  # A repeat of the request leaves it empty.

        async def change(tx: Transaction) -> Changed[_Test]:
            row = await _find(tx, tenant, webhook_id, lock=True)
            event = events.of_test(tenant.name, row["id"])
            new = NewDelivery(tenant.id, row["id"], event["id"], events.body_of(event))
            to_send.append((await deliveries.queue_claimed(tx, new, CLAIM), row["credentials"]))
            return Changed(_Test(event_id=event["id"]))

        test = await self._changes.make(actor, tenant, "webhook.test", {"id": webhook_id}, _Test, change)
        ended = [await Poster(self._guard, self._sealer).attempt(*each, may_retry=False) for each in to_send]
        async with self._db.transaction(tenant.id) as tx:
            await deliveries.record(tx, ended)
            row = await deliveries.find(tx, tenant.id, UUID(webhook_id), test.event_id)
        if row is None:
            raise _no_such_webhook()
        return _delivery(row)

    async def deliveries(
        self, tenant: TenantRef, webhook_id: str, status: DeliveryStatus | None, limit: int, cursor: str | None
    ) -> Page[Delivery]:
        async with self._db.transaction(tenant.id) as tx:
            webhook = await _find(tx, tenant, webhook_id)
            rows = await deliveries.page(tx, tenant.id, webhook["id"], status, id_after(cursor), limit + 1)
        return Page[Delivery].of([_delivery(row) for row in rows], limit, lambda last: name_cursor(str(last.id)))

    def _sealed(self, tenant: TenantRef, webhook_id: UUID, url: str, secret: str) -> dict[str, Any]:
        sealed = Credentials(url=url, secret=secret).sealed(self._sealer, tenant.id, owner_name(webhook_id))
        return {"url": without_credentials(URL(url)), "credentials": sealed}

    def _opened(self, tenant: TenantRef, row: Row) -> Credentials | None:
        return Credentials.opened(self._sealer, tenant.id, owner_name(row["id"]), row["credentials"])

    async def _with_secret(self, tenant: TenantRef, webhook: Webhook, generated: bool) -> ChangedWebhook:
        """The secret comes from the row, so that a repeat shows the same one although no retry record holds it."""
        secret = None
        if generated:
            async with self._db.transaction(tenant.id) as tx:
                row = await webhook_rows.find(tx, tenant.id, webhook.id)
            if row and row["updated_at"] == webhook.updated_at and (credentials := self._opened(tenant, row)):
                secret = credentials.secret
        return ChangedWebhook(**dict(webhook), secret=secret)


async def _find(tx: Transaction, tenant: TenantRef, webhook_id: str, *, lock: bool = False) -> Row:
    if (wanted := parse_id(webhook_id)) and (row := await webhook_rows.find(tx, tenant.id, wanted, lock=lock)):
        return row
    raise _no_such_webhook()


def _no_such_webhook() -> RequestError:
    return RequestError(404, "webhook_not_found", "There is no such webhook.")


def _address_not_allowed() -> RequestError:
    return RequestError(422, "address_not_allowed", f"url: the receiver {AddressNotAllowed()}.")


def _shown(row: Row) -> Webhook:
    return Webhook.model_validate(dict(row))


def _delivery(row: Row) -> Delivery:
    return Delivery.model_validate(dict(row) | row["body"])

"""The admin routes: tenants, workspaces, keys, providers and webhooks."""

from datetime import datetime
from typing import Literal, Unpack

from toolkeep.client import types as t
from toolkeep.client.binding import paged, single
from toolkeep.client.requests import Request
from toolkeep.client.routes import admin_path, once, url_path


class Administration:
    @single
    def create_tenant(self, tenant: str, **fields: Unpack[t.TenantFields]) -> Request[t.Tenant]:
        return Request("POST", admin_path(), {"id": tenant, **fields}, headers=once())

    @paged
    def list_tenants(self) -> Request[t.Tenant]:
        return Request("GET", admin_path())

    @single
    def get_tenant(self, tenant: str) -> Request[t.Tenant]:
        return Request("GET", admin_path(tenant))

    @single
    def update_tenant(self, tenant: str, **fields: Unpack[t.TenantChanges]) -> Request[t.Tenant]:
        """A merge patch: what is left out stays, and None restores a default."""
        return Request("PATCH", admin_path(tenant), fields)

    @single
    def delete_tenant(self, tenant: str) -> Request[None]:
        return Request("DELETE", admin_path(tenant), read=lambda _: None)

    @single
    def create_workspace(self, tenant: str, name: str, **fields: Unpack[t.WorkspaceFields]) -> Request[t.Workspace]:
        return Request("POST", admin_path(tenant, "workspaces"), {"name": name, **fields}, headers=once())

    @single
    def fork_workspace(
        self,
        tenant: str,
        source: str,
        name: str,
        *,
        at: datetime | str | None = None,
        **fields: Unpack[t.WorkspaceFields],
    ) -> Request[t.Workspace]:
        """A new workspace with the source's files, now or `at` a time, and by default its policy, quota and mounts."""
        body = {"name": name, "from_workspace": source, **fields} | ({"at": at} if at else {})
        return Request("POST", admin_path(tenant, "workspaces"), body, headers=once())

    @paged
    def list_workspaces(self, tenant: str) -> Request[t.Workspace]:
        return Request("GET", admin_path(tenant, "workspaces"))

    @single
    def get_workspace(self, tenant: str, name: str) -> Request[t.Workspace]:
        return Request("GET", admin_path(tenant, "workspaces", name))

    @single
    def update_workspace(self, tenant: str, name: str, **fields: Unpack[t.WorkspaceFields]) -> Request[t.Workspace]:
        """A merge patch: what is left out stays, and None restores a default."""
        return Request("PATCH", admin_path(tenant, "workspaces", name), fields)

    @single
    def delete_workspace(self, tenant: str, name: str) -> Request[None]:
        return Request("DELETE", admin_path(tenant, "workspaces", name), read=lambda _: None)

    @single
    def check_workspace(self, tenant: str, name: str) -> Request[t.CheckReport]:
        """Compares every kept version with its hash, and the usage with the files, however long that takes."""
        return Request("POST", admin_path(tenant, "workspaces", name, "check"), untimed=True)

    @single
    def create_key(self, tenant: str, **fields: Unpack[t.KeyFields]) -> Request[t.CreatedKey]:
        return Request("POST", admin_path(tenant, "keys"), fields, headers=once())

    @paged
    def list_keys(self, tenant: str) -> Request[t.Key]:
        return Request("GET", admin_path(tenant, "keys"))

    @single
    def revoke_key(self, tenant: str, key_id: str) -> Request[None]:
        return Request("DELETE", admin_path(tenant, "keys", key_id))

    @single
    def create_token(self, subject: str, **fields: Unpack[t.TokenFields]) -> Request[t.CreatedToken]:
        """With a key: a short-lived token for one person, which only narrows that key."""
        return Request("POST", "/v1/tokens", {"subject": subject, **fields})

    @single
    def create_provider(
        self, tenant: str, name: str, *, type: Literal["mcp", "webhook"], **fields: Unpack[t.ProviderFields]
    ) -> Request[t.ChangedProvider]:
        """A webhook that is given no `secret` gets one, which only this result shows."""
        return Request("POST", admin_path(tenant, "providers"), {"name": name, "type": type, **fields}, headers=once())

    @paged
    def list_providers(self, tenant: str) -> Request[t.Provider]:
        return Request("GET", admin_path(tenant, "providers"))

    @single
    def get_provider(self, tenant: str, name: str) -> Request[t.Provider]:
        return Request("GET", admin_path(tenant, "providers", name))

    @single
    def update_provider(self, tenant: str, name: str, **fields: Unpack[t.ProviderFields]) -> Request[t.ChangedProvider]:
        """A merge patch: a header that is None is removed, and `secret=None` generates a new one."""
        return Request("PATCH", admin_path(tenant, "providers", name), fields)

    @single
    def refresh_provider(self, tenant: str, name: str) -> Request[t.Provider]:
        """Asks an MCP server for its tools again."""
        return Request("POST", admin_path(tenant, "providers", name, "refresh"), headers=once())

    @single
    def delete_provider(self, tenant: str, name: str) -> Request[None]:
        return Request("DELETE", admin_path(tenant, "providers", name))

    @single
    def create_webhook(self, tenant: str, **fields: Unpack[t.WebhookFields]) -> Request[t.ChangedWebhook]:
        """Needs `url` and `events`. If it is given no `secret` it gets one, which only this result shows."""
        return Request("POST", admin_path(tenant, "webhooks"), fields, headers=once())

    @paged
    def list_webhooks(self, tenant: str) -> Request[t.Webhook]:
        return Request("GET", admin_path(tenant, "webhooks"))

    @single
    def get_webhook(self, tenant: str, webhook_id: str) -> Request[t.Webhook]:
        return Request("GET", admin_path(tenant, "webhooks", webhook_id))

    @single
    def update_webhook(
        self, tenant: str, webhook_id: str, **fields: Unpack[t.WebhookFields]
    ) -> Request[t.ChangedWebhook]:
        """What is left out stays, and `secret=None` generates a new one."""
        return Request("PATCH", admin_path(tenant, "webhooks", webhook_id), fields)

    @single
    def test_webhook(self, tenant: str, webhook_id: str) -> Request[t.Delivery]:
        """Sends a `webhook.test` event once. The result's `status` says whether the receiver took it."""
        return Request("POST", admin_path(tenant, "webhooks", webhook_id, "test"), headers=once())

    @paged
    def list_deliveries(
        self, tenant: str, webhook_id: str, *, status: t.DeliveryStatus | None = None
    ) -> Request[t.Delivery]:
        """Newest first."""
        return Request("GET", admin_path(tenant, "webhooks", webhook_id, "deliveries"), params={"status": status})

    @single
    def delete_webhook(self, tenant: str, webhook_id: str) -> Request[None]:
        return Request("DELETE", admin_path(tenant, "webhooks", webhook_id))

    @single
    def erase(self, *, dry_run: bool = False, **selector: Unpack[t.ErasureSelector]) -> Request[t.Erasure]:
        """Starts an erasure, which cannot be undone. `get_erasure` says when it has ended."""
        return Request("POST", "/v1/erasures", {"dry_run": dry_run, **selector}, headers=once())

    @single
    def get_erasure(self, erasure_id: str) -> Request[t.Erasure]:
        return Request("GET", url_path("v1", "erasures", erasure_id))

    @paged
    def list_erasures(self) -> Request[t.Erasure]:
        """Newest first."""
        return Request("GET", "/v1/erasures")

"""What the routes call."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from typing import Any

from starlette.responses import Response
from starlette.types import Scope

from toolkeep.approvals.inbox import Inbox
from toolkeep.audit.export import AuditExports
from toolkeep.audit.proofs import AuditProofs
from toolkeep.audit.reader import AuditReader
from toolkeep.audit.statistics import AuditStatistics
from toolkeep.audit.usage import Usage
from toolkeep.core.calls import Call, CallResult
from toolkeep.erasure.requests import Erasures
from toolkeep.execution.executor import Executor
from toolkeep.execution.storage import Storage
from toolkeep.history.diffs import Diffs
from toolkeep.moving.exporting import Exporter
from toolkeep.moving.importing import Importer
from toolkeep.oidc.code_flow import CodeFlow
from toolkeep.remote.providers import Providers
from toolkeep.tenants.access import Authenticator
from toolkeep.tenants.changes import AdminChanges
from toolkeep.tenants.keys import Keys
from toolkeep.tenants.leases import Leases
from toolkeep.tenants.tenants import Tenants
from toolkeep.tenants.tokens import Tokens
from toolkeep.tenants.trust import Trusts
from toolkeep.tenants.workspaces import Workspaces
from toolkeep.toolkit.definitions import ToolDefinition
from toolkeep.toolkit.registry import Catalog
from toolkeep.transfers.links import Links
from toolkeep.webhooks.subscriptions import Webhooks

McpDoor = Callable[
    [Scope, Any, Callable[[], Awaitable[list[ToolDefinition]]], Callable[[Call], Awaitable[CallResult]]],
    Awaitable[Response],
]
"""Answers one JSON-RPC message, given a way to list the tools on offer and one to run a call."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Services:
    storage: Storage
    authenticator: Authenticator
    catalog: Catalog
    executor: Executor
    audit: AuditReader
    audit_proofs: AuditProofs
    audit_exports: AuditExports
    audit_statistics: AuditStatistics
    usage: Usage
    erasures: Erasures
    admin: AdminChanges
    tenants: Tenants
    exporter: Exporter
    importer: Importer
    workspaces: Workspaces
    keys: Keys
    trusts: Trusts
    sign_on: CodeFlow | None
    tokens: Tokens
    leases: Leases
    links: Links
    inbox: Inbox
    diffs: Diffs
    providers: Providers
    webhooks: Webhooks
    mcp: McpDoor
    allowed_origins: Collection[str]
    public_url: str | None
    scrapers: Collection[bytes]
    """The hashes of the tokens that may read the metrics."""
    wake_purge: Callable[[], None]

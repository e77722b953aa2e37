"""The providers' rows."""

from typing import Any

import sqlalchemy as sa

from toolkeep.core.access import TenantRef
from toolkeep.core.errors import RequestError
from toolkeep.core.ids import is_name, new_id
from toolkeep.remote.models import Provider, ToolSpec
from toolkeep.store.database import Row, Transaction
from toolkeep.store.tables import providers, tenants


class NoSuchProvider(RequestError):
    def __init__(self) -> None:
        super().__init__(404, "provider_not_found", "There is no such provider.")


def all_of(tenant: TenantRef) -> sa.Select[Any]:
    return sa.select(providers).filter_by(tenant_id=tenant.id).order_by(providers.c.name)


async def find(tx: Transaction, tenant: TenantRef, name: str) -> Row:
    if is_name(name) and (row := await tx.row(all_of(tenant).where(providers.c.name == name))):
        return row
    raise NoSuchProvider


async def note_change(tx: Transaction, tenant: TenantRef) -> None:
    """Makes every process load the tenant's providers again, on its very next request."""
    await tx.execute(tenants.update().filter_by(tenant_id=tenant.id).values(providers_revision=new_id()))


def tools_of(row: Row) -> list[ToolSpec]:
    """The row keeps an MCP server's hints as they came, so that trust can change without asking it again."""
    believed = row["type"] == "webhook" or row["trust_hints"]
    return [ToolSpec(**tool | {"read_only": believed and tool["read_only"]}) for tool in row["tools"]]


def shown(row: Row) -> Provider:
    return Provider.model_validate(dict(row) | {"tools": tools_of(row)})

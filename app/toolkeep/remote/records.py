"""The providers' rows."""

from toolkeep.core.access import TenantRef
from toolkeep.core.errors import RequestError
from toolkeep.core.ids import is_name, new_id
from toolkeep.remote.models import Provider, ToolSpec
from toolkeep.store import providers as provider_rows
from toolkeep.store import tenants as tenant_rows
from toolkeep.store.database import Row, Transaction


class NoSuchProvider(RequestError):
    def __init__(self) -> None:
        super().__init__(404, "provider_not_found", "There is no such provider.")


async def find(tx: Transaction, tenant: TenantRef, name: str) -> Row:
    if is_name(name) and (row := await provider_rows.find(tx, tenant.id, name)):
        return row
    raise NoSuchProvider


async def note_change(tx: Transaction, tenant: TenantRef) -> None:
    """Makes every process load the tenant's providers again, on its very next request."""
    await tenant_rows.update(tx, tenant.id, {"providers_revision": new_id()})


def tools_of(row: Row) -> list[ToolSpec]:
    """The row keeps an MCP server's hints as they came, so that trust can change without asking it again."""
    believed = row["type"] == "webhook" or row["trust_hints"]
    return [ToolSpec(**tool | {"read_only": believed and tool["read_only"]}) for tool in row["tools"]]


def shown(row: Row) -> Provider:
    return Provider.model_validate(dict(row) | {"tools": tools_of(row)})

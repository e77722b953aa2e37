"""Refuses growth that would take a workspace over its quota, or a tenant over its `max_stored_bytes`."""

from dataclasses import dataclass

from toolkeep.core.access import TenantRef
from toolkeep.core.errors import ToolError
from toolkeep.store.database import Transaction
from toolkeep.store.usage import lock_stored_bytes


@dataclass(frozen=True, slots=True)
class Usage:
    used_bytes: int
    used_files: int
    max_bytes: int
    max_files: int


def check_quota(usage: Usage, growth: tuple[int, int]) -> None:
    """`growth` is in bytes and files. A workspace that is over its quota can still shrink."""
    for unit, more, used, most in (
        ("bytes", growth[0], usage.used_bytes, usage.max_bytes),
        ("files", growth[1], usage.used_files, usage.max_files),
    ):
        if more > 0 and used + more > most:
            raise over_quota(unit, most)


async def check_stored(tx: Transaction, tenant: TenantRef, more_bytes: int) -> None:
    """Under `max_stored_bytes`, a tenant's growing changes take turns, in whichever workspace they are."""
    most = tenant.settings.max_stored_bytes
    if most is not None and more_bytes > 0 and await lock_stored_bytes(tx, tenant.id) + more_bytes > most:
        raise over_quota("stored_bytes", most)


def over_quota(unit: str, most: int) -> ToolError:
    message = f"This would take the workspace over its quota of {most} {unit} (max_{unit}). Delete something first."
    if unit == "stored_bytes":
        message = (
            f"This would take the tenant over its limit of {most} bytes (max_stored_bytes). That counts old versions "
            "and every workspace, so deleting a file does not help: tell the operator."
        )
    return ToolError("quota_exceeded", message)

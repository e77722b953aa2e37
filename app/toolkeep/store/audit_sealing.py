"""The sealer's two statements. Each serves many tenants, through a function that binds itself to one after another."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from uuid import UUID

import orjson

from toolkeep.store.audit_rows import FIELDS, JSON_FIELDS, ROW_FORMAT
from toolkeep.store.database import Row, Transaction

_CLAIM = f"""
    SELECT {", ".join(f"{name}::text" if name in JSON_FIELDS else name for name in FIELDS)},
           seq, mac, is_copy, head_position, head_hash
    FROM claim_unsealed_rows_v1($1, $2, $3, $4)
"""


class NewCheckpoint(NamedTuple):
    signed: Mapping[str, Any]
    """The columns up to `signature`."""
    entries: bytes
    through_seq: int


async def claim(tx: Transaction, tenant_ids: Sequence[UUID], settled: int, *, each: int, enough: int) -> list[Row]:
    """Locks the tenants' chains in turn, and returns up to `each` of each one's unsealed rows, in sequence.

    It stops after the tenant whose rows bring the total to `enough`, and passes over one that is deleted or whose chain
    is locked. Rows have the columns of `audit_rows.with_macs_between`, and the `head_position` and `head_hash` of their
    tenant's last checkpoint, if it has one.
    """
    return await tx.rows(_CLAIM, tenant_ids, settled, each, enough)


async def add_checkpoints(tx: Transaction, checkpoints: Sequence[NewCheckpoint]) -> None:
    """Stores checkpoints of rows that this transaction has claimed, and adds those rows to the sums."""
    rows = [
        {
            **each.signed,
            "entries": f"\\x{each.entries.hex()}",
            "through_seq": each.through_seq,
            "row_format": ROW_FORMAT,
        }
        for each in checkpoints
    ]
    await tx.execute("SELECT add_checkpoints_v1($1::text::json)", orjson.dumps(rows, default=str).decode())

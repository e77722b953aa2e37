"""Gives rows their time and MAC, as the last step before they are written."""

from collections.abc import Mapping, Sequence
from typing import Any

from toolkeep.audit.checkpoints import digest_of, now, row_mac
from toolkeep.audit.events import Event, to_row
from toolkeep.audit.records import record
from toolkeep.core.limits import Limits
from toolkeep.store.audit_log import insert_rows
from toolkeep.store.database import Transaction


def signed(rows: Sequence[Mapping[str, Any]], key: bytes) -> list[tuple[Any, ...]]:
    """Rows made by `to_row`, in the order of the type `audit_row_v1`. The MAC vouches for one until it is sealed."""
    assert key, "the database was opened without the key for audit rows"
    made = []
    for row in rows:
        values = {**row, "time": now()}
        terms = values.pop("terms")
        made.append((*values.values(), terms, row_mac(key, digest_of(record(values)))))
    return made


def signed_rows(events: Sequence[Event], *, limits: Limits, key: bytes) -> list[tuple[Any, ...]]:
    return signed([to_row(event, limits) for event in events], key)


async def append(tx: Transaction, rows: Sequence[Mapping[str, Any]]) -> None:
    """For a change that has a transaction of its own. The rows of calls are part of their commit plans."""
    await insert_rows(tx, signed(rows, tx.audit_key))

"""A row's record: the line of JSON that is hashed, and that an export holds byte for byte.

The JSON columns go into it as the text that Postgres keeps, and are never parsed. So no number, key order or
escape in them can come back spelled differently.
"""

from collections.abc import Mapping
from typing import Any

import orjson
import sqlalchemy as sa

from toolkeep.store.database import Row
from toolkeep.store.tables import audit_events

# Logs outlive releases: a change here makes every earlier row fail verification.
FIELDS = (
    *("id", "time", "type", "tenant", "tenant_id", "workspace", "workspace_id", "key_id"),
    *("session_id", "turn_id", "call_id", "parent_id", "tool"),
    *("arguments", "arguments_bytes", "arguments_sha256", "arguments_truncated"),
    *("result", "result_bytes", "result_sha256", "result_truncated"),
    *("call_hash", "status", "error_kind", "error", "effects", "effects_total"),
    *("committed", "dry_run", "replayed", "replay_of", "approval_id", "request_id", "labels", "duration_ms"),
)
JSON_FIELDS = ("arguments", "result", "error", "effects", "labels")

STORED = [
    *(
        sa.cast(column, sa.Text).label(column.name) if column.name in JSON_FIELDS else column
        for column in audit_events.c[FIELDS]
    ),
    audit_events.c.seq,
]
"""The columns that `stored_record` needs, and the row's place."""


def record(values: Mapping[str, Any]) -> bytes:
    """`values` has exactly `FIELDS`, in order, with fragments for the JSON ones."""
    return orjson.dumps(values, default=str, option=orjson.OPT_UTC_Z)  # asyncpg has a UUID class of its own.


def stored_record(row: Row) -> bytes:
    values = dict(zip(FIELDS, row, strict=False))
    for name in JSON_FIELDS:
        if values[name] is not None:
            values[name] = orjson.Fragment(values[name])
    return record(values)

"""A row's record: the line of JSON that is hashed, and that an export holds byte for byte.

The JSON columns go into it as the text that Postgres keeps, and are never parsed. So no number, key order or
escape in them can come back spelled differently.
"""

from typing import Any

import orjson

from toolkeep.store.audit_rows import ADDED_FIELDS, FIELDS, JSON_FIELDS
from toolkeep.store.database import Row

__all__ = ["FIELDS", "JSON_FIELDS", "record", "stored_record"]


def record(values: dict[str, Any]) -> bytes:
    """`values` has exactly `FIELDS`, in order, with fragments for the JSON ones. It loses those that are left out."""
    for name in ADDED_FIELDS:
        if values[name] is None:
            del values[name]
    return orjson.dumps(values, default=str, option=orjson.OPT_UTC_Z)  # asyncpg has a UUID class of its own.


def stored_record(row: Row) -> bytes:
    """`row` starts with the columns of `audit_rows.STORED`."""
    values = dict(zip(FIELDS, row, strict=False))
    for name in JSON_FIELDS:
        if values[name] is not None:
            values[name] = orjson.Fragment(values[name])
    return record(values)

"""A row's record: the line of JSON that is hashed, and that an export holds byte for byte.

The JSON columns go into it as the text that Postgres keeps, and are never parsed. So no number, key order or
escape in them can come back spelled differently.
"""

from collections.abc import Mapping
from typing import Any

import orjson

from toolkeep.audit.erased import line_with
from toolkeep.store.audit_rows import ADDED_FIELDS, FIELDS, JSON_FIELDS
from toolkeep.store.database import Row

__all__ = ["FIELDS", "JSON_FIELDS", "exported_line", "record", "record_of", "stored_record"]


def record(values: dict[str, Any]) -> bytes:
    """`values` has exactly `FIELDS`, in order, with fragments for the JSON ones. It loses those that are left out."""
    for name in ADDED_FIELDS:
        if values[name] is None:
            del values[name]
    return orjson.dumps(values, default=str, option=orjson.OPT_UTC_Z)  # asyncpg has a UUID class of its own.


def stored_record(row: Row) -> bytes:
    """`row` starts with the columns of `audit_rows.STORED`."""
    return _of_texts(dict(zip(FIELDS, row, strict=False)))


def record_of(stored: Mapping[str, Any]) -> bytes:
    """As `stored_record`, for columns that are given by name."""
    return _of_texts({name: stored[name] for name in FIELDS})


def exported_line(row: Row) -> bytes:
    """The record and, if the row has been erased, the proofs of that."""
    return line_with(stored_record(row), row["erased"])


def _of_texts(values: dict[str, Any]) -> bytes:
    for name in JSON_FIELDS:
        if values[name] is not None:
            values[name] = orjson.Fragment(values[name])
    return record(values)

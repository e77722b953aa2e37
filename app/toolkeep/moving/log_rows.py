"""Audit rows that were not sealed yet when they were exported.

Their MACs mean nothing under another secret key. So the export says whether each was genuine, and the import gives
those a new MAC. The others get none, and are sealed as forged, as they would have been where they came from.
"""

from collections.abc import Mapping
from typing import Any

import orjson

from toolkeep.audit.checkpoints import digest_of
from toolkeep.audit.records import FIELDS, JSON_FIELDS, record


def digest_of_row(row: Mapping[str, Any]) -> bytes:
    """`row` has the log's `FIELDS`, with the JSON ones as text."""
    values = {name: row[name] for name in FIELDS}
    values |= {name: orjson.Fragment(row[name]) for name in JSON_FIELDS if row[name] is not None}
    return digest_of(record(values))

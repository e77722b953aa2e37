"""Finds the undos that have taken back some rows' changes.

An undo's row is recognised by the hash of its arguments, which the log has even where it keeps no payloads.
"""

from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime
from itertools import product
from typing import Any
from uuid import UUID

from toolkeep.audit.models import AuditRow
from toolkeep.core.hashing import sha256
from toolkeep.core.json_values import canonical_json

FindUndos = Callable[[set[str], datetime], Awaitable[list[AuditRow]]]
"""Returns the undos since a time whose arguments have one of the hashes, oldest first."""

_MOST_REDOS = 10


async def undos_in_force(rows: Sequence[AuditRow], find: FindUndos, depth: int = 0) -> dict[UUID, AuditRow]:
    """For each row whose change is taken back, the first undo that covers it and has not been undone itself."""
    changed = [row for row in rows if row.committed and row.type != "admin" and row.parent_id is None]
    if not changed or depth > _MOST_REDOS:
        return {}
    hashes = {row.id: _hashes_of_undos(row) for row in changed}
    undos = await find(set().union(*hashes.values()), min(row.time for row in changed))
    redone = await undos_in_force(undos, find, depth + 1)
    found: dict[UUID, AuditRow] = {}
    for undo, row in product(undos, changed):
        if undo.arguments_sha256 in hashes[row.id] and undo.id not in redone and _reaches(undo, row):
            found.setdefault(row.id, undo)
    return found


def _hashes_of_undos(row: AuditRow) -> set[str]:
    """Of each way to ask for an undo that covers the row."""
    spans: list[dict[str, Any]] = [{"audit_id": str(row.id)}]
    if row.session_id:
        spans += [{"session_id": row.session_id}, {"session_id": row.session_id, "turn_id": row.turn_id}]
    ways = product(spans, [{}, {"subject": row.subject}], [{}, {"force": True}])
    return {sha256(canonical_json(span | whose | force)).hex() for span, whose, force in ways}


def _reaches(undo: AuditRow, row: AuditRow) -> bool:
    """A token's undo takes back only its own subject's changes."""
    is_by_token = undo.key_id is not None and undo.subject is not None
    is_same_place = (undo.tenant, undo.workspace) == (row.tenant, row.workspace)
    return is_same_place and undo.time > row.time and (not is_by_token or undo.subject == row.subject)

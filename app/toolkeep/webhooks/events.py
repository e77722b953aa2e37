"""What each type of event says. It holds IDs, names and paths, and nothing that could quote content."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import accumulate
from typing import Any, TypedDict
from uuid import UUID

import orjson

from toolkeep.core.ids import new_id
from toolkeep.core.limits import KIB
from toolkeep.store.database import Row
from toolkeep.text.secrets import mask_text

MOST_PATHS = 100
_MOST_PATH_BYTES = 16 * KIB
_TOOL_NAME = re.compile(r"[A-Za-z0-9_.-]{1,128}")
_WHO_AND_WHERE = ("workspace", "key_id", "subject", "session_id", "turn_id", "call_id")


class Event(TypedDict):
    id: UUID
    type: str
    time: datetime
    tenant: str
    data: dict[str, Any]


def body_of(event: Event) -> str:
    """asyncpg has a UUID class of its own, which `str` spells as any other."""
    return orjson.dumps(event, default=str, option=orjson.OPT_UTC_Z).decode()


def of_test(tenant: str, webhook_id: UUID) -> Event:
    data = {"webhook_id": webhook_id}
    return Event(id=new_id(), type="webhook.test", time=datetime.now(UTC), tenant=tenant, data=data)


def of_change(row: Row, changed: Row) -> Event:
    """For one of `notable_rows`, with its entry of `changed_paths`."""
    return _of_audit_row(row, "files.changed", {"tool": row["tool"], **_paths(changed)})


def of_refusal(row: Row) -> Event:
    # A model may put any text for a tool's name. The row of a refused request has its route there.
    tool = row["tool"] if row["type"] == "request" or _TOOL_NAME.fullmatch(row["tool"]) else None
    refusal = {"tool": tool, "parent_id": row["parent_id"], "kind": row["error_kind"], "code": row["error_code"]}
    return _of_audit_row(row, "call.refused", refusal)


def of_approval(row: Row) -> Iterator[Event]:
    """Its request, its end or both, for one of `announce_approvals`."""
    data = {"approval_id": row["approval_id"], **{name: row[name] for name in (*_WHO_AND_WHERE, "tool")}}
    if row["announced_before"] == "nothing":
        asked = data | {"expires_at": row["expires_at"]}
        yield Event(id=new_id(), type="approval.pending", time=row["created_at"], tenant=row["tenant"], data=asked)
    if row["outcome"] != "pending":
        ended = data | {"status": row["outcome"], **{name: row[name] for name in ("decided_by", "decided_by_subject")}}
        yield Event(id=new_id(), type="approval.decided", time=row["ended_at"], tenant=row["tenant"], data=ended)


def _of_audit_row(row: Row, event_type: str, details: dict[str, Any]) -> Event:
    data = {"audit_id": row["id"], **{name: row[name] for name in _WHO_AND_WHERE}, **details}
    return Event(id=row["id"], type=event_type, time=row["time"], tenant=row["tenant"], data=data)


def _paths(row: Row) -> dict[str, Any]:
    if row["paths"]:
        is_deleted, total = dict(zip(row["paths"], row["are_deleted"], strict=True)), row["paths_total"]
    else:
        is_deleted = _from_effects(row["effects"])
        total = len(is_deleted)
    paths = sorted(is_deleted)[:MOST_PATHS]
    sizes = accumulate(len(path.encode()) for path in paths)
    paths = [path for path, so_far in zip(paths, sizes, strict=True) if so_far <= _MOST_PATH_BYTES]
    return {
        "paths": [mask_text(path) for path in paths],  # As in the log.
        "deleted": [mask_text(path) for path in paths if is_deleted[path]],
        "paths_total": total,
    }


def _from_effects(effects: list[dict[str, Any]]) -> dict[str, bool]:
    """Each changed path, and whether it was deleted. The row lists only the first effects, so the history is better."""
    changes = [each for each in effects if each["kind"] == "file" and each["op"] != "read"]
    moved_away = {each["from_path"]: True for each in changes if "from_path" in each}
    return moved_away | {each["path"]: each["op"] == "delete" for each in changes}

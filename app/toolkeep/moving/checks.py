"""Reads the rows of an export, and holds them to what the service would have written itself."""

import json
import re
from collections.abc import Callable
from typing import Any, get_args

import msgspec
from pydantic import TypeAdapter, ValidationError

from toolkeep.approvals.inbox import ApprovalStatus
from toolkeep.audit.models import AuditRow
from toolkeep.audit.records import JSON_FIELDS
from toolkeep.core.access import Backend, Scope
from toolkeep.core.errors import ToolError, quote
from toolkeep.core.ids import is_name
from toolkeep.core.limits import ANY_INSTALLATION
from toolkeep.core.paths import file_path
from toolkeep.core.policy import Policy
from toolkeep.erasure.models import ErasureCounts, SelectorKind
from toolkeep.moving.frames import Damaged, TooNew
from toolkeep.remote.models import ToolSpec
from toolkeep.store.moved_tables import CARRIED, TENANT, MovedTable
from toolkeep.tenants.models import NewTenant, Retention, TenantLimits
from toolkeep.tenants.trust import StoredTrust

Values = dict[str, Any]

_TABLES = {moved.name.encode(): moved for moved in CARRIED}
_MOST_ROWS = 1000
_NUL_IN_JSON = re.compile(r"(?<!\\)(?:\\\\)*+\\u0000")
_TOOLS = TypeAdapter(list[ToolSpec])


def rows_in(payload: bytes) -> tuple[MovedTable, list[Values]]:
    name, *lines = payload.removesuffix(b"\n").split(b"\n", _MOST_ROWS)
    if name not in _TABLES:
        raise TooNew(f"it has the table {quote(name[:100].decode(errors='replace'))}")
    return _TABLES[name], [_checked(_TABLES[name], line) for line in lines]


def settings_in(settings: Values) -> Values:
    return _checked(TENANT, json.dumps(settings).encode())


def _checked(moved: MovedTable, line: bytes) -> Values:
    try:
        row = msgspec.structs.asdict(msgspec.json.decode(line, type=moved.row_type))
        _require(row.get("backend", "s3") in get_args(Backend), "its backend is unknown")
        if check := _CHECKS.get(moved.name):
            check(row)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        if fault["type"] == "extra_forbidden":
            raise TooNew(f"a row of {moved.name} has the setting {quote(place)}") from None
        raise Damaged(f"in a row of {moved.name}, {quote(place)}: {fault['msg']}") from None
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        if str(error).startswith("Object contains unknown field"):
            raise TooNew(f"a row of {moved.name} has the column {quote(str(error).split('`')[1])}") from None
        raise Damaged(f"in a row of {moved.name}, {str(error)[:200]}") from None
    return row


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def _require_path(path: str) -> None:
    try:
        _require(file_path(path, ANY_INSTALLATION) == path, f"{quote(path)} is not a path as they are stored")
    except ToolError as error:
        raise ValueError(error.info.message) from None


def _check_tenant(row: Values) -> None:
    _require(1 < row["created_at"].year < 9999, "its time is out of range")
    NewTenant(
        id=row["slug"],
        name=row["name"],
        limits=TenantLimits(**{name: row[name] for name in TenantLimits.model_fields}),
        retention=Retention(**{name: row[name] for name in Retention.model_fields}),
        audit_payloads=row["audit_payloads"],
    )


def _check_workspace(row: Values) -> None:
    _require(is_name(row["name"]), "its name is not valid")
    Policy.model_validate_json(row["policy"])


def _check_key(row: Values) -> None:
    _require(set(row["scopes"]) <= set(get_args(Scope)), "a scope is unknown")
    Policy.model_validate_json(row["policy"])
    if row["trusts"] is not None:
        StoredTrust.model_validate_json(row["trusts"])


def _check_provider(row: Values) -> None:
    _require(is_name(row["name"]) and row["type"] in ("mcp", "webhook"), "its name or its type is not valid")
    _TOOLS.validate_json(row["tools"])


def _check_audit_row(row: Values) -> None:
    """Jobs and the operator's lists read many tenants' rows at once, so one odd row would fail them all."""
    texts = {name: row[name] for name in JSON_FIELDS if row[name] is not None}
    _require(not any("\\u0000" in text and _NUL_IN_JSON.search(text) for text in texts.values()), "it holds a NUL")
    values = {name: msgspec.json.decode(text) for name, text in texts.items()}
    AuditRow.model_validate(row | values | {"tenant": "", "erased": row["erased"] is not None})
    _require(0 <= row["duration_ms"] < 2**40, "its duration is out of range")


def _check_erasure(row: Values) -> None:
    _require(row["status"] in ("done", "failed"), "it has not ended")
    _require(row["selector"] in get_args(SelectorKind), "its selector is unknown")
    ErasureCounts.model_validate_json(row["counts"])
    msgspec.json.decode(row["live_paths"], type=dict[str, list[str]])


_CHECKS: dict[str, Callable[[Values], None]] = {
    "tenants": _check_tenant,
    "workspaces": _check_workspace,
    "api_keys": _check_key,
    "providers": _check_provider,
    "audit_events": _check_audit_row,
    "approvals": lambda row: _require(row["status"] in get_args(ApprovalStatus), "its status is unknown"),
    "erasures": _check_erasure,
    "mounts": lambda row: _require_path(row["at"]),
    "file_versions": lambda row: _require_path(row["path"]),
}

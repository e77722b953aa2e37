"""An event, and the row that it becomes: masked, cut to size and safe for Postgres."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, Literal
from uuid import UUID

import stringzilla
from msgspec import Struct
from orjson import Fragment

from toolkeep.core.access import TenantRef
from toolkeep.core.calls import AnyEffect, Origin, ProcessEffect
from toolkeep.core.errors import ErrorInfo
from toolkeep.core.hashing import sha256
from toolkeep.core.ids import new_id
from toolkeep.core.json_values import canonical_json, dump_json, map_strings, well_formed
from toolkeep.core.limits import Limits
from toolkeep.text.secrets import mask_json, mask_text, may_hold_secret
from toolkeep.text.shrinking import shrink

EventType = Literal["call", "file", "admin", "review", "request"]

_UNSTORABLE = (b"\\u0000", b"\\ud", b"NaN", b"Infinity")  # As canonical JSON spells them.
_LONGEST_TOOL = 256  # It must fit an index entry.
_TOOL_NAME = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_NO_LABELS = Fragment(b"{}")


class Event(Struct, frozen=True):
    type: EventType
    tenant: TenantRef
    origin: Origin
    tool: str
    id: UUID | None = None
    workspace_id: UUID | None = None
    workspace: str | None = None
    key_id: UUID | None = None
    call_id: str | None = None
    parent_id: UUID | None = None
    approval_id: UUID | None = None
    call_hash: str | None = None
    arguments: Any = None
    result: Any = None
    log_as: Mapping[str, str] | None = None
    """Strings of the result, each with the masked form that the row keeps in its place."""
    error: ErrorInfo | None = None
    effects: Sequence[AnyEffect] = ()
    effects_total: int = 0
    paths: Collection[str] = ()
    """Every path that was named or touched, even where `effects` leaves it out."""
    pending: bool = False
    committed: bool = False
    dry_run: bool = False
    replay_of: UUID | None = None
    duration_ms: float = 0
    size: int = 0
    """About how many bytes `to_row` has to go through."""


def path_term(path: str) -> bytes:
    return sha256(f"path:{path}".encode())[:16]


def label_term(name_and_value: str) -> bytes:
    return sha256(f"label:{name_and_value}".encode())[:16]


def to_row(event: Event, limits: Limits) -> dict[str, Any]:
    """The row's `records.FIELDS`, in order, and then its `terms`. `log.signed` sets the time."""
    origin, tool = event.origin, event.tool
    error = event.error.model_dump() if event.error else None
    effects: list[Any] = [each if isinstance(each, dict) else each.model_dump() for each in event.effects]
    # An admin row holds settings and no content, and is how an auditor learns that they changed.
    hash_only = event.tenant.settings.audit_payloads == "hash" and event.type != "admin"
    if hash_only:  # Messages, commands and whatever a model put for a tool's name can quote content too.
        error = error and error | {"message": _hashed(error["message"])}
        effects = [each | {"command": _hashed(each["command"])} if "command" in each else each for each in effects]
        tool = _hashed(tool) if event.type == "call" and error and not _TOOL_NAME.fullmatch(tool) else tool
    whole_arguments, whole_result = canonical_json(event.arguments), canonical_json(event.result)
    arguments, result = (None, None) if hash_only else (event.arguments, event.result)
    if log_as := event.log_as:
        result = map_strings(result, lambda text: log_as.get(text, text))
    values: list[Any] = [arguments, result, error, effects, dict(origin.labels)]
    # A file's effect holds only paths, which have been checked.
    is_checked = not (error or origin.labels or ProcessEffect in map(type, event.effects))
    if not is_checked or _may_be_unstorable(whole_arguments) or _may_be_unstorable(whole_result):
        values = _storable(values)
    # Masking comes first: a cut could leave part of a secret that no longer looks like one.
    arguments, result, error, effects, labels = values
    if may_hold_secret(arguments, result, error, labels, *effects):
        arguments, result, error, effects, labels = map(mask_json, values)
    kept_arguments, arguments_are_cut = _excerpt(arguments, limits)
    kept_result, result_is_cut = _excerpt(result, limits)
    return {
        "id": event.id or new_id(),
        "time": None,
        "type": event.type,
        "tenant": event.tenant.name,
        "tenant_id": event.tenant.id,
        "workspace": event.workspace,
        "workspace_id": event.workspace_id,
        "key_id": event.key_id,
        "session_id": origin.session_id,
        "turn_id": origin.turn_id,
        "call_id": event.call_id,
        "parent_id": event.parent_id,
        "tool": _safe_tool(tool[: 2 * _LONGEST_TOOL]),
        "arguments": kept_arguments,
        "arguments_bytes": len(whole_arguments),
        "arguments_sha256": sha256(whole_arguments).hex(),
        "arguments_truncated": event.arguments is not None if hash_only else arguments_are_cut,
        "result": kept_result,
        "result_bytes": len(whole_result),
        "result_sha256": sha256(whole_result).hex(),
        "result_truncated": event.result is not None if hash_only else result_is_cut,
        "call_hash": event.call_hash,
        "status": "error" if error else "pending" if event.pending else "ok",
        "error_kind": error["kind"] if error else None,
        "error": Fragment(dump_json(error)) if error else None,
        "effects": Fragment(dump_json(effects)),
        "effects_total": event.effects_total,
        "committed": event.committed,
        "dry_run": event.dry_run,
        "replayed": event.replay_of is not None,
        "replay_of": event.replay_of,
        "approval_id": event.approval_id,
        "request_id": origin.request_id,
        "labels": Fragment(dump_json(labels)) if labels else _NO_LABELS,
        # A float, as Postgres will return it, and one that needs no exponent, which JSON can spell in several ways.
        "duration_ms": round(float(event.duration_ms), 3),
        "subject": origin.subject,
        "terms": [*map(path_term, set(event.paths)), *map(label_term, set(map(":".join, origin.labels.items())))],
    }


def _excerpt(value: Any, limits: Limits) -> tuple[Fragment | None, bool]:
    """The value as its column keeps it, and whether it had to be cut."""
    if value is None:
        return None, False
    if len(text := dump_json(value)) <= limits.audit_payload_bytes:
        return Fragment(text), False
    return Fragment(dump_json(shrink(value, limits.audit_payload_bytes))), True


def _hashed(text: str) -> str:
    return f"sha256:{sha256(canonical_json(text)).hex()}"


@lru_cache(maxsize=1024)
def _safe_tool(name: str) -> str:
    return mask_text(_storable(name))[:_LONGEST_TOOL]


def _may_be_unstorable(canonical: bytes) -> bool:
    return any(map(partial(stringzilla.contains, canonical), _UNSTORABLE))


def _storable(value: Any) -> Any:
    """Postgres refuses NUL, lone surrogates and NaN, and the row must be written all the same."""
    if isinstance(value, str):
        return well_formed(value).replace("\0", "\N{SYMBOL FOR NULL}")
    if isinstance(value, dict):
        return {_storable(key): _storable(child) for key, child in value.items()}
    if isinstance(value, list):
        return [_storable(child) for child in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value

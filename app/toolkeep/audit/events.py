"""An event, and the row that it becomes: masked, cut to size and safe for Postgres."""

import hashlib
import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, Literal
from uuid import UUID

import stringzilla
from orjson import Fragment

from toolkeep.core.access import TenantRef
from toolkeep.core.calls import AnyEffect, Origin
from toolkeep.core.errors import ErrorInfo
from toolkeep.core.ids import new_id
from toolkeep.core.json_values import canonical_json, dump_json, map_strings, well_formed
from toolkeep.core.limits import Limits
from toolkeep.text.secrets import mask_json, mask_text
from toolkeep.text.shrinking import shrink

EventType = Literal["call", "file", "admin", "review", "request"]

_UNSTORABLE = (b"\\u0000", b"\\ud", b"NaN", b"Infinity")  # As canonical JSON spells them.
_LONGEST_TOOL = 256  # It must fit an index entry.
_TOOL_NAME = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_NO_EFFECTS, _NO_LABELS = Fragment(b"[]"), Fragment(b"{}")


@dataclass(slots=True, kw_only=True)
class Event:
    type: EventType
    tenant: TenantRef
    origin: Origin
    tool: str
    id: UUID = field(default_factory=new_id)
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


def path_term(path: str) -> bytes:
    return hashlib.sha256(f"path:{path}".encode()).digest()[:16]


def label_term(name_and_value: str) -> bytes:
    return hashlib.sha256(f"label:{name_and_value}".encode()).digest()[:16]


def to_row(event: Event, limits: Limits) -> dict[str, Any]:
    """The row's `records.FIELDS`, in order, and then its `terms`. `log.signed` sets the time."""
    origin, tool = event.origin, event.tool
    error = event.error.model_dump() if event.error else None
    effects = [effect.model_dump() for effect in event.effects]
    # An admin row holds settings and no content, and is how an auditor learns that they changed.
    hash_only = event.tenant.settings.audit_payloads == "hash" and event.type != "admin"
    if hash_only:  # Messages, commands and whatever a model put for a tool's name can quote content too.
        error = error and error | {"message": _hashed(error["message"])}
        effects = [each | {"command": _hashed(each["command"])} if "command" in each else each for each in effects]
        tool = _hashed(tool) if event.type == "call" and error and not _TOOL_NAME.fullmatch(tool) else tool
    return {
        "id": event.id,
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
        **_payload("arguments", event.arguments, limits, hash_only),
        **_payload("result", event.result, limits, hash_only, event.log_as),
        "call_hash": event.call_hash,
        "status": "error" if error else "pending" if event.pending else "ok",
        "error_kind": error["kind"] if error else None,
        "error": _safe_json(error) if error else None,
        "effects": _safe_json(effects) if effects else _NO_EFFECTS,
        "effects_total": event.effects_total,
        "committed": event.committed,
        "dry_run": event.dry_run,
        "replayed": event.replay_of is not None,
        "replay_of": event.replay_of,
        "approval_id": event.approval_id,
        "request_id": origin.request_id,
        "labels": _safe_json(origin.labels) if origin.labels else _NO_LABELS,
        # A float, as Postgres will return it, and one that needs no exponent, which JSON can spell in several ways.
        "duration_ms": round(float(event.duration_ms), 3),
        "terms": [
            *{path_term(path) for path in event.paths},
            *{label_term(f"{name}:{value}") for name, value in origin.labels.items()},
        ],
    }


def _payload(
    column: str, value: Any, limits: Limits, hash_only: bool, log_as: Mapping[str, str] | None = None
) -> dict[str, Any]:
    whole = canonical_json(value)
    kept, truncated = None, value is not None
    if value is not None and not hash_only:
        if log_as:
            value = map_strings(value, lambda text: log_as.get(text, text))
        # Masking comes first: a cut could leave part of a secret that no longer looks like one.
        safe = mask_json(_storable(value) if _may_be_unstorable(whole) else value)
        text = dump_json(safe)
        truncated = len(text) > limits.audit_payload_bytes
        kept = Fragment(dump_json(shrink(safe, limits.audit_payload_bytes)) if truncated else text)
    return {
        column: kept,
        f"{column}_bytes": len(whole),
        f"{column}_sha256": hashlib.sha256(whole).hexdigest(),
        f"{column}_truncated": truncated,
    }


def _hashed(text: str) -> str:
    return f"sha256:{hashlib.sha256(canonical_json(text)).hexdigest()}"


@lru_cache(maxsize=1024)
def _safe_tool(name: str) -> str:
    return mask_text(_storable(name))[:_LONGEST_TOOL]


def _safe_json(value: Any) -> Fragment:
    return Fragment(dump_json(mask_json(_storable(value))))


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

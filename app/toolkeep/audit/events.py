"""An event, and the row that it becomes: masked, cut to size and safe for Postgres."""

import hashlib
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal
from uuid import UUID

from toolkeep.core.access import TenantRef
from toolkeep.core.calls import AnyEffect, Origin
from toolkeep.core.errors import ErrorInfo
from toolkeep.core.ids import new_id
from toolkeep.core.json_values import canonical_json, json_size, well_formed
from toolkeep.core.limits import Limits
from toolkeep.core.regex import compile_regex
from toolkeep.text.secrets import mask_json
from toolkeep.text.shrinking import shrink

EventType = Literal["call", "file", "admin", "review", "request"]

_UNSTORABLE = compile_regex(r"\\u0000|\\ud[89a-f]|NaN|Infinity")  # As canonical JSON spells them.


@dataclass(frozen=True, slots=True, kw_only=True)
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
    """The values for `audit_events`, and under `terms` those for `audit_terms`."""
    origin = event.origin
    return {
        "tenant_id": event.tenant.id,
        "id": event.id,
        "type": event.type,
        "tenant": event.tenant.name,
        "workspace_id": event.workspace_id,
        "workspace": event.workspace,
        "key_id": event.key_id,
        "session_id": origin.session_id,
        "turn_id": origin.turn_id,
        "call_id": event.call_id,
        "parent_id": event.parent_id,
        "approval_id": event.approval_id,
        "tool": _safe(event.tool),
        **_payload("arguments", event.arguments, limits),
        **_payload("result", event.result, limits),
        "call_hash": event.call_hash,
        "status": "error" if event.error else "pending" if event.pending else "ok",
        "error_kind": event.error.kind if event.error else None,
        "error": _safe(event.error.model_dump()) if event.error else None,
        "effects": _safe([effect.model_dump() for effect in event.effects]),
        "effects_total": event.effects_total,
        "committed": event.committed,
        "dry_run": event.dry_run,
        "replayed": event.replay_of is not None,
        "replay_of": event.replay_of,
        "request_id": origin.request_id,
        "labels": _safe(origin.labels),
        "duration_ms": event.duration_ms,
        "terms": [
            *{path_term(path) for path in event.paths},
            *{label_term(f"{name}:{value}") for name, value in origin.labels.items()},
        ],
    }


def _payload(column: str, value: Any, limits: Limits) -> dict[str, Any]:
    whole = canonical_json(value)
    # Masking comes first: a cut could leave part of a secret that no longer looks like one.
    safe = _safe(value) if _UNSTORABLE.search(whole) else mask_json(value)
    truncated = json_size(safe) > limits.audit_payload_bytes
    return {
        column: shrink(safe, limits.audit_payload_bytes) if truncated else safe,
        f"{column}_bytes": len(whole),
        f"{column}_sha256": hashlib.sha256(whole).hexdigest(),
        f"{column}_truncated": truncated,
    }


def _safe(value: Any) -> Any:
    return mask_json(_storable(value))


def _storable(value: Any) -> Any:
    """Postgres refuses NUL, lone surrogates and NaN, and the row must be written all the same."""
    if isinstance(value, str):
        return well_formed(value).replace("\0", "\N{SYMBOL FOR NULL}")
    if isinstance(value, dict):
        return {_storable(key): _storable(child) for key, child in value.items()}
    if isinstance(value, list):
        return [_storable(child) for child in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value

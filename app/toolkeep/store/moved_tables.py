"""Which tables a tenant's export carries, and the shape of their rows in it. `docs/moving.md` has the format."""

from collections.abc import Collection
from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

import msgspec
import sqlalchemy as sa

from toolkeep.store.tables import metadata

_TYPES: dict[type, Any] = {
    sa.Uuid: UUID,
    sa.Boolean: bool,
    sa.Integer: Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)],
    sa.Float: float,
    sa.String: str,
    sa.JSON: str,  # The text that Postgres keeps, since the log's is hashed.
    sa.LargeBinary: bytes,
    sa.DateTime: Annotated[datetime, msgspec.Meta(tz=True)],
}
_OWNER = ("tenant_id", "tenant")


class MovedTable:
    """No row names its tenant: an import fills that in.

    Sequence numbers differ between installations, so a column `*_seq` travels as `*_audit_id`: the ID of the last
    audit row up to that number.
    """

    def __init__(self, name: str, *, without: Collection[str] = (), **more_fields: type) -> None:
        self.name = name
        self.table = metadata.tables[name]
        self.columns = {
            column.name.removesuffix("_seq") + "_audit_id" if is_cursor(column) else str(column.name): column
            for column in self.table.c
            if column.name not in (*_OWNER, *without)
        }
        """By their names in the file."""
        self.owner_columns = [name for name in _OWNER if name in self.table.c]
        self.workspace_columns = [
            name
            for name, column in self.columns.items()
            if _names_workspace(column) and not self.name.startswith("audit_")  # The log outlives a workspace.
        ]
        fields = [_field(name, column) for name, column in self.columns.items()]
        fields += [(name, kind | None, None) for name, kind in more_fields.items()]
        self.row_type = msgspec.defstruct(name, fields, kw_only=True, forbid_unknown_fields=True, omit_defaults=True)


def is_cursor(column: sa.Column[Any]) -> bool:
    return column.name.endswith("_seq")


def _names_workspace(column: sa.Column[Any]) -> bool:
    points_to_one = any(key.target_fullname == "workspaces.workspace_id" for key in column.foreign_keys)
    return not column.nullable and (points_to_one or column.name == "workspace_id")


def _field(name: str, column: sa.Column[Any]) -> tuple[Any, ...]:
    if is_cursor(column):
        return name, UUID | None, None
    return (name, _type_of(column.type) | None, None) if column.nullable else (name, _type_of(column.type))


def _type_of(sql_type: Any) -> Any:
    if isinstance(sql_type, sa.ARRAY):
        return list[_type_of(sql_type.item_type)]  # type: ignore[misc]
    return next(ours for theirs, ours in _TYPES.items() if isinstance(sql_type, theirs))


TENANT = MovedTable("tenants", without=("providers_revision", "swept_below", "cleaned_at", "deleted_at"))
BLOBS = MovedTable("blobs", without=("content", "object_id", "created_at"))
LOG = MovedTable("audit_events", without=("seq", "mac"), is_genuine=bool)
ERASURES = MovedTable("erasures", without=("sealed", "tag", "through_seq", "claim", "swept_at"), selector_sha256=bytes)
FINDS = MovedTable("erasure_finds")

CARRIED = (
    MovedTable("workspaces", without=("reserved_by", "reserved_paths", "reserved_until", "deleted_at")),
    MovedTable("mounts"),
    MovedTable("merges"),
    MovedTable("api_keys"),
    MovedTable("providers", without=("credentials",)),
    MovedTable("upstream_sessions", without=("handle",)),  # So they arrive as ended, and models are told.
    BLOBS,
    MovedTable("file_versions"),
    MovedTable("files"),
    MovedTable("session_reads"),
    MovedTable("session_budgets"),
    MovedTable("leases"),
    MovedTable("call_records"),
    MovedTable("request_records", without=("response",)),
    LOG,
    MovedTable("audit_checkpoints"),
    MovedTable("audit_sessions"),
    MovedTable("audit_turns"),
    MovedTable("audit_counts"),
    MovedTable("audit_usage_progress"),
    MovedTable("audit_usage_quarters"),
    MovedTable("audit_usage_days"),
    MovedTable("webhooks", without=("credentials", "deleted_at")),
    MovedTable("deliveries"),
    MovedTable("approvals"),  # After the webhooks, since one may be announced as soon as it is there.
    MovedTable("held_blobs"),
    ERASURES,
    FINDS,
)
"""In the order of the file, which has each row after those that it refers to."""

NOT_AS_ROWS = {
    "tenants": "In the header.",
    "audit_handovers": "In the header, for the new installation to sign again.",
    "audit_terms": "Made again from the audit rows.",
    "document_texts": "Extracted again when they are needed.",
    "signatures": "The indexing job makes them again.",
    "index_progress": "The indexing job starts afresh.",
    "call_rates": "About the last few seconds only.",
    "discarded_objects": "About this installation's bucket.",
    "imports": "About this installation.",
    "bucket_marks": "No tenant's.",
    "ended_sign_ins": "No tenant's.",
}
"""Every other table, with the reason. A test fails for one that is in neither list."""

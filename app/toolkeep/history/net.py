"""What a call, a turn or a session changed, all told."""

from dataclasses import dataclass, field
from typing import Self
from uuid import UUID

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict, Field, model_validator

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.ids import Storable
from toolkeep.core.offload import offload
from toolkeep.db.database import Row, TenantDb
from toolkeep.db.tables import file_versions
from toolkeep.history.versions import past_retention
from toolkeep.vfs.changes import Change, ChangeSet, FileEntry

_ENTRY = ("path", "sha256", "size", "content_type", "is_binary", "version", "created_at")
_BYTES_PER_ROW = 256  # About the text that could be handled in the time that one row takes.


class Span(BaseModel):
    """A session, one of its turns, or one audit row."""

    model_config = ConfigDict(extra="forbid")

    session_id: Storable | None = Field(None, min_length=1)
    turn_id: Storable | None = Field(None, min_length=1)
    audit_id: UUID | None = None

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if (self.session_id is None) == (self.audit_id is None) or (self.turn_id and not self.session_id):
            raise ValueError("give either session_id, with or without turn_id, or audit_id")
        return self


@dataclass(slots=True)
class NetChange:
    changes: ChangeSet = field(default_factory=ChangeSet)
    states: dict[str, set[bytes | None]] = field(default_factory=dict)
    """For each path, the content that it started from and each that the span gave it. None is no file."""
    interleaved: set[str] = field(default_factory=set)
    """Paths that something else changed between two of the span's own changes."""
    undone_to: dict[str, int] = field(default_factory=dict)
    """The latest version of each path that an undo was the last to change."""


async def net_change(db: TenantDb, workspace: WorkspaceRef, span: Span) -> NetChange:
    own, before, latest = file_versions, file_versions.alias("before"), file_versions.alias("latest")
    same_path = ("tenant_id", "workspace_id", "path")
    undone_to = (
        sa.select(sa.case((latest.c.by_undo, latest.c.version)))
        .where(*(latest.c[name] == own.c[name] for name in same_path))
        .order_by(latest.c.version.desc())
        .limit(1)
    )
    previous = sa.and_(*(before.c[name] == own.c[name] for name in same_path), before.c.version == own.c.version - 1)
    chosen = span.model_dump(include=set(Span.model_fields), exclude_none=True)
    query = (
        sa.select(*own.c[_ENTRY], *before.c[_ENTRY], own.c.from_path, undone_to.scalar_subquery().label("undone_to"))
        .select_from(own.outerjoin(before, previous))
        .where(own.c.tenant_id == workspace.tenant.id, own.c.workspace_id == workspace.id)
        .where(*(own.c[name] == value for name, value in chosen.items()))
        # Within a change set, a rename's destination comes before its source's deletion.
        .order_by(own.c.change_number, own.c.from_path.is_(None))
    )
    async with db.transaction() as tx:
        rows = await tx.rows(query)
    return await offload(len(rows) * _BYTES_PER_ROW, _summed, rows)


def _summed(rows: list[Row]) -> NetChange:
    net = NetChange()
    for row in rows:
        path = row["path"]
        after, before = _entry(row[: len(_ENTRY)]), _entry(row[len(_ENTRY) : 2 * len(_ENTRY)])
        states = net.states.setdefault(path, {content_of(before)})
        if content_of(before) not in states:
            net.interleaved.add(path)
        states.add(content_of(after))
        net.changes.stage(Change(path, before, after, row["from_path"]))
        if row["undone_to"]:
            net.undone_to[path] = row["undone_to"]
    return net


def _entry(columns: tuple[object, ...]) -> FileEntry | None:
    entry = FileEntry._make(columns)
    if entry.size is None:
        return None
    if entry.sha256 is None:
        raise past_retention(entry.path)
    return entry


def content_of(entry: FileEntry | None) -> bytes | None:
    return entry.sha256 if entry else None

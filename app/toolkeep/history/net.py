"""What a call, a turn or a session changed, all told."""

from collections import defaultdict
from collections.abc import AsyncIterator, Collection
from dataclasses import dataclass, field
from typing import Self
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, model_validator

from toolkeep.core.access import Grant
from toolkeep.core.ids import Storable
from toolkeep.core.offload import offload
from toolkeep.store import versions as version_rows
from toolkeep.store.database import Row, TenantDb
from toolkeep.store.versions import ENTRY_COLUMNS, MadeBy
from toolkeep.vfs.changes import BYTES_PER_CHANGE, Change, ChangeSet, FileEntry
from toolkeep.vfs.past import past_entry

_PATHS_AT_ONCE = 2000
_NOBODY = ""  # No subject is empty.


class Span(BaseModel):
    """A session, one of its turns, or one audit row."""

    model_config = ConfigDict(extra="forbid")

    session_id: Storable | None = Field(None, min_length=1)
    turn_id: Storable | None = Field(None, min_length=1)
    audit_id: UUID | None = None
    subject: Storable | None = Field(None, min_length=1, description="Only this person's, where people share an ID.")

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if (self.session_id is None) == (self.audit_id is None) or (self.turn_id and not self.session_id):
            raise ValueError("give either session_id, with or without turn_id, or audit_id")
        return self


@dataclass(slots=True)
class NetChange:
    changes: ChangeSet = field(default_factory=ChangeSet)
    states: dict[str, set[bytes | None]] = field(default_factory=dict)
    """For each path, the state that it started from and each that the span gave it. None is no file."""
    interleaved: set[str] = field(default_factory=set)
    """Paths that something else changed between two of the span's own changes."""
    undone_to: dict[str, int] = field(default_factory=dict)
    """The latest version of each path that an undo was the last to change."""


async def net_change(db: TenantDb, grant: Grant, span: Span, paths: Collection[str] | None = None) -> NetChange:
    """Its entries may have expired: see `require_kept`."""
    async with db.transaction() as tx:
        rows = await version_rows.steps(tx, _made_by(grant, span), paths)
    return await offload(len(rows) * BYTES_PER_CHANGE, _summed, rows)


async def net_change_in_parts(
    db: TenantDb, grant: Grant, span: Span, after: str
) -> AsyncIterator[tuple[set[str], NetChange]]:
    """Runs of the span's paths, in order, each with a net change that is right for those paths."""
    made_by = _made_by(grant, span)
    async with db.transaction() as tx:
        moves = await version_rows.moves(tx, made_by)
    while True:
        async with db.transaction() as tx:
            paths = await version_rows.changed_paths(tx, made_by, after, _PATHS_AT_ONCE)
        if paths:
            linked = await offload(len(moves) * BYTES_PER_CHANGE, _linked_by, moves, paths)
            yield set(paths), await net_change(db, grant, span, linked)
        if len(paths) < _PATHS_AT_ONCE:
            return
        after = paths[-1]


def _made_by(grant: Grant, span: Span) -> MadeBy:
    """A token reaches only its subject's changes."""
    workspace, token = grant.workspace, grant.principal.token
    subject = span.subject
    if token:
        subject = token.subject if subject in (None, token.subject) else _NOBODY
    return MadeBy(workspace.tenant.id, workspace.id, span.session_id, span.turn_id, span.audit_id, subject)


def _linked_by(moves: list[Row], paths: list[str]) -> set[str]:
    """The paths, and all that a chain of moves joins to them."""
    neighbours = defaultdict(list)
    for path, source in moves:
        neighbours[path].append(source)
        neighbours[source].append(path)
    linked, waiting = set(paths), list(paths)
    while waiting:
        found = neighbours.pop(waiting.pop(), [])
        linked.update(found)
        waiting += found
    return linked


def _summed(rows: list[Row]) -> NetChange:
    net, width = NetChange(), len(ENTRY_COLUMNS)
    for row in rows:
        path = row[0]
        after, before = past_entry(row[:width]), past_entry(row[width : 2 * width])
        states = net.states.setdefault(path, {state_of(before)})
        if state_of(before) not in states:
            net.interleaved.add(path)
        states.add(state_of(after))
        net.changes.stage(Change(path, before, after, row["from_path"]))
        if row["undone_to"]:
            net.undone_to[path] = row["undone_to"]
    return net


def state_of(entry: FileEntry | None) -> bytes | None:
    return entry.state if entry else None

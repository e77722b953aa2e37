"""The base of a merge: the latest state that a fork and its source have both taken in.

The merges of such a pair commit one after another, and each takes in all of the other side up to one of its change
sets. That side's files at that point are the base of the next merge, whichever way it goes.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple, Self
from uuid import UUID

from toolkeep.core.errors import ToolError
from toolkeep.store import merges as merge_rows
from toolkeep.store import past as past_rows
from toolkeep.store.database import Row, TenantDb, Transaction
from toolkeep.store.plans import MergeRecord
from toolkeep.vfs.past import Past, has_expired, past_entry
from toolkeep.vfs.snapshot import Files

_THE_COPY = 1  # A fork's first change set.


class _Taken(NamedTuple):
    """The latest merges that all went the same way, as the side that received them has them."""

    since: int
    """Its last change set that the other side has taken in."""
    apart_after: dict[UUID, list[str]]
    """By audit ID, in order."""


@dataclass(frozen=True, slots=True)
class MergeBase:
    db: TenantDb
    last: MergeRecord

    @classmethod
    async def of(cls, db: TenantDb, one: Row, other: Row) -> Self:
        """For two workspaces' rows."""
        if one["workspace_id"] == other["workspace_id"]:
            message = f"from_workspace: {one['name']} cannot be merged into itself. Name its fork or its source."
            raise ToolError("unrelated_workspaces", message, kind="validation")
        pair = db.tenant_id, one["workspace_id"], other["workspace_id"]
        async with db.transaction() as tx:
            if (last := await merge_rows.latest(tx, *pair)) is None:
                await _record_released_fork(tx, *sorted((one, other), key=lambda row: row["created_at"]))
                last = await merge_rows.latest(tx, *pair)
        if last is None:
            message = f"Neither of {one['name']} and {other['name']} is a fork of the other, so they cannot be merged."
            hint = "Two forks of one workspace merge by way of that workspace."
            raise ToolError("unrelated_workspaces", f"{message} {hint}", kind="validation")
        return cls(db, last)

    async def find(self, paths: Collection[str]) -> Files:
        """Where the base's version has expired, the other side may still have the same file."""
        found = await Past(self.db, self._giver, self.last.from_change).find(paths)
        if expired := [path for path, entry in found.items() if has_expired(entry)]:
            found |= await self._copies(expired)
        return found

    async def changes_of(self, side: Past) -> tuple[set[str], list[Row]]:
        """The paths at which one of the pair may differ from the base, and the versions that it made on the way.

        Those of merges are left out, since the base has their moves already.
        """
        if side.workspace_id == self._giver:
            steps = await side.steps_since(self.last.from_change)
            return {row[0] for row in steps}, steps
        taken = await self._taken()
        steps = await side.steps_since(taken.since)
        own = [row for row in steps if row["audit_id"] not in taken.apart_after]
        return {row[0] for row in steps}.union(*taken.apart_after.values()), own

    def followed_by(self, theirs: Past, audit_id: UUID, apart: list[str]) -> MergeRecord | None:
        """The record of a merge from `theirs`. None if that is the base already."""
        last = self.last
        if (theirs.workspace_id, theirs.number) == (self._giver, last.from_change):
            return None
        into_fork = theirs.workspace_id == last.source_id
        return MergeRecord(last.fork_id, last.source_id, last.number + 1, into_fork, theirs.number, audit_id, apart)

    @property
    def _giver(self) -> UUID:
        return self.last.source_id if self.last.into_fork else self.last.fork_id

    async def _taken(self) -> _Taken:
        async with self.db.transaction() as tx:
            number, since = await merge_rows.latest_the_other_way(tx, self.db.tenant_id, self.last) or (0, _THE_COPY)
            rows = await merge_rows.leading_up_to(tx, self.db.tenant_id, self.last, number)
        return _Taken(since, {row["audit_id"]: row["apart"] for row in rows})

    async def _copies(self, paths: list[str]) -> Files:
        """A version that the receiver shared with the giver is the base's, unless a merge has since set them apart."""
        taken = await self._taken()
        receiver = self.last.fork_id if self.last.into_fork else self.last.source_id
        async with self.db.transaction() as tx:
            rows = await merge_rows.last_shared(tx, self.db.tenant_id, receiver, paths, taken.since, taken.apart_after)
        place = {audit_id: index for index, audit_id in enumerate(taken.apart_after)}
        last_apart = {path: place[audit_id] for audit_id, apart in taken.apart_after.items() for path in apart}
        shared = (row for row in rows if last_apart.get(row["path"], -2) < place.get(row["audit_id"], -1))
        return {entry.path: entry for row in shared if (entry := past_entry(row[:-1])) and not has_expired(entry)}


async def _record_released_fork(tx: Transaction, source: Row, fork: Row) -> None:
    """The release kept no record of a fork. The log names its source or, failing that, its first files show it."""
    tenant_id, fork_id, source_id = fork["tenant_id"], fork["workspace_id"], source["workspace_id"]
    if fork["head"] < _THE_COPY or await merge_rows.has_source(tx, tenant_id, fork_id):
        return
    made = await merge_rows.creation(tx, tenant_id, fork_id)
    if made["id"] and made["copy_id"] not in (None, made["id"]):
        return
    # The source could not change while the fork was being made.
    number = await past_rows.last_change_by(tx, tenant_id, source_id, fork["created_at"], source["head"])
    if (
        isinstance(made["arguments"], dict)
        and not made["arguments_truncated"]
        and "from_workspace" in made["arguments"]
    ):
        is_fork = made["arguments"]["from_workspace"] == source["name"]
    else:
        is_fork = fork["backend"] == source["backend"]
        is_fork = is_fork and await merge_rows.began_as_copy(tx, tenant_id, fork_id, source_id, number)
    if is_fork:
        await merge_rows.add_fork(tx, tenant_id, fork_id, source_id, number, made["copy_id"] or fork_id)

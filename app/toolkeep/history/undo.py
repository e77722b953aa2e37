"""The rules of an undo: which files go back to which state, and what stands in the way."""

from collections.abc import Iterable

from toolkeep.core.access import Grant
from toolkeep.core.errors import ToolError, quote_some
from toolkeep.core.offload import offload
from toolkeep.core.path_rules import PathRules
from toolkeep.derived.preview import Difference
from toolkeep.history.net import NetChange, Span, net_change, state_of
from toolkeep.history.rewrite import Rewrite, same
from toolkeep.store.database import TenantDb
from toolkeep.vfs.changes import BYTES_PER_CHANGE, FileEntry
from toolkeep.vfs.past import require_kept
from toolkeep.vfs.policy_tree import PolicyTree

_FILES_PER_PAUSE = 1000


class Undo:
    def __init__(self, db: TenantDb, span: Span, *, force: bool) -> None:
        self._db = db
        self._span = span
        self._force = force
        self._net = NetChange()
        self.conflicts: list[str] | None = None
        self.made: list[Difference] = []

    async def stage(self, grant: Grant, tree: PolicyTree) -> None:
        now = await self.look(grant, tree)
        rewrite = await offload(self._size, self._rewrite, now)
        self.made = await rewrite.stage(grant, tree)

    async def look(self, grant: Grant, tree: PolicyTree) -> dict[str, FileEntry | None]:
        """Finds the span's net change and the conflicts. Returns what is now at each path that it left changed."""
        self._net = await net_change(self._db, grant, self._span)
        changes = list(self._net.changes.changes.values())
        now: dict[str, FileEntry | None] = {}
        for start in range(0, len(changes), _FILES_PER_PAUSE):
            some = changes[start : start + _FILES_PER_PAUSE]
            paths = [change.path for change in some if not same(change.before, change.after)]
            now |= dict.fromkeys(paths) | await tree.find(paths)
        tree.asked.update(now)
        if grant.principal.token:
            await offload(self._size, _check_changes, grant.path_rules, now)
        self.conflicts = await offload(self._size, self._conflicts, now)
        return now

    @property
    def _size(self) -> int:
        return len(self._net.states) * BYTES_PER_CHANGE

    def _rewrite(self, now: dict[str, FileEntry | None]) -> Rewrite:
        changes = self._net.changes
        if not now:
            raise ToolError(
                "nothing_to_undo",
                "No file of this workspace was left changed under that ID. A script's inner calls are undone with it.",
                kind="not_found",
            )
        to_restore = [change for change in changes.changes.values() if change.path in now]
        to_restore = [change for change in to_restore if not same(now[change.path], change.before)]
        if not to_restore:
            raise ToolError("already_undone", "Its files are already as they were before it.", kind="stale")
        for change in to_restore:
            require_kept(change.before)
        if self.conflicts and not self._force:
            message = (
                f"Something else has changed {quote_some(self.conflicts)}. Undo that first, or overwrite it with force."
            )
            raise ToolError("undo_conflict", message, kind="stale")
        moved_to = {source: path for path, source in changes.renames().items()}
        files = {change.path: change.before for change in to_restore}
        return Rewrite(files, {path: source for path, source in moved_to.items() if files.get(path)})

    def _conflicts(self, now: dict[str, FileEntry | None]) -> list[str]:
        if all(same(entry, self._net.changes.changes[path].before) for path, entry in now.items()):
            return sorted(now)
        return sorted(path for path, entry in now.items() if not self._is_ours(path, entry))

    def _is_ours(self, path: str, entry: FileEntry | None) -> bool:
        """Whether the file is as the span left it, or as an undo of a part of the span did."""
        net = self._net
        if path in net.interleaved:
            return False
        if state_of(entry) == state_of(net.changes.changes[path].after):
            return True
        by_undo = path in net.undone_to and (entry is None or entry.version == net.undone_to[path])
        return by_undo and state_of(entry) in net.states[path]


def _check_changes(rules: PathRules, paths: Iterable[str]) -> None:
    for path in paths:
        rules.check_change(path)

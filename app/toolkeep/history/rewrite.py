"""What a merge or a restore comes to, and how that is staged."""

from dataclasses import dataclass, field

from toolkeep.core.access import Grant
from toolkeep.core.offload import offload, with_pauses
from toolkeep.derived.preview import Difference, differences
from toolkeep.vfs.changes import BYTES_PER_CHANGE, FileEntry, restaged
from toolkeep.vfs.past import require_kept
from toolkeep.vfs.policy_tree import PolicyTree
from toolkeep.vfs.snapshot import Files

_FILES_PER_PAUSE = 1000


@dataclass(slots=True)
class Rewrite:
    files: Files = field(default_factory=dict)
    """What is to be at each path that changes."""
    came_from: dict[str, str] = field(default_factory=dict)
    """The old path of each file that moves."""

    async def stage(self, grant: Grant, tree: PolicyTree) -> list[Difference]:
        """The policy is for agents, and binds this only as far as it guards `tool_paths`."""
        size = len(self.files) * BYTES_PER_CHANGE
        if grant.principal.key and grant.policy.tool_paths:
            await offload(size, grant.policy.check_tool_files, self.files)
        in_order = sorted(self.files, key=lambda path: path not in self.came_from)  # A move, then its old name's end.
        async for path in with_pauses(in_order, _FILES_PER_PAUSE):
            require_kept(entry := self.files[path])
            await tree.put(path, entry and restaged(entry, path), self.came_from.get(path))
        return await offload(size, differences, tree.staged)


def same(one: FileEntry | None, other: FileEntry | None) -> bool:
    if one and other:
        return (one.state, one.content_type) == (other.state, other.content_type)
    return one is other

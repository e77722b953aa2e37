"""The top tree: it hides what the policy hides, and stages only the changes that the policy allows."""

from collections.abc import Awaitable, Collection, Mapping, Sequence
from dataclasses import replace

from toolkeep.core.access import Mounts
from toolkeep.core.errors import ErrorInfo, ToolError, quote
from toolkeep.core.offload import offload
from toolkeep.core.path_rules import PathRules
from toolkeep.vfs.cache import Blob
from toolkeep.vfs.changes import BYTES_PER_PATH, Change, ChangeSet, FileEntry
from toolkeep.vfs.overwrites import OverwriteGuard
from toolkeep.vfs.snapshot import Files, Snapshot
from toolkeep.vfs.trees import OverlayTree, Tree

_LISTING_PAGE = 2000
_MOST_ROOTS = 16  # Each costs a query.


class PolicyTree:
    """Nothing here writes. Changes collect in `staged`, which is committed if the call succeeds."""

    is_nested = False

    def __init__(self, below: Tree, rules: PathRules, mounts: Mounts, guard: OverwriteGuard, *, writable: bool) -> None:
        self.policy = rules.policy
        self.rules = rules
        self.mounts = mounts
        self.guard = guard
        self.staged = ChangeSet()
        self.asked: set[str] = set()
        """The paths that the call has tried to read or change. If it fails, the log finds its row by them."""
        self.failed_reads: dict[tuple[str, str], ErrorInfo] = {}
        self._overlay = OverlayTree(below, self.staged)
        self._writable = writable

    def find(self, paths: Collection[str]) -> Awaitable[dict[str, FileEntry]]:
        return self._overlay.find(paths if self.rules.shows_all else list(filter(self.rules.shows, paths)))

    async def entry(self, path: str) -> FileEntry | None:
        return (await self.find([path])).get(path)

    async def entries(self, folder: str, after: str, limit: int | None) -> list[FileEntry]:
        self.rules.check_folder(folder)
        if self.rules.shows_all:
            return await self._overlay.entries(folder, after, limit)
        roots = self.rules.roots(folder)
        if roots == [folder] or len(roots) > _MOST_ROOTS:
            return await self._shown_in(folder, after, limit)
        return await self._shown_at(roots, folder, after, limit)

    async def _shown_at(self, roots: list[str], folder: str, after: str, limit: int | None) -> list[FileEntry]:
        """Lists only where `allow_paths` leads, so that one person's listing does not grow with the others' files."""
        snapshot = await self.snapshot() if limit is None and len(roots) > 1 else None
        found: Files = dict(await self.find(roots))
        for root in roots:
            found |= {entry.path: entry for entry in await self._shown_in(root, after, limit)}
        if snapshot:  # Takes back what has committed between the listings.
            found |= await snapshot.differences(None) or {}
        inside = f"{folder}/" if folder else ""

        def in_order() -> list[FileEntry]:
            return sorted(each for path, each in found.items() if each and path > after and path.startswith(inside))

        return (await offload(len(found) * BYTES_PER_PATH, in_order))[:limit]

    async def _shown_in(self, folder: str, after: str, limit: int | None) -> list[FileEntry]:
        page_size = limit and max(limit, _LISTING_PAGE)
        found: list[FileEntry] = []
        while True:
            page = await self._overlay.entries(folder, after, page_size)
            found += await offload(len(page) * BYTES_PER_PATH, self._shown, page)
            if limit is None or len(found) >= limit or len(page) != page_size:
                return found[:limit]
            after = page[-1].path

    def blobs(self, entries: Sequence[FileEntry], scan: Sequence[FileEntry] = ()) -> Awaitable[dict[bytes, Blob]]:
        return self._overlay.blobs(entries, scan)

    def rely_on(self, entries: Mapping[str, FileEntry | None]) -> None:
        self._overlay.rely_on(entries)
        self.guard.opened.update(entries)

    async def snapshot(self) -> Snapshot:
        below, shows = await self._overlay.snapshot(), self.rules.shows
        return replace(below, staged={path: each for path, each in below.staged.items() if shows(path)}, shows=shows)

    async def put(self, path: str, after: FileEntry | None, came_from: str | None = None) -> None:
        """Stages a file, or with None its deletion. Its content must be staged, or stored by the time of the commit."""
        self.check_change(path)
        if after:
            self.check_size(path, after.size)
        if before := await self.entry(path):
            await self.guard.check(before, replaces=after is not None)
        self.staged.stage(Change(path, before, after, came_from))

    def check_change(self, path: str) -> None:
        self.asked.add(path)
        self.rules.check_change(path, writable=self._writable)

    def check_size(self, path: str, size: int) -> None:
        if self.policy.max_file_bytes is not None and size > self.policy.max_file_bytes:
            raise ToolError(
                "file_too_large",
                f"{quote(path)} comes to {size} bytes, and max_file_bytes is {self.policy.max_file_bytes}.",
            )

    def nested(self, *, writable: bool) -> "PolicyTree":
        """A tree for an inner call, on top of what is staged here now. `absorb` keeps what that call stages."""
        so_far = ChangeSet(dict(self.staged.changes), dict(self.staged.contents))
        guard = self.guard.for_inner_call(self.staged.reads)
        below = OverlayTree(self._overlay.below, so_far)
        inner = PolicyTree(below, self.rules, self.mounts, guard, writable=writable and self._writable)
        inner.is_nested = True
        return inner

    def absorb(self, inner: "PolicyTree") -> None:
        self.staged.extend(inner.staged)
        self.asked.update(inner.staged.changes)
        if len(self.staged.contents) > 2 * len(self.staged.changes):  # Drafts that later calls replaced.
            self.staged.contents = self.staged.new_contents()

    def _shown(self, entries: list[FileEntry]) -> list[FileEntry]:
        return [entry for entry in entries if self.rules.shows(entry.path)]

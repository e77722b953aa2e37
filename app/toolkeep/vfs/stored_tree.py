"""The bottom tree: a workspace's rows and blobs. It notes what it hands out, for the commit to check."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Mapping, Sequence
from operator import attrgetter

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.offload import offload
from toolkeep.store.database import TenantDb
from toolkeep.store.files import FileRows, Head, Seen, Session
from toolkeep.vfs.blobs import Blobs
from toolkeep.vfs.cache import Blob, Listing
from toolkeep.vfs.changes import BYTES_PER_CHANGE, BYTES_PER_PATH, FileEntry
from toolkeep.vfs.snapshot import Files, Snapshot

_PATH = attrgetter("path")
_LONG_LISTING = 500


class StoredTree:
    """For one run of one operation. With `trusts_cache`, `find` may give an entry that is out of date."""

    def __init__(self, ref: WorkspaceRef, db: TenantDb, rows: FileRows, blobs: Blobs, trusts_cache: bool) -> None:
        self._ref = ref
        self._db = db
        self._rows = rows
        self._blobs = blobs
        self._cache = blobs.cache
        self._trusts_cache = trusts_cache
        self._scan_began: int | None = None
        self.handed_out: dict[str, FileEntry | None] = {}
        """What `find` said of each path. A commit with changes requires that all of it still holds."""
        self.from_cache: dict[str, FileEntry | None] = {}
        """The part of that which came from the cache. Every commit requires that this still holds."""

    async def find(self, paths: Collection[str]) -> dict[str, FileEntry]:
        known, missing = self.handed_out, []
        for path in paths:
            if path not in known:
                if self._trusts_cache and (cached := self._cache.entry(self._ref, path)):
                    known[path] = self.from_cache[path] = cached.entry
                else:
                    missing.append(path)
        if missing:
            found = {row[0]: FileEntry._make(row) for row in await self._rows.find(self._ref, missing)}
            self._cache.note_entries(self._ref, {path: found.get(path) for path in missing})
            for path in missing:
                known.setdefault(path, found.get(path))
        return {path: entry for path in paths if (entry := known[path])}

    async def entries(self, folder: str, after: str, limit: int | None) -> list[FileEntry]:
        tenant_id, root = self._ref.tenant.id, self._ref.id.bytes
        inside = f"{folder}/" if folder else ""
        own, after = root + inside.encode(), max(after, inside)
        cached = self._cache.get(Listing, tenant_id, [root, own])
        # If a change lands between this and the rows, they are cached under an ID that no later call will ask for.
        head = await self._rows.head(self._ref)
        for name, listing in cached.items():
            if current := await self._caught_up(listing, head, inside if name == own else ""):
                if current is not listing:
                    self._cache.put(tenant_id, name, current)
                start = bisect_right(current.entries, after, key=_PATH)
                stop = bisect_left(current.entries, f"{folder}0", key=_PATH) if folder else len(current.entries)
                return current.entries[start : stop if limit is None else min(stop, start + limit)]
        rows = await self._rows.listing(self._ref, folder, after, limit)
        entries = await offload(len(rows) * BYTES_PER_PATH, lambda: list(map(FileEntry._make, rows)))
        if after == inside and len(rows) != limit and (not folder or len(rows) >= _LONG_LISTING):
            self._cache.put(tenant_id, own, Listing(head.id, list(entries), head.number))
        return entries

    async def _caught_up(self, listing: Listing, head: Head, inside: str) -> Listing | None:
        """The listing as of `head`. None if it is quicker to load it afresh."""
        if listing.head_id == head.id:
            return listing
        if len(listing.entries) < _LONG_LISTING or head.number - listing.head_number > len(listing.entries):
            return None
        changed = await Snapshot(self._ref, self._rows, head).differences([Head(listing.head_number, listing.head_id)])
        if changed is None:
            return None
        entries = await offload(len(changed) * BYTES_PER_CHANGE, _patched, listing.entries, changed, inside)
        return Listing(head.id, entries, head.number)

    async def blobs(self, entries: Sequence[FileEntry], scan: Sequence[FileEntry] = ()) -> dict[bytes, Blob]:
        if scan:
            self._scan_began = self._cache.begin_scan(self._ref.tenant.id, scan)
        hashes = [entry.sha256 for entry in entries]
        return await self._blobs.get(self._db, self._ref.backend, hashes, scan_began=self._scan_began)

    def rely_on(self, entries: Mapping[str, FileEntry | None]) -> None:
        self.handed_out.update(entries)

    async def snapshot(self) -> Snapshot:
        return Snapshot(self._ref, self._rows, await self._rows.head(self._ref))

    async def seen_by(self, session: Session, entry: FileEntry) -> Seen:
        """What the session has read or written of the file."""
        cached = self._cache.entry(self._ref, entry.path)
        if cached and cached.written_by == session and cached.entry == entry:
            return "this_version"
        return await self._rows.seen_by(self._ref, session, entry.path, entry.version)


def _patched(entries: list[FileEntry], changed: Files, inside: str) -> list[FileEntry]:
    patched: list[FileEntry] = []
    done = 0
    for path in sorted(changed):
        at = bisect_left(entries, path, done, key=_PATH)
        patched += entries[done:at]
        done = at + (at < len(entries) and entries[at].path == path)
        if (entry := changed[path]) and path.startswith(inside):
            patched.append(entry)
    return patched + entries[done:]

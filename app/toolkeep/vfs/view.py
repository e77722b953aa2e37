"""A workspace as one call sees it: through the policy, with its own changes staged on top."""

from collections.abc import AsyncIterator, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.errors import ToolError, quote
from toolkeep.core.limits import Limits
from toolkeep.core.offload import ahead, offload
from toolkeep.core.paths import base_name, file_path, folder_path
from toolkeep.core.policy import PathRules, Policy
from toolkeep.store.database import TenantDb
from toolkeep.text.encoding import binary_hint, is_binary
from toolkeep.text.secrets import mask_bytes
from toolkeep.vfs.blobs import CHUNK_BYTES, Blobs, digest, in_chunks
from toolkeep.vfs.cache import Blob
from toolkeep.vfs.changes import STAGED, Change, ChangeSet, FileEntry
from toolkeep.vfs.content_types import content_type_for
from toolkeep.vfs.index import FileIndex
from toolkeep.vfs.suggestions import similar_paths

_SUGGEST_AMONG = 20_000
_LISTING_PAGE = 2000
_CHUNKS_AHEAD = 2  # So that the store, the decoding and the caller all have something to do.
_BYTES_PER_PATH = 32  # About the text that could be handled in the time that one path takes.


@dataclass(frozen=True, slots=True)
class File:
    entry: FileEntry
    blob: Blob

    @property
    def data(self) -> bytes:
        return self.blob.data

    def require_text(self) -> bytes:
        """The content as UTF-8 with LF endings and no BOM."""
        if self.blob.text is None:
            raise ToolError(
                "not_text",
                f"{quote(self.entry.path)} is a binary file ({self.entry.content_type}, {self.entry.size} bytes)."
                + binary_hint(self.data),
            )
        return self.blob.text


class Workspace:
    """Every method takes paths as a model spells them, and raises `ToolError` for what is not allowed.

    Nothing here writes. Changes collect in `staged`, which the executor commits if the call succeeds.
    """

    def __init__(
        self,
        ref: WorkspaceRef,
        policy: Policy,
        *,
        db: TenantDb,
        blobs: Blobs,
        limits: Limits,
        session_id: str | None,
        writable: bool,
        earlier: ChangeSet,
    ) -> None:
        self.policy = policy
        self.limits = limits
        self.staged = ChangeSet()
        self._ref = ref
        self._db = db
        self._blobs = blobs
        self._session_id = session_id
        self._earlier = earlier
        self._writable = writable
        self._index = FileIndex(db, ref, blobs.cache)
        self._rules = PathRules(policy, writable=writable)
        self._known: set[str] = set(earlier.reads)

    async def stat(self, path: str) -> FileEntry | None:
        return await self._entry(self.visible(path))

    async def read(self, path: str) -> File:
        file = await self.open(await self._existing(self.visible(path)))
        self.staged.reads[file.entry.path] = file.entry
        return file

    async def read_to_change(self, path: str) -> File:
        """Like `read`, but it refuses at once a file that could not be written back."""
        entry = await self._existing(self.changeable(path))
        self.check_size(entry.path, entry.size)
        await self._require_known(entry)
        return await self.open(entry)

    async def write(self, path: str, data: bytes, content_type: str | None = None) -> FileEntry:
        path = self.changeable(path)
        self.check_size(path, len(data))
        sha256 = await offload(len(data), digest, data)
        entry = await self.place(path, sha256, len(data), is_binary(data), content_type)
        self.staged.contents[sha256] = data
        return entry

    async def write_appended(self, file: File, data: bytes) -> FileEntry:
        """Like `write`, for content that continues the file's."""
        entry = await self.write(file.entry.path, data, file.entry.content_type)
        change = self.staged.changes[entry.path]
        self.staged.changes[entry.path] = replace(change, appends=change.before == file.entry)
        return entry

    async def place(
        self, path: str, sha256: bytes, size: int, binary: bool, content_type: str | None = None
    ) -> FileEntry:
        """Stages a file whose content is in the blob store by the time of the commit."""
        path = self.changeable(path)
        self.check_size(path, size)
        media_type = content_type_for(path, content_type, is_binary=binary)
        after = FileEntry(path, sha256, size, media_type, binary, STAGED, datetime.now(UTC))
        await self._stage(Change(path, await self._entry(path), after))
        return after

    async def delete(self, path: str) -> FileEntry:
        entry = await self._existing(self.changeable(path))
        await self._stage(Change(entry.path, entry, None))
        return entry

    async def move(self, source: str, destination: str, *, overwrite: bool = False) -> tuple[FileEntry, FileEntry]:
        """Returns the file as it was and as it will be."""
        source, destination = self.changeable(source), self.changeable(destination)
        if source == destination:
            raise ToolError("invalid_arguments", f"source and destination are the same file, {quote(source)}.")
        await self.look_up([source, destination])
        entry, replaced = await self._existing(source), await self._entry(destination)
        self.check_size(source, entry.size)
        if replaced and not overwrite:
            raise ToolError("file_exists", f"{quote(destination)} exists. Set overwrite to replace it.")
        await self._require_known(entry)
        moved = entry._replace(path=destination, version=STAGED, updated_at=datetime.now(UTC))
        await self._stage(Change(destination, replaced, moved, came_from=source))
        self.staged.stage(Change(source, entry, None))
        return entry, moved

    async def restore(self, path: str, entry: FileEntry | None, came_from: str | None) -> None:
        """Stages a state that a path once had. Its content is in the blob store already."""
        after = entry and entry._replace(version=STAGED, updated_at=datetime.now(UTC))
        await self._stage(Change(path, await self._entry(path), after, came_from))

    async def entries(self, folder: str = "", *, after: str = "", limit: int | None = None) -> list[FileEntry]:
        """The visible files in a folder, at any depth, in path order. Without `limit`, from one snapshot."""
        folder = folder_path(folder, self.limits)
        self._rules.check_folder(folder)
        overlay = self._earlier.changes | self.staged.changes
        unfiltered = self._rules.shows_all and not overlay
        page_size = limit if limit is None or unfiltered else max(limit, _LISTING_PAGE)
        found: list[FileEntry] = []
        position = after
        while True:
            page = await self._index.entries(folder, position, page_size)
            if unfiltered:
                return page
            found += await offload(len(page) * _BYTES_PER_PATH, self._shown, page, overlay)
            if limit is None or len(found) >= limit or len(page) != page_size:
                break
            position = page[-1].path
        inside = f"{folder}/" if folder else ""
        staged = [change.after for change in overlay.values() if change.after]
        found += self._shown([entry for entry in staged if entry.path.startswith(inside) and entry.path > after], ())
        return sorted(found)[:limit]

    async def entries_at(self, path: str) -> list[FileEntry]:
        """The one file at `path`, or the files in the folder of that name."""
        name = folder_path(path, self.limits)
        if name and self._rules.shows(name) and (entry := await self._entry(name)):
            return [entry]
        found = await self.entries(name)
        if name and not found:
            if "." in base_name(name):
                self._rules.check_file(name)
            raise await self._not_found(name, "file or folder")
        return found

    async def contents(
        self, entries: Sequence[FileEntry], *, first_bytes: int = CHUNK_BYTES
    ) -> AsyncIterator[list[tuple[FileEntry, Blob]]]:
        """The content of listed entries, fetched in bulk, a bounded chunk at a time."""
        began = self._blobs.cache.begin_scan(self._ref.tenant.id, entries)

        async def fetch(chunk: list[FileEntry]) -> list[tuple[FileEntry, Blob]]:
            blobs = await self._fetch([entry.sha256 for entry in chunk], began)
            return [(entry, blobs[entry.sha256]) for entry in chunk]

        chunks = in_chunks(entries, first_bytes)
        for chunk in islice(chunks, 1 if self._db.is_concurrent else None):
            yield await fetch(chunk)
        async for fetched in ahead(map(fetch, chunks), _CHUNKS_AHEAD):
            yield fetched

    async def open(self, entry: FileEntry) -> File:
        """The content of an entry that this view gave out. Unlike `read`, it records no effect."""
        return File(entry, (await self._fetch([entry.sha256], None))[entry.sha256])

    def redacted(self, text: bytes) -> bytes:
        """Masks before anything is paged, cut or searched, so that no part of a secret shows on its own."""
        return mask_bytes(text) if self.policy.redact_secrets else text

    def shows(self, path: str) -> bool:
        return self._rules.shows(path)

    def visible(self, path: str) -> str:
        """The canonical form of a path that may be read."""
        path = file_path(path, self.limits)
        self._rules.check_file(path)
        return path

    def changeable(self, path: str) -> str:
        """The canonical form of a path that may be changed."""
        path = file_path(path, self.limits)
        self._rules.check_change(path)
        return path

    def check_size(self, path: str, size: int) -> None:
        if size > self.policy.max_file_bytes:
            raise ToolError(
                "file_too_large",
                f"{quote(path)} comes to {size} bytes, and max_file_bytes is {self.policy.max_file_bytes}.",
            )

    def assume_known(self, entry: FileEntry) -> None:
        """The caller has shown that it knows this version, which satisfies `require_read_before_write`."""
        self._known.add(entry.path)

    def nested(self, *, writable: bool) -> "Workspace":
        """A view for an inner call, on top of what is staged here. `absorb` keeps what that call stages."""
        earlier = ChangeSet(self._earlier.changes | self.staged.changes, self._earlier.contents | self.staged.contents)
        inner = Workspace(
            self._ref,
            self.policy,
            db=self._db,
            blobs=self._blobs,
            limits=self.limits,
            session_id=self._session_id,
            writable=writable and self._writable,
            earlier=earlier,
        )
        inner.staged.observed = self.staged.observed
        inner._known = self._known.union(self.staged.reads)
        return inner

    def absorb(self, inner: "Workspace") -> None:
        self.staged.extend(inner.staged)
        if len(self.staged.contents) > 2 * len(self.staged.changes):  # Drafts that later calls replaced.
            self.staged.contents = self.staged.new_contents()

    async def look_up(self, paths: Collection[str]) -> None:
        """Fetches the entries of many canonical paths in one query, ahead of their use."""
        observed = self.staged.observed
        if wanted := [path for path in paths if path not in observed and path not in self._earlier.changes]:
            found = await self._index.find(wanted)
            for path in wanted:
                observed.setdefault(path, found.get(path))

    def _shown(self, entries: list[FileEntry], except_for: Collection[str]) -> list[FileEntry]:
        return [entry for entry in entries if entry.path not in except_for and self._rules.shows(entry.path)]

    async def _entry(self, path: str) -> FileEntry | None:
        if change := self.staged.changes.get(path) or self._earlier.changes.get(path):
            return change.after
        await self.look_up([path])
        return self.staged.observed[path]

    async def _existing(self, path: str) -> FileEntry:
        if entry := await self._entry(path):
            return entry
        raise await self._not_found(path, "file")

    async def _not_found(self, path: str, what: str) -> ToolError:
        paths = [entry.path for entry in await self.entries(limit=_SUGGEST_AMONG)]
        message = f"There is no {what} {quote(path)}."
        if any(other.startswith(f"{path}/") for other in paths):
            message += " That is a folder: name a file in it."
        elif similar := await offload(len(paths) * _BYTES_PER_PATH, similar_paths, path, paths):
            message += " Similar paths: " + ", ".join(similar)
        return ToolError("file_not_found", message)

    async def _fetch(self, hashes: list[bytes], scan_began: int | None) -> dict[bytes, Blob]:
        unstored = self._earlier.contents | self.staged.contents
        if not unstored:
            return await self._blobs.get(self._db, self._ref.backend, hashes, scan_began=scan_began)
        stored = [sha256 for sha256 in hashes if sha256 not in unstored]
        blobs = await self._blobs.get(self._db, self._ref.backend, stored, scan_began=scan_began)
        return blobs | {sha256: Blob.of(unstored[sha256]) for sha256 in unstored.keys() & hashes}

    async def _stage(self, change: Change) -> None:
        if change.before:
            await self._require_known(change.before)
        self.staged.stage(change)

    async def _require_known(self, entry: FileEntry) -> None:
        if not self.policy.require_read_before_write or entry.version == STAGED or entry.path in self._known:
            return
        if not (self._session_id and await self._index.session_knows(self._session_id, entry)):
            raise ToolError(
                "file_changed",
                f"This session has not read the current version of {quote(entry.path)}. Read it, then try again.",
            )
        self._known.add(entry.path)

"""The workspace that a tool gets: paths as a model spells them, on top of the policy's tree."""

from collections.abc import AsyncIterator, Awaitable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any, NamedTuple

from toolkeep.core.access import Mounts
from toolkeep.core.errors import ToolError, quote
from toolkeep.core.limits import Limits
from toolkeep.core.offload import ahead, offload
from toolkeep.core.paths import base_name, file_path, folder_path, segments_of
from toolkeep.core.policy import MAX_NEW_TEXT_BYTES
from toolkeep.documents.kinds import kind_of
from toolkeep.text.encoding import binary_hint
from toolkeep.text.secrets import mask_bytes
from toolkeep.vfs.blobs import digest, in_chunks
from toolkeep.vfs.cache import Blob
from toolkeep.vfs.changes import SHEBANG, Change, FileEntry, in_place_of, new_entry, restaged
from toolkeep.vfs.content_types import content_type_for
from toolkeep.vfs.policy_tree import PolicyTree
from toolkeep.vfs.snapshot import Snapshot
from toolkeep.vfs.suggestions import not_found

_CHUNKS_AHEAD = 2  # So that the store, the decoding and the caller all have something to do.
_MOST_BYTES_PER_CHARACTER = 4


class File(NamedTuple):
    entry: FileEntry
    blob: Blob

    @property
    def data(self) -> bytes:
        return self.blob.data

    def require_text(self) -> bytes:
        """The content as UTF-8 with LF endings and no BOM."""
        if self.blob.text is None:
            raise ToolError("not_text", self.why_not_text())
        return self.blob.text

    def why_not_text(self) -> str:
        entry = self.entry
        what = f"{quote(entry.path)} is a binary file ({entry.content_type}, {entry.size} bytes)."
        if entry.document_kind:
            return (
                f"{what} read_file shows the text in it, but it has no source to read raw or edit. "
                "To change it, run a program in the shell (bash)."
            )
        if self.data.startswith(b"%PDF-"):
            return (
                f"{what} It is a PDF: read_file shows it under a name that ends in .pdf, and the shell can change it."
            )
        return what + binary_hint(self.data)


class Workspace:
    """Every method raises `ToolError` for what the policy does not allow. Changes wait for the call to succeed."""

    def __init__(self, tree: PolicyTree, limits: Limits) -> None:
        self.policy = tree.policy
        self.limits = limits
        self._tree = tree

    async def stat(self, path: str) -> FileEntry | None:
        return await self._tree.entry(self.visible(path))

    async def read(self, path: str) -> File:
        return await self.open(await self.read_entry(path))

    async def read_entry(self, path: str) -> FileEntry:
        """Like `read`, for a caller that may not need the file's own bytes."""
        entry = await self._existing(self.visible(path))
        self._tree.staged.reads[entry.path] = entry
        return entry

    async def read_to_change(self, path: str) -> File:
        """Like `read`, but it refuses at once a file that could not be written back."""
        entry = await self._existing(self.changeable(path))
        self.check_size(entry.path, entry.size)
        await self._tree.guard.check(entry, replaces=False)
        return await self.open(entry)

    async def write(
        self, path: str, data: bytes, content_type: str | None = None, *, executable: bool | None = None
    ) -> FileEntry:
        """Without `executable`, a file that is replaced keeps its bit."""
        path = self.changeable(path)
        self.check_size(path, len(data))
        entry = new_entry(path, await offload(len(data), digest, data), data, content_type, executable)
        entry = in_place_of(await self._tree.entry(path), entry)
        await self._tree.put(path, entry)
        self._tree.staged.contents[entry.sha256] = data
        return entry

    async def write_appended(self, file: File, data: bytes) -> FileEntry:
        """Like `write`, for content that continues the file's."""
        entry = await self.write(file.entry.path, data, file.entry.content_type)
        changes = self._tree.staged.changes
        changes[entry.path] = replace(changes[entry.path], appends=changes[entry.path].before == file.entry)
        return entry

    async def copy(self, source: FileEntry, destination: str, content_type: str | None = None) -> None:
        """Like `write`, with the content and the executable bit of an entry that this workspace gave out."""
        self.visible(source.path)
        path = self.changeable(destination)
        self.check_size(path, source.size)
        media_type = content_type_for(path, content_type, is_binary=source.is_binary)
        if source.is_binary and source.document_kind and not kind_of(path, media_type, True):
            media_type = source.content_type  # A document stays one under any name.
        mount = self.mounts.of(source.path)
        if mount and (mount.masks or not mount.shares_blobs):
            data = (await self.open(source)).data
            await self.write(path, data, media_type, executable=source.executable_bit)
        else:
            await self._tree.put(path, restaged(source, path)._replace(content_type=media_type))

    async def set_executable(self, path: str, executable: bool) -> FileEntry:
        """Changes the bit alone, as a new version. A file that is that way already is left as it is."""
        entry = await self._existing(self.changeable(path))
        if entry.has_shebang is None:
            blobs = await self._tree.blobs([entry])
            entry = entry._replace(has_shebang=blobs[entry.sha256].data.startswith(SHEBANG))
        if entry.executable != executable:
            entry = restaged(entry, entry.path)._replace(executable_bit=executable)
            await self._tree.put(entry.path, entry)
        return entry

    async def delete(self, path: str) -> FileEntry:
        entry = await self._existing(self.changeable(path))
        await self._tree.put(entry.path, None)
        return entry

    async def move(self, source: str, destination: str, *, overwrite: bool = False) -> tuple[FileEntry, FileEntry]:
        """Returns the file as it was and as it will be."""
        source, destination = self.changeable(source), self.changeable(destination)
        if source == destination:
            raise ToolError("invalid_arguments", f"source and destination are the same file, {quote(source)}.")
        found = await self._tree.find([source, destination])
        entry = await self._existing(source)
        self.check_size(source, entry.size)
        if destination in found and not overwrite:
            raise ToolError("file_exists", f"{quote(destination)} exists. Set overwrite to replace it.")
        await self._tree.guard.check(entry, replaces=False)
        moved = restaged(entry, destination)
        await self._tree.put(destination, moved, came_from=source)
        await self._tree.put(source, None)
        return entry, moved

    async def entries(self, folder: str = "", *, after: str = "", limit: int | None = None) -> list[FileEntry]:
        """The visible files in a folder, at any depth, in path order. Without `limit`, from one snapshot."""
        return await self._tree.entries(self.resolve(folder), after, limit)

    async def entries_at(self, path: str) -> list[FileEntry]:
        """The one file at `path`, or the files in the folder of that name."""
        name = self.resolve(path)
        if name and (entry := await self._tree.entry(name)):
            return [entry]
        found = await self.entries(name)
        if name and not found:
            if "." in base_name(name):
                self._tree.rules.check_file(name)
            raise await not_found(self._tree, name, "file or folder")
        return found

    async def contents(
        self, entries: Sequence[FileEntry], *, caller_masks: bool = False
    ) -> AsyncIterator[list[tuple[FileEntry, Blob]]]:
        """The content of listed entries, as `open` gives it, fetched in bulk, a bounded chunk at a time."""

        async def fetch(chunk: list[FileEntry], scan: Sequence[FileEntry] = ()) -> list[tuple[FileEntry, Blob]]:
            blobs = await self._tree.blobs(chunk, scan)
            if self.mounts and not caller_masks:
                return [(entry, await self._as_mounted(entry, blobs[entry.sha256])) for entry in chunk]
            return [(entry, blobs[entry.sha256]) for entry in chunk]

        chunks = in_chunks(entries)
        if first := next(chunks, None):  # On its own, since it is often all that the caller needs.
            yield await fetch(first, entries)
        async for fetched in ahead(map(fetch, chunks), _CHUNKS_AHEAD):
            yield fetched

    def blobs(self, entries: Sequence[FileEntry], scan: Sequence[FileEntry] = ()) -> Awaitable[dict[bytes, Blob]]:
        """The content of listed entries, by hash. With its first entries, a scan names all that it will ask for."""
        return self._tree.blobs(entries, scan)

    async def open(self, entry: FileEntry, *, caller_masks: bool = False) -> File:
        """The content of an entry that this workspace gave out. Unlike `read`, it records no effect.

        A mounted file comes masked if its source masks, since nothing later would mask it. `caller_masks` is for a
        tool that does that itself, with `redacted`.
        """
        self._tree.guard.opened.add(entry.path)
        blob = (await self._tree.blobs([entry]))[entry.sha256]
        return File(entry, await self._as_mounted(entry, blob) if self._tree.mounts and not caller_masks else blob)

    async def look_up(self, paths: Collection[str]) -> None:
        """Fetches the entries of many canonical paths in one query, ahead of their use."""
        await self._tree.find(paths)

    async def snapshot(self) -> Snapshot:
        """The visible files as they are now, for a tool that keeps a copy of them elsewhere."""
        return await self._tree.snapshot()

    def rely_on(self, entries: Mapping[str, FileEntry | None]) -> None:
        """The call was made from these entries of an earlier listing. It runs again if any of them has changed."""
        self._tree.rely_on(entries)

    @property
    def changes(self) -> Mapping[str, Change]:
        """What the call has staged so far, by path."""
        return MappingProxyType(self._tree.staged.changes)

    @property
    def staged_contents(self) -> Mapping[bytes, bytes]:
        """The new content that the call holds in memory, by hash."""
        return MappingProxyType(self._tree.staged.contents)

    @property
    def mounts(self) -> Mounts:
        return self._tree.mounts

    def masks(self, path: str) -> bool:
        """Whether the secrets in this file are masked: by the policy, or by that of the source that it comes from."""
        return self.policy.redact_secrets or self._tree.mounts.masks(path)

    def redacted(self, text: bytes, path: str = "") -> bytes:
        """Masks before anything is paged, cut or searched, so that no part of a secret shows on its own."""
        return mask_bytes(text) if self.masks(path) else text

    @property
    def view(self) -> dict[str, Any]:
        """Callers for whom this is equal see the same of a workspace."""
        return self._tree.rules.view

    @property
    def hides_some(self) -> bool:
        return not self._tree.rules.shows_all

    def shows(self, path: str) -> bool:
        return self._tree.rules.shows(path)

    def resolve(self, path: str) -> str:
        """The canonical form of a path that may name a folder. No rule is checked."""
        return folder_path(path, self._limits_for(path))

    def visible(self, path: str) -> str:
        """The canonical form of a path that may be read."""
        path = file_path(path, self._limits_for(path))
        self._tree.asked.add(path)
        self._tree.rules.check_file(path)
        return path

    def changeable(self, path: str) -> str:
        """The canonical form of a path that may be changed."""
        path = file_path(path, self.limits)
        self._tree.check_change(path)
        return path

    def note_attempts(self, paths: Iterable[str]) -> None:
        """For a call that is about to change many paths: if the first is refused, the log still has the others."""
        self._tree.asked.update(paths)

    def note_failed_read(self, action: str, path: str, error: ToolError) -> None:
        """Gives a script's failed read an audit row of its own, since the script may go on and succeed."""
        self._tree.failed_reads[action, path] = error.info

    def check_size(self, path: str, size: int) -> None:
        self._tree.check_size(path, size)
        if size > MAX_NEW_TEXT_BYTES and size > self.policy.largest_file(self.limits):
            limit = self.limits.cite("max_upload_bytes")
            raise ToolError("file_too_large", f"{quote(path)} comes to {size} bytes, and the limit is {limit}.")

    def check_new_text(self, path: str, *texts: str) -> None:
        """For the text that a call's arguments put into a file. What a script has computed is bound only as a file."""
        size = sum(map(len, map(str.encode, texts)))
        if size > MAX_NEW_TEXT_BYTES and self.policy.has_default_caps and not self._tree.is_nested:
            raise ToolError(
                "file_too_large",
                f"The new text for {quote(path)} has {size} bytes, and one call may bring {MAX_NEW_TEXT_BYTES} unless "
                "the workspace sets max_file_bytes. Add it in parts, or make the file with a script.",
            )

    def _limits_for(self, path: str) -> Limits:
        """A mount's folder does not count towards a path's length, or some of its files could not be read."""
        most = self.limits.max_path_bytes
        may_be_too_long = self._tree.mounts and len(path) * _MOST_BYTES_PER_CHARACTER > most
        if may_be_too_long and (mount := self.mounts.of("/".join(segments_of(path[: 2 * most])))):
            return self.limits.model_copy(update={"max_path_bytes": most + len(mount.prefix.encode())})
        return self.limits

    async def _as_mounted(self, entry: FileEntry, blob: Blob) -> Blob:
        if self.mounts.masks(entry.path):
            return await offload(entry.size, lambda: Blob.of(blob.masked_data()))
        return blob

    async def _existing(self, path: str) -> FileEntry:
        if entry := await self._tree.entry(path):
            return entry
        raise await not_found(self._tree, path, "file")

"""Copies the visible files into a worker's shell, and stages what a script did to the copy."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import PurePosixPath

from toolkeep.core.errors import ToolError, quote
from toolkeep.core.offload import offload
from toolkeep.sandbox.pool import Worker
from toolkeep.sandbox.wire import Message
from toolkeep.text.encoding import is_binary
from toolkeep.toolkit import Workspace
from toolkeep.vfs.cache import Blob
from toolkeep.vfs.changes import FileEntry

LARGEST_FILE = 10_000_000
"""bashkit's own limit."""

Snapshot = dict[str, FileEntry]

_CHANGES_BETWEEN_PAUSES = 64


@dataclass(slots=True)
class Mirror:
    """What one worker's shell holds, so that the next call sends only what differs."""

    workspace: str
    redacted: bool
    hashes: dict[str, bytes] = field(default_factory=dict)
    masked: set[str] = field(default_factory=set)
    left_out: set[str] = field(default_factory=set)
    """Files that the shell cannot hold, for their size or their name."""

    async def update(self, worker: Worker, view: Workspace, snapshot: Snapshot) -> None:
        stale = [
            path for path, sha256 in self.hashes.items() if not (entry := snapshot.get(path)) or entry.sha256 != sha256
        ]
        self.masked.difference_update(stale)
        self.left_out.difference_update(stale)
        for path in stale:
            del self.hashes[path]
        # Oldest first, since the shell dates each file as it arrives, and `ls -t` should be right.
        new = sorted((snapshot[path] for path in snapshot.keys() - self.hashes.keys()), key=attrgetter("updated_at"))
        self.left_out.update(entry.path for entry in new if entry.size > LARGEST_FILE)
        async for chunk in view.contents([entry for entry in new if entry.size <= LARGEST_FILE]):
            size = sum(entry.size for entry, _ in chunk) if self.redacted else 0
            shown = await offload(size, _shown, view, [blob for _, blob in chunk])
            self.masked.update(
                entry.path for (entry, blob), data in zip(chunk, shown, strict=True) if data != blob.data
            )
            paths = [entry.path for entry, _ in chunk]
            reply, _ = await worker.ask({"do": "load", "remove": stale, "paths": paths}, shown)
            self.left_out.update(reply["refused"])
            stale = []
        if stale:
            await worker.ask({"do": "load", "remove": stale, "paths": []})
        self.hashes.update((entry.path, entry.sha256) for entry in new)


async def take_snapshot(view: Workspace) -> Snapshot:
    limits = view.limits
    entries = await view.entries(limit=limits.max_shell_files + 1)
    if len(entries) > limits.max_shell_files:
        over = f"more files than the limit, {limits.cite('max_shell_files')}"
    elif (size := sum(entry.size for entry in entries if entry.size <= LARGEST_FILE)) > limits.max_shell_bytes:
        over = f"{size} bytes, and the limit is {limits.cite('max_shell_bytes')}"
    else:
        return {entry.path: entry for entry in entries}
    raise ToolError("budget_exhausted", f"The workspace is too large for bash: it has {over}. Use the other tools.")


@dataclass(frozen=True, slots=True)
class Written:
    """A file that the script left new or different."""

    path: str
    data: bytes
    origin: str | None
    """The file that it was moved or copied from, which may be itself."""
    intact: bool
    """It has its origin's content, and `data` is not given."""
    appended: bool
    garbled: bool
    """It gained replacement characters."""
    lost_crlf: bool


@dataclass(frozen=True, slots=True)
class Outcome:
    """What a script did to a snapshot."""

    snapshot: Snapshot
    written: list[Written]
    deleted: list[str]
    special: list[str]
    masked: Collection[str]
    left_out: Collection[str]

    @classmethod
    def of(cls, reply: Message, contents: list[bytes], snapshot: Snapshot, mirror: Mirror) -> "Outcome":
        written = [Written(data=data, **each) for each, data in zip(reply["written"], contents, strict=True)]
        return cls(snapshot, written, reply["deleted"], reply["special"], set(mirror.masked), set(mirror.left_out))

    async def stage(self, view: Workspace) -> None:
        """Raises `ToolError` if any one change is not allowed."""
        paths = self._checked_paths(view)
        self._check_masks()
        await self._check_encodings(view)
        # The commit must find what the script saw, not what is there now that it has run.
        view.rely_on({path: self.snapshot.get(path) for path in (*paths, *self.deleted)})
        deleted = dict.fromkeys(self.deleted)
        for path in paths:
            deleted.pop(path, None)
        for count, (path, file) in enumerate(zip(paths, self.written, strict=True), 1):
            await self._stage_file(view, path, file, deleted)
            if count % _CHANGES_BETWEEN_PAUSES == 0:
                await asyncio.sleep(0)
        for count, path in enumerate(deleted, 1):
            await view.delete(path)
            if count % _CHANGES_BETWEEN_PAUSES == 0:
                await asyncio.sleep(0)

    async def _stage_file(self, view: Workspace, path: str, file: Written, deleted: dict[str, None]) -> None:
        """Takes the source of a move out of `deleted`."""
        old = self.snapshot.get(path)
        if file.origin and file.origin in deleted:
            del deleted[file.origin]
            _, old = await view.move(file.origin, path, overwrite=True)
        if file.origin and file.intact:
            source = self.snapshot[file.origin]
            if not (old and old.sha256 == source.sha256):
                alike = PurePosixPath(path).suffix == PurePosixPath(source.path).suffix
                kind = _kept_type(old, source.is_binary) or (source.content_type if alike else None)
                await view.copy(source, path, kind)
        elif old and file.appended:
            await view.write_appended(await view.open(old), file.data)
        else:
            await view.write(path, file.data, _kept_type(old, is_binary(file.data)))

    def _checked_paths(self, view: Workspace) -> list[str]:
        """The canonical path of each written file."""
        if self.special:
            raise ToolError(
                "invalid_path",
                f"{quote(self.special[0])} was left as a link or a pipe, and a workspace holds only files. "
                "Copy the file, or keep the link in /tmp.",
            )
        taken = {file.path for file in self.written}.union(self.snapshot.keys() - set(self.deleted))
        paths = []
        for file in self.written:
            path = view.changeable(file.path)
            if path in self.left_out:
                raise ToolError("file_exists", f"{quote(path)} exists, but the shell cannot hold it or change it.")
            if path != file.path and path in taken:
                raise ToolError("file_exists", f"{quote(path)} exists, and differs only in how its accents are coded.")
            taken.add(path)
            paths.append(path)
        return paths

    async def _check_encodings(self, view: Workspace) -> None:
        """A garbled copy must not take the place of its original, under the same name or a new one."""
        garbled = [file for file in self.written if file.garbled]
        if not garbled:
            return
        carried = {file.origin for file in self.written if file.intact}
        sources = {file.origin for file in garbled}
        gone = [self.snapshot[path] for path in self.deleted if path not in carried]
        lost = [self.snapshot[file.path] for file in garbled if file.path in self.snapshot]
        lost += [entry for entry in gone if entry.path in sources or not entry.is_binary]
        async for chunk in view.contents(lost):
            if path := next((entry.path for entry, blob in chunk if blob.encoding != "utf-8"), None):
                raise ToolError(
                    "not_text",
                    f"{quote(path)} is not UTF-8, and would be lost for a garbled copy. Use edit_file, which keeps "
                    "its encoding, or convert it first with iconv -f latin1 or -f utf-16.",
                )

    def _check_masks(self) -> None:
        """The script saw masks in place of secrets, so nothing that it made may take such a file's place."""
        carried = {file.origin for file in self.written if file.intact}
        replaced = [file.path for file in self.written if not (file.intact and file.origin in self.masked)]
        if not all(file.intact for file in self.written):
            replaced += [path for path in self.deleted if path not in carried]
        if path := next((path for path in replaced if path in self.masked), None):
            raise ToolError(
                "path_not_allowed",
                f"{quote(path)} holds secrets that redact_secrets masks in the shell, so they would be lost. "
                "Change it with edit_file, or delete it in a call of its own.",
            )


def _kept_type(old: FileEntry | None, binary: bool) -> str | None:
    return old.content_type if old and old.is_binary == binary else None


def _shown(view: Workspace, blobs: list[Blob]) -> list[bytes]:
    def shown(blob: Blob) -> bytes:
        # Secrets are found in the text as the other tools show it: in UTF-16, the bytes would hide them.
        if blob.text and blob.text is not blob.data and (masked := view.redacted(blob.text)) != blob.text:
            return masked
        return view.redacted(blob.data)

    return [shown(blob) for blob in blobs]

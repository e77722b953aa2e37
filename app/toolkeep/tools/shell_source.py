"""The files that a script sees, in the form in which the sandbox's client asks for them."""

import hashlib
import json
import zlib
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from datetime import timedelta
from uuid import UUID

from toolkeep import __version__
from toolkeep.core.json_values import canonical_json
from toolkeep.core.offload import offload
from toolkeep.sandbox.jobs import File
from toolkeep.store.files import Head
from toolkeep.toolkit import Workspace
from toolkeep.vfs.cache import Blob
from toolkeep.vfs.changes import BYTES_PER_PATH, FileEntry
from toolkeep.vfs.snapshot import Files, Snapshot

_STAGED_PATHS_BYTES = 2000
_MOST_CHANGE_SETS = 200
_MOST_MICROSECONDS_EARLIER = 10_000


class ShellSource:
    """One snapshot, as the policy shows it. Hidden files and masked secrets never get past this class."""

    def __init__(self, workspace: Workspace, snapshot: Snapshot) -> None:
        self._workspace = workspace
        self._snapshot = snapshot
        self._known: Files = dict(snapshot.staged)
        self.tenant = snapshot.ref.tenant.id.hex
        # A runner may outlive an upgrade of the service, and the next release may mask more.
        rules = canonical_json([__version__, workspace.view])
        self.view = f"{snapshot.ref.id.hex}-{hashlib.sha256(rules).hexdigest()[:32]}"
        self.version = _version(snapshot)

    async def changes_since(self, version: str) -> Mapping[str, str | None] | None:
        heads, staged_paths, _ = json.loads(version)
        if staged_paths is None:
            return None
        held = [Head(number, head_id and UUID(head_id)) for number, head_id in heads]
        if self._is_far_behind(held) or (changed := await self._snapshot.differences(held)) is None:
            return None
        self._known |= changed
        changed |= await self.find(staged_paths)
        return await offload(len(changed) * BYTES_PER_PATH, _stamps, changed)

    async def listing(self) -> Mapping[str, str]:
        files: Files = {entry.path: entry for entry in await self._workspace.entries()}
        files |= await self._snapshot.differences(None) or {}  # Takes back what has committed since the snapshot.
        self._known |= files
        stamps = await offload(len(files) * BYTES_PER_PATH, _stamps, files)
        return {path: stamp for path, stamp in stamps.items() if stamp}

    async def read(self, paths: Sequence[str]) -> AsyncIterator[File]:
        entries = [entry for entry in (await self.find(paths)).values() if entry]
        async for chunk in self._workspace.contents(entries, caller_masks=True):
            size = sum(entry.size for entry, _ in chunk if self._workspace.masks(entry.path))
            for file in await offload(size, self._shown, chunk):
                yield file

    async def find(self, paths: Collection[str]) -> Files:
        """The entries that the script sees, even if they have been replaced since."""
        self._known |= await self._snapshot.find([path for path in paths if path not in self._known])
        return {path: self._known.get(path) for path in paths}

    def _is_far_behind(self, held: Sequence[Head]) -> bool:
        """Under `allow_paths`, most changes are other people's, and listing the caller's files is then quicker."""
        policies = [self._workspace.policy, *(mount.rules.policy for mount in self._workspace.mounts)]
        return any(
            policy.allow_lists and now.number - then.number > _MOST_CHANGE_SETS
            for policy, now, then in zip(policies, self._snapshot.heads, held, strict=True)
        )

    def _shown(self, files: list[tuple[FileEntry, Blob]]) -> list[File]:
        shown = []
        for entry, blob in files:
            data = blob.masked_data() if self._workspace.masks(entry.path) else blob.data
            mtime = time_in_shell(entry, is_masked=data != blob.data)
            shown.append(File(entry.path, data, mtime, entry.executable_with(blob.data)))
        return shown


def time_in_shell(entry: FileEntry, *, is_masked: bool) -> float:
    """Masked files with different secrets can look alike. Each gets a time of its own, which follows it in a move."""
    earlier = zlib.crc32(entry.path.encode()) % _MOST_MICROSECONDS_EARLIER if is_masked else 0
    return (entry.updated_at - timedelta(microseconds=earlier)).timestamp()


def _stamps(files: Mapping[str, FileEntry | None]) -> dict[str, str | None]:
    """No hash, which would let the runner test guesses at a masked secret. A version can recur after a restore."""
    return {path: entry and f"{entry.version}@{entry.updated_at.timestamp()}" for path, entry in files.items()}


def _version(snapshot: Snapshot) -> str:
    """It lists the staged paths, so that any replica can tell the runner how to take them back.

    If they are too many, the next call compares whole listings.
    """
    heads, paths = [[head.number, head.id and head.id.hex] for head in snapshot.heads], list(snapshot.staged)
    listed = paths if len(json.dumps(paths)) <= _STAGED_PATHS_BYTES else None
    staged = hashlib.sha256(canonical_json(_stamps(snapshot.staged))).hexdigest() if paths else None
    return json.dumps([heads, listed, staged])

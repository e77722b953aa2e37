"""Stages what a script did to its files, so that it meets the policy and the commit like any other change."""

from collections import defaultdict
from itertools import accumulate
from pathlib import PurePosixPath

from toolkeep.core.errors import ToolError, quote
from toolkeep.core.limits import MIB
from toolkeep.core.mounts import read_only_mount
from toolkeep.core.offload import offload, with_pauses
from toolkeep.sandbox.jobs import Result, Written
from toolkeep.text.encoding import is_binary
from toolkeep.toolkit import Workspace
from toolkeep.tools.shell_git import is_index, is_refresh
from toolkeep.tools.shell_moves import pair_by_folder, pair_equal, pair_similar
from toolkeep.tools.shell_source import ShellSource, time_in_shell
from toolkeep.vfs.blobs import digest
from toolkeep.vfs.changes import BYTES_PER_CHANGE, SHEBANG, FileEntry

_CHANGES_BETWEEN_PAUSES = 64
_COMPARED_BYTES = 8 * MIB  # Of each side, in the search for files that were moved and edited.


class UnknownOrigin(ToolError):
    """Nothing has been staged."""

    def __init__(self, path: str) -> None:
        super().__init__(
            "path_not_allowed",
            f"{quote(path)} looks like several files whose different secrets redact_secrets masks, so it is not clear "
            "whose secrets it should have. Use mv or cp -p, or change it with edit_file.",
        )


class ShellChanges:
    """The runner's hashes are of what the script saw. A file is masked if its stored hash is another."""

    def __init__(self, workspace: Workspace, source: ShellSource, result: Result) -> None:
        self._workspace = workspace
        self._source = source
        self._result = result
        self._deleted = dict(result.deleted)
        self._seen: dict[str, FileEntry] = {}
        self._written: dict[str, Written] = {}
        """What really changed, by canonical path."""
        self._origins: dict[str, FileEntry] = {}
        """For each of those whose bytes the workspace already has, a file that has them."""
        self._used_git = any(is_index(file.path) for file in result.written)

    async def stage(self) -> None:
        """Raises `ToolError` if any one change is not allowed."""
        self._workspace.note_attempts([*(file.path for file in self._result.written), *self._deleted])
        if self._result.unsupported:
            path, what = self._result.unsupported[0]
            self._workspace.note_attempts([path])
            advice = "Copy the file in its place, or keep it in /tmp."
            raise ToolError("invalid_path", f"{quote(path)} is {what}, which a workspace cannot hold. {advice}")
        for folder in self._result.empty_folders:
            if mount := self._workspace.mounts.of(f"{folder}/"):
                raise read_only_mount(folder, mount.at)
        await self._find_origins()
        self._check_masks()
        workspace, deleted = self._workspace, self._deleted.keys() - self._written.keys()
        # The commit must find what the script saw, not what is there now that it has run.
        workspace.rely_on({path: self._seen.get(path) for path in (*self._written, *sorted(deleted))})
        moves = await offload(len(deleted) * BYTES_PER_CHANGE, self._plain_moves, deleted)
        created = self._written.keys() - self._seen.keys() - self._origins.keys()
        size = len(self._written) * BYTES_PER_CHANGE
        moves |= await offload(size, pair_by_folder, deleted.difference(moves.values()), created, moves)
        moves |= await self._edited_moves(deleted.difference(moves.values()), sorted(created - moves.keys()))
        # The commit dates them in this order.
        by_time = sorted(self._written, key=lambda path: (self._written[path].mtime, path))
        async for path in with_pauses(by_time, _CHANGES_BETWEEN_PAUSES):
            await self._stage_file(path, moves.get(path))
        async for path in with_pauses(sorted(deleted.difference(moves.values())), _CHANGES_BETWEEN_PAUSES):
            await workspace.delete(path)

    @property
    def copied(self) -> set[FileEntry]:
        """After `stage`, the files whose content the script put at other paths."""
        return {self._origins[path] for path in self._written.keys() & self._origins.keys()}

    async def _find_origins(self) -> None:
        result, workspace = self._result, self._workspace
        files: dict[str, Written] = {}
        async for file in with_pauses(result.written, _CHANGES_BETWEEN_PAUSES):
            if files.setdefault(path := workspace.visible(file.path), file) is not file:
                raise _same_name(path)
        # Without masking, all the files that look alike are alike, and one of them will do.
        most = None if workspace.policy.redact_secrets else 1
        # One that no mount masks comes first, since it has the very bytes that the script saw.
        holders = {sha256: sorted(paths, key=workspace.masks)[:most] for sha256, paths in result.origins.items()}
        wanted = {*files, *result.deleted}.union(*holders.values())
        self._seen = {path: entry for path, entry in (await self._source.find(wanted)).items() if entry}
        alike = {sha256: _Alike(sha256, [self._seen[path] for path in paths]) for sha256, paths in holders.items()}
        async for path, file in with_pauses(files.items(), _CHANGES_BETWEEN_PAUSES):
            old = self._seen.get(path)
            if old and path != file.path and path not in result.deleted:
                raise _same_name(path)
            if file.sha256 in alike:
                is_touched_in_mount = file.previous == file.sha256 and workspace.mounts.of(path)
                origin = old if old and is_touched_in_mount else alike[file.sha256].origin_of(file)
                self._origins[path] = origin
                if old and old.sha256 == origin.sha256 and file.executable == await self._is_executable(old):
                    self._deleted.pop(path, None)  # It is there if only the coding of its accents changed.
                    continue
            elif old and is_index(path):
                before = (await workspace.open(old)).data
                if await offload(old.size, is_refresh, before, result.contents[file.sha256]):
                    continue
            self._written[path] = file

    async def _is_executable(self, entry: FileEntry) -> bool:
        if entry.executable is None:
            return entry.executable_with((await self._workspace.open(entry)).data)
        return entry.executable

    def _check_masks(self) -> None:
        """The script saw masks in place of secrets, so nothing that it made may take such a file's place."""
        origins = {path: self._origins.get(path) for path in self._written}
        replaced = {
            path: file.previous
            for path, file in self._written.items()
            if file.previous and not ((origin := origins[path]) and origin.sha256 != file.sha256)
        }
        if not all(origins.values()):
            carried = {origin.sha256 for origin in origins.values() if origin}
            replaced |= {path: shown for path, shown in self._deleted.items() if self._seen[path].sha256 not in carried}
        if path := next((path for path, shown in replaced.items() if self._seen[path].sha256 != shown), None):
            raise ToolError(
                "path_not_allowed",
                f"{quote(path)} holds secrets that redact_secrets masks in the shell, so they would be lost. "
                "Change it with edit_file, or delete it in a call of its own.",
            )

    def _plain_moves(self, deleted: set[str]) -> dict[str, str]:
        """`mv` keeps a file's time, so equal times pair first. Other empty files must at least share their name."""
        gone = {path: self._seen[path] for path in deleted}
        new = {path: file for path, file in self._written.items() if path in self._origins}
        moves = pair_equal(
            {path: (entry.sha256, _time_of(entry, self._deleted[path])) for path, entry in gone.items()},
            {path: (self._origins[path].sha256, _microseconds(file.mtime)) for path, file in new.items()},
        )
        for is_empty in (False, True):
            taken = set(moves.values())
            moves |= pair_equal(
                {path: old.sha256 for path, old in gone.items() if path not in taken and (old.size == 0) == is_empty},
                {path: self._origins[path].sha256 for path in new if path not in moves},
                least_names=int(is_empty),
            )
        return moves

    async def _edited_moves(self, deleted: set[str], created: list[str]) -> dict[str, str]:
        contents = self._result.contents
        texts = [path for path in sorted(deleted) if not self._seen[path].is_binary]
        if not (created and texts):
            return {}
        new = {
            path: contents[self._written[path].sha256]
            for path in _within_budget({path: self._written[path].size for path in created})
        }
        entries = [self._seen[path] for path in _within_budget({path: self._seen[path].size for path in texts})]
        gone = {entry.path: blob.data async for chunk in self._workspace.contents(entries) for entry, blob in chunk}
        return await offload(sum(map(len, (*gone.values(), *new.values()))), pair_similar, gone, new)

    async def _stage_file(self, path: str, moved_from: str | None) -> None:
        workspace, file = self._workspace, self._written[path]
        entry, origin = self._seen.get(path), self._origins.get(path)
        if moved_from:
            _, entry = await workspace.move(moved_from, path, overwrite=True)
        if origin is None:
            data = self._result.contents[file.sha256]
            if entry and not moved_from and await offload(entry.size, _continues, entry, data):
                await workspace.write_appended(await workspace.open(entry), data)
            else:
                await workspace.write(path, data, _kept_type(entry, is_binary(data)))
            # git has noted the mode that it saw, and would take a later one for a change.
            keeps_mode = self._used_git and data.startswith(SHEBANG)
            if not (file.executable or keeps_mode or (entry and await self._is_executable(entry))):
                return  # The script set no bit, so a file that has none is executable if it starts with `#!`.
        elif not (entry and entry.sha256 == origin.sha256):
            is_copy = origin.size and PurePosixPath(path).suffix == PurePosixPath(origin.path).suffix
            media_type = _kept_type(entry, origin.is_binary) or (origin.content_type if is_copy else None)
            await workspace.copy(origin, path, media_type)
        await workspace.set_executable(path, file.executable)


class _Alike:
    """Files that look the same in the shell."""

    def __init__(self, shown: bytes, entries: list[FileEntry]) -> None:
        self._entries = entries
        self._differ = len({entry.sha256 for entry in entries}) > 1
        self._by_time: dict[int, dict[bytes, FileEntry]] = defaultdict(dict)
        for entry in entries:
            self._by_time[_time_of(entry, shown)][entry.sha256] = entry

    def origin_of(self, file: Written) -> FileEntry:
        if not self._differ:
            return self._entries[0]
        if len(found := self._by_time[_microseconds(file.mtime)]) != 1:
            raise UnknownOrigin(file.path)
        return next(iter(found.values()))


def _within_budget(sizes: dict[str, int]) -> list[str]:
    paths = sorted(sizes, key=sizes.__getitem__)
    totals = accumulate(sizes[path] for path in paths)
    return [path for path, total in zip(paths, totals, strict=True) if total <= _COMPARED_BYTES]


def _time_of(entry: FileEntry, shown: bytes) -> int:
    return _microseconds(time_in_shell(entry, is_masked=entry.sha256 != shown))


def _microseconds(seconds: float) -> int:
    return round(seconds * 1_000_000)


def _continues(old: FileEntry, data: bytes) -> bool:
    return len(data) > old.size and digest(data[: old.size]) == old.sha256 and is_binary(data) == old.is_binary


def _kept_type(old: FileEntry | None, binary: bool) -> str | None:
    return old.content_type if old and old.is_binary == binary else None


def _same_name(path: str) -> ToolError:
    return ToolError("file_exists", f"{quote(path)} exists, and differs only in how its accents are coded.")

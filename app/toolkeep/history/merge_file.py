"""Merges one file that both sides have changed: its content, its executable bit and its type, each on its own."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from toolkeep.core.limits import MIB
from toolkeep.text.merging import Side, all_differ, merge_text, pick
from toolkeep.vfs.blobs import digest
from toolkeep.vfs.changes import FileEntry, new_entry
from toolkeep.vfs.past import has_expired

Reason = Literal[
    "lines",
    "binary",
    "encoding",
    "too_large",
    "base_expired",
    "both_created",
    "deleted",
    "renamed",
    "file_and_folder",
    "mounted",
]

_LARGEST_TEXT = 32 * MIB


class MergedFile(NamedTuple):
    entry: FileEntry
    data: bytes | None = None
    """Its content, if that may be new."""
    conflict: Reason | None = None
    """If set, the entry follows the favoured side where the two disagree."""


class Versions(NamedTuple):
    base: FileEntry
    ours: FileEntry
    theirs: FileEntry

    @property
    def to_load(self) -> list[FileEntry]:
        """Content is needed to merge lines, and to tell whether a file from before the bit was stored has `#!`."""
        if has_expired(self.base):
            return []
        return [each for each in self if each.executable is None or (self._all_differ and not self._obstacle)]

    def merged(self, contents: Mapping[bytes, bytes], favoured: Side) -> MergedFile:
        """`contents` has the content of `to_load`."""
        chosen = self.ours if favoured == "ours" else self.theirs
        if has_expired(self.base):
            return MergedFile(chosen, conflict="base_expired")
        merged = self._content(contents, chosen, favoured)
        executable = pick(*(_is_executable(each, contents) for each in self))
        entry = merged.entry
        if entry.is_binary == self.ours.is_binary == self.theirs.is_binary:
            entry = entry._replace(content_type=pick(*(each.content_type for each in self)))
        if _is_executable(entry, contents) != executable:
            has_shebang = not executable if entry.has_shebang is None else entry.has_shebang
            entry = entry._replace(executable_bit=executable, has_shebang=has_shebang)
        return merged._replace(entry=entry)

    def _content(self, contents: Mapping[bytes, bytes], chosen: FileEntry, favoured: Side) -> MergedFile:
        if not self._all_differ:
            return MergedFile(self.theirs if self.ours.sha256 == self.base.sha256 else self.ours)
        if self._obstacle:
            return MergedFile(chosen, conflict=self._obstacle)
        base, ours, theirs = (contents[each.sha256] for each in self)
        if (text := merge_text(base, ours, theirs, favoured)) is None:
            return MergedFile(chosen, conflict="encoding")
        bit = pick(*(each.executable_bit for each in self))
        entry = new_entry(self.ours.path, digest(text.data), text.data, self.ours.content_type, bit)
        return MergedFile(entry, text.data, None if text.is_clean else "lines")

    @property
    def _all_differ(self) -> bool:
        return all_differ(*(each.sha256 for each in self))

    @property
    def _obstacle(self) -> Reason | None:
        if any(each.is_binary for each in self):
            return "binary"
        return "too_large" if any(each.size > _LARGEST_TEXT for each in self) else None


def _is_executable(entry: FileEntry, contents: Mapping[bytes, bytes]) -> bool:
    return entry.executable_with(contents[entry.sha256]) if entry.executable is None else entry.executable

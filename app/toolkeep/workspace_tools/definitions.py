"""What `SKILL.md` and `tool.json` files have in common: each defines one thing, or is skipped for a reason."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from toolkeep.core.json_values import well_formed
from toolkeep.core.policy import Policy
from toolkeep.text.encoding import binary_hint
from toolkeep.text.secrets import mask_text
from toolkeep.text.shrinking import head_and_tail
from toolkeep.toolkit import Tool
from toolkeep.toolkit.definitions import SkippedFile
from toolkeep.vfs.cache import Blob, Item
from toolkeep.vfs.changes import FileEntry

_LONGEST_REASON = 400


class Source(NamedTuple):
    """A file that defines something."""

    entry: FileEntry
    blob: Blob | None
    """None if the file was not fetched."""
    why_not_fetched: str = ""
    is_masked: bool = False

    @property
    def folder(self) -> str:
        return self.entry.path.rpartition("/")[0]

    def text(self) -> bytes:
        """As UTF-8 with LF endings. Raises `ValueError`."""
        if self.blob is None:
            raise ValueError(self.why_not_fetched)
        if self.blob.text is None:
            raise ValueError(f"it is not text.{binary_hint(self.blob.data)}".removesuffix("."))
        return self.blob.text


@dataclass(slots=True)
class Defined(Item):
    """All that the files of one kind come to."""

    tools: dict[str, Tool] = field(default_factory=dict)
    """By the path that each comes from."""
    skipped: list[SkippedFile] = field(default_factory=list)
    size: int = 0

    @property
    def weight(self) -> int:
        return self.size + 4 * _LONGEST_REASON * (len(self.skipped) + 1)

    def skip(self, source: Source, error: ValueError) -> SkippedFile:
        """A parser's message may quote the file, so secrets are masked in it whatever the policy."""
        reason = head_and_tail(mask_text(well_formed(str(error))), _LONGEST_REASON)
        self.skipped.append(file := SkippedFile(path=source.entry.path, reason=reason))
        return file


class Kind(NamedTuple):
    file_name: str
    prefixes: Callable[[Policy], tuple[str, ...]]
    levels: int
    """How far below one of the policy's folders a file is looked for."""
    most_files: int
    most_bytes: int
    """Of one file."""
    choose: Callable[[Sequence[FileEntry], tuple[str, ...]], Iterable[FileEntry]]
    """Drops the files that have the name but are not meant as definitions. It also gets the prefixes."""
    runs_commands: bool
    """If so, a mounted file counts only if its source guards it with `tool_paths` too."""
    define: Callable[[Sequence[Source], Policy], Defined]
    """Runs on a thread. Its result is cached, and may depend only on the sources and the policy's prefixes."""

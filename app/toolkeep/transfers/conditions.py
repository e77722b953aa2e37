"""Entity tags, and requests that depend on them (RFC 9110, section 13)."""

from dataclasses import dataclass

from toolkeep.core.errors import ToolError, quote
from toolkeep.transfers.ranges import wanted_ranges
from toolkeep.vfs.changes import FileEntry

LAST_VERSION = 2**53


def etag(entry: FileEntry) -> str:
    return f'"{entry.version}-{entry.sha256[:8].hex()}"'


@dataclass(frozen=True, slots=True)
class Conditions:
    if_match: str | None = None
    if_none_match: str | None = None
    ranges: str | None = None
    if_range: str | None = None

    def names(self, entry: FileEntry) -> bool:
        """Whether If-Match holds this very version's tag."""
        return etag(entry) in _tags(self.if_match)

    def is_unchanged(self, entry: FileEntry | None) -> bool:
        tags = [tag.removeprefix("W/") for tag in _tags(self.if_none_match)]
        return entry is not None and ("*" in tags or etag(entry) in tags)

    def check(self, path: str, entry: FileEntry | None, *, changing: bool) -> None:
        if self.if_match is not None and not (entry and (self.names(entry) or "*" in _tags(self.if_match))):
            now = f"its ETag is {etag(entry)}" if entry else "it does not exist"
            raise ToolError("precondition_failed", f"If-Match does not hold for {quote(path)}: {now}.")
        if changing and self.is_unchanged(entry):
            raise ToolError("precondition_failed", f"If-None-Match does not hold: {quote(path)} exists.")

    def parts(self, entry: FileEntry) -> list[range] | None:
        """None stands for the whole file. A date in If-Range never holds, since a file can change twice in a second."""
        if self.ranges is None or self.if_range not in (None, etag(entry)):
            return None
        return wanted_ranges(self.ranges, entry.size)


def _tags(header: str | None) -> list[str]:
    return [tag.strip() for tag in (header or "").split(",")]

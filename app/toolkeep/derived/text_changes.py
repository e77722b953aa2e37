"""Says how binary documents' text changes, in comments that go before their diffs."""

import asyncio
import time

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.limits import MIB
from toolkeep.core.offload import offload
from toolkeep.derived.shown import Shown
from toolkeep.derived.texts import Load, Texts
from toolkeep.text.diff import Sides, text_comments
from toolkeep.text.encoding import is_binary
from toolkeep.vfs.changes import FileEntry

PATIENCE_SECONDS = 10

# For all the files of one diff.
_MOST_COMPARED_BYTES = 64 * MIB
_MOST_COMMENT_BYTES = 8 * MIB


class TextChanges:
    """For one diff, whose files share its bounds on time and size."""

    def __init__(
        self,
        texts: Texts,
        ref: WorkspaceRef,
        load: Load | None = None,
        *,
        redact: bool = False,
        seconds: float = PATIENCE_SECONDS,
    ) -> None:
        self._texts = texts
        self._ref = ref
        self._load = load
        self._redact = redact
        self._seconds_left = seconds
        self._compared = self._written = 0

    @property
    def is_spent(self) -> bool:
        return self._seconds_left <= 0 or self._compared > _MOST_COMPARED_BYTES or self._written > _MOST_COMMENT_BYTES

    async def comments(self, old: FileEntry | None, new: FileEntry | None, sides: Sides) -> str:
        """Empty unless the file is a binary document whose content changes."""
        is_document = any(entry and entry.document_kind for entry in (old, new))
        if not (is_document and any(data and is_binary(data) for data in (sides[1], sides[3]))):
            return ""
        if self.is_spent:
            return text_comments(sides, b"", b"", ["The text is left out, since this diff has too many documents."])
        until = time.monotonic() + self._seconds_left
        before, after = await asyncio.gather(self._side(old, until), self._side(new, until))
        notes = [*_gaps("old", before), *_gaps("new", after)]
        texts = before.text or b"", after.text or b""
        if texts[0] == texts[1] and not notes:
            notes.append("The text is the same, but the bytes change." if old and new else "The file has no text.")
        elif texts[0] != texts[1]:
            notes.insert(0, "This is the document's text. Its layout, pictures and macros are not compared.")
        size = sum(map(len, texts))
        comments = await offload(size, text_comments, sides, *texts, notes, redact=self._redact)
        self._seconds_left = until - time.monotonic()
        self._compared += size
        self._written += len(comments)
        return comments

    async def _side(self, entry: FileEntry | None, until: float) -> Shown:
        return await self._texts.one(self._ref, entry, self._load, until=until) if entry else Shown(b"")


def _gaps(side: str, shown: Shown) -> list[str]:
    """What a reader could otherwise take for text that is not there."""
    if shown.text is None:
        return [
            f"The {side} file {shown.flaw.cause if shown.flaw else 'is binary'}. It is compared as if it had no text."
        ]
    return [f"The {side} file has scanned pages, whose words are not compared."] if shown.scans else []

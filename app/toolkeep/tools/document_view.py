"""What `read_file` shows of a document: which lines of its text, which pages as pictures, and what it says of them."""

import base64
import re
import time
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from toolkeep.core.errors import quote
from toolkeep.core.limits import MIB
from toolkeep.derived.shown import Shown
from toolkeep.documents.extraction import Flaw, Picture, Unreadable
from toolkeep.documents.kinds import PDF
from toolkeep.documents.reading import draw_pages
from toolkeep.text.images import is_image
from toolkeep.text.paging import TextPage
from toolkeep.toolkit import Context, Part, ToolError
from toolkeep.vfs.changes import FileEntry

MOST_PICTURES = 10
_MOST_PICTURE_BYTES = 6 * MIB  # They stay in the conversation, and Anthropic takes 32 MB in a request.
_PICTURE_NOTICE_BYTES = 90
_PATIENCE = 0.9  # Of the call's time, so that the call can still say why it has no text.
_RANGE = re.compile(r"\s*([0-9]{1,9})\s*(?:([-\u2013])\s*([0-9]{1,9})?\s*)?")
_NO_PICTURES = "redact_secrets cannot mask a picture"


@dataclass(slots=True)
class DocumentView:
    context: Context
    entry: FileEntry
    shown: Shown
    text: bytes
    first: int = 1
    last: int | None = None
    """The lines of the chosen pages. None is the end."""
    as_images: bool = False
    repeated: str = ""
    """The arguments that a call for the rest has to repeat."""
    notices: list[str] = field(default_factory=list)

    def choose(self, pages: str | None, *, as_images: bool) -> None:
        kind, starts, name = self.shown.kind, self.shown.parts, quote(self.entry.path)
        if as_images:
            if kind is not PDF:
                raise no_pdf(self.entry)
            if self.context.workspace.masks(self.entry.path):
                raise ToolError("path_not_allowed", f"Pages are not drawn, since {_NO_PICTURES}. Leave as_images out.")
            self.as_images, self.repeated = True, "as_images=true "
        if pages is None:
            return
        if not (kind and starts):
            raise no_pages(self.entry)
        part = kind.part or "page"
        first, last = _numbers(pages, part)
        if first > len(starts):
            raise _invalid(f"{part} {first} is past the end: {name} has {len(starts)}.")
        self.first = starts[first - 1] if first > 1 else 1
        self.last = starts[last] - 1 if last and last < len(starts) else None
        spelled = first if first == last else f"{first}-{last or len(starts)}"
        self.repeated = f'pages="{spelled}" {self.repeated}'

    def window(self, offset: int, limit: int) -> tuple[int, int]:
        """The offset and limit, within the chosen pages."""
        offset = self.first if offset == 1 else offset
        if offset < self.first or (self.last and offset > self.last):
            raise _invalid(
                f"offset {offset} is outside these pages, which are lines {self.first} to {self.last or 'the end'}. "
                "Lines are counted from the start of the document. Leave out offset or pages."
            )
        return offset, min(limit, self.last - offset + 1) if self.last else limit

    def ends_before(self, resume: tuple[int, int] | None) -> bool:
        """Whether what is left lies beyond the chosen pages."""
        return bool(self.last and resume and resume[0] > self.last)

    @property
    def notice_bytes(self) -> int:
        """Room for what `with_pictures` says."""
        return _PICTURE_NOTICE_BYTES if self.as_images or self.shown.scans else 0

    async def with_pictures(self, page: TextPage, offset: int, column: int) -> tuple[TextPage, list[Part]]:
        """Draws the pages that start in this page of text. If there are too many, the text ends before the rest."""
        numbers = self._to_draw(offset + (column > 1), page.resume[0] if page.resume else page.total_lines + 1)
        if not numbers:
            return page, []
        if self.context.workspace.masks(self.entry.path):
            self.notices.append(f"Scanned pages are not shown, since {_NO_PICTURES}.")
            return page, []
        source = await self.context.workspace.open(self.entry)
        try:
            pictures = _those_that_fit(await draw_pages(self.context.tenant, source.data, numbers[:MOST_PICTURES]))
        except Unreadable as error:
            if self.as_images or not error.flaw.is_lasting:
                raise _unreadable(self.entry, error.flaw) from None
            self.notices.append(f"Scanned pages could not be drawn: the file {error.flaw.cause}.")
            return page, []
        if left := numbers[len(pictures) :]:
            line = self.shown.parts[left[0] - 1]
            page = TextPage("\n".join(page.content.split("\n")[: line - offset]), page.total_lines, (line, 1))
        listed = ", ".join(str(each.page) for each in pictures)
        self.notices.append(
            f"The pictures are of pages {listed}." if pictures[1:] else f"The picture is of page {listed}."
        )
        return page, [Part(media_type=each.media_type, data=base64.b64encode(each.data).decode()) for each in pictures]

    def _to_draw(self, first_line: int, stop_line: int) -> Sequence[int]:
        starts, scans = self.shown.parts, self.shown.scans
        first, last = bisect_left(starts, first_line) + 1, bisect_left(starts, stop_line)
        if self.as_images:  # Lines from the middle of one page come with that page.
            return range(first, last + 1) or range(max(last, 1), last + 1)
        return scans[bisect_left(scans, first) : bisect_right(scans, last)]


async def open_document(context: Context, entry: FileEntry) -> DocumentView | None:
    """None for a file that only has a document's name."""
    workspace, until = context.workspace, time.monotonic() + _PATIENCE * context.policy.call_timeout_seconds
    mount = workspace.mounts.of(entry.path)
    shown = await context.texts.one(mount.ref if mount else context.ref, entry, workspace.blobs, until=until)
    if shown.text is None:
        assert shown.flaw
        if shown.flaw.is_lasting and is_image((await workspace.open(entry)).data, entry.content_type):
            return None
        raise _unreadable(entry, shown.flaw)
    if not (shown.kind or shown.flaw):
        return None
    view = DocumentView(context, entry, shown, shown.text)
    if shown.flaw:
        view.notices.append(f"{quote(entry.path, 60)} {shown.flaw.cause}, so this is its source.")
    elif shown.has_source:
        view.notices.append("This is extracted text. To edit the file, read its source with raw=true, and edit that.")
    return view


def no_pages(entry: FileEntry) -> ToolError:
    return _invalid(f"{quote(entry.path)} has no pages, slides or sheets to pick. Use offset and limit instead.")


def no_pdf(entry: FileEntry) -> ToolError:
    return _invalid(f"as_images is only for PDFs, and {quote(entry.path)} is not one. Leave it out.")


def _numbers(pages: str, part: str) -> tuple[int, int | None]:
    """The first and the last. None is the end."""
    if found := _RANGE.fullmatch(pages):
        first = int(found[1])
        last = int(found[3]) if found[3] else None if found[2] else first
        if first >= 1 and (last is None or last >= first):
            return first, last
    raise _invalid(
        f'pages must be one {part}\'s number, from 1, or one range, as in "3" or "2-5", not {quote(pages, 40)}.'
    )


def _those_that_fit(pictures: list[Picture]) -> list[Picture]:
    while pictures[1:] and sum(len(each.data) for each in pictures) > _MOST_PICTURE_BYTES:
        pictures.pop()
    return pictures


def _unreadable(entry: FileEntry, flaw: Flaw) -> ToolError:
    said = f"{quote(entry.path)} {flaw.cause}."
    return (
        ToolError("invalid_document", said) if flaw.is_lasting else ToolError("timeout", f"{said} Try again shortly.")
    )


def _invalid(message: str) -> ToolError:
    return ToolError("invalid_arguments", message)

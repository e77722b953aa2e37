"""What the file browser shows of a download: text, a picture, or a document's text or pages.

No file reaches the browser as what it is. Documents are read in the same confined workers as for `read_file`.
"""

import asyncio
import base64
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, Field

from toolkeep.core.errors import ToolError
from toolkeep.core.limits import KIB, MIB
from toolkeep.core.offload import in_thread, offload
from toolkeep.documents.extraction import Unreadable
from toolkeep.documents.kinds import PDF, Kind, form_of, kind_of
from toolkeep.documents.reading import draw_pages, extract, inspect_pdf
from toolkeep.text.encoding import as_shown, is_binary
from toolkeep.text.images import image_for_model, is_image
from toolkeep.vfs.changes import FileEntry

_PAGES_AT_ONCE = 3
_LARGEST_TEXT = 2 * MIB
_LARGEST_OTHER = 32 * MIB
_SHOWN_BYTES = 100 * KIB
_SHOWN_LINES = 1000
_PATIENCE_SECONDS = 30

View = Literal["pages", "text", "source"]


class Wanted(BaseModel):
    view: View | None = None
    page: int = Field(1, ge=1)


@dataclass(slots=True)
class Content:
    lines: list[str] = field(default_factory=list)
    is_cut: bool = False
    pictures: dict[int, str] = field(default_factory=dict)
    """Data URLs, by page."""
    pages: int = 0
    """How many a PDF has."""
    pages_at_once: int = _PAGES_AT_ONCE
    flaw: str | None = None
    """Why nothing is shown. It completes a sentence that starts with "It"."""
    views: list[View] = field(default_factory=list)
    """The ways in which a document can be shown, and the one in which it is."""
    view: View | None = None


def is_worth_loading(path: str, content_type: str, size: int) -> bool:
    is_other = content_type.startswith("image/") or kind_of(path, content_type)
    return size <= (_LARGEST_OTHER if is_other else _LARGEST_TEXT)


async def content_of(tenant: str, entry: FileEntry, data: bytes, wanted: Wanted) -> Content:
    if is_image(data, entry.content_type):  # Never SVG, which can hold scripts.
        try:
            image = await in_thread(image_for_model, data, entry.path)
        except ToolError as error:
            return Content(flaw="is a damaged picture" if error.info.code == "invalid_image" else "has too many pixels")
        return Content(pictures={1: _data_url(image.media_type, image.data)})
    kind = entry.document_kind
    if kind is None or (form := form_of(kind, data)) == "plain":
        return await _source(data)
    views: list[View] = ["text", "source"] if form == "source" else ["pages", "text"] if kind is PDF else ["text"]
    view = wanted.view if wanted.view in views else views[0]
    content = await (_source(data) if view == "source" else _document(tenant, kind, data, view, wanted.page))
    content.views, content.view = views, view
    return content


async def _source(data: bytes) -> Content:
    return (
        Content(flaw="is a binary file") if is_binary(data) else _lines((await offload(len(data), as_shown, data))[0])
    )


async def _document(tenant: str, kind: Kind, data: bytes, view: View, page: int) -> Content:
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            if view == "text":
                extraction = await extract(tenant, kind, data)
                return Content(flaw=extraction.flaw.cause) if extraction.flaw else _lines(extraction.text)
            pages, _ = await inspect_pdf(tenant, data)
            drawn = await draw_pages(tenant, data, range(max(1, min(page, pages)), pages + 1)[:_PAGES_AT_ONCE])
    except Unreadable as error:
        return Content(flaw=error.flaw.cause)
    except TimeoutError:
        return Content(flaw="takes too long to read")
    return Content(pictures={each.page: _data_url(each.media_type, each.data) for each in drawn}, pages=pages)


def _lines(text: bytes) -> Content:
    lines = text[:_SHOWN_BYTES].decode(errors="ignore").removesuffix("\n").split("\n")
    return Content(lines[:_SHOWN_LINES], is_cut=len(text) > _SHOWN_BYTES or len(lines) > _SHOWN_LINES)


def _data_url(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"

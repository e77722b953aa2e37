"""Makes parts, from bytes that came from outside, that no model request will choke on.

A part stays in the conversation, so one that a model's provider refuses fails every later request too.
"""

import base64
import re
import time

from toolkeep.core.calls import Part
from toolkeep.core.errors import ToolError
from toolkeep.core.limits import MIB
from toolkeep.core.offload import in_thread, offload
from toolkeep.documents.bounds import Bounds
from toolkeep.documents.extraction import Unreadable
from toolkeep.documents.reading import inspect_pdf
from toolkeep.text.images import image_for_model, is_image

PDF = "application/pdf"
PDF_SECONDS = 15
# Anthropic takes 100 pages and 32 MB in a request, and base64 adds a third. The other providers take as much or more.
MOST_PDF_PAGES = 100
MOST_PDF_BYTES = 16 * MIB

_UNKNOWN = "application/octet-stream"
_SHOWN_IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_MEDIA_TYPE = re.compile(r"[a-z0-9.+-]{1,60}/[a-z0-9.+_-]{1,120}")


class PartMaker:
    """Makes the parts of one result, whose PDFs share the limits on pages, bytes and time."""

    def __init__(self, tenant: str) -> None:
        self._tenant = tenant
        self._pages_left = MOST_PDF_PAGES
        self._bytes_left = MOST_PDF_BYTES
        self._seconds_left: float = PDF_SECONDS

    async def make(self, data: bytes, declared: str) -> tuple[Part, str | None]:
        """The part, and a sentence on its flaw if it is an image or a PDF that a model must not be sent.

        Such a part keeps its bytes for the host, under a media type that no format passes on.
        """
        media_type, flaw = declared.partition(";")[0].strip().lower(), None
        if is_image(data, "image/"):
            try:
                image = await in_thread(image_for_model, data, "")
                return Part(type="image", media_type=image.media_type, data=base64.b64encode(image.data).decode()), None
            except ToolError:
                flaw = "The image is damaged, or has too many pixels to be shown."
        elif data.startswith(b"%PDF-"):
            media_type, flaw = PDF, await self._flaw_of_pdf(data)
        elif media_type in (PDF, *_SHOWN_IMAGES):
            flaw = f"The file is said to be {media_type}, but does not start like one."
        if flaw or not _MEDIA_TYPE.fullmatch(media_type):
            media_type = _UNKNOWN
        encoded = (await offload(len(data), base64.b64encode, data)).decode()
        part = Part(type="audio" if media_type.startswith("audio/") else "file", media_type=media_type, data=encoded)
        return part, flaw

    async def _flaw_of_pdf(self, data: bytes) -> str | None:
        if len(data) > self._bytes_left:
            return f"The PDF has {len(data)} bytes, and a result can show {MOST_PDF_BYTES} in all."
        started = time.monotonic()
        try:
            pages, is_encrypted = await inspect_pdf(self._tenant, data, Bounds(seconds=self._seconds_left))
        except Unreadable as error:
            return f"The PDF {error}."
        finally:
            self._seconds_left -= time.monotonic() - started
        if is_encrypted:
            return "The PDF is encrypted."
        if pages > self._pages_left:
            return f"The PDF has {pages} pages, and a result can show {MOST_PDF_PAGES} in all."
        self._pages_left -= pages
        self._bytes_left -= len(data)
        return None

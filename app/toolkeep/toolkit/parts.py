"""Makes a part, from bytes that came from outside, that no model request will choke on."""

import base64
import re

from toolkeep.core.calls import Part
from toolkeep.core.errors import ToolError
from toolkeep.text.images import image_for_model, is_image

PDF = "application/pdf"

_UNKNOWN = "application/octet-stream"
_MEDIA_TYPE = re.compile(r"[a-z0-9.+-]{1,60}/[a-z0-9.+_-]{1,120}")


def part_of(data: bytes, declared: str) -> Part:
    """Goes by the bytes where the `declared` media type could mislead a model's provider. Slow for an image."""
    media_type = declared.partition(";")[0].strip().lower()
    if is_image(data, "image/"):
        try:
            image = image_for_model(data, "")
            return Part(type="image", media_type=image.media_type, data=base64.b64encode(image.data).decode())
        except ToolError:
            media_type = _UNKNOWN
    elif data.startswith(b"%PDF-"):
        media_type = PDF
    elif media_type == PDF or not _MEDIA_TYPE.fullmatch(media_type):
        media_type = _UNKNOWN
    encoded = base64.b64encode(data).decode()
    return Part(type="audio" if media_type.startswith("audio/") else "file", media_type=media_type, data=encoded)

"""Makes an image fit what model providers accept."""

import io
import re
import struct
import threading
from dataclasses import dataclass

from PIL import Image, UnidentifiedImageError

from toolkeep.core.errors import ToolError, quote
from toolkeep.core.limits import MIB
from toolkeep.text.encoding import is_binary

LONGEST_SIDE = 2000
MOST_BYTES = 3 * MIB  # 4 MiB in base64.
MOST_PIXELS = 64_000_000

_SIGNATURE = re.compile(rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", re.DOTALL)
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_ORIENTATION = 0x0112
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_DECODING = threading.BoundedSemaphore(2)  # A decoded image can take hundreds of megabytes.


@dataclass(frozen=True, slots=True)
class ModelImage:
    data: bytes
    media_type: str
    original: tuple[int, int]
    shown: tuple[int, int]


def is_image(data: bytes, content_type: str) -> bool:
    """By its first bytes, since names lie. A text file may start with `GIF89a` too."""
    return _SIGNATURE.match(data) is not None and (is_binary(data) or content_type.startswith("image/"))


def image_for_model(data: bytes, path: str) -> ModelImage:
    """The file itself if it fits and is one upright picture, and otherwise a copy that does."""
    too_large = ToolError(
        "file_too_large", f"{quote(path)} has more than {MOST_PIXELS} pixels, the most that is shown."
    )
    try:
        with _DECODING, Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            return _fitted(image, data)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise too_large from None
    except ToolError:
        raise
    except Exception as error:  # Pillow's decoders raise many types for damaged input.
        cause = "its header is unreadable" if isinstance(error, UnidentifiedImageError) else str(error)
        raise ToolError("invalid_image", f"{quote(path)} is a damaged image: {cause}.") from None


def as_png(data: bytes) -> bytes:
    with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
        return _encoded(image, "PNG")


def _fitted(image: Image.Image, data: bytes) -> ModelImage:
    size, orientation = image.size, _orientation(image)
    kind = "JPEG" if image.format == "MPO" else image.format or ""
    plain = orientation == 1 and image.mode != "CMYK" and not getattr(image, "is_animated", False)
    if plain and max(size) <= LONGEST_SIDE and len(data) <= MOST_BYTES and _is_intact(data):
        image.load()
        return ModelImage(data, f"image/{kind.lower()}", size, size)
    image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
    if image.mode.startswith("I"):  # Converting 16-bit grey would clip it to white, not scale it.
        image = image.point(lambda value: value / 257)
    picture = image.convert("RGBA" if image.has_transparency_data else "RGB")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    if orientation != 1:
        picture = picture.transpose(_TURNS[orientation])
    kind = "JPEG" if kind == "JPEG" else "PNG"
    while len(encoded := _encoded(picture, kind)) > MOST_BYTES:
        if kind == "PNG" and picture.mode == "RGB":
            kind = "JPEG"
        else:
            picture.thumbnail((max(picture.size) * 2 // 3,) * 2)
    return ModelImage(encoded, f"image/{kind.lower()}", size[::-1] if orientation > 4 else size, picture.size)


def _is_intact(data: bytes) -> bool:
    """Pillow draws a PNG that has no end or a wrong checksum, which stricter decoders refuse."""
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            image.verify()
    except (SyntaxError, OSError):
        return False
    return True


def _orientation(image: Image.Image) -> int:
    """Damaged metadata does not spoil a picture. Damaged pixels show when they are loaded."""
    try:
        value = image.getexif().get(_ORIENTATION)
    except (SyntaxError, struct.error):
        return 1
    return value if isinstance(value, int) and value in _TURNS else 1


def _encoded(image: Image.Image, kind: str) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, kind, quality=85, compress_level=3)
    return buffer.getvalue()

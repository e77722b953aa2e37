import base64
import io

from PIL import Image


def picture(kind="PNG", size=(8, 6), mode="RGB", colour="red", **options):
    buffer = io.BytesIO()
    Image.new(mode, size, colour).save(buffer, kind, **options)
    return buffer.getvalue()


def opened(part):
    return Image.open(io.BytesIO(base64.b64decode(part["data"])))

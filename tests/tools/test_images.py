import base64
import io
import random
import struct
import zlib

import pytest
from PIL import Image, ImageOps

from tests.support.pictures import opened, picture


def read(any_space, data, name="image"):
    result = any_space({name: data}, max_result_bytes=512).call("read_file", {"path": name})
    assert result["status"] == "ok", result["error"]
    return result["data"], *result["parts"]


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP"])
def test_an_image_that_fits_comes_back_as_it_is_whatever_its_name(any_space, kind):
    data = picture(kind)
    info, part = read(any_space, data, "misnamed.txt")
    assert part == {"type": "image", "media_type": f"image/{kind.lower()}", "data": base64.b64encode(data).decode()}
    assert (info["width"], info["height"], info["size"]) == (8, 6, len(data))


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return picture("JPEG", (4000, 1000), exif=exif)


@pytest.mark.parametrize(
    ("make", "size", "colour"),
    [
        (lambda: picture("PNG", (5000, 50), "RGBA", (0, 0, 255, 255)), (2000, 20), (0, 0, 255)),
        (lambda: picture("PNG", (1, 9000), "I;16", 32896), (1, 2000), (128, 128, 128)),
        (turned, (500, 2000), (254, 0, 0)),
        (lambda: picture("JPEG", mode="CMYK", colour=(0, 0, 0, 255)), (8, 6), (0, 0, 0)),
        (lambda: picture("GIF", save_all=True, append_images=[Image.new("RGB", (8, 6), "blue")]), (8, 6), (255, 0, 0)),
    ],
    ids=["wide", "16-bit", "turned", "CMYK", "animated"],
)
def test_any_other_becomes_one_upright_picture_that_fits(any_space, make, size, colour):
    _, part = read(any_space, make())
    image = opened(part)
    assert (image.size, image.get_format_mimetype(), getattr(image, "n_frames", 1)) == (size, part["media_type"], 1)
    assert image.convert("RGB").getpixel((0, 0)) == pytest.approx(colour, abs=3)


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_a_heavy_image_is_brought_under_4_mib(any_space, mode):
    buffer = io.BytesIO()
    Image.frombytes(mode, (1200, 1200), random.Random(1).randbytes(1200 * 1200 * len(mode))).save(
        buffer, "PNG", compress_level=0
    )
    assert len(read(any_space, buffer.getvalue())[1]["data"]) <= 4 * 2**20


def declaring(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    return picture()[:12] + header + struct.pack(">I", zlib.crc32(header)) + picture()[33:]


@pytest.mark.parametrize(
    ("data", "code", "says"),
    [
        *((declaring(side), "file_too_large", "pixels") for side in (9000, 60_000)),
        (picture(size=(300, 300))[:-60], "invalid_image", "damaged"),
        (picture("JPEG", (300, 300))[:-200], "invalid_image", "damaged"),
        (b"\x89PNG\r\n\x1a\n\0\0", "invalid_image", "header"),
    ],
    ids=["81 megapixels", "3600 megapixels", "cut PNG", "cut JPEG", "no header"],
)
def test_a_damaged_or_enormous_image_gets_a_clear_error(any_space, data, code, says):
    assert says in any_space({"p.png": data}).error(code, "read_file", path="p.png")


def test_text_that_starts_like_an_image_is_text_and_images_stay_out_of_the_log(any_space):
    ws = any_space({"notes.md": "GIF89a is the header", "p.png": picture()})
    assert ws.data("read_file", path="notes.md")["content"] == "1\tGIF89a is the header"
    assert ws.call("read_file", {"path": "p.png"})["parts"][0]["data"] not in str(ws.audit())


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
@pytest.mark.parametrize("size", [(8, 6), (4000, 6)])
def test_damaged_metadata_does_not_spoil_a_picture(any_space, kind, size):
    _, part = read(any_space, picture(kind, size, exif=b"Exif\0\0garbage-garbage"))
    assert opened(part).width == min(size[0], 2000)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_each_orientation_is_turned_upright(any_space, orientation):
    buffer, exif = io.BytesIO(), Image.Exif()
    exif[0x0112] = orientation
    Image.frombytes("RGB", (3, 2), bytes(range(18))).save(buffer, "PNG", exif=exif)
    expected, shown = ImageOps.exif_transpose(Image.open(buffer)), opened(read(any_space, buffer.getvalue())[1])
    assert (shown.size, ImageOps.exif_transpose(shown).tobytes()) == (expected.size, expected.tobytes())

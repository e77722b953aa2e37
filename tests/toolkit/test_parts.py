import base64

import pytest

from tests.support.pdfs import locked_pdf, pdf
from tests.support.pictures import opened, picture
from toolkeep.toolkit.parts import MOST_PDF_BYTES, PDF, PartMaker

FLAWED = {
    "only a header": (b"%PDF-1.4\n", PDF, "is damaged"),
    "cut short": (pdf(3)[:500], "", "is damaged"),
    "no pages": (pdf(0), PDF, "is damaged"),
    "a page is missing": (pdf(3).replace(b"/Count 3", b"/Count 4"), PDF, "is damaged"),
    "locked": (locked_pdf(), PDF, "is locked with a password"),
    "long": (pdf(101), PDF, "101 pages"),
    "large": (pdf(padding=MOST_PDF_BYTES), PDF, "bytes"),
    "an error page as a PDF": (b"<html>502</html>", PDF, "does not start like one"),
    "an error page as a picture": (b"<html>502</html>", "IMAGE/PNG; q=1", "does not start like one"),
    "a bitmap as a JPEG": (picture("BMP"), "image/jpeg", "does not start like one"),
    "half a picture": (picture("JPEG", (400, 400))[:900], "image/jpeg", "damaged"),
}


@pytest.mark.parametrize("case", FLAWED)
async def test_what_a_model_would_refuse_keeps_its_bytes_but_not_its_type(case):
    data, declared, cause = FLAWED[case]
    part, flaw = await PartMaker("acme").make(data, declared)
    assert (part.type, part.media_type, base64.b64decode(part.data)) == ("file", "application/octet-stream", data)
    assert cause in flaw


async def test_the_pdfs_of_one_result_share_its_pages():
    maker = PartMaker("acme")
    made = [await maker.make(pdf(pages), "text/plain") for pages in (60, 41, 40)]
    assert [(part.media_type == PDF, flaw is None) for part, flaw in made] == [(True,) * 2, (False,) * 2, (True,) * 2]


@pytest.mark.parametrize("damage", [lambda png: png[:-12], lambda png: png[:-16] + bytes(4) + png[-12:]])
async def test_a_png_with_no_end_or_a_wrong_checksum_is_written_anew(damage):
    part, flaw = await PartMaker("acme").make(damage(picture()), "image/png")
    assert (flaw, opened(part.model_dump()).getpixel((0, 0))) == (None, (255, 0, 0))
    opened(part.model_dump()).verify()


async def test_the_pdfs_of_one_result_share_its_time(monkeypatch):
    monkeypatch.setattr("toolkeep.toolkit.parts.PDF_SECONDS", 0)
    assert "too long" in (await PartMaker("acme").make(pdf(100), PDF))[1]

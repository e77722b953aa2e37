"""Names that lie, and files that cannot be read."""

import pytest

from tests.support import documents as make
from tests.support.documents import rezipped
from tests.support.extraction import extracted, lines_of
from toolkeep.documents import kinds
from toolkeep.documents.extraction import Extraction, Flaw
from toolkeep.documents.kinds import form_of, kind_of

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"
ROWS = {"S": [["needle"]]}
SOUND = {
    "a.pdf": lambda: make.pdf("needle"),
    "a.docx": lambda: make.docx("needle"),
    "a.pptx": lambda: make.pptx("needle"),
    "a.xlsx": lambda: make.xlsx(ROWS),
    "a.xls": lambda: make.xls(ROWS),
    "a.odt": lambda: make.odt("needle"),
    "a.ods": lambda: make.ods(ROWS),
    "a.epub": lambda: make.epub("<p>needle</p>"),
    "a.rtf": lambda: make.rtf("needle"),
    "a.ipynb": lambda: make.notebook("needle"),
}


@pytest.mark.parametrize(
    ("path", "content_type", "kind"),
    [
        ("in/REPORT.PDF", "text/plain", kinds.PDF),
        ("a.b/c.XlsM", "", kinds.WORKBOOK),
        ("download", "Application/PDF; q=1", kinds.PDF),
        ("export.csv", "application/vnd.ms-excel", None),
        ("in/~$report.docx", "application/msword", None),
        ("~$in/report.docx", "", kinds.PROSE),
        ("a.pdf/notes", "text/markdown", None),
        ("pdf", "text/markdown", None),
    ],
)
def test_a_kind_comes_from_the_name_or_the_media_type(path, content_type, kind):
    assert kind_of(path, content_type) is kind


@pytest.mark.parametrize(
    ("name", "data"),
    [
        *((f"a.{extension}", POINTER) for extension in ("pdf", "docx", "xlsx", "rtf", "eml", "msg", "ipynb")),
        ("a.xls", b"code,count\r\n007,1\r\n"),
        ("a.xls", "code\tcount\r\n".encode("utf-16")),
        ("a.msg", b"float64 x\nfloat64 y\n"),
        ("a.pdf", b"Notes: a PDF starts with %PDF-1.4\n"),
        ("a.eml", b""),
    ],
)
def test_text_with_a_documents_name_stays_text(name, data):
    assert form_of(kind_of(name, ""), data) == "plain"


@pytest.mark.parametrize(
    ("name", "data", "form", "line"),
    [
        ("a.xls", SOUND["a.xlsx"], "binary", "| needle |"),
        ("a.xlsx", SOUND["a.xls"], "binary", "| needle |"),
        ("a.doc", SOUND["a.docx"], "binary", "needle"),
        ("a.docx", SOUND["a.pdf"], "binary", "needle"),
        ("a.pdf", lambda: b"\xef\xbb\xbf\r\n" + make.pdf("needle"), "binary", "needle"),
        ("a.doc", lambda: make.rtf("needle"), "source", "needle"),
        ("a.xls", lambda: b"<table><tr><td>a<tr><td>007<td>a<br>b</table>", "source", "| 007 | a b |"),
        ("a.msg", lambda: make.eml("needle"), "source", "needle"),
    ],
)
def test_a_file_is_read_as_what_it_is(name, data, form, line):
    assert (form_of(kind_of(name, ""), data()), lines_of(name, data())[-1]) == (form, line)


@pytest.mark.parametrize("name", SOUND)
def test_a_file_that_is_cut_short_or_empty_says_so(name):
    data = SOUND[name]()
    assert b"needle" in extracted(name, data).text
    cut = extracted(name, data[: len(data) // 3])
    assert (cut.text, cut.flaw.cause[:10], cut.flaw.is_lasting) == (b"", "is damaged", True)
    assert extracted(name, b"") == Extraction(flaw=Flaw("is empty"))


@pytest.mark.parametrize(
    ("name", "part", "end"),
    [
        ("a.xlsx", "xl/worksheets/sheet1.xml", b"</row>"),
        ("a.docx", "word/document.xml", b"</w:p>"),
        ("a.odt", "content.xml", b"</text:p>"),
        ("a.ods", "content.xml", b"</table:table-row>"),
    ],
)
def test_a_part_that_is_cut_short_is_not_passed_off_as_whole(name, part, end):
    cut = rezipped(SOUND[name](), {part: lambda xml: xml[: xml.index(end) + len(end)]})
    assert extracted(name, cut).flaw == Flaw("is damaged")


def locked_odt():
    entry = b'<manifest:file-entry manifest:full-path="content.xml"><manifest:encryption-data/></manifest:file-entry>'
    manifest = {"META-INF/manifest.xml": lambda xml: xml.replace(b"</manifest:m", entry + b"</manifest:m")}
    return rezipped(make.odt("a"), manifest | {"content.xml": bytes(range(256))})


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.pdf", lambda: make.pdf("a", password="secret")),
        ("a.docx", lambda: make.locked(make.docx("a"))),
        ("a.xlsx", lambda: make.locked(make.xlsx(ROWS))),
        ("a.odt", locked_odt),
    ],
)
def test_a_password_is_named(name, data):
    assert extracted(name, data()) == Extraction(flaw=Flaw("is locked with a password"))


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("a.docx", "word/document.xml"),
        ("a.pptx", "ppt/slides/slide1.xml"),
        ("a.odt", "content.xml"),
        ("a.ods", "content.xml"),
    ],
)
def test_entities_are_not_expanded(name, part, tmp_path):
    (secret := tmp_path / "secret").write_text("private")
    declaration = f'?><!DOCTYPE a [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'.encode()
    data = rezipped(SOUND[name](), {part: lambda xml: xml.replace(b"?>", declaration, 1).replace(b"needle", b"&e;")})
    assert extracted(name, data) == Extraction(flaw=Flaw("is damaged: it declares XML entities"))


def test_what_unpacks_to_too_much_is_too_large():
    padded = rezipped(make.docx("a"), {"word/document.xml": lambda xml: xml + b" " * 2**27})
    assert extracted("a.docx", padded).flaw == Flaw("is too large: a part of it unpacks to over 128 MiB")
    repeat = b'<table:table-row table:number-rows-repeated="999999999">'
    repeated = rezipped(
        make.ods({"S": [["a" * 999]]}), {"content.xml": lambda x: x.replace(b"<table:table-row>", repeat)}
    )
    assert extracted("a.ods", repeated).flaw == Flaw("is too large: its text is over 128 MiB")

import io

import pytest
from PIL import Image
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph, Table

from tests.support import pdfs
from tests.support.documents import SCAN, draw_scan, pdf
from tests.support.extraction import extracted, lines_of
from toolkeep.documents.extraction import Unreadable
from toolkeep.documents.reading import draw_pages

LONG = "A description of the widget that is long enough to wrap over several lines of its cell"


def body(*pages):
    return lines_of("a.pdf", pdf(*pages))[1:]


def test_text_that_looks_like_a_marker_starts_no_page():
    found = extracted("a.pdf", pdf("one\n[Page 2]\nstill one", "", "three"))
    assert found.text == b"[Page 1]\none\n[Page 2]\nstill one\n[Page 2]\n[Page 3]\nthree\n"
    assert (found.parts, found.scans) == ((1, 5, 6), ())


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
def test_a_row_is_one_line_whichever_cells_wrap(alignment, turn):
    rows = [["Code", "Name", "Note"], ["SKU-1", LONG, "5"], ["SKU-2", "short", LONG], [LONG, "x", "7"], ["a", "b", "c"]]

    def draw(canvas):
        canvas.translate(297, 421)
        canvas.rotate(turn)
        cells = [[Paragraph(text, ParagraphStyle("plain")) for text in row] for row in rows]
        table = Table(cells, colWidths=150, style=[("VALIGN", (0, 0), (-1, -1), alignment)])
        table.wrapOn(canvas, 450, 400)
        table.drawOn(canvas, -225, -100)

    assert body(draw) == [" ".join(row) for row in rows]


def in_columns(columns, pitch):
    def draw(canvas):
        for across, column in enumerate(columns):
            for down, text in enumerate(column):
                canvas.drawString(30 + across * 540 / len(columns), 800 - down * pitch, text)

    return draw


@pytest.mark.parametrize(("count", "pitch"), [(2, 24), (5, 14), (40, 14)])
def test_a_table_that_is_drawn_column_by_column_reads_row_by_row(count, pitch):
    rows = [[f"SKU-{n}", f"Bin {n}", f"{n}.50"] for n in range(count)]
    assert body(in_columns(list(zip(*rows, strict=True)), pitch)) == [" ".join(row) for row in rows]


def test_the_columns_of_an_article_stay_apart():
    columns = [[f"line {n} of the {side} column goes on" for n in range(30)] for side in ("left", "right")]
    assert body(in_columns(columns, 14)) == [*columns[0], *columns[1]]


def test_rows_with_empty_cells_stay_rows():
    rows = [["Fruit", "Apple", "3"], ["", "Pear", "4"], ["", "Plum", ""], ["", "", "7"]]
    assert body(rows) == ["Fruit Apple 3", "Pear 4", "Plum", "7"]


@pytest.mark.parametrize(
    ("drawn", "shown"),
    [
        ("on termi-\nnation of it", ["on termination of it"]),
        ("item SKU-\n9201 is out", ["item SKU-9201 is out"]),
        ("a Franco-\nGerman firm", ["a Franco-German firm"]),
        ("buy-back, and a buy-\nback", ["buy-back, and a buy-back"]),
        ("state-of-the-\nart tools", ["state-of-the-art tools"]),
        ("a non-\ncompete term", ["a noncompete term", "[Or with a hyphen: non-compete]"]),
    ],
)
def test_words_are_found_as_people_type_them(drawn, shown):
    assert body(drawn) == shown


def test_ligatures_are_letters():
    def draw(canvas):
        registerFont(TTFont("Vera", "Vera.ttf"))
        canvas.setFont("Vera", 12)
        canvas.drawString(50, 800, "the \ufb01rst \ufb02oor\xa0plan")

    assert body(draw) == ["the first floor plan"]


def test_comments_and_filled_fields_are_shown():
    def draw(canvas):
        canvas.drawString(50, 800, "Tenant")
        canvas.acroForm.textfield(name="tenant", value="Ann Lee", x=100, y=790)
        canvas.textAnnotation("Check the name")

    assert body(draw) == ["Tenant", "[Field tenant: Ann Lee]", "[Comment: Check the name]"]


def test_scans_are_told_from_text_and_from_blank_pages():
    def stamped(canvas):
        draw_scan(canvas)
        canvas.drawString(50, 20, "ACME-000123")

    def nested(canvas):
        canvas.beginForm("inner")
        draw_scan(canvas)
        canvas.endForm()
        canvas.doForm("inner")

    def recognised(canvas):
        draw_scan(canvas)
        canvas.drawString(50, 700, "Signed and sealed", mode=3)

    def with_logo(canvas):
        draw_scan(canvas, (50, 700, 100, 100))
        canvas.drawString(50, 600, "Annual report")

    def framed(canvas):
        canvas.rect(20, 20, 555, 802)

    found = extracted("a.pdf", pdf("text", SCAN, "", stamped, nested, recognised, with_logo, framed))
    assert found.scans == (2, 4, 5)
    assert b"[Page 4: scanned]\nACME-000123\n" in found.text


def test_an_owner_password_does_not_lock_a_reader_out():
    assert lines_of("a.pdf", pdf("open", owner_password="secret")) == ["[Page 1]", "open"]


async def test_pages_are_drawn_at_a_bounded_size():
    def vast(canvas):
        canvas.setPageSize((1_000_000, 500_000))

    pictures = await draw_pages("acme", pdf("text", SCAN, vast), [3, 2])
    images = [Image.open(io.BytesIO(each.data)) for each in pictures]
    assert [(each.page, each.media_type) for each in pictures] == [(3, "image/png"), (2, "image/png")]
    assert [image.size for image in images] == [(1568, 784), (1108, 1568)]
    assert [image.convert("L").getextrema()[0] < 50 for image in images] == [False, True]
    with pytest.raises(Unreadable, match="has no page 2"):
        await draw_pages("acme", pdf("text"), [2])


def test_arabic_ligatures_keep_the_order_of_their_letters():
    """The font's table gives one glyph two letters, as LibreOffice's do. Glyphs are drawn from the left."""
    table = b"3 beginbfchar <61> <0627> <62> <0644> <63> <06440627> endbfchar"
    data = pdfs.pdf(words="bc cba").replace(b"/Helvetica", b"/Helvetica/ToUnicode 9 0 R")
    stream = b"9 0 obj\n<</Length %d>>\nstream\n%b\nendstream\nendobj\nxref\n" % (len(table), table)
    alef, lam = "\u0627", "\u0644"
    words = lines_of("a.pdf", data.replace(b"xref\n", stream, 1))[1].split()
    assert set(words) == {alef + lam + lam + alef, lam + alef + lam, "1"}


def test_long_stamps_in_the_margins_do_not_hide_a_scan():
    def with_lines_at(*heights):
        def draw(canvas):
            draw_scan(canvas)
            for height in heights:
                canvas.drawString(70, height, "Case 1:20-cv-01234 Document 45-3 Filed 03/04/21 Page 2 of 18 ID 1234")

        return draw

    assert extracted("a.pdf", pdf(with_lines_at(825, 810, 30, 15), with_lines_at(500, 480, 460, 440))).scans == (1,)

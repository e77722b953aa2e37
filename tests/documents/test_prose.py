"""Word, OpenDocument, RTF and EPUB, and slides."""

import io

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from odf import dc, office, style, text
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.support.documents import docx, epub, odp, odt, pptx, rezipped, rtf
from tests.support.extraction import extracted, lines_of

TYPED = "snake_case SKU-9201 a*b [x] 1. #2 größer"


@pytest.mark.parametrize("write", [docx, odt, rtf, epub, pptx, odp])
def test_text_is_as_people_type_it(write):
    typeset = f"{TYPED} \ufb01ne ter\xadmin\xa0non\u2011stop"
    data = write(f"<p>{typeset}</p>" if write is epub else typeset)
    assert lines_of(f"a.{write.__name__}", data)[-1] == f"{TYPED} fine termin non-stop"


def test_word_keeps_sentences_and_rows_whole():
    def change(document):
        document.add_heading("Terms", 2)
        paragraph = document.add_paragraph("Pay SKU")
        paragraph.add_run()._r.append(parse_xml(f"<w:noBreakHyphen {nsdecls('w')}/>"))
        paragraph.add_run("92").bold = True
        paragraph.add_run("01 now").italic = True
        document.add_paragraph("first", style="List Number")
        document.add_paragraph("second", style="List Number")

    assert lines_of("a.docx", docx([["a\nb", ""], ["c", "d"]], change=change)) == [
        *("| a b |  |", "| c | d |"),
        *("## Terms", "Pay SKU-9201 now", "1. first", "2. second"),
    ]


def test_word_shows_margins_comments_and_tracked_changes():
    def change(document):
        document.sections[0].header.paragraphs[0].text = "Draft"
        document.sections[0].footer.paragraphs[0].text = "Acme Ltd"
        paragraph = document.paragraphs[0]
        for tag, inner, words in [("del", "delText", "thi"), ("del", "delText", "rty"), ("ins", "t", "sixty")]:
            run = f"<w:r><w:{inner}>{words}</w:{inner}></w:r>"
            paragraph._p.append(parse_xml(f'<w:{tag} {nsdecls("w")} w:id="1" w:author="Ann">{run}</w:{tag}>'))
        document.add_comment(paragraph.add_run(" days"), "Too long?", author="Bob")

    assert lines_of("a.docx", docx("Pay within ", "Next", change=change)) == [
        "[Header: Draft]",
        "Pay within sixty days",
        "[Deleted by Ann: thirty]",
        "[Inserted by Ann: sixty]",
        "[Comment by Bob: Too long?]",
        "Next",
        "[Footer: Acme Ltd]",
    ]


def test_opendocument_shows_margins_comments_and_footnotes():
    def holding(parent, *children):
        for child in children:
            parent.addElement(child)
        return parent

    def change(document):
        header = holding(style.Header(), text.P(text="Draft"))
        document.masterstyles.addElement(holding(style.MasterPage(name="Standard", pagelayoutname="a"), header))
        comment = holding(office.Annotation(), dc.Creator(text="Bob"), text.P(text="Too long?"))
        note = holding(text.Note(noteclass="footnote", id="n"), holding(text.NoteBody(), text.P(text="Net")))
        document.text.addElement(holding(text.P(text="Pay within "), comment, text.Span(text="sixty days"), note))

    assert lines_of("a.odt", odt(change=change)) == [
        *("[Header: Draft]", "Pay within sixty days[^1]", "[Comment by Bob: Too long?]", "[^1]: Net"),
    ]


def test_rtf_shows_margins_comments_and_deletions():
    data = rtf(r"{\header\pard Draft\par}Pay within {\deleted 30}60 days{\*\annotation Too long?} C:\\deleted")
    assert lines_of("a.rtf", data) == [
        *(r"Pay within ~~30~~60 days C:\deleted", "[Header: Draft]", "[Comment: Too long?]"),
    ]


def test_a_links_address_does_not_split_its_sentence():
    def change(document):
        document.text.addElement(paragraph := text.P(text="See "))
        paragraph.addElement(text.A(href="https://example.com/t", text="the terms"))
        paragraph.addText(" first")

    assert lines_of("a.odt", odt(change=change)) == ["See the terms first <https://example.com/t>"]


def test_no_chapter_of_a_book_is_lost_in_silence():
    book = epub('<title/>one<br>loosely&nbsp;<a href="1.xhtml">written</a>', "<h1>Two</h1>")
    assert lines_of("a.epub", book) == ["one", "loosely written", "# Two"]
    assert extracted("a.epub", rezipped(book, {"1.xhtml": None})).flaw.cause == "is damaged: a chapter is missing"
    locked = rezipped(book, {"META-INF/encryption.xml": '<encryption><CipherReference URI="1.xhtml"/></encryption>'})
    assert "DRM" in extracted("a.epub", locked).flaw.cause


@pytest.mark.parametrize("write", [pptx, odp])
def test_every_slide_is_marked(write):
    found = extracted(f"a.{write.__name__}", write("[Slide 2]", "", "three"))
    assert (found.text, found.parts) == (b"[Slide 1]\n[Slide 2]\n[Slide 2]\n[Slide 3]\nthree\n", (1, 3, 4))


def test_slides_come_in_their_order_with_notes_groups_and_charts():
    def change(deck):
        first, second = deck.slides
        first.notes_slide.notes_text_frame.text = "Say it slowly"
        first.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "grouped"
        sales = CategoryChartData()
        sales.categories = ["East", "West"]
        sales.add_series("Sales", (1.5, 2))
        second.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 9, 9, sales)
        second._element.set("show", "0")
        deck.slides._sldIdLst.append(deck.slides._sldIdLst[0])

    assert lines_of("a.pptx", pptx("text", [["a\nb", "c"]], change=change)) == [
        *("[Slide 1: hidden]", "| a b | c |", "|  | East | West |", "| Sales | 1.5 | 2 |"),
        *("[Slide 2]", "text", "grouped", "[Notes: Say it slowly]"),
    ]


def test_a_scan_that_was_pasted_in_does_not_pass_for_a_document_without_words():
    Image.new("L", (9, 9)).save(scan := io.BytesIO(), "PNG")
    letter = docx(change=lambda document: document.add_picture(scan))
    deck = pptx("", change=lambda slides: slides.slides[0].shapes.add_picture(scan, 0, 0))
    causes = {extracted(name, data).flaw.cause for name, data in (("a.docx", letter), ("a.pptx", deck))}
    assert causes == {"holds only pictures, whose words cannot be read"}
    assert lines_of("a.docx", docx("Lease", change=lambda document: document.add_picture(scan)))[0] == "Lease"
    assert lines_of("a.docx", docx()) == []


def run(content):
    return f"<w:r>{content if content.startswith('<') else f'<w:t>{content}</w:t>'}</w:r>"


def in_control(content):
    return f"<w:sdt><w:sdtPr/><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def with_body(body):
    return {"word/document.xml": lambda old: old.replace(b"<w:sectPr", body.encode() + b"<w:sectPr", 1)}


def test_words_forms_readings_and_symbols_are_read():
    row = f"<w:tr><w:tc><w:p>{run('repeated')}</w:p></w:tc></w:tr>"
    menu = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="no"/><w:listEntry w:val="yes"/></w:ddList>'
    paragraphs = [
        run(f"<w:ruby><w:rt>{run('かん')}</w:rt><w:rubyBase>{run('漢')}</w:rubyBase></w:ruby>") + run("字"),
        run("5") + run('<w:sym w:font="Symbol" w:char="F06D"/>') + run("g"),
        run(f'<w:fldChar w:fldCharType="begin"><w:ffData>{menu}</w:ffData></w:fldChar>')
        + run("<w:instrText>FORMDROPDOWN</w:instrText>")
        + run('<w:fldChar w:fldCharType="end"/>'),
    ]
    body = f"<w:tbl>{in_control(in_control(row) * 2)}</w:tbl>" + "".join(f"<w:p>{each}</w:p>" for each in paragraphs)
    assert lines_of("a.docx", rezipped(docx(), with_body(body))) == ["| repeated |"] * 2 + ["漢字", "5\u03bcg", "yes"]


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.html", lambda: b"<p>merged</p>"),
        ("a.mht", lambda: b"MIME-Version: 1.0\nContent-Type: text/html\n\n<p>merged</p>"),
        ("a.txt", lambda: b"merged"),
        ("a.docx", lambda: docx("merged")),
    ],
)
def test_what_word_would_merge_in_is_read(name, make):
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/aFChunk"
    link = f'<Relationship Id="x" Type="{kind}" Target="{name}"/></Relationships>'.encode()
    changes = with_body('<w:altChunk r:id="x"/>') | {
        f"word/{name}": make(),
        "word/_rels/document.xml.rels": lambda old: old.replace(b"</Relationships>", link),
    }
    assert lines_of("a.docx", rezipped(docx("own"), changes)) == ["own", "merged"]

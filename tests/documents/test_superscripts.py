"""Digits that formatting raises must not run into the number before them."""

import pytest
from odf import style, text
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from tests.support import documents as make
from tests.support.extraction import lines_of

# Every second piece is raised.
PIECES = ["10", "6", " or 10", "-", "", "1", "", "2", " for 5", "2,3", " m", "23", " on the 1", "st", " at 7"]
RUNS = [(words, place % 2 == 1) for place, words in enumerate(PIECES) if words]
SHOWN = "10⁶ or 10⁻¹² for 5²,³ m23 on the 1st at 7"
HTML = "".join(f"<sup>{words}</sup>" if is_raised else words for words, is_raised in RUNS)


def word(place):
    def change(document):
        document.styles.add_style("Up", 2).font.superscript = True
        paragraph = document.sections[0].header.paragraphs[0] if place == "header" else document.add_paragraph()
        for words, is_raised in RUNS:
            if place == "style":
                paragraph.add_run(words, "Up" if is_raised else None)
            else:
                paragraph.add_run(words).font.superscript = is_raised

    return make.docx(change=change)


def slides():
    def change(deck):
        for words, is_raised in RUNS:
            run = deck.slides[0].shapes[0].text_frame.paragraphs[0].add_run()
            run.text = words
            run.font._element.set("baseline", "30000" if is_raised else "0")

    return make.pptx("", change=change)


def workbook():
    raised = InlineFont(vertAlign="superscript")
    pieces = [TextBlock(raised, words) if is_raised else words for words, is_raised in RUNS]
    return make.xlsx({"S": [[CellRichText(pieces)]]})


def open_document(document):
    document.automaticstyles.addElement(raised := style.Style(name="T1", family="text"))
    raised.addElement(style.TextProperties(textposition="super 58%"))
    paragraph = document.getElementsByType(text.P)[0]
    for words, is_raised in RUNS:
        paragraph.addElement(text.Span(text=words, stylename=raised) if is_raised else text.Span(text=words))


def rich_text(form):
    return make.rtf("".join(form % words if is_raised else words for words, is_raised in RUNS))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        *(("a.docx", lambda place=place: word(place)) for place in ("body", "style", "header")),
        ("a.pptx", slides),
        ("a.xlsx", workbook),
        ("a.odt", lambda: make.odt("", change=open_document)),
        ("a.ods", lambda: make.ods({"S": [[""]]}, change=open_document)),
        ("a.rtf", lambda: rich_text(r"{\super %s}")),
        ("a.rtf", lambda: rich_text(r"\super %s\nosupersub ")),
        ("a.epub", lambda: make.epub(f"<p>{HTML}</p>")),
        ("a.eml", lambda: make.eml(html=HTML)),
    ],
)
def test_raised_digits_stay_apart_from_a_number(name, data):
    assert SHOWN in lines_of(name, data())[-1]


def test_italic_digits_are_not_raised():
    assert lines_of("a.rtf", make.rtf(r"10{\i 6} 1\i 2\i0 3 \\i")) == [r"106 123 \i"]

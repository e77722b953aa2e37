import datetime
import re

import pytest
import xlsxwriter
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from odf.table import Table, TableCell, TableRow
from odf.text import P
from openpyxl.comments import Comment
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from tests.support.documents import ods, rezipped, saved, xls, xlsx
from tests.support.extraction import extracted, lines_of

SHEET = "xl/worksheets/sheet1.xml"
VALUES = [
    (1, "1"),
    (2.0, "2"),
    (-1234.56789012, "-1234.56789012"),
    (0.1, "0.1"),
    (0.00000025, "0.00000025"),
    (123456789012345, "123456789012345"),
    (1e20, "100000000000000000000"),
    ("00420", "00420"),
    ("two\nlines", "two lines"),
    ("a*b <i> & snake_case a|b | é", r"a*b <i> & snake_case a|b \| é"),
    (True, "TRUE"),
    (datetime.date(2024, 2, 29), "2024-02-29"),
    (datetime.datetime(2024, 2, 29, 13, 45, 10), "2024-02-29 13:45:10"),
    (datetime.time(9, 30), "09:30:00"),
    ("=A1*2+SUM(A1:A3)", "=A1*2+SUM(A1:A3)"),
]


def by_xlsxwriter(write):
    def save(buffer):
        with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
            write(book, book.add_worksheet("S"))

    return saved(save)


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_values_are_exact_and_sheets_are_named(write):
    data = write({"Costs & more": [[value, "x"] for value, _ in VALUES], "Empty": [], "Last": [["[Sheet 4: x]"]]})
    found = extracted(f"a.{write.__name__}", data)
    assert found.text.decode().splitlines() == [
        "[Sheet 1: Costs & more]",
        *(f"| {shown} | x |" for _, shown in VALUES),
        "[Sheet 2: Empty]",
        "[Sheet 3: Last]",
        "| [Sheet 4: x] |",
    ]
    assert found.parts == (1, len(VALUES) + 2, len(VALUES) + 3)


FORMATS = [
    (420, "00000", "00420"),
    (-420, "00000", "-00420"),
    (-4.5, "000", "-4.5"),
    (1234567, "00000", "1234567"),
    (12345678, "000\\-00\\-0000", "012-34-5678"),
    (7, '"No. "000', "No. 007"),
    (4.5, "000", "4.5"),
    (1234.5678, "#,##0.00 [$€-407];[Red]-0.00", "1234.5678"),
    (0.12345, "0%", "0.12345"),
    (3, '0 "days"', "3"),
    (1500, "0.00E+00", "1500"),
    (45351, "[$-409]mmm\\-yy;@", "2024-02-29"),
    (45351.5, "dd.mm.yyyy", "2024-02-29 12:00:00"),
    (1, "yyyy-mm-dd", "1900-01-01"),
    (1.5, "[h]:mm", "36:00:00"),
    (1e12, "yyyy-mm-dd", "1000000000000"),
]


def test_a_format_decides_only_about_dates_and_leading_zeros():
    def new(book, sheet):
        for row, (value, code, _) in enumerate(FORMATS):
            sheet.write(row, 0, value, book.add_format({"num_format": code}))

    def old(book):
        for row, (value, code, _) in enumerate(FORMATS):
            book.get_sheet(0).write(row, 0, value, xlwt.easyxf(num_format_str=code))

    expected = [f"| {shown} |" for *_, shown in FORMATS]
    assert lines_of("a.xlsx", by_xlsxwriter(new))[1:] == expected
    assert lines_of("a.xls", xls({"S": []}, change=old))[1:] == expected


@pytest.mark.parametrize(("displayed", "shown"), [("-00420", "-00420"), ("00420", "-420")])
def test_opendocument_pads_a_negative_number_only_with_its_sign(displayed, shown):
    def change(document):
        document.spreadsheet.getElementsByType(TableCell)[0].addElement(P(text=displayed))

    assert lines_of("a.ods", ods({"S": [[-420]]}, change=change))[1:] == [f"| {shown} |"]


def test_dates_may_count_from_1904():
    data = xlsx({"S": [[datetime.date(2024, 2, 29)]]}, change=lambda book: setattr(book, "epoch", CALENDAR_MAC_1904))
    assert lines_of("a.xlsx", data)[1:] == ["| 2024-02-29 |"]


def test_a_formula_shows_its_value_if_it_has_been_calculated():
    def write(book, sheet):
        sheet.write_formula("A1", "=6*7", None, 42)
        sheet.write_formula("B1", "=1/0", None, "#DIV/0!")
        sheet.write_formula("C1", '=IF(A1<50,A1-42,"no")')

    data = by_xlsxwriter(write)
    assert lines_of("a.xlsx", data)[1:] == ['| 42 | #DIV/0! | =IF(A1<50,A1-42,"no") |']
    calculated = rezipped(data, {"xl/workbook.xml": lambda xml: xml.replace(b' fullCalcOnLoad="1"', b"")})
    assert lines_of("a.xlsx", calculated)[1:] == ["| 42 | #DIV/0! | 0 |"]


def test_far_away_cells_cost_a_line_each():
    def new(book):
        book["S"]["C3"], book["S"]["XFD1048576"] = "near", "far"

    def old(book):
        book.get_sheet(0).write(65535, 255, "far")

    def open_document(document):
        (table,) = document.getElementsByType(Table)
        table.addElement(empty := TableRow(numberrowsrepeated=1_000_000))
        empty.addElement(TableCell(numbercolumnsrepeated=16384))
        table.addElement(last := TableRow())
        last.addElement(TableCell(numbercolumnsrepeated=702))
        last.addElement(padded := TableCell(valuetype="float", value=420, numbercolumnsrepeated=2))
        padded.addElement(P(text="00420"))

    shown = ["| 1 |", "", "|  |  | near |", "[Row 1048576]", "| [XFD] far |"]
    assert lines_of("a.xlsx", xlsx({"S": [[1]]}, change=new))[1:] == shown
    assert lines_of("a.xls", xls({"S": [[1]]}, change=old))[2:] == ["[Row 65536]", "| [IV] far |"]
    assert lines_of("a.ods", ods({"S": [[1]]}, change=open_document))[2:] == [
        "[Row 1000002]",
        "| [AAA] 00420 | 00420 |",
    ]


def test_hidden_sheets_comments_headers_and_text_boxes_are_shown():
    def change(book):
        book["Old"].sheet_state = "veryHidden"
        book["Old"]["A1"].comment = Comment("Ask Ann", "Bob")
        book["Old"].oddHeader.center.text = "Confidential"

    assert lines_of("a.xlsx", xlsx({"New": [], "Old": [["#N/A"]]}, change=change))[1:] == [
        "[Sheet 2: Old (hidden)]",
        "| #N/A |",
        "[Header or footer: Confidential]",
        "[Comment on A1: Ask Ann]",
    ]
    boxed = by_xlsxwriter(lambda book, sheet: sheet.insert_textbox("B2", "Prices exclude tax"))
    assert lines_of("a.xlsx", boxed)[1:] == ["[Drawing: Prices exclude tax]"]


def test_a_string_in_several_styles_is_one_string_even_late_in_a_large_workbook():
    def write(book, sheet):
        sheet.write_column("A1", [f"row {n}" for n in range(15_000)])
        sheet.write_rich_string("A15001", "SKU-", book.add_format({"bold": True}), "9201")

    late = {SHEET: lambda xml: xml.replace(b'<c r="A14000" t="s">', b'<c t="s" r="A14000">')}
    shown = [*(f"| row {n} |" for n in range(15_000)), "| SKU-9201 |"]
    assert lines_of("a.xlsx", rezipped(by_xlsxwriter(write), late))[1:] == shown


SPELLINGS = [
    lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
    lambda xml: re.sub(rb' r="\w+"', b"", xml),
    lambda xml: re.sub(rb"(<c |<v>|</c>)", rb"\n  \1", xml),
    lambda xml: xml.replace(b"<sheetData>", b'<sheetData><!-- <c r="A1"><v>9</v></c> -->'),
    lambda xml: re.sub(rb"<\?xml.*?>\s*", b"", xml).decode().encode("utf-16"),
]
CELLS = st.one_of(
    st.sampled_from([value for value, _ in VALUES]),
    st.floats(-1e30, 1e30),
    st.text("a<>&\"' _x0D;#é𝒳", min_size=1).filter(str.strip),
)


@settings(max_examples=10)
@given(st.lists(st.lists(CELLS, min_size=1, max_size=5), min_size=1, max_size=5))
def test_how_the_xml_is_spelled_changes_nothing(rows):
    data = xlsx({"S": rows})
    usual = lines_of("a.xlsx", data)
    assert len(usual) == len(rows) + 1
    for respell in SPELLINGS:
        assert lines_of("a.xlsx", rezipped(data, {SHEET: respell})) == usual


def test_zeros_that_pad_a_number_with_dots_are_kept_in_opendocument():
    shown = b'office:value="1234567"><text:p>01.234.567</text:p></table:table-cell>'
    changes = {"content.xml": lambda old: old.replace(b'office:value="1234567"/>', shown)}
    assert lines_of("a.ods", rezipped(ods({"S": [[1234567]]}), changes))[1] == "| 01.234.567 |"

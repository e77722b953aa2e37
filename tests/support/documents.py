"""Documents for tests, made by the libraries that people make them with.

Each function returns a file's bytes, and imports its writer only when it is called. Where there is a `change`, it is
called with the writer's own object before the file is saved.
"""

import datetime
import io
import zipfile
from email.message import EmailMessage

SCAN = object()
"""As a page of `pdf`: a picture of a page, with no text."""
PLOT = "iVBORw0KGgoA" * 500


def saved(save):
    buffer = io.BytesIO()
    save(buffer)
    return buffer.getvalue()


def rezipped(data, changes):
    """A copy of a zip file. `changes` has, by name, a part's new bytes, a function of its old ones, or None."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | changes).items():
            if content is not None:
                new.writestr(name, content(old.read(name)) if callable(content) else content)
    return buffer.getvalue()


def pdf(*pages, password=None, owner_password=None):
    """A page is its text, `SCAN`, a table as a list of rows, or a function that draws on reportlab's canvas."""
    from reportlab.lib.pdfencrypt import StandardEncryption
    from reportlab.pdfgen.canvas import Canvas
    from reportlab.platypus import Table

    buffer = io.BytesIO()
    lock = StandardEncryption(password or "", owner_password, strength=128) if password or owner_password else None
    canvas = Canvas(buffer, pagesize=(595, 842), encrypt=lock, invariant=True)
    for page in pages:
        if page is SCAN:
            draw_scan(canvas)
        elif callable(page):
            page(canvas)
        elif isinstance(page, str):
            text = canvas.beginText(50, 800)
            text.textLines(page)
            canvas.drawText(text)
        else:
            table = Table(page, style=[("GRID", (0, 0), (-1, -1), 0.5, "black"), ("VALIGN", (0, 0), (-1, -1), "TOP")])
            table.drawOn(canvas, 50, 800 - table.wrapOn(canvas, 500, 750)[1])
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def draw_scan(canvas, box=(0, 0, 595, 842)):
    from PIL import Image, ImageDraw
    from reportlab.lib.utils import ImageReader

    image = Image.new("L", (420, 594), "white")
    ImageDraw.Draw(image).text((40, 60), "Signed and sealed", font_size=32)
    canvas.drawImage(ImageReader(image), *box)


def docx(*blocks, change=None):
    """A block is a paragraph's text, or a table as a list of rows."""
    import docx

    document = docx.Document()
    for block in blocks:
        if isinstance(block, str):
            document.add_paragraph(block)
        else:
            _fill(document.add_table(len(block), len(block[0])), block)
    if change:
        change(document)
    return saved(document.save)


def pptx(*slides, change=None):
    """A slide is its text, or a table as a list of rows."""
    import pptx

    deck = pptx.Presentation()
    for content in slides:
        shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
        if isinstance(content, str):
            shapes.add_textbox(0, 0, 5_000_000, 1_000_000).text = content
        else:
            _fill(shapes.add_table(len(content), len(content[0]), 0, 0, 5_000_000, 1_000_000).table, content)
    if change:
        change(deck)
    return saved(deck.save)


def _fill(table, rows):
    for down, row in enumerate(rows):
        for across, text in enumerate(row):
            table.cell(down, across).text = text


def xlsx(sheets, *, change=None):
    """`sheets` has each sheet's rows by its name. A text that starts with = is a formula with no cached value."""
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if change:
        change(book)
    return saved(book.save)


def xls(sheets, *, change=None):
    import xlwt

    book = xlwt.Workbook()
    formats = {datetime.date: "yyyy-mm-dd", datetime.datetime: "yyyy-mm-dd hh:mm", datetime.time: "hh:mm:ss"}
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for down, row in enumerate(rows):
            for across, value in enumerate(row):
                style = xlwt.easyxf(num_format_str=formats[type(value)]) if type(value) in formats else xlwt.easyxf()
                is_formula = isinstance(value, str) and value.startswith("=")
                sheet.write(down, across, xlwt.Formula(value[1:]) if is_formula else value, style)
    if change:
        change(book)
    return saved(book.save)


def odt(*paragraphs, change=None):
    from odf.opendocument import OpenDocumentText
    from odf.text import P

    document = OpenDocumentText()
    for text in paragraphs:
        document.text.addElement(P(text=text))
    if change:
        change(document)
    return saved(document.save)


def ods(sheets, *, change=None):
    from odf.opendocument import OpenDocumentSpreadsheet
    from odf.table import Table, TableRow

    document = OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        document.spreadsheet.addElement(table := Table(name=name))
        for values in rows:
            table.addElement(row := TableRow())
            for value in values:
                row.addElement(_ods_cell(value))
    if change:
        change(document)
    return saved(document.save)


def _ods_cell(value):
    from odf.table import TableCell
    from odf.text import P

    match value:
        case None:
            return TableCell()
        case bool():
            return TableCell(valuetype="boolean", booleanvalue=str(value).lower())
        case int() | float():
            return TableCell(valuetype="float", value=value)
        case datetime.date():
            return TableCell(valuetype="date", datevalue=value.isoformat())
        case datetime.time():
            return TableCell(valuetype="time", timevalue=f"PT{value:%HH%MM%SS}")
        case str() if value.startswith("="):
            return TableCell(formula=f"of:{value}")
    cell = TableCell(valuetype="string")
    for line in value.split("\n"):
        cell.addElement(P(text=line))
    return cell


def odp(*slides):
    from odf.draw import Frame, Page, TextBox
    from odf.opendocument import OpenDocumentPresentation
    from odf.style import MasterPage, PageLayout
    from odf.text import P

    document = OpenDocumentPresentation()
    document.automaticstyles.addElement(layout := PageLayout(name="layout"))
    document.masterstyles.addElement(master := MasterPage(name="master", pagelayoutname=layout))
    for text in slides:
        document.presentation.addElement(page := Page(masterpagename=master))
        page.addElement(frame := Frame(width="20cm", height="5cm", x="1cm", y="1cm"))
        frame.addElement(box := TextBox())
        box.addElement(P(text=text))
    return saved(document.save)


def rtf(*paragraphs):
    body = "".join(f"{text}\\par\n" for text in paragraphs)
    escaped = "".join(each if each.isascii() else f"\\u{ord(each)}?" for each in body)
    return ("{\\rtf1\\ansi\\deff0{\\fonttbl{\\f0 Times;}}\n" + escaped + "}").encode()


def epub(*chapters):
    """A chapter is the XHTML of its body."""
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{n}" href="{n}.xhtml" media-type="application/xhtml+xml"/>' for n in numbers)
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as book:
        book.writestr("mimetype", "application/epub+zip")
        book.writestr(
            "META-INF/container.xml",
            '<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
            '<rootfile full-path="book.opf" media-type="application/oebps-package+xml"/></rootfiles></container>',
        )
        book.writestr(
            "book.opf",
            '<package xmlns="http://www.idpf.org/2007/opf" version="3.0">'
            f"<metadata/><manifest>{items}</manifest><spine>{spine}</spine></package>",
        )
        for number, body in enumerate(chapters):
            book.writestr(f"{number}.xhtml", f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{body}</body></html>')
    return buffer.getvalue()


def mail(body="", *, html=None, subject="Hello", attachments=None, charset="utf-8"):
    """The message that `eml` saves. An attachment is bytes, or another message."""
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "Ann <ann@example.com>", "bob@example.com", subject
    message["Date"] = "Tue, 03 Mar 2026 09:30:00 +0000"
    if body or not html:
        message.set_content(body, charset=charset, cte="base64")
    if html:
        (message.add_alternative if body else message.set_content)(html, subtype="html", charset=charset, cte="base64")
    for name, content in (attachments or {}).items():
        kind = {"maintype": "application", "subtype": "octet-stream"} if isinstance(content, bytes) else {}
        message.add_attachment(content, filename=name, **kind)
    return message


def eml(body="", **options):
    return mail(body, **options).as_bytes()


def notebook(*cells):
    """A cell is the code of one that drew a plot, or what nbformat makes."""
    import nbformat
    from nbformat.v4 import new_code_cell, new_notebook, new_output

    plot = new_output("display_data", {"image/png": PLOT})
    made = [new_code_cell(cell, outputs=[plot]) if isinstance(cell, str) else cell for cell in cells]
    return nbformat.writes(new_notebook(cells=made)).encode()


def locked(data):
    """A docx, pptx or xlsx file as Office saves it with a password."""
    from msoffcrypto.format.ooxml import OOXMLFile

    return saved(lambda buffer: OOXMLFile(io.BytesIO(data)).encrypt("secret", buffer))

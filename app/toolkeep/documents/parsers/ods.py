"""OpenDocument's workbooks."""

import re

from toolkeep.documents.parsers import odf
from toolkeep.documents.parsers.odf import OFFICE, TABLE
from toolkeep.documents.parsers.output import Text, aside, cell
from toolkeep.documents.parsers.packages import Element, Package, attribute
from toolkeep.documents.parsers.sheets import Sheet, clock, column_name, number, spread

_SHEET, _ROW, _SHAPES = f"{TABLE}table", f"{TABLE}table-row", f"{TABLE}shapes"
_PROPERTIES = ("{*}table-properties", "{*}text-properties")
_MOST_COLUMNS = 16_384
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_PADDED = re.compile(r"[^\d.,]*0[\d ./-]+")


def read(package: Package, text: Text) -> None:
    hidden, raising, asides = set[str](), set[str](), list[str]()
    sheet, row = None, 1
    for event, element in package.stream(odf.CONTENT, *_PROPERTIES, _SHEET, _ROW, _SHAPES, starts=True):
        if event == "start":
            if element.tag == _SHEET and element.getparent().tag == odf.SPREADSHEET:
                is_hidden = attribute(element, "style-name") in hidden
                sheet, row = Sheet(text, attribute(element, "name"), is_hidden=is_hidden), 1
        elif sheet is None or element.tag.endswith("-properties"):
            raising |= odf.raising_styles(element)
            if attribute(element, "display") == "false":
                hidden.add(attribute(element.getparent(), "name"))
        elif element.tag == _ROW:
            odf.mark_raised(element, raising)
            cells, repeats = _cells(element, row, asides), int(element.get(f"{TABLE}number-rows-repeated", 1))
            for each in range(row, row + repeats) if cells else ():
                sheet.add(each, cells)
            row += repeats
        elif element.tag == _SHAPES:
            asides += [aside("Drawing", line) for line in odf.lines(element)]
        else:
            sheet.flush()
            text.write(*asides)
            asides.clear()


def _cells(element: Element, row: int, asides: list[str]) -> list[str]:
    values, column = list[tuple[int, str]](), 0
    for each in element:
        repeats, paragraphs = int(each.get(f"{TABLE}number-columns-repeated", 1)), []
        for child in each:
            if child.tag in odf.PARAGRAPHS:
                paragraphs.append(odf.words(child))
            elif child.tag == odf.ANNOTATION:
                asides.append(aside(f"Comment on {column_name(column)}{row}", " ".join(odf.lines(child))))
            else:
                asides += [aside("Drawing", line) for line in odf.lines(child)]
        if value := _value(each, " ".join(paragraphs)) or ("" if paragraphs else _formula(each)):
            values += [(at, value) for at in range(column, min(column + repeats, _MOST_COLUMNS))]
        column += repeats
    return spread(values)


def _value(element: Element, displayed: str) -> str:
    match element.get(f"{OFFICE}value-type"):
        case "float" | "percentage" | "currency" if stored := element.get(f"{OFFICE}value"):
            exact = number(stored)
            sign = "-" if displayed.startswith("-") else ""
            digits = re.sub(r"\D", "", displayed).lstrip("0")
            is_padded = _PADDED.fullmatch(displayed) and exact.lstrip("0") in (digits, sign + digits)
            return displayed if is_padded or displayed.startswith(("Err:", "#", "TRUE", "FALSE")) else exact
        case "date" if stored := element.get(f"{OFFICE}date-value"):
            return str(stored).replace("T", " ")
        case "time" if found := _DURATION.fullmatch(element.get(f"{OFFICE}time-value", "")):
            days, hours, minutes, seconds = (float(each or 0) for each in found.groups()[1:])
            return found[1] + clock(round((((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000))
        case "boolean" if stored := element.get(f"{OFFICE}boolean-value"):
            return str(stored).upper()
    return cell(element.get(f"{OFFICE}string-value") or displayed)


def _formula(element: Element) -> str:
    _, equals, source = element.get(f"{TABLE}formula", "").partition("=")
    return cell(equals + source)

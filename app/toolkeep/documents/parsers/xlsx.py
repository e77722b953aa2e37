"""Excel's XML.

calamine gives no formulas, formats or errors, and fills the whole rectangle around a sheet's cells. So the parts are
read here, from the cells that `xlsx_parts.py` finds.
"""

import re
from collections.abc import Callable, Iterator

from toolkeep.documents.parsers import drawings, xlsx_parts
from toolkeep.documents.parsers.output import Text, aside, cell
from toolkeep.documents.parsers.packages import Package, attribute
from toolkeep.documents.parsers.sheets import Sheet, column_number, formatter, number, place
from toolkeep.documents.parsers.xlsx_parts import Cell, unescaped

_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*["']([^"']*)""")
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K\w{6}|\d+|[A-Z])')
_TRUE = ("1", "true")


def read(package: Package, main: str, text: Text) -> None:
    book, links = _Book(package, main), package.links(main)
    for entry in book.root.iterfind("{*}sheets/{*}sheet"):
        sheet = Sheet(text, entry.get("name"), is_hidden=entry.get("state", "visible") != "visible")
        if not (link := attribute(entry, "id")):
            continue  # A module of macros.
        name, margins = links[link][1], list[str]()
        book.write_rows(xlsx_parts.cells(package, name, margins), sheet)
        text.write(*_asides(package, name, margins))


class _Book:
    def __init__(self, package: Package, main: str) -> None:
        self.root = package.xml(main)
        is_1904 = any(each.get("date1904") in _TRUE for each in self.root.iterfind("{*}workbookPr"))
        # Libraries that cannot calculate ask Excel to, and some store 0 as each formula's value until then.
        self._is_uncalculated = any(each.get("fullCalcOnLoad") in _TRUE for each in self.root.iterfind("{*}calcPr"))
        self._strings: list[str] = []
        for name in package.linked(main, "sharedStrings"):
            self._strings += map(cell, xlsx_parts.strings(package, name))
        self._formatters: list[Callable[[str], str]] = []
        for styles in map(package.xml, package.linked(main, "styles")):
            codes = {each.get("numFmtId"): each.get("formatCode") for each in styles.iterfind("{*}numFmts/{*}numFmt")}
            for each in styles.iterfind("{*}cellXfs/{*}xf"):
                format_id = each.get("numFmtId", "0")
                self._formatters.append(formatter(int(format_id), codes.get(format_id), is_1904))

    def write_rows(self, batches: Iterator[list[Cell]], sheet: Sheet) -> None:
        """This loop takes most of a large workbook's time."""
        showers, columns, shared = dict[str, Callable[[str], str]](), dict[str, int](), dict[str, str]()
        row, cells, expected = "0", list[str](), 0
        for batch in batches:
            for letters, its_row, attributes, formula, stored, inline in batch:
                if its_row != row:
                    sheet.add(int(row), cells)
                    row, cells, expected = its_row, [], 0
                try:
                    show, column = showers[attributes], columns[letters]
                except KeyError:
                    show = showers[attributes] = self._shower(attributes)
                    column = columns[letters] = column_number(letters)
                value = show(stored) if stored else inline and _literal(inline)
                if formula and (not stored or self._is_uncalculated):
                    value = self._formula(formula, letters + row, attributes, stored, shared) or value
                if value:
                    if column == expected:
                        cells.append(value)
                    else:
                        place(cells, expected, column, value)
                    expected = column + 1
        sheet.add(int(row), cells)
        sheet.flush()

    def _shower(self, attributes: str) -> Callable[[str], str]:
        """What shows the stored value of a cell with these attributes."""
        named, strings = dict(_ATTRIBUTE.findall(attributes)), self._strings
        match named.get("t", "n"):
            case "s":
                return lambda stored: strings[int(stored)]
            case "b":
                return lambda stored: "TRUE" if stored in _TRUE else "FALSE"
            case "d":
                return lambda stored: stored.replace("T", " ").removesuffix("Z").removesuffix(" 00:00:00").strip()
            case "n":
                style = int(named.get("s") or 0)
                return self._formatters[style] if style < len(self._formatters) else number
        return _literal

    def _formula(self, element: str, address: str, attributes: str, stored: str, shared: dict[str, str]) -> str:
        """The formula, or nothing if the cell has a value that was calculated."""
        start, _, rest = element.partition(">")
        source, group = _literal(rest.removesuffix("</f>")), dict(_ATTRIBUTE.findall(start)).get("si")
        if source and group:
            shared[group] = f"={source} (filled from {address})"
        is_empty_text = not stored and '"str"' in attributes and not self._is_uncalculated
        if is_empty_text or stored not in ("", "0"):
            return ""
        return f"={source.removeprefix('=')}" if source else shared.get(group or "", "")


def _literal(stored: str) -> str:
    return cell(unescaped(stored))


def _asides(package: Package, sheet: str, margins: list[str]) -> Iterator[str]:
    for margin in margins:
        yield aside("Header or footer", " ".join(_MARGIN_CODE.sub(" ", margin).replace("&&", "&").split()))
    for comments in map(package.xml, package.linked(sheet, "comments")):
        for each in comments.iter("{*}comment"):
            yield aside(f"Comment on {each.get('ref')}", unescaped(xlsx_parts.rich_text(each)))
    for name in package.linked(sheet, "drawing"):
        yield from (aside("Drawing", line) for line in drawings.lines(package, name, package.xml(name), False))

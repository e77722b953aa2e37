"""Excel's two binary formats."""

import datetime
import io
import re
import struct
from typing import Any

import python_calamine
import xlrd
import xlrd.formula

from toolkeep.documents.extraction import Unreadable
from toolkeep.documents.parsers.output import LOCKED, Text, aside, cell
from toolkeep.documents.parsers.sheets import Sheet, clock, column_name, formatter, number, spread

_RECORD = struct.Struct("<HH")
_FORMULA, _END_OF_SHEET = 0x06, 0x0A
_FORMULA_START = struct.Struct("<HH2x8s6xH")
_NO_VALUE = re.compile(rb"\x03.{5}\xff\xff", re.DOTALL)
_WHOLE_NUMBER = re.compile(r'("[^"]*")|(?<=\d)\.0\b')


def read(data: bytes, text: Text) -> None:
    """xlrd gives formats and errors, which calamine does not. But it gives up on odd names, comments and counts."""
    try:
        _read_with_formats(data, text)
    except (Unreadable, MemoryError):
        raise
    except Exception as error:
        if isinstance(error, xlrd.XLRDError) and "encrypted" in str(error):
            raise Unreadable(LOCKED) from None
        text.clear()
        read_values(data, text)


def _read_with_formats(data: bytes, text: Text) -> None:
    book = xlrd.open_workbook(
        file_contents=data,
        logfile=io.StringIO(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,  # Some libraries misnumber the container's sectors, and Excel allows it.
    )
    for index in range(book.nsheets):
        source = book.sheet_by_index(index)
        sheet, formulas = Sheet(text, source.name, is_hidden=bool(source.visibility)), _formulas(book, index)
        for row in range(source.nrows):
            values = [
                (column, formulas.get((row, column)) or _shown(book, source.cell(row, column)))
                for column, kind in enumerate(source.row_types(row))
                if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK)
            ]
            sheet.add(row + 1, spread(values))
        sheet.flush()
        for (row, column), note in source.cell_note_map.items():
            text.write(aside(f"Comment on {column_name(column)}{row + 1}", note.text))
        book.unload_sheet(index)


def _shown(book: Any, source: Any) -> str:
    match source.ctype:
        case xlrd.XL_CELL_TEXT:
            return cell(source.value)
        case xlrd.XL_CELL_BOOLEAN:
            return "TRUE" if source.value else "FALSE"
        case xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code.get(source.value, "#ERROR!"))
    format_id = book.xf_list[source.xf_index].format_key if source.xf_index < len(book.xf_list) else 0
    code = getattr(book.format_map.get(format_id), "format_str", None)
    return formatter(format_id, code, bool(book.datemode))(repr(source.value))


def _formulas(book: Any, index: int) -> dict[tuple[int, int], str]:
    """By row and column, if the sheet was never calculated. xlrd can spell a formula, but does not keep a cell's."""
    position, code, formulas = book._sh_abs_posn[index], None, {}
    while code != _END_OF_SHEET and book.biff_version >= 80:
        code, size = _RECORD.unpack_from(book.mem, position)
        start, position = position + _RECORD.size, position + _RECORD.size + size
        if code == _FORMULA:
            row, column, value, length = _FORMULA_START.unpack_from(book.mem, start)
            if not _NO_VALUE.match(value):  # So wherever there is none, the formula gave empty text.
                return {}
            formulas[row, column] = _spelled(
                book, book.mem[start + _FORMULA_START.size : position], length, row, column
            )
    return formulas


def _spelled(book: Any, tokens: bytes, length: int, row: int, column: int) -> str:
    try:
        source = xlrd.formula.decompile_formula(book, tokens, length, xlrd.formula.FMLA_TYPE_CELL, row, column)
    except Exception:  # It does not know every token, and has no one way to say so.
        source = None
    return cell("=" + _WHOLE_NUMBER.sub(r"\1", source or "(a formula)"))


def read_values(data: bytes, text: Text) -> None:
    book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    for about in book.sheets_metadata:
        sheet = Sheet(text, about.name, is_hidden=about.visible != python_calamine.SheetVisibleEnum.Visible)
        if about.typ == python_calamine.SheetTypeEnum.WorkSheet:
            for row, values in enumerate(book.get_sheet_by_name(about.name).to_python(skip_empty_area=False), 1):
                sheet.add(row, spread([(column, _plain(each)) for column, each in enumerate(values) if each != ""]))
        sheet.flush()


def _plain(value: object) -> str:
    match value:
        case bool():
            return str(value).upper()
        case float():
            return number(repr(value))
        case datetime.timedelta():
            return clock(round(value.total_seconds() * 1000))
    return cell(str(value))

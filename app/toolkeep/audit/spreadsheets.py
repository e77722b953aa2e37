"""CSV that is safe to open in a spreadsheet: no cell is taken for a formula."""

import codecs
import csv
import io
from collections.abc import Iterable
from datetime import datetime
from typing import Any

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
# A cell's own apostrophe gets one too, so that taking one off always gives the value back.
_GUARDED_STARTS = ("\t", "\r", "\n", "'")
_LONGEST_CELL = 32_000  # Excel spills what follows a cell's 32,767th UTF-16 unit into the next row.


def csv_header(names: Iterable[str]) -> bytes:
    """Without a byte order mark, Excel reads the file in the computer's legacy encoding."""
    return codecs.BOM_UTF8 + csv_lines([names])


def csv_lines(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode()


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        if len(value) > _LONGEST_CELL // 2 and len(units := value.encode("utf-16-le")) > 2 * _LONGEST_CELL:
            value = units[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore") + "…"
        guarded = value.startswith(_GUARDED_STARTS) or value.lstrip().startswith(_FORMULA_STARTS)
        return f"'{value}" if guarded else value
    if isinstance(value, bool):
        return "true" if value else "false"
    return value.isoformat().replace("+00:00", "Z") if isinstance(value, datetime) else value

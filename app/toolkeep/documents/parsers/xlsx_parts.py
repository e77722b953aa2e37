"""Finds the cells and the strings in a workbook's XML.

Nearly every program spells them in the same few ways, which a regular expression reads several times faster than Python
can walk a tree. From the first stretch that has anything else, lxml takes over, and gives the same.
"""

import codecs
import html
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from toolkeep.documents.parsers.packages import Element, Package, tag_of
from toolkeep.documents.parsers.sheets import column_name, column_number
from toolkeep.text.superscripts import marked, settled

Cell = tuple[str, str, str, str, str, str]
"""Its column, row, other attributes, whole formula element, stored value and inline text. All are escaped as in XML."""

_STRETCH_BYTES = 256 * 1024
_LONGEST_STRETCH = 16 * _STRETCH_BYTES
_PLAIN_TEXT = r'<t(?: xml:space="preserve")?>([^<]*+)</t>'
_CELL = re.compile(
    r'<c r="([A-Z]{1,3}+)([0-9]++)"([^>/]*+)'
    r"(?:/>|>(?:(?=<f)(<f[^>/]*+(?:/>|>[^<]*+</f>))|)"
    rf"(?:<v>([^<]*+)</v>|<is>{_PLAIN_TEXT}</is>|<v ?/>|)</c>)"
)
_STRING = re.compile(rf"<si>{_PLAIN_TEXT}(?:<phoneticPr[^>]*+>)?</si>")
_USUAL_START = re.compile(r"\ufeff?(?:<\?xml(?![^>]*encoding=.(?!(?i:utf-8)))[^>]*>)?\s*<(?:worksheet|sst)\s")
_MARGINS = [page + edge for page in ("odd", "even", "first") for edge in ("Header", "Footer")]
_MARGIN = re.compile(rf"<(?:{'|'.join(_MARGINS)})[^>/]*>([^<]*)")
_ESCAPE = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);|_x([0-9a-fA-F]{4})_")


class _Unusual(Exception):
    pass


def cells(package: Package, name: str, margins: list[str]) -> Iterator[list[Cell]]:
    """In batches. The sheet's headers and footers are added to `margins`."""
    given, last = 0, ""
    try:
        for last in _stretches(package, name, "</row>"):
            yield (found := _all(_CELL, "c", last))
            given += len(found)
        margins += map(unescaped, _MARGIN.findall(last))
    except _Unusual:
        rest = islice(_parsed_cells(package, name, margins), given, None)
        while batch := list(islice(rest, 1000)):
            yield batch


def strings(package: Package, name: str) -> Iterator[str]:
    given = 0
    try:
        for stretch in _stretches(package, name, "</si>"):
            found = _all(_STRING, "si", stretch)
            yield from map(unescaped, found) if "&" in stretch or "_x" in stretch else found
            given += len(found)
    except _Unusual:
        for _, item in islice(package.stream(name, "{*}si"), given, None):
            yield unescaped(rich_text(item))


def unescaped(text: str) -> str:
    """Undoes XML's escapes, and Excel's own for control characters, such as `_x000D_`."""
    return _ESCAPE.sub(_character, text) if "&" in text or "_x" in text else text


def rich_text(element: Element) -> str:
    """Escaped, and without the readings that Japanese Excel keeps beside a text."""
    raised = {each.getparent().getparent() for each in element.iter("{*}vertAlign") if each.get("val") == "superscript"}
    runs = ((each.getparent(), _escaped(each)) for each in element.iter("{*}t"))
    return settled("".join(marked(words) if run in raised else words for run, words in runs if tag_of(run) != "rPh"))


def _character(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else html.unescape(escape[0])


def _escaped(element: Element) -> str:
    return html.escape(element.text or "", quote=False)


def _stretches(package: Package, name: str, end: str) -> Iterator[str]:
    """The part's text, cut only after `end`."""
    stream, decoder, pending = package.open(name), codecs.getincrementaldecoder("utf-8")(), ""
    is_first = True
    while data := stream.read(_STRETCH_BYTES):
        try:
            pending += decoder.decode(data)
        except UnicodeDecodeError:
            raise _Unusual from None
        if (is_first and not _USUAL_START.match(pending)) or len(pending) > _LONGEST_STRETCH or "<!" in pending:
            raise _Unusual
        is_first = False
        whole, found, pending = pending.rpartition(end)
        yield whole + found
    if not pending.rstrip().endswith(("</worksheet>", "</sst>")):
        raise _Unusual
    yield pending


def _all(pattern: re.Pattern[str], tag: str, stretch: str) -> list[Any]:
    found = pattern.findall(stretch)
    if len(found) != stretch.count(f"<{tag}") and len(found) != len(re.findall(rf"<{tag}[\s>/]", stretch)):
        raise _Unusual
    return found


def _parsed_cells(package: Package, name: str, margins: list[str]) -> Iterator[Cell]:
    row = 0
    for _, element in package.stream(name, "{*}row", *(f"{{*}}{each}" for each in _MARGINS)):
        if tag_of(element) != "row":
            margins.append(element.text or "")
            continue
        row, letters = int(float(element.get("r") or row + 1)), ""
        for each in element.iterchildren("{*}c"):
            # A cell with no address follows the one before it.
            letters = each.get("r", "").rstrip("0123456789") or column_name(column_number(letters or "@") + 1)
            formula = stored = inline = ""
            for child in each:
                if child.tag.endswith("}v"):
                    stored = _escaped(child)
                elif child.tag.endswith("}f"):
                    formula = f'<f si="{child.get("si", "")}">{_escaped(child)}</f>'
                else:
                    inline += rich_text(child)
            yield letters, str(row), f's="{each.get("s", 0)}" t="{each.get("t", "n")}"', formula, stored, inline

"""RTF. anydoc skips headers and comments, and shows deleted words like any others, so the source is adjusted first."""

import re

from toolkeep.documents.extraction import Unreadable
from toolkeep.documents.parsers import prose
from toolkeep.documents.parsers.output import Text

_ASIDE = re.compile(rb"\{(?:\\\*)?\\(?:(header|footer)[lrf]?|(annotation))\b ?|\{\\sn gtextUNICODE\}\s*\{\\sv ")
_BRACE = re.compile(rb"\\.|[{}]", re.DOTALL)
# An escaped backslash is matched too, so that the word after it is not taken for a command.
_BREAK = re.compile(rb"(\\\\)|\\(?:par|line|cell|row|intbl|trowd|itap\d+)(?![a-zA-Z])")
_LAST_BREAK = re.compile(rb"(?<!\\)\\par(?=[\s}]*\Z)\s*")
_RESTYLED = re.compile(rb"\\\\|\\(deleted|super|nosupersub|sub|i)(?![a-zA-Z])")
# Real italics become outlines, which anydoc ignores.
_STYLES = {b"deleted": rb"\strike", b"super": rb"\i", b"nosupersub": rb"\i0", b"sub": rb"\i0", b"i": rb"\outl"}


def read(data: bytes, text: Text) -> None:
    data = _RESTYLED.sub(lambda found: _STYLES.get(found[1], found[0]), data[data.index(b"{") :])
    if not data.rstrip(b"\0 \t\r\n").endswith(b"}") and _end_of_group(data, 1) == len(data):
        raise Unreadable("is damaged: it is cut short")
    asides, position = dict[bytes, None](), 0
    while found := _ASIDE.search(data, position):
        position = _end_of_group(data, found.end())
        label = found[1].title() if found[1] else b"Comment" if found[2] else b"Text box"
        content = _BREAK.sub(lambda each: each[1] or b"{ }", _LAST_BREAK.sub(b"", data[found.end() : position]))
        asides[rb"\par\pard\plain [%b: {%b}]" % (label, content)] = None
    end = data.rfind(b"}") if asides else len(data)
    prose.read(data[:end] + b"".join(asides) + data[end:], "rtf", text)


def _end_of_group(data: bytes, start: int) -> int:
    depth = 1
    for brace in _BRACE.finditer(data, start):
        depth += (brace[0] == b"{") - (brace[0] == b"}")
        if not depth:
            return brace.start()
    return len(data)

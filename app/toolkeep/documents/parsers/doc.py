"""Word's binary format, as [MS-DOC] describes it.

anydoc skips headers, comments and text boxes, and shows deleted words like any others. Both are made up for here.
"""

import io
import re
import struct
from collections.abc import Iterator

import olefile

from toolkeep.documents.extraction import Unreadable
from toolkeep.documents.parsers import prose
from toolkeep.documents.parsers.output import LOCKED, Text, aside

_MAIN = "WordDocument"
_WORD_97 = 0xC0
_IS_ENCRYPTED, _USES_SECOND_TABLE = 0x100, 0x200
# Offsets in the file's header.
_STORY_LENGTHS, _FORMAT_PAGES, _PIECES = 0x4C, 0xFA, 0x1A2
_STORIES = (None, None, "Header or footer", None, "Comment", None, "Text box", "Text box")
_PAGE_BYTES = 512
_DELETED, _STRUCK, _ITALIC, _OUTLINED, _RAISED = b"\x00\x08", b"\x37\x08", b"\x36\x08", b"\x38\x08", b"\x48\x2a\x01"
_RESTYLED = {_DELETED: _STRUCK, _ITALIC: _OUTLINED}
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, None, 3)
_FIELD_CODE = re.compile("\x13[^\x13\x14\x15]*[\x14\x15]")


def read(data: bytes, text: Text) -> None:
    buffer = io.BytesIO(data)
    file = olefile.OleFileIO(buffer)
    main = file.openstream(_MAIN).read()
    version, flags = struct.unpack_from("<2xH6xH", main)
    if flags & _IS_ENCRYPTED:
        raise Unreadable(LOCKED)
    if version < _WORD_97:
        raise Unreadable("is in the format of Word 95 or older, which cannot be read")
    table = file.openstream("1Table" if flags & _USES_SECOND_TABLE else "0Table").read()
    if (restyled := _restyled(main, table)) != main:
        file.write_stream(_MAIN, restyled)
    prose.read(buffer.getvalue(), "doc", text)
    characters, start = b"".join(_pieces(main, table)), 0
    for label, length in zip(_STORIES, struct.unpack_from("<8I", main, _STORY_LENGTHS), strict=True):
        if label:
            story = _FIELD_CODE.sub("", characters[2 * start : 2 * (start + length)].decode("utf-16-le", "replace"))
            paragraphs = re.split("[\r\x07]", story.replace("\x1e", "-"))
            text.write(*dict.fromkeys(aside(label, re.sub("[\0-\x08\x0e-\x1f]", "", each)) for each in paragraphs))
        start += length


def _pieces(main: bytes, table: bytes) -> Iterator[bytes]:
    """All the document's characters, in UTF-16: the body, and then each of the other stories."""
    (position,) = struct.unpack_from("<I", main, _PIECES)
    while table[position] == 1:  # Formats come before the list of pieces.
        position += 3 + struct.unpack_from("<H", table, position + 1)[0]
    count = (struct.unpack_from("<I", table, position + 1)[0] - 4) // 12
    starts = struct.unpack_from(f"<{count + 1}I", table, position + 5)
    for index in range(count):
        (offset,) = struct.unpack_from("<I", table, position + 5 + 4 * (count + 1) + 8 * index + 2)
        length, is_narrow, offset = starts[index + 1] - starts[index], offset & 1 << 30, offset & ~(1 << 30)
        if is_narrow:
            yield main[offset // 2 : offset // 2 + length].decode("cp1252", "replace").encode("utf-16-le")
        else:
            yield main[offset : offset + 2 * length]


def _restyled(main: bytes, table: bytes) -> bytes:
    """Each run's format is a list of two-byte codes with operands.

    "Deleted" becomes "struck through", and "raised" becomes "italic". Real italics get a code that anydoc ignores.
    """
    changed = bytearray(main)
    start, size = struct.unpack_from("<II", main, _FORMAT_PAGES)
    count = max(0, size - 4) // 8
    for page in {number * _PAGE_BYTES for number in struct.unpack_from(f"<{count}I", table, start + 4 * (count + 1))}:
        runs = main[page + _PAGE_BYTES - 1]
        for offset in set(main[page + 4 * (runs + 1) : page + 4 * (runs + 1) + runs]) - {0}:
            position = page + 2 * offset + 1
            end = position + main[position - 1]
            while position + 2 < end:
                code = main[position : position + 2]
                is_raised = main.startswith(_RAISED, position)
                changed[position : position + 2] = _ITALIC if is_raised else _RESTYLED.get(code, code)
                position += 2 + (_OPERAND_BYTES[main[position + 1] >> 5] or 1 + main[position + 2])
    return bytes(changed)

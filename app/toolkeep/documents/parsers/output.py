"""The text that a parser writes, and the forms that all formats share."""

import re
import unicodedata
from collections.abc import Iterable

from toolkeep.core.json_values import well_formed
from toolkeep.documents.bounds import MOST_TEXT_BYTES, TOO_MUCH_TEXT
from toolkeep.documents.extraction import Unreadable
from toolkeep.text.superscripts import settled

LOCKED = "is locked with a password"
DRM = "is locked with a certificate or DRM"

_CONTROLS = bytes([*range(9), *range(14, 32)])
_LINE_ENDS = bytes.maketrans(b"\r\v\f", b"\n\n\n")
_AS_TYPED = {
    **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},  # Ligatures.
    **dict.fromkeys([*"\xa0\u202f", *map(chr, range(0x2000, 0x200B))], " "),
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict.fromkeys("\xad\u200b\u2060\ufeff", ""),  # Hints on where a line may break.
    **dict.fromkeys("\u2028\u2029", "\n"),
}
_TYPESET = re.compile(f"[{''.join(_AS_TYPED)}]")


class Text:
    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.pieces: list[bytes] = []
        self.parts: list[int] = []
        self.scans: list[int] = []
        self._lines = self._size = 0

    def start_part(self, name: str, remark: str = "") -> None:
        """Writes a line such as `[Sheet 2: Costs]`."""
        self.parts.append(self._lines + 1)
        self.write_exactly(f"[{name} {len(self.parts)}{remark and ': '}{one_line(remark)}]")

    def write(self, *lines: str) -> None:
        """For prose, in which what only serves typesetting would keep words from being found."""
        if any(lines):
            self.write_exactly(as_typed("\n".join(filter(None, lines))))

    def write_exactly(self, lines: str) -> None:
        try:
            data = lines.encode()
        except UnicodeEncodeError:
            data = well_formed(lines).encode()
        data = (data + b"\n").replace(b"\r\n", b"\n").translate(_LINE_ENDS, _CONTROLS)
        self._lines += data.count(b"\n")
        self._size += len(data)
        if self._size > MOST_TEXT_BYTES:
            raise Unreadable(TOO_MUCH_TEXT)
        self.pieces.append(data)


def as_typed(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _TYPESET.sub(lambda found: _AS_TYPED[found[0]], settled(text)))


def one_line(text: str) -> str:
    return " ".join(text.splitlines())


def cell(text: str) -> str:
    """A bar is escaped only where it would look like the end of the cell."""
    text = text if text.isprintable() else one_line(settled(text))
    return re.sub(r"(?<![^ ])\|(?![^ ])", r"\\|", text) if "|" in text else text


def row(cells: Iterable[str]) -> str:
    """Empty if every cell is."""
    texts = [cell(each).strip() for each in cells]
    return f"| {' | '.join(texts)} |" if any(texts) else ""


def aside(label: str, text: str, author: str | None = None) -> str:
    """A line such as `[Comment by Ann: Too long?]`, for what is not part of the running text. Empty with no text."""
    text = one_line(text).strip()
    return text and f"[{label}{f' by {one_line(author)}' if author else ''}: {text}]"

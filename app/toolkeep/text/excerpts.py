"""Masks a part of a text by what surrounds it. A page or a row can start or end inside a secret, or after its name."""

from toolkeep.text.paging import TextPage, _line_start
from toolkeep.text.secrets import mask_bytes

_CONTEXT_BYTES = 16 * 1024  # More than the largest private key.
_BEFORE_BYTES, _AFTER_BYTES = 4 * 1024, 256  # Around whole lines, which need less.


class MaskedParts:
    """Masks parts of one text, asked for in order, without the cost of masking all of it."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        self._start, self._window = 0, b""

    def masked(self, start: int, end: int) -> bytes | None:
        """None if the part holds nothing of a secret."""
        if min(end + _AFTER_BYTES, len(self._text)) > self._start + len(self._window):
            self._start = max(start - _BEFORE_BYTES, 0)
            self._window = mask_bytes(self._text[self._start : end + _BEFORE_BYTES])
        part = self._window[start - self._start : end - self._start]
        return None if part == self._text[start:end] else part


def masked_slice(text: str, start: int, end: int) -> dict[str, str] | None:
    """`text[start:end]` with its masked form, for `Output.log_as`. None if the two are the same."""
    pieces = text[max(start - _BEFORE_BYTES, 0) : start], text[start:end], text[end : end + _BEFORE_BYTES]
    before, part, after = (piece.encode(errors="replace") for piece in pieces)
    masked = mask_bytes(before + part + after)[len(before) : len(before) + len(part)]
    return None if masked == part else {pieces[1]: masked.decode()}


def masked_page(text: bytes, page: TextPage, offset: int, column: int) -> dict[str, str] | None:
    """The page's content with its masked form, for `Output.log_as`. None if the two are the same."""
    start = _line_start(text, offset) + column - 1
    content = page.content.encode()
    lead = min(start, _CONTEXT_BYTES)
    window = text[start - lead : start + len(content) + _CONTEXT_BYTES]
    if (masked := mask_bytes(window)) == window:
        return None
    if page.resume and page.resume[0] == offset:  # One cut line, which a notice follows.
        masked = masked[: lead + page.resume[1] - column]
    rows = []
    for row, line in zip(content.split(b"\n"), masked[lead:].split(b"\n"), strict=False):
        number, tab, shown = row.partition(b"\t")
        rows.append(number + tab + line + shown[len(line) :])
    return {page.content: b"\n".join(rows).decode()}

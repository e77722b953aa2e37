"""Puts new text into a file's bytes, and copies every other byte as it is.

Encoding the whole text again would not do: code page 932, for one, has two codes for hundreds of characters.
"""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import AnyStr, NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from toolkeep.core.errors import ToolError
from toolkeep.core.offload import checkpoint
from toolkeep.text.encoding import Encoding

# The escape sequences with which ISO-2022-JP shifts between character sets.
_SHIFT = re.compile(rb"\x1b[$(][@-J]")
_TO_ASCII = b"\x1b(B"


class Replacement(NamedTuple):
    """The characters `[start, end)` give way to `new`."""

    start: int
    end: int
    new: str


def splice(data: bytes, text: str, encoding: Encoding, replacements: Sequence[Replacement]) -> bytes:
    """`text` is what `data` decodes to. The replacements are in order, and do not overlap."""
    if encoding.is_unicode:  # Each character has one code, so encoding gives the same bytes again.
        return encoding.bom + encoding.encode_part("".join(_pieces(text, replacements))) + encoding.tail
    offsets = _ByteOffsets(data, text, encoding)
    in_bytes = []
    for start, end, new in (_narrowed(text, each) for each in replacements):
        checkpoint()
        in_bytes.append((offsets.of(start), offsets.of(end), encoding.encode_part(new)))
    if encoding.is_stateful:
        return _spliced_with_shifts(data, in_bytes)
    return b"".join(_pieces(data, in_bytes))


def _pieces(whole: AnyStr, replacements: Iterable[tuple[int, int, AnyStr]]) -> Iterator[AnyStr]:
    done = 0
    for start, end, new in replacements:
        yield whole[done:start]
        yield new
        done = end
    yield whole[done:]


def _narrowed(text: str, replacement: Replacement) -> Replacement:
    """Without the context that the new text only repeats, so that it keeps its bytes too."""
    start, end, new = replacement
    head = Prefix.similarity(text[start:end], new)
    tail = Postfix.similarity(text[start + head : end], new[head:])
    return Replacement(start + head, end - tail, new[head : len(new) - tail])


class _ByteOffsets:
    """Finds where characters start in the bytes, by decoding up to them. They must be asked for in order."""

    def __init__(self, data: bytes, text: str, encoding: Encoding) -> None:
        self._data, self._text, self._encoding = data, text, encoding
        self._decoder = codecs.getincrementaldecoder(encoding.codec)(encoding.errors)
        self._fed = self._decoded = 0

    def of(self, position: int) -> int:
        # A character takes at least one byte, so feeding a byte for each missing one seldom goes too far.
        while self._decoded < position and self._fed < len(self._data):
            chunk = self._data[self._fed : self._fed + position - self._decoded]
            self._fed += len(chunk)
            self._decoded += len(self._decoder.decode(chunk))
        offset = self._fed - len(self._decoder.getstate()[0])
        # The decoder holds back a byte that means nothing, and gives it out with the next or not at all.
        try:
            if self._decoded > position:
                return offset - len(self._encoding.encode_part(self._text[position : self._decoded]))
            if self._decoded < position:
                return len(self._data) - len(self._encoding.encode_part(self._text[position:]))
        except UnicodeEncodeError:
            raise ToolError(
                "invalid_arguments",
                f"The edit would part a letter from its accent, and {self._encoding.name} has one code for the two.",
            ) from None
        return offset


def _spliced_with_shifts(data: bytes, replacements: list[tuple[int, int, bytes]]) -> bytes:
    """For ISO-2022-JP. Each piece starts with a shift to its character set, unless that set is already in force."""
    pieces = []
    done, in_old = 0, _TO_ASCII
    for start, end, new in [*replacements, (len(data), len(data), b"")]:
        pieces += [(in_old, data[done:start]), (_TO_ASCII, new.removesuffix(_TO_ASCII))]
        done, in_old = end, _last_shift(data[done:end], in_old)
    result, in_force = [], _TO_ASCII
    for shift, piece in (each for each in pieces if each[1]):
        shifted = piece if _SHIFT.match(piece) else shift + piece
        result.append(shifted.removeprefix(in_force))
        in_force = _last_shift(shifted, shift)
    return b"".join(result) + (b"" if in_force in (_TO_ASCII, in_old) else _TO_ASCII)


def _last_shift(data: bytes, default: bytes) -> bytes:
    shifts: list[bytes] = _SHIFT.findall(data)
    return shifts[-1] if shifts else default

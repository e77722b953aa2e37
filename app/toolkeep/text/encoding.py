"""Bytes to text and back, losing nothing on the way."""

import codecs
from dataclasses import dataclass

from toolkeep.core.json_values import well_formed

GUESSED_ENCODING = "windows-1252"
_SNIFFED_BYTES = 8 * 1024
_UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}

# Python's cp1252 leaves five bytes undefined. Windows reads them as the control characters of the same value.
_WINDOWS_1252 = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_WINDOWS_1252_BYTES = codecs.charmap_build(_WINDOWS_1252)


@dataclass(frozen=True, slots=True)
class Encoding:
    name: str = "utf-8"
    bom: bytes = b""
    tail: bytes = b""
    """The odd last byte of a UTF-16 file that was cut short."""

    def encode(self, text: str) -> bytes:
        """A whole file. Raises `UnicodeEncodeError` for a character that the encoding lacks."""
        return self.bom + self.encode_part(text) + self.tail

    def encode_part(self, text: str) -> bytes:
        if self.name == GUESSED_ENCODING:
            return codecs.charmap_encode(text, "strict", _WINDOWS_1252_BYTES)[0]
        return text.encode(self.name, "surrogatepass")


def is_binary(data: bytes) -> bool:
    return data[:2] not in _UTF16 and data.find(b"\0", 0, _SNIFFED_BYTES) != -1


def binary_hint(data: bytes) -> str:
    """A sentence to add to the refusal of a binary file that may really be text, or the empty string."""
    sample = data[:_SNIFFED_BYTES]
    nuls_in_one_half = bool(sample[::2].count(0)) != bool(sample[1::2].count(0))
    return " It may be UTF-16 with no byte order mark: save it as UTF-8." if nuls_in_one_half else ""


def encoding_notices(name: str) -> list[str]:
    """What a reader should be told about a file in this encoding."""
    return ["Not UTF-8: Windows-1252 is a guess."] if name == GUESSED_ENCODING else []


def decode(data: bytes) -> tuple[str, Encoding]:
    """The text of a file that is not binary, without its BOM and with its line endings as they are."""
    if name := _UTF16.get(data[:2]):
        end = len(data) - len(data) % 2
        return data[2:end].decode(name, "surrogatepass"), Encoding(name, data[:2], data[end:])
    bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    body = data[len(bom) :]
    try:
        return body.decode(), Encoding("utf-8", bom)
    except UnicodeDecodeError:
        return codecs.charmap_decode(body, "strict", _WINDOWS_1252)[0], Encoding(GUESSED_ENCODING, bom)


def as_shown(data: bytes) -> tuple[bytes, str]:
    """What tools show of a text file, as UTF-8 with LF endings, and the name of the file's encoding.

    For a file that is already in that form, the result is the same object, so a cache pays for it once.
    """
    shown, name = data, "utf-8"
    if not data.isascii():
        text, encoding = decode(data)
        if encoding != Encoding():
            shown, name = well_formed(text).encode(), encoding.name
    return (shown.replace(b"\r\n", b"\n") if b"\r" in shown else shown), name

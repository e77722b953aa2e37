"""Tells which encoding a file is in, and reads its bytes as text."""

import codecs
import re
from dataclasses import dataclass

import webencodings
from chardetng_py import EncodingDetector

from toolkeep.core.json_values import well_formed
from toolkeep.text.endings import cr_ends_lines

_SNIFFED_BYTES = 8 * 1024
_DETECTED_BYTES = 256 * 1024  # The detector reads about 10 MB a second, so a large file is judged by a part.
_PDF_MARGIN_BYTES = 1024  # Readers allow this much junk before a PDF's header.
_PDF_HEADER = re.compile(rb"%PDF-\d\.\d+[ \t]*[\r\n%]")
_UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_UTF32_BOMS = (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]|\x1b\$")  # ISO-2022-JP shifts to Japanese with ESC $.
_CONTROL_CHARACTER = re.compile("[\0-\x08\x0e-\x1a\x1c-\x1f\ufffd]")

# Python's cp1252 leaves five bytes undefined. Windows reads them as the control characters of the same value.
_WINDOWS_1252 = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_WINDOWS_1252_BYTES = codecs.charmap_build(_WINDOWS_1252)


@dataclass(frozen=True, slots=True)
class Encoding:
    name: str = "utf-8"
    """As the web spells it, so `shift_jis` is Windows' code page 932."""
    bom: bytes = b""
    tail: bytes = b""
    """The odd last byte of a UTF-16 file that was cut short."""

    @property
    def is_unicode(self) -> bool:
        return self.name.startswith("utf-")

    @property
    def is_stateful(self) -> bool:
        """Whether what a byte means depends on an escape sequence somewhere before it."""
        return self.name == "iso-2022-jp"

    @property
    def codec(self) -> str:
        return self.name if self.is_unicode else str(webencodings.lookup(self.name).codec_info.name)

    @property
    def errors(self) -> str:
        """Where the codec allows it, a byte that means nothing becomes a lone surrogate, which no argument matches."""
        if self.is_stateful:
            return "replace"
        return "surrogatepass" if self.name in _UTF16.values() else "surrogateescape"

    def decode(self, data: bytes) -> str:
        """The text of a whole file, without its BOM and with its line endings as they are."""
        return self.decode_part(data[len(self.bom) : len(data) - len(self.tail)])

    def decode_part(self, data: bytes) -> str:
        if self.name == "windows-1252":
            return codecs.charmap_decode(data, "strict", _WINDOWS_1252)[0]
        return data.decode(self.codec, self.errors)

    def encode_part(self, text: str) -> bytes:
        if self.name == "windows-1252":
            return codecs.charmap_encode(text, "strict", _WINDOWS_1252_BYTES)[0]
        return text.encode(self.codec, self.errors)

    def holds(self, text: str) -> bool:
        """Whether the text would read back as itself. EUC-JP, for one, would store a yen sign as a backslash."""
        try:
            return self.decode_part(self.encode_part(text)) == text
        except UnicodeEncodeError:
            return False


def is_binary(data: bytes) -> bool:
    if data.find(b"\0", 0, _SNIFFED_BYTES) != -1:
        return data[:2] not in _UTF16 or data.startswith(_UTF32_BOMS)
    # A PDF need not have a NUL, but it counts its own bytes, so any edit as text breaks it.
    if (start := data.find(b"%PDF-", 0, _PDF_MARGIN_BYTES)) == -1 or not _PDF_HEADER.match(data, start):
        return False
    return start == 0 or data[-_PDF_MARGIN_BYTES:].rstrip().endswith(b"%%EOF")


def binary_hint(data: bytes) -> str:
    """A sentence to add to the refusal of a binary file that may really be text, or the empty string."""
    if data.startswith(_UTF32_BOMS):
        return " It starts with the byte order mark of UTF-32. Convert it to UTF-8."
    start = data[:_SNIFFED_BYTES]
    if start.count(b"\0") * 4 < len(start) and _is_readable(start.replace(b"\0", b"").decode(errors="replace")):
        line = start.count(b"\n", 0, start.find(b"\0")) + 1
        return f" It looks like text, but has a NUL byte on line {line}. Remove its NUL bytes."
    for width, name in ((4, "UTF-32"), (2, "UTF-16")):
        sample = start[: len(start) - len(start) % width]
        if any(_is_readable(sample.decode(f"{name}-{order}", "replace")) for order in ("LE", "BE")):
            return f" It is probably {name} text with no byte order mark. Convert it to UTF-8."
    return ""


def _is_readable(sample: str) -> bool:
    """The sample may end in half a character, so its last one is not judged."""
    return bool(re.search(r"[\t-~]", sample[:-1])) and not _CONTROL_CHARACTER.search(sample[:-1])


def encoding_notices(name: str) -> list[str]:
    """What a reader should be told about a file in this encoding."""
    return [] if name.startswith("utf-") else [f"Not UTF-8: {name} is a guess."]


def decode(data: bytes) -> tuple[str, Encoding]:
    """The text of a file that is not binary, without its BOM and with its line endings as they are."""
    if name := _UTF16.get(data[:2]):
        encoding = Encoding(name, data[:2], data[len(data) - len(data) % 2 :])
    elif data.startswith(codecs.BOM_UTF8):
        encoding = Encoding("utf-8", codecs.BOM_UTF8)
    elif data.isascii() and not _is_plain_ascii(data):
        encoding = guess_encoding(data)
    else:
        try:
            return data.decode(), Encoding()
        except UnicodeDecodeError:
            encoding = guess_encoding(data)
    return encoding.decode(data), encoding


def decode_header(data: bytes) -> str:
    """HTTP headers are in UTF-8 or Latin-1, and too short for a detector."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return Encoding("windows-1252").decode(data)


def guess_encoding(data: bytes) -> Encoding:
    """Asks Firefox's detector."""
    end = _DETECTED_BYTES + (found.start() if (found := _BEYOND_ASCII.search(data)) else 0)
    detector = EncodingDetector()
    detector.feed(data[:end], last=end >= len(data))
    label = detector.guess(tld=None, allow_utf8=True)
    return Encoding("windows-874" if label == "cp874" else label.lower())


def as_shown(data: bytes) -> tuple[bytes, str]:
    """What tools show of a text file, as UTF-8 with LF endings, and the name of the file's encoding.

    For a file that is already in that form, the result is the same object, so a cache pays for it once.
    """
    shown, name = data, "utf-8"
    if not _is_plain_ascii(data):
        text, encoding = decode(data)
        name = encoding.name
        try:
            converted = text.encode()
        except UnicodeEncodeError:
            converted = well_formed(text).encode()
        shown = data if converted == data else converted
    if b"\r" not in shown:
        return shown, name
    folded = shown.replace(b"\r\n", b"\n")
    return (folded.replace(b"\r", b"\n") if cr_ends_lines(folded) else folded), name


def _is_plain_ascii(data: bytes) -> bool:
    return data.isascii() and not (b"\x1b" in data and b"\x1b$" in data)  # One byte is much quicker to look for.

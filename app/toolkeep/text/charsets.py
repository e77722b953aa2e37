"""Decodes what a web server sent, by the labels that browsers know."""

import codecs
import re
from contextlib import suppress

import webencodings

from toolkeep.core.json_values import well_formed
from toolkeep.text.encoding import decode

_COMMENT_OR_DECLARATION = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?([\w.:-]+)""",
    re.IGNORECASE | re.DOTALL,
)
_SNIFFED_BYTES = 64 * 1024
_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# The codecs that webencodings picks for these lack characters that browsers show: € and emoji, ①, half-width kana.
_WIDER = {"gbk": "gb18030", "euc-jp": "euc_jis_2004", "iso-2022-jp": "iso2022_jp_ext"}
_CODE_PAGE = re.compile(r"cp\d{3,4}", re.IGNORECASE)


def codec_of(label: str | None) -> str | None:
    """Python's name for the encoding, or None if the label names none that can be read."""
    encoding = webencodings.lookup(label) if label and label.isascii() else None
    if encoding and encoding.name not in ("replacement", "x-user-defined"):
        return str(_WIDER.get(encoding.name, encoding.codec_info.name))
    if label and _CODE_PAGE.fullmatch(label):  # Servers send cp932 and the like, though the standard lacks them.
        with suppress(LookupError):
            return codecs.lookup(label).name
    return None


def decode_page(data: bytes, charset: str | None, *, is_markup: bool) -> str:
    """By its BOM, its header or its own declaration, in that order. Otherwise as a file would be read."""
    codec = codec_of(charset) or (_declared_codec(data) if is_markup else None)
    if codec is None or data.startswith(_BOMS):
        return well_formed(decode(data)[0])
    if codec == "cp1252":  # Many servers say Latin-1 of everything. Real Latin-1 is almost never valid UTF-8.
        with suppress(UnicodeDecodeError):
            return data.decode()
    return data.decode(codec, "replace")


def _declared_codec(data: bytes) -> str | None:
    for label in _COMMENT_OR_DECLARATION.findall(data[:_SNIFFED_BYTES]):
        if codec := codec_of(label.decode()):
            return "utf-8" if codec.startswith("utf-16") else codec  # The label has just been read as ASCII.
    return None

"""Finds a text in the spellings that files, tools and the log give it."""

import base64
import gzip
import html
import json
import lzma
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from typing import IO, Any
from urllib.parse import quote, quote_plus

import stringzilla

from toolkeep.core.json_values import well_formed
from toolkeep.core.limits import MIB
from toolkeep.core.offload import checkpoint
from toolkeep.core.regex import Regex, compile_regex, escape
from toolkeep.text.encoding import as_shown, is_binary

_UNICODE = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
# A detector can misjudge a short file, so these are tried whatever it says.
_LEGACY = ("cp1250", "cp1251", "cp1252", "cp850", "cp932", "euc-jp", "gb18030", "big5", "cp949")
# Between two words: spaces, or a line break and what a diff, a quotation or a numbered listing starts a line with.
_GAP = r"(?:[\s\x{a0}]+|[ \t\r]*\n(?:[-+>]| *\d+[\t:|→-]|[^\n:]+[:-]\d+[:-])\s*)"
_CUT = re.compile(r"\n\[… \d+ characters left out …\]\n")
_WORDS_IN_A_PATTERN = 100
_SHORTEST_PIECE = 8  # Of a text that an excerpt has cut through.
_SHORTEST_BASE64 = 10  # A shorter one would turn up in any large picture.
_MOST_UNPACKED_BYTES = 256 * MIB
_DEEPEST_ARCHIVE = 3
_DAMAGED = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


class Spellings:
    def __init__(self, text: str) -> None:
        text = text.strip().replace("\r\n", "\n")
        self._forms = {text, unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)}
        plain = self._forms | {form.replace("\n", "\r\n") for form in self._forms}
        self._in_text = {spelt.encode() for form in plain for spelt in _escaped(form)}
        self._in_text |= {spelt for form in plain for spelt in _in_base64(form.encode())}
        self._in_binary = self._in_text | {form.encode(codec) for form in plain for codec in _UNICODE}
        self._legacy = set[bytes]()
        for codec in _LEGACY:
            with suppress(UnicodeEncodeError):
                self._legacy.add(text.encode(codec))
        self._legacy -= self._in_binary
        words = [form.split() for form in self._forms]
        self._longest_words = {max(each, key=len).encode() for each in words if len(each) > 1}
        self._rewrapped = [_in_patterns(each) for each in words]

    def are_in_text(self, text: str) -> bool:
        return self._shows(text.encode(errors="replace")) or self._is_cut_through(text)

    def are_in_json(self, spelt: str | bytes) -> bool:
        data = spelt.encode() if isinstance(spelt, str) else spelt
        if self._shows(data):
            return True
        if b"\\" not in data:  # Every string is as it stands.
            return False
        try:
            return any(map(self.are_in_text, _strings(json.loads(data))))
        except (ValueError, RecursionError):
            return False

    def are_in_content(self, data: bytes, depth: int = 0) -> bool | None:
        """In any encoding, or packed. None means that they were not found, and that a part could not be searched."""
        checkpoint()
        if _holds_any(data, self._in_binary):
            return True
        if data.startswith((b"\x1f\x8b", b"PK\3\4")):
            return self._are_packed_in(data, depth)
        if is_binary(data):
            return False
        if not data.isascii() and not _is_utf8(data) and _holds_any(data, self._legacy):
            return True
        shown = as_shown(data)[0]
        return self.are_in_json(shown) if shown[:100].lstrip().startswith((b"{", b"[")) else self._shows(shown)

    def _are_packed_in(self, data: bytes, depth: int) -> bool | None:
        if depth == _DEEPEST_ARCHIVE:
            return None
        room = _MOST_UNPACKED_BYTES // 4**depth
        answer: bool | None = False
        try:
            for member in _members(data):
                with member:
                    content = member.read(room + 1)
                if found := self.are_in_content(content, depth + 1):
                    return True
                if (room := room - len(content)) < 0:
                    return None
                answer = None if found is None else answer
        except _DAMAGED:
            return None
        return answer

    def _shows(self, text: bytes) -> bool:
        if _holds_any(text, self._in_text):
            return True
        if not _holds_any(text, self._longest_words):
            return False
        return any(all(pattern.search(text) for pattern in patterns) for patterns in self._rewrapped)

    def _is_cut_through(self, text: str) -> bool:
        if "left out …]" not in text:
            return False
        for cut in _CUT.finditer(text):
            for form in self._forms:
                head, tail = (
                    text[max(0, cut.start() - len(form)) : cut.start()],
                    text[cut.end() : cut.end() + len(form)],
                )
                sizes = range(min(_SHORTEST_PIECE, max(len(form) // 2, 4)), len(form))
                if any(head.endswith(form[:size]) or tail.startswith(form[-size:]) for size in sizes):
                    return True
        return False


def _in_patterns(words: list[str]) -> list[Regex]:
    """Runs of the words that overlap, since RE2 would refuse one pattern for a long text."""
    starts = range(0, max(len(words) - 1, 1), _WORDS_IN_A_PATTERN - 1)
    return [compile_regex(_GAP.join(map(escape, words[start : start + _WORDS_IN_A_PATTERN]))) for start in starts]


def _escaped(text: str) -> set[str]:
    """As it is, and in JSON, in JSON within JSON, in a web page and in a URL."""
    once = {json.dumps(text, ensure_ascii=only_ascii)[1:-1] for only_ascii in (False, True)}
    once |= {re.sub(r"(?<=\\u)[0-9a-f]{4}", lambda digits: digits[0].upper(), each) for each in once}
    once |= {each.replace("/", "\\/") for each in once}
    twice = {json.dumps(each, ensure_ascii=False)[1:-1] for each in once}
    in_pages = {html.escape(text), html.escape(text, quote=False)}
    return {text, *once, *twice, *in_pages, quote(text), quote(text, safe=""), quote_plus(text)}


def _in_base64(data: bytes) -> Iterator[bytes]:
    """For each of the three places where it can start, the characters that no neighbouring byte affects."""
    for before in range(3):
        spelt = base64.b64encode(bytes(before) + data)[(before * 4 + 2) // 3 : (before + len(data)) * 4 // 3]
        if len(spelt) >= _SHORTEST_BASE64:
            yield spelt


def _members(data: bytes) -> Iterator[IO[bytes] | gzip.GzipFile]:
    if data.startswith(b"PK"):
        with zipfile.ZipFile(BytesIO(data)) as archive:
            yield from map(archive.open, archive.infolist())
    else:
        yield gzip.GzipFile(fileobj=BytesIO(data))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield well_formed(value)
    elif isinstance(value, dict | list):
        for child in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _strings(child)


def _holds_any(data: bytes, needles: set[bytes]) -> bool:
    return any(stringzilla.contains(data, needle) for needle in needles)


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True

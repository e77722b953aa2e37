"""Outlook's saved messages, as [MS-OXMSG] describes them: a folder with a stream for each property."""

import datetime
import email
import email.utils
import struct
from contextlib import suppress
from typing import Any

import compressed_rtf

from toolkeep.documents.parsers import mail, rtf
from toolkeep.documents.parsers.output import Text, aside, one_line
from toolkeep.text.webpage import text_of_html

PROPERTIES = "__properties_version1.0"

_SUBJECT, _SENT, _TRANSPORT_HEADERS, _MESSAGE_ID = 0x0037, 0x0039, 0x007D, 0x1035
_BODY, _RTF_BODY, _HTML_BODY = 0x1000, 0x1009, 0x1013
_SENDER_NAME, _SENDER_ADDRESSES = (0x0042, 0x0C1A), (0x5D02, 0x5D01, 0x0065, 0x0C1F)
_NAME, _ADDRESSES, _RECIPIENT_TYPE = (0x3001,), (0x39FE, 0x3003), 0x0C15
_FILE_NAMES, _CONTENT = (0x3707, 0x3704, 0x3001), 0x3701
_MESSAGE_CODE_PAGE, _INTERNET_CODE_PAGE = 0x3FFD, 0x3FDE
_LISTED_RECIPIENTS = {"To": 0x0E04, "Cc": 0x0E03, "Bcc": 0x0E02}
_CHARSETS = {
    65001: "utf-8",
    20127: "ascii",
    20866: "koi8-r",
    21866: "koi8-u",
    51932: "euc-jp",
    51949: "euc-kr",
    54936: "gb18030",
    **dict.fromkeys((50220, 50221, 50222), "iso-2022-jp"),
    **{28590 + number: f"iso-8859-{number}" for number in range(1, 16)},
}


class _Folder:
    def __init__(self, file: Any, entry: Any, header_bytes: int, charset: str | None = None) -> None:
        self._file, self._entries = file, {each.name.lower(): each for each in entry.kids}
        listed = self.data(PROPERTIES)[header_bytes:]
        self.numbers: dict[int, int] = dict(struct.iter_unpack("<2xH4xQ", listed[: len(listed) // 16 * 16]))
        self._charset = self.charset(_MESSAGE_CODE_PAGE) or charset

    def charset(self, key: int) -> str | None:
        code_page = self.numbers.get(key, 0) & 0xFFFF
        return _CHARSETS.get(code_page, f"cp{code_page}") if code_page else None

    def data(self, name: str) -> bytes:
        entry = self._entries.get(name)
        return bytes(self._file._open(entry.isectStart, entry.size).read()) if entry and entry.size else b""

    def binary(self, key: int) -> bytes:
        return self.data(f"__substg1.0_{key:04x}0102")

    def text(self, *keys: int) -> str:
        """Of the first of these properties that has any."""
        for key in keys:
            wide, narrow = (self.data(f"__substg1.0_{key:04x}{form}") for form in ("001f", "001e"))
            found = wide.decode("utf-16-le", "replace") if wide else mail.decoded(narrow.rstrip(b"\0"), self._charset)
            if found := found.rstrip("\0"):
                return found
        return ""

    def folders(self, prefix: str, header_bytes: int = 8) -> list["_Folder"]:
        found = [each for name, each in sorted(self._entries.items()) if name.startswith(prefix)]
        return [_Folder(self._file, each, header_bytes, self._charset) for each in found]


def read(file: Any, text: Text) -> None:
    _write_message(_Folder(file, file.root, 32), text)


def _write_message(message: _Folder, text: Text) -> None:
    headers = _headers(message)
    text.write(*(f"{name}: {one_line(headers[name])}" for name in mail.HEADERS if headers.get(name)))
    text.write_exactly("")
    html = message.text(_HTML_BODY)
    html = html or mail.decoded(message.binary(_HTML_BODY), message.charset(_INTERNET_CODE_PAGE), is_html=True)
    if body := mail.choose_body(message.text(_BODY).strip(), text_of_html(html)):
        text.write(body)
    elif packed := message.binary(_RTF_BODY):
        rtf.read(compressed_rtf.decompress(packed), text)
    for each in message.folders("__attach_version1.0_"):
        name = each.text(*_FILE_NAMES) or "unnamed"
        if (inner := each.folders(f"__substg1.0_{_CONTENT:04x}000d", 24)) and inner[0].numbers:
            text.write(aside("Attachment", name), mail.FORWARDED)
            _write_message(inner[0], text)
            text.write(mail.END_OF_FORWARDED)
        elif (content := each.binary(_CONTENT)) and name.lower() == "smime.p7m" and b"boundary" in content[:1000]:
            mail.read(content, text)  # A signed message, whose real body and attachments are in here.
        else:
            if name.lower() == "smime.p7m" and not body:
                mail.check_not_sealed(content)
            text.write(mail.attachment(name, len(content)))


def _headers(message: _Folder) -> dict[str, str]:
    headers = {
        "From": _person(message, _SENDER_NAME, _SENDER_ADDRESSES),
        "Date": str(email.message_from_string(message.text(_TRANSPORT_HEADERS)).get("Date", "")),
        "Subject": message.text(_SUBJECT),
        "Message-ID": message.text(_MESSAGE_ID),
    }
    if (sent := message.numbers.get(_SENT)) and not headers["Date"]:
        with suppress(OverflowError):
            moment = datetime.datetime(1601, 1, 1, tzinfo=datetime.UTC) + datetime.timedelta(microseconds=sent // 10)
            headers["Date"] = email.utils.format_datetime(moment)
    recipients = message.folders("__recip_version1.0_")
    for number, (name, listed) in enumerate(_LISTED_RECIPIENTS.items(), 1):
        these = [each for each in recipients if each.numbers.get(_RECIPIENT_TYPE, 1) & 3 == number]
        headers[name] = ", ".join(_person(each, _NAME, _ADDRESSES) for each in these) or message.text(listed)
    return headers


def _person(folder: _Folder, names: tuple[int, ...], addresses: tuple[int, ...]) -> str:
    """Exchange's own kind of address, which has no @, means nothing to a reader."""
    name, address = folder.text(*names), next((found for key in addresses if "@" in (found := folder.text(key))), "")
    return f"{name} <{address}>" if name and address and address not in name else name or address

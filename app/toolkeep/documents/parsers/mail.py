"""Internet mail, by the standard library's older, lenient rules, since real mail breaks the strict ones."""

import base64
import binascii
import email
import re
from contextlib import suppress
from email.message import Message
from itertools import groupby
from typing import cast

from toolkeep.documents.extraction import Unreadable
from toolkeep.documents.parsers.output import DRM, Text, as_typed, aside, one_line
from toolkeep.text.charsets import decode_page
from toolkeep.text.webpage import text_of_html

HEADERS = ("From", "Reply-To", "To", "Cc", "Bcc", "Date", "Subject", "Message-ID")
FORWARDED, END_OF_FORWARDED = "[Attached message]", "[End of the attached message]"

_ENCODED_WORD = re.compile(r"=\?([\w.:-]+)(?:\*[\w-]+)?\?([bq])\?([^?]*)\?=", re.IGNORECASE)
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD.pattern}(?:\s*{_ENCODED_WORD.pattern})*", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")
_SOFT_BREAK = re.compile(r"(?<!^--) \n>* ?(?=.)", re.MULTILINE)
_SIGNED_DATA = bytes.fromhex("06092a864886f70d010702")  # The identifier 1.2.840.113549.1.7.2.


def read(data: bytes, text: Text) -> None:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):  # It was saved by an editor, or by PowerShell.
        data = data.decode("utf-16", "replace").encode()
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip())
    if message.get_content_type() == "multipart/encrypted":
        raise Unreadable(DRM)
    if message.get_content_subtype().endswith("pkcs7-mime"):
        check_not_sealed(_content(message))
    _write_message(message, text)


def check_not_sealed(content: bytes) -> None:
    """S/MIME can put a whole message into one binary part, to encrypt it or only to sign it."""
    if content.startswith(b"\x30"):  # As every such structure does.
        is_signed = _SIGNED_DATA in content[:32]
        raise Unreadable("is wrapped in an S/MIME signature, which cannot be read" if is_signed else DRM)


def decoded(data: bytes, charset: str | None, *, is_html: bool = False) -> str:
    if (charset or "").lower() == "utf-7":  # Browsers have dropped it, but Exchange still writes it.
        return data.decode("utf-7", "replace")
    return decode_page(data, None if charset in ("us-ascii", "ascii") else charset, is_markup=is_html)


def choose_body(plain: str, from_html: str) -> str:
    """Some senders put only a line such as "View this in your browser" in the plain version, or leave out a part."""
    if len(from_html.split()) > 2 * len(plain.split()):
        return from_html
    known = set(_WORD.findall(as_typed(plain).casefold()))
    lines = (line for line in as_typed(from_html).split("\n") if not line.startswith("[Link: "))
    lacking = [aside("In the HTML version", line) for line in lines if set(_WORD.findall(line.casefold())) - known]
    return "\n".join([plain, *lacking])


def attachment(name: str, size: int) -> str:
    return aside("Attachment", f"{name}, {size} bytes")


def _write_message(message: Message, text: Text) -> None:
    values = [(name.lower(), value) for name, value in message.raw_items()]
    for name in HEADERS:
        text.write(*(f"{name}: {_header(value, message)}" for key, value in values if key == name.lower()))
    text.write_exactly("")
    _write_part(message, text)


def _write_part(part: Message, text: Text) -> None:
    media_type, name = part.get_content_type(), _file_name(part)
    if part.is_multipart():
        children = cast(list[Message], part.get_payload())
        if media_type == "multipart/alternative":
            children = _write_one_version(children, text)
        if media_type in ("message/rfc822", "message/global"):
            text.write(aside("Attachment", name), FORWARDED)
            _write_message(_attached_message(part, children[0]), text)
            text.write(END_OF_FORWARDED)
        elif media_type == "message/delivery-status":
            text.write(*(f"{key}: {_header(value, part)}" for child in children for key, value in child.raw_items()))
        else:
            for child in children:
                _write_part(child, text)
    elif name or part.get_content_disposition() == "attachment" or not media_type.startswith(("text/", "multipart/")):
        if part.get_content_disposition() == "inline" and media_type in ("text/plain", "text/html"):
            text.write(_body(part), aside("Attachment shown above", name))
        else:
            text.write(attachment(name or media_type, len(_content(part))))
    else:
        text.write(_body(part))


def _write_one_version(versions: list[Message], text: Text) -> list[Message]:
    """Returns whatever else the versions of the body bring, such as an invitation or attachments."""
    leaves = [leaf for version in versions for leaf in _leaves(version)]
    plain, html = (
        [leaf for leaf in leaves if leaf.get_content_type() == wanted and not _file_name(leaf)]
        for wanted in ("text/plain", "text/html")
    )
    text.write(choose_body("\n".join(map(_body, plain)), "\n".join(map(_body, html))))
    return [leaf for leaf in leaves if leaf not in plain and leaf not in html]


def _leaves(part: Message) -> list[Message]:
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        return [part]
    return [leaf for child in cast(list[Message], part.get_payload()) for leaf in _leaves(child)]


def _attached_message(part: Message, parsed: Message) -> Message:
    """The standard forbids base64 here, so the parser does not undo it."""
    if str(part.get("Content-Transfer-Encoding")).strip().lower() == "base64" and not parsed.keys():
        return email.message_from_bytes(_from_base64(str(parsed.get_payload())))
    return parsed


def _content(part: Message) -> bytes:
    return cast(bytes, part.get_payload(decode=True) or b"")


def _body(part: Message) -> str:
    is_html = part.get_content_type() == "text/html"
    body = decoded(_content(part), part.get_content_charset(), is_html=is_html).replace("\r\n", "\n")
    if is_html:
        return text_of_html(body)
    if str(part.get_param("format")).lower() == "flowed":
        body = _SOFT_BREAK.sub("" if str(part.get_param("delsp")).lower() == "yes" else " ", body)
    return body.strip("\n")


def _file_name(part: Message) -> str:
    headers = Message()  # With bytes beyond ASCII decoded, since `get_filename` would replace them.
    for name, value in part.raw_items():
        if name.lower() in ("content-type", "content-disposition"):
            headers[name] = _unfolded(value, part)
    return _ENCODED_WORDS.sub(_decoded_words, headers.get_filename(""))


def _header(value: str, message: Message) -> str:
    return one_line(_ENCODED_WORDS.sub(_decoded_words, _unfolded(value, message))).strip()


def _unfolded(value: str, message: Message) -> str:
    raw = re.sub(r"\r?\n[ \t]*", " ", value).encode(errors="surrogateescape")
    with suppress(UnicodeDecodeError):
        if b"\x1b" not in raw:
            return raw.decode()
    return decoded(raw, next(filter(None, message.get_charsets()), None))


def _decoded_words(run: re.Match[str]) -> str:
    """Senders split a character between two words, so the words of one charset are decoded together."""
    pieces = []
    for charset, words in groupby(_ENCODED_WORD.findall(run[0]), lambda word: word[0].lower()):
        data = [
            _from_base64(content) if form in "bB" else binascii.a2b_qp(content.encode(), header=True)
            for _, form, content in words
        ]
        pieces.append(decoded(b"".join(data), charset))
    return "".join(pieces)


def _from_base64(content: str) -> bytes:
    try:
        return base64.b64decode(content.encode() + b"==")
    except binascii.Error:
        return content.encode()

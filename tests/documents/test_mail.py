import base64
import struct

import compressed_rtf
import pytest

from tests.support.compound_files import compound_file
from tests.support.documents import eml, mail, rtf
from tests.support.extraction import extracted, lines_of


def body(data, name="a.eml"):
    lines = lines_of(name, data)
    return lines[lines.index("") + 1 :]


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: data,
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: data.decode().encode("utf-16"),
        lambda data: b"From ann@example.com Tue Mar  3 09:30:00 2026\n" + data,
    ],
)
def test_a_mail_shows_its_headers_its_body_and_its_attachments_names(saved):
    subject = "Größe " * 20 + "Ende"
    data = eml("Dear Bob,\nit costs 5 €.", subject=subject, attachments={"Übersicht 1.pdf": bytes(2000)})
    assert lines_of("a.eml", saved(data)) == [
        *("From: Ann <ann@example.com>", "To: bob@example.com", "Date: Tue, 03 Mar 2026 09:30:00 +0000"),
        *(f"Subject: {subject}", "", "Dear Bob,", "it costs 5 €.", "[Attachment: Übersicht 1.pdf, 2000 bytes]"),
    ]


def test_html_is_shown_where_it_is_the_only_real_body():
    html = '<style>p{}</style><p>Your total is <b>42</b>, see <a href="https://example.com/a">the_bill</a> now</p>'
    shown = ["Your total is 42, see the_bill now", "[Link: https://example.com/a]"]
    assert body(eml(html=html)) == body(eml("View online", html=html)) == shown
    assert body(eml("Your total is *42*. See the bill now", html=html)) == ["Your total is *42*. See the bill now"]
    both = ["Your total is 42, as billed", f"[In the HTML version: {shown[0]}]"]
    assert body(eml("Your total is 42, as billed", html=html)) == both


@pytest.mark.parametrize(
    ("label", "codec", "words"),
    [
        ("koi8-r", "koi8-r", "Привет, как дела"),
        ("iso-2022-jp", "iso-2022-jp", "会議の議事録"),
        ("gb2312", "gbk", "朱镕基的会议"),
        ("ks_c_5601-1987", "cp949", "안녕하세요"),
        ("iso-8859-1", "cp1252", "“Größe” 5 €"),
        ("us-ascii", "utf-8", "Größe"),
        ("unknown-8bit", "utf-8", "Größe"),
        ("utf-7", "utf-7", "Größe"),
    ],
)
def test_charsets_are_read_as_senders_mean_them(label, codec, words):
    raw = words.encode(codec)
    halves = [f"=?{label}?B?{base64.b64encode(half).decode()}?=" for half in (raw[:5], raw[5:])]
    head = f"Subject: Re: {halves[0]}\n {halves[1]}\nContent-Type: text/plain; charset={label}\n\n"
    assert lines_of("a.eml", head.encode() + raw) == [f"Subject: Re: {words}", "", words]


def test_headers_may_break_the_rules():
    data = 'From: Jörg <<a@b>\nSubject: =?utf-8?q?a=0ATo:_b?=\nContent-Type: image/png; name="ö.png"\n\nx'.encode()
    assert lines_of("a.eml", data) == ["From: Jörg <<a@b>", "Subject: a To: b", "", "[Attachment: ö.png, 1 bytes]"]


def test_flowed_lines_are_joined():
    data = b"Subject: a\nContent-Type: text/plain; format=flowed\n\npay within \nsixty days\n-- \nAnn\n"
    assert body(data) == ["pay within sixty days", "-- ", "Ann"]


def test_a_forwarded_mail_is_shown_whole():
    inner = mail("The real news", subject="Première", attachments={"a.zip": b"12"})
    shown = body(eml("See below", attachments={"old.eml": inner}))
    assert shown[:3] == ["See below", "[Attachment: old.eml]", "[Attached message]"]
    assert shown[-5:] == [
        *("Subject: Première", "", "The real news", "[Attachment: a.zip, 2 bytes]", "[End of the attached message]"),
    ]


def properties(values, header_bytes, **folders):
    """A folder of an Outlook message."""
    listed, streams = bytes(header_bytes), {}
    for tag, value in values.items():
        listed += struct.pack("<IIQ", tag, 6, value if isinstance(value, int) else 0)
        if not isinstance(value, int):
            streams[f"__substg1.0_{tag:08X}"] = value.encode("utf-16-le") if isinstance(value, str) else value
    return streams | {"__properties_version1.0": listed} | folders


def test_outlook_shows_people_attachments_and_attached_messages():
    inner = properties({0x0037001F: "Old", 0x1000001F: "The real news"}, 24)
    folders = {
        "__recip_version1.0_#00000000": properties({0x3001001F: "Bob", 0x39FE001F: "b@x.org", 0x0C150003: 2}, 8),
        "__attach_version1.0_#00000000": properties({0x3707001F: "a.pdf", 0x37010102: b"123"}, 8),
        "__attach_version1.0_#00000001": properties({0x3001001F: "Old"}, 8, **{"__substg1.0_3701000D": inner}),
    }
    values = {0x0C1A001F: "Ann", 0x0C1F001F: "/O=ACME/CN=ANN", 0x00390040: 116444736 * 10**9, 0x1000001F: "a\r\nb"}
    assert lines_of("a.msg", compound_file(properties(values, 32, **folders))) == [
        *("From: Ann", "Cc: Bob <b@x.org>", "Date: Thu, 01 Jan 1970 00:00:00 +0000", "", "a", "b"),
        *("[Attachment: a.pdf, 3 bytes]", "[Attachment: Old]", "[Attached message]", "Subject: Old", ""),
        *("The real news", "[End of the attached message]"),
    ]


@pytest.mark.parametrize(
    "values",
    [
        {0x1000001E: "Привет\0".encode("cp1251"), 0x3FFD0003: 1251},
        {0x10130102: "<p>При<b>вет</b></p>".encode("koi8-r"), 0x3FDE0003: 20866},
        {0x10090102: compressed_rtf.compress(rtf("Привет"))},
    ],
)
def test_outlook_has_three_forms_of_body(values):
    assert body(compound_file(properties(values, 32)), "a.msg") == ["Привет"]


@pytest.mark.parametrize(
    ("media_type", "content", "cause"),
    [
        ('multipart/encrypted; boundary="b"', b"", "is locked"),
        ("application/pkcs7-mime", bytes.fromhex("308006092a864886f70d010703"), "is locked"),
        ("application/x-pkcs7-mime", bytes.fromhex("308006092a864886f70d010702"), "is wrapped"),
    ],
)
def test_a_sealed_mail_does_not_pass_for_an_empty_one(media_type, content, cause):
    head = f"From: a@example.com\nContent-Type: {media_type}\nContent-Transfer-Encoding: base64\n\n"
    assert extracted("a.eml", head.encode() + base64.b64encode(content)).flaw.cause.startswith(cause)

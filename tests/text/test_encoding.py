import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolkeep.text.encoding import as_shown, decode, is_binary


@given(st.sampled_from([b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"]), st.binary(max_size=40))
def test_any_bytes_survive_decoding_and_show_as_utf8(bom, body):
    text, encoding = decode(bom + body)
    assert encoding.encode(text) == bom + body
    as_shown(bom + body)[0].decode()


@pytest.mark.parametrize(
    ("data", "shown", "name"),
    [
        (b"\xef\xbb\xbfa\r\n", "a\n", "utf-8"),
        (b"\x80 \x93q\x94 \x81", "\u20ac \u201cq\u201d \x81", "windows-1252"),
        ("\ufeff\u00e9\U0001f600\r\n".encode("utf-16-be"), "\u00e9\U0001f600\n", "utf-16-be"),
        (b"\xff\xfea\0\0\xd8b", "a\ufffd", "utf-16-le"),
        (b"a\rb\r\r\nc\r", "a\rb\r\nc\r", "utf-8"),
    ],
)
def test_what_is_shown(data, shown, name):
    assert as_shown(data) == (shown.encode(), name)


def test_only_a_nul_in_the_first_8_kib_means_binary():
    assert is_binary(b"x" * 8191 + b"\0")
    assert not is_binary(b"x" * 8192 + b"\0")
    assert not is_binary(b"\xff\xfea\0")

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.legacy_text import SAMPLES
from toolkeep.text.document import Document
from toolkeep.text.encoding import as_shown, binary_hint, decode_header, is_binary


@given(st.sampled_from([b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"]), st.binary(max_size=40))
def test_any_bytes_survive_decoding_and_show_as_utf8(bom, body):
    assert Document.of(bom + body).replaced([]).data == bom + body
    as_shown(bom + body)[0].decode()


@pytest.mark.parametrize(
    ("data", "shown", "name"),
    [
        (b"\xef\xbb\xbfa\r\n", "a\n", "utf-8"),
        (b"\x80 \x93q\x94 \x81", "\u20ac \u201cq\u201d \x81", "windows-1252"),
        ("\ufeff\u00e9\U0001f600\r\n".encode("utf-16-be"), "\u00e9\U0001f600\n", "utf-16-be"),
        (b"\xff\xfea\0\0\xd8b", "a\ufffd", "utf-16-le"),
        (b"a\rb\r\r\nc\r\nd\n", "a\rb\r\nc\nd\n", "utf-8"),
        (b"a\rb\r\rc\r", "a\nb\n\nc\n", "utf-8"),
        (b'1,"two\nlines"\r2,b\r', '1,"two\nlines"\n2,b\n', "utf-8"),
        ("\ufeffa\rb".encode("utf-16-le"), "a\nb", "utf-16-le"),
        (b"\x1b[1mbold\x1b(B\x1b$", "\x1b[1mbold\x1b(B\x1b$", "utf-8"),
    ],
)
def test_what_is_shown(data, shown, name):
    assert as_shown(data) == (shown.encode(), name)


def test_only_a_nul_in_the_first_8_kib_means_binary():
    assert is_binary(b"x" * 8191 + b"\0")
    assert not is_binary(b"x" * 8192 + b"\0")
    assert not is_binary(b"\xff\xfea\0")


@pytest.mark.parametrize("codec", SAMPLES)
def test_legacy_text_is_recognised_wherever_it_lies(codec):
    for text in (SAMPLES[codec], "x = 1\n" * 60_000 + SAMPLES[codec]):
        assert as_shown(text.encode(codec))[0].decode() == text


@pytest.mark.parametrize("lead", ["", " "])
def test_a_large_file_is_recognised_though_the_judged_part_ends_inside_a_character(lead):
    text = "\u3042" + lead + SAMPLES["cp932"].strip() * 6000
    assert as_shown(text.encode("cp932")) == (text.encode(), "shift_jis")


def test_plain_utf8_is_not_copied():
    for data in (b"plain\n" * 9, "caf\u00e9\n".encode()):
        assert as_shown(data)[0] is data


@pytest.mark.parametrize("text", ["error: disk full\r\n", "ok", SAMPLES["cp1251"], SAMPLES["gbk"] + "\u4e00"])
@pytest.mark.parametrize("codec", ["UTF-16-LE", "UTF-16-BE", "UTF-32-LE", "UTF-32-BE"])
def test_wide_text_with_no_bom_is_named(text, codec):
    assert is_binary(text.encode(codec))
    assert codec[:6] in binary_hint(text.encode(codec))


def test_a_stray_nul_is_not_taken_for_utf16():
    assert "NUL byte on line 2" in binary_hint("name,city\nJos\u00e9\0,Lima\n".encode())


def test_real_binary_data_is_not_called_text():
    png = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1"
    assert [binary_hint(data) for data in (png, bytes(64), b"\1\0\2\0\3\0")] == [""] * 3


@pytest.mark.parametrize("codec", ["utf-8", "latin-1"])
def test_an_id_in_a_header_is_never_guessed_at(codec):
    assert decode_header("na\u00efve".encode(codec)) == "na\u00efve"

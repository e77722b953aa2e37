"""Whatever the encoding, a change leaves every byte outside it as it was."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.legacy_text import SAMPLES
from toolkeep.core.errors import ToolError
from toolkeep.text.document import Document
from toolkeep.text.edit_lists import EditList
from toolkeep.text.editing import Edit
from toolkeep.text.encoding import Encoding, decode
from toolkeep.text.lines import Splice, appended, splice_lines

# Every answer that the detector can give, but ISO-2022-JP, whose bytes cannot be cut apart just anywhere.
LEGACY = [
    *("gb18030", "big5", "shift_jis", "euc-jp", "euc-kr", "koi8-u", "ibm866", "windows-874"),
    *(f"windows-{page}" for page in range(1250, 1259)),
    *(f"iso-8859-{part}" for part in (2, 4, 5, 6, 7, 8, 13)),
]
ENCODINGS = [
    *map(Encoding, ["utf-8", *LEGACY]),
    Encoding("utf-8", b"\xef\xbb\xbf"),
    Encoding("utf-16-le", b"\xff\xfe"),
    Encoding("utf-16-be", b"\xfe\xff", b"!"),
]
# Characters that have a second code, in code page 932, Big5 and EUC-JP, and bytes that mean nothing in most pages.
AWKWARD = [b"\xfb\xfc", b"\xee\xe0", b"\x87\x90", b"\xa2\xcc", b"\xa1\xfe", b"\x8f\xa2\xb7 ", b"\x88\x62", b"\x81\x30"]
noise = st.lists(st.sampled_from(AWKWARD) | st.binary(min_size=2, max_size=2), max_size=6).map(b"".join)
endings = st.sampled_from(["\n", "\r\n", "\r"])


def edited(document, *edits):
    return EditList([Edit(*each) for each in edits], False, False, lambda _: None).apply_in_turn(document).data


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ENCODINGS, ids=lambda each: each.name + "-bom" * bool(each.bom))
@settings(max_examples=40)
@given(pieces=st.tuples(noise, noise, noise), ending=endings)
def test_every_kind_of_change_keeps_the_other_bytes(encoding, pieces, ending):
    first, second, third = (piece.replace(b"\r", b"?").replace(b"\n", b"?") for piece in pieces)

    def file(*parts):
        encoded = (
            part if isinstance(part, bytes) else encoding.encode_part(part.replace("\n", ending)) for part in parts
        )
        return encoding.bom + b"".join(encoded) + encoding.tail

    head, tail = (first, " \n", second), (third, " \n")
    document = Document(file(*head, "  <old>\n", *tail), encoding)
    assert edited(document, ("<old>", "1\n2")) == file(*head, "  1\n2\n", *tail)
    assert edited(document, ("<old>\n", "<new>"), ("<new>", "")) == file(*head, "  ", *tail)
    assert appended(document, "1\n") == file(*head, "  <old>\n", *tail, "1\n")
    assert splice_lines(document, lambda _: [Splice(1, 2, ["1", "2"])]) == file(first, " \n1\n2\n", *tail)


def test_context_that_an_edit_only_repeats_keeps_its_code():
    sentence = SAMPLES["cp932"].encode("cp932")
    for code in (b"\xfb\xfc", b"\xee\xe0"):
        document = Document.of(sentence + code + b"=1")
        assert edited(document, ("\u9ad9=1", "\u9ad9=2")) == sentence + code + b"=2"


def test_half_of_a_character_is_never_matched():
    """The second byte of U+8868 in Shift-JIS is a backslash."""
    with pytest.raises(ToolError, match="does not hold"):
        edited(Document.of(SAMPLES["cp932"].encode("cp932")), ("\\", "/"))


def test_a_character_that_would_read_back_as_another_is_refused():
    with pytest.raises(ToolError, match="euc-jp"):
        appended(Document.of(SAMPLES["euc_jp"].encode("euc_jp")), "\u00a5")


shifting = st.text("a\u3042\u8868\n", max_size=5)


@given(shifting, shifting, shifting, shifting)
def test_iso_2022_jp_stays_in_step(before, inside, after, new):
    head, old = SAMPLES["iso2022_jp"] + before, f"\u59cb{inside}\u7d42"
    result = edited(Document.of((head + old + after).encode("iso2022_jp")), (old, new))
    assert result == (head + new + after).encode("iso2022_jp")
    assert decode(result)[0] == head + new + after

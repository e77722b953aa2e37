import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from toolkeep.core.errors import ToolError
from toolkeep.text.document import Document
from toolkeep.text.edit_lists import EditList
from toolkeep.text.editing import Edit


def edit(data, old, new, replace_all=False, loose=False):
    sizes = []
    result = EditList([Edit(old, new, replace_all)], loose, False, sizes.append).apply_in_turn(Document.of(data)).data
    assert len(result) >= max(sizes)
    return result


def refusal(text, old, new="?", **options):
    with pytest.raises(ToolError) as caught:
        edit(text.encode(), old, new, **options)
    return caught.value.info


ENCODINGS = [(b"", "utf-8"), (b"\xef\xbb\xbf", "utf-8"), (b"", "cp1252"), (b"\xff\xfe", "utf-16-le")]
mixed = st.lists(st.sampled_from(["a", " ", "\t", "\u00e9", "\u201c", "\n", "\r\n", "\rx"]), max_size=12).map("".join)


@given(st.sampled_from(ENCODINGS), mixed, mixed, mixed, mixed)
def test_an_edit_changes_nothing_outside_its_match(form, before, inside, after, new):
    bom, codec = form
    lines = "caf\u00e9 au lait\n" * 40  # Enough that a CR alone is a stray character.
    head, tail = bom + (lines + before).encode(codec), after.encode(codec)
    old, new = f"<{inside}>", new.replace("\r\n", "\n")
    result = edit(head + old.encode(codec) + tail, old.replace("\r\n", "\n"), new)
    assert result.startswith(head)
    assert result.endswith(tail)
    assert result[len(head) : len(result) - len(tail)].decode(codec).replace("\r\n", "\n") == new


@given(st.text("ab\n", max_size=12), st.text("ab\n", min_size=1, max_size=3), st.text("ac\n", max_size=3))
def test_a_crlf_file_is_edited_as_its_lf_twin_is(text, old, new):
    assume(old in text and old != new and "\n" in text)
    expected = text.replace(old, new)
    assert edit(text.encode(), old, new, True) == expected.encode()
    assert edit(text.replace("\n", "\r\n").encode(), old, new, True) == expected.replace("\n", "\r\n").encode()


@given(st.text("ab", max_size=8), st.text("ab", min_size=1, max_size=3))
def test_any_second_occurrence_is_ambiguous(text, old):
    count = len(re.findall(f"(?={old})", text))
    if count == 1:
        assert edit(text.encode(), old, "?") == text.replace(old, "?").encode()
    else:
        assert refusal(text, old).code == ("ambiguous_match" if count else "no_match")


@pytest.mark.parametrize(
    ("data", "old", "new", "result"),
    [
        (b"a\nb\r\nc\n", "b", "1\n2", b"a\n1\r\n2\r\nc\n"),
        (b"a\r\nb\nc\r\n", "b", "1\n2", b"a\r\n1\n2\nc\r\n"),
        (b"a\nb\r\nc", "a\nb\nc", "1\n2\n3\n4", b"1\n2\r\n3\r\n4"),
        (b"a\r\nb", "b", "1\n2", b"a\r\n1\r\n2"),
        (b"a\r\nb\r\n", "a\r\nb", "1\r\n2", b"1\r\n2\r\n"),
        (b"a\r\nb\r\n", "\nb", "", b"a\r\n"),
        (b"a\rb\rc", "a\nb", "1\n2\n3", b"1\r2\r3\rc"),
        (b"a\rb", "b", "1\r\n2", b"a\r1\r2"),
        (b"1%\r50%\rdone\n", "done", "done\nnext", b"1%\r50%\rdone\nnext\n"),
    ],
)
def test_new_lines_take_the_ending_in_use_where_they_go(data, old, new, result):
    assert edit(data, old, new) == result


@pytest.mark.parametrize(
    ("text", "old", "result"),
    [
        ("\u201ca\u201d \u2013\u00a0b \u2019", '"a" - b', "? \u2019"),
        ("x  \na  \r\nb\t\ny ", "a\nb", "x  \n?\t\ny "),
        ("a\nb\n", "a \nb  ", "?\n"),
        ("it\u2019s  here", "it's ", "? here"),
        ("x  \n\u2019b", "\n'b", "x  ?"),
    ],
)
def test_a_loose_match_replaces_only_its_span(text, old, result):
    assert edit(text.encode(), old, "?", loose=True) == result.encode()
    assert refusal(text, old).code == "no_match"


def test_a_loose_match_must_be_unique_and_yields_to_an_exact_one():
    assert refusal("\u2018a \u2019a", "'a", loose=True, replace_all=True).code == "ambiguous_match"
    assert edit("\u2019a 'a".encode(), "'a", "?", loose=True) == "\u2019a ?".encode()
    assert refusal("\tif x:", "    if x:", loose=True).code == "no_match"
    assert refusal("ab", "a ", loose=True).code == "no_match"


CODE = "def f():\n\tname = \u201cAda\u201d\n\treturn name\n\ndef g():  \n\treturn compute(1, 2)\n"


@pytest.mark.parametrize(
    ("old", "says"),
    [
        ("3\t\treturn name", ["line 3", "line-number prefix"]),
        ("\t\treturn name", ["line 3", "1 tab against 2 tabs"]),
        ("    return name", ["line 3", "1 tab against 4 spaces"]),
        ('name = "Ada"', ["line 2", "curly quotes"]),
        ("def g():\n\treturn", ["line 5", "trailing spaces"]),
        ("RETURN NAME", ["line 3", "letter case"]),
        ("def g():  \n\treturn compute(1, 3)", ["line 6", "compute(1, 2)", "compute(1, 3)", "starts at line 5"]),
        ("\treturn compute(1, 2)\n\nmore\n", ["line 6", "past the file's end"]),
        ("something else entirely", ["read the file again"]),
    ],
)
def test_a_miss_says_where_the_nearest_match_is_and_how_it_differs(old, says):
    message = refusal(CODE, old).message
    assert [part for part in says if part not in message] == [], message


@given(mixed, mixed.filter(bool), st.booleans())
def test_no_pair_of_texts_breaks_the_explanation(text, old, loose):
    assume(old.replace("\r\n", "\n") not in text.replace("\r\n", "\n"))
    try:
        assert b"?" in edit(text.encode(), old, "?", loose=loose)
    except ToolError as error:
        assert error.info.code in ("no_match", "ambiguous_match")


def test_an_ambiguous_match_lists_its_lines():
    assert "line 1, line 3" in refusal("x\ny\nx\n", "x").message


def test_a_character_that_the_encoding_lacks_is_named():
    with pytest.raises(ToolError, match=r"\u2192.*windows-1252"):
        edit(b"caf\xe9 x", "x", "\u2192")

import pytest
import re2
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from toolkeep.core.errors import ToolError
from toolkeep.text.pattern import LinePattern
from toolkeep.text.query import Query
from toolkeep.text.rows import grep_rows

ATOMS = [
    *(
        "abc",
        "bca",
        "ab",
        "c",
        "ABC",
        "kss",
        "\u00e9",
        " ",
        r"\.",
        r"\x61",
        r"\141",
        r"\Qa.c\E",
        r"\Q\E",
        "{",
        "}",
        "]",
    ),
    *(".", "^", "$", r"\A", r"\z", r"\b", r"\s", r"\w", r"\pL", "[^a]", "[]a|(]", "[[:alpha:]$]", r"\n"),
    *("*", "+", "?", "{0}", "{0,2}", "{2}", "|", "(abc)", "(?:abc|x)", "(?i)", "(?i:abc)", "(?s)", "(?-m)"),
]
WORDS = ["abc", "bca", "ABC", "a.c", "a", "b", "c", " ", "\u00e9", "\u212a\u017fs", "k\u00df", "{", "x"]
texts = st.lists(st.lists(st.sampled_from(WORDS), max_size=4).map("".join), max_size=8)


@pytest.mark.slow
@settings(max_examples=3000)
@given(st.lists(st.sampled_from(ATOMS), min_size=1, max_size=5).map("".join), texts, st.booleans(), st.integers(0, 2))
def test_one_pass_finds_what_matching_each_line_finds(pattern, lines, ignore_case, context):
    options = re2.Options()
    options.case_sensitive, options.log_errors = not ignore_case, False
    try:
        oracle = re2.compile(pattern, options)
    except re2.error:
        assume(False)
    if r"\w" in pattern or r"\b" in pattern:  # The oracle knows only ASCII's letters. `test_words` has the others.
        lines = ["".join(char if char.isascii() else "\u2014" for char in line) for line in lines]
    hits = {number for number, line in enumerate(lines, 1) if oracle.search(line)}
    expected = [
        f"f:{number}:{line}" if number in hits else f"f-{number}-{line}"
        for number, line in enumerate(lines, 1)
        if any(abs(number - hit) <= context for hit in hits)
    ]
    compiled = LinePattern(pattern, ignore_case=ignore_case)
    text = "".join(f"{line}\n" for line in lines).encode()
    for variant in {text, text[:-1] if lines and lines[-1] else text}:
        assert [row for row, _ in grep_rows("f", variant, compiled, context)] == expected
        assert compiled.may_match(variant) or not hits


@pytest.mark.slow
@pytest.mark.parametrize("pattern", ["^$", r"\d5$", r"\b7"])
def test_a_large_file_loses_no_match_where_its_runs_meet(pattern):
    lines = ["" if number % 7 == 0 else str(number) for number in range(40_000)]
    rows = grep_rows("f", "\n".join([*lines, ""]).encode(), LinePattern(pattern + "|^x{9}.", ignore_case=False), 0)
    assert [row for row, _ in rows] == [f"f:{n}:{line}" for n, line in enumerate(lines, 1) if re2.search(pattern, line)]
    for length in range(32_760, 32_775):
        text = b"y" * length + b"\n\n75\n"
        assert len(list(LinePattern(pattern, ignore_case=False).matching_lines(text))) == 1


@given(st.integers(0, 700), st.integers(0, 700), st.sampled_from(["a", "\u00e9", "\U0001f600"]))
def test_a_long_line_is_cut_to_500_characters_around_the_match(before, after, filler):
    line = filler * before + "NEEDLE" + filler * after
    [(row, cut)] = grep_rows("f", line.encode(), LinePattern("NEEDLE", ignore_case=False), 0)
    shown = row.removeprefix("f:1:")
    assert "NEEDLE" in shown
    assert shown.strip("…") in line
    assert (len(shown), cut) == (min(len(line), 500), len(line) > 500)


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        *((pattern, "lookaround") for pattern in ("a(?=b)", "a(?!b)", "(?<=a)b", "(?<!a)b")),
        *((pattern, "backreference") for pattern in (r"(a)\1", "(?P<n>a)(?P=n)", r"(?<n>a)\k<n>")),
        ("f(x", "missing )"),
        ("(a{1000}){1000}", "repetition"),
    ],
)
def test_a_bad_pattern_names_its_cause(pattern, cause):
    with pytest.raises(ToolError) as caught:
        LinePattern(pattern, ignore_case=False)
    assert caught.value.info.code == "invalid_arguments"
    assert cause in caught.value.info.message


DOCUMENTS = {"a": "Red apple pie", "b": "green apple, (C++)", "c": 'RED or "dead" - \u00c4PFEL'}


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("APPLE", "ab"),
        ("ppl red", "a"),
        ('"apple pie"', "a"),
        ('"pie apple"', ""),
        ("apple -pie", "b"),
        ('apple -"apple pie"', "b"),
        ("-apple", "c"),
        ("pie OR green", "ab"),
        ("red pie OR dead", "ac"),
        ("pie or green", ""),
        ("OR", "c"),
        ("(c++)", "b"),
        ("a.*e", ""),
        ('"dead', "c"),
        ("-", "c"),
        ("\u00e4pfel", "c"),
    ],
)
def test_the_query_language(query, found):
    assert (
        "".join(name for name, text in DOCUMENTS.items() if Query(query).score("", text.encode()) is not None) == found
    )


LETTERS = "aAsS\u00df\u00e9\u00c9\u03a3\u03c3\u03c2\u0416\u0436\u4e2d\U0001f600"


@given(st.text(LETTERS, min_size=1, max_size=3), st.text(LETTERS + " ", max_size=100))
def test_a_term_is_a_case_insensitive_substring(term, text):
    assert (Query(term).score("", text.encode()) is not None) == (term.casefold() in text.casefold())


@pytest.mark.parametrize("query", ["", "  ", '""'])
def test_a_query_needs_a_term(query):
    with pytest.raises(ToolError, match="no terms"):
        Query(query)

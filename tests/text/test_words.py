import random

import pytest

from tests.support.ripgrep import ripgrep_entries
from toolkeep.text.pattern import LinePattern
from toolkeep.text.regex_syntax import from_basic_syntax
from toolkeep.text.rows import grep_rows

PIECES = [
    "über",
    "Über",
    "мир",
    "中",
    "e\u0301",
    "a",
    "ab",
    "_",
    "7",
    "\u0663",
    "²",
    " ",
    "\u00a0",
    "\v",
    "-",
    "—",
    "😀",
]
ATOMS = [
    *("über", "мир", "a", "_", " ", "-", ".", "^", "$", r"\b", r"\B", r"\b{start}", r"\b{end}", r"\b{end-half}"),
    *(r"\w", r"\w+", r"\w{2}", r"\W", r"\W*", r"\d", r"\D", r"\s", r"\S+", r"[\w-]", r"[^\w\s]", r"[^\W\d]", r"[\S]"),
    *(r"(a|\bм)", r"(?i:Ü)", r"(?:\w\b)?", r"\<\w", r"\w\>", r"\pL", r"(?P<n>\W|b)+"),
]


def found(pattern, text, ignore_case=False):
    return [row for row, _ in grep_rows("f", text.encode(), LinePattern(pattern, ignore_case=ignore_case), 0)]


@pytest.mark.slow
@pytest.mark.parametrize("pieces", [PIECES, [piece for piece in PIECES if piece.isascii()]], ids=["any", "ascii"])
def test_words_digits_and_spaces_are_what_ripgrep_takes_them_for(tmp_path, pieces):
    chance = random.Random(1)
    text = "".join("".join(chance.choices(pieces, k=chance.randint(1, 5))) + "\n" for _ in range(300))
    (tmp_path / "f").write_text(text)
    for _ in range(150):
        pattern, ignore_case = "".join(chance.sample(ATOMS, chance.randint(1, 3))), chance.random() < 0.3
        expected = ripgrep_entries(tmp_path, pattern, case_insensitive=ignore_case)
        assert found(pattern, text, ignore_case) == expected, pattern


@pytest.mark.parametrize(
    ("pattern", "line", "other"),
    [
        (r"\büber\b", "über uns", "darüber"),
        (r"\<total\>", "a total.", "subtotal"),
        ("[[:<:]]total[[:>:]]", "a total.", "totals"),
        (r"\</div\>", "</div>", "/div"),
        (r"List\<T\>", "List<T>", "ListT"),
        (r"\Q<b>\E", "<b>", "b"),
        (r"x =\> y", "x => y", "x = y"),
        (r"^\w{1000}$", "я" * 1000, "я" * 999),
        (r"^\d{1000}$", "\u0663" * 1000, "1"),
        (r"\b\Qя.\E", "я.", "яя."),
        (r"(\w+\b\W?)+!$", "я я!", "я " * 20_000 + "— !"),
    ],
    ids=lambda value: value[:12],
)
def test_a_pattern_finds_one_line_and_not_the_other(pattern, line, other):
    assert [row[:4] for row in found(pattern, f"{other}\n{line}\n")] == ["f:2:"]


def test_a_long_line_is_cut_around_the_whole_word():
    [row] = found(r"\büber\b", "darüber " * 500 + "über! " + "darüber " * 500)
    assert row.index("über!") == len("f:1:") + 200


@pytest.mark.parametrize(
    ("basic", "spelling"),
    [
        (r"json\|yaml", "json|yaml"),
        (r"\(get\|set\)Name", "(get|set)Name"),
        (r"def a\(\|def b\(", r"def a\(|def b\("),
        (r"a(\|b(", r"a\(|b\("),
        (r"[0-9]\+px\?", "[0-9]+px?"),
        (r"\(ab\)\{2,3\}", "(ab){2,3}"),
        ("ab{,2}c", "ab{0,2}c"),
        (r"C\+\+\|Rust", r"C\+\+|Rust"),
        (r"a|[\|]\\|b", None),
        ("f(x", None),
        (r"render\(.*\)", None),
        (r"\(ab\)c", "(ab)c"),
    ],
)
def test_basic_syntax_is_respelt(basic, spelling):
    assert from_basic_syntax(basic) == spelling

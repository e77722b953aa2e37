import fnmatch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolkeep.core import globs, rules


@pytest.mark.parametrize(
    ("glob", "matches", "misses"),
    [
        ("*.py", ["a.py", ".py", ".hidden.py"], ["d/a.py", "a.pyc", "a.PY"]),
        ("?.md", ["a.md", "\u00e9.md"], ["ab.md", "/.md"]),
        ("**/t.py", ["t.py", "a/b/t.py"], ["at.py"]),
        ("a/**/z", ["a/z", "a/b/c/z"], ["az", "a/bz"]),
        ("a/**", ["a/b", "a/b/c"], ["ab/c"]),
        ("*.{js,{c,m}ts}", ["a.js", "a.cts", "a.mts"], ["a.ts"]),
        ("{**/x,y}", ["x", "d/x", "y"], ["d/y"]),
        ("a{,.bak}", ["a", "a.bak"], ["a."]),
        ("[id]/{slug}.tsx", ["[id]/{slug}.tsx", "i/{slug}.tsx"], ["i/slug.tsx", "id/{slug}.tsx"]),
        ("0[1-3].txt", ["02.txt", "0[1-3].txt"], ["04.txt", "0-.txt"]),
        ("[id]/v[0-9]", ["[id]/v1"], ["[id]/vx"]),
        ("[[...slug]]/[post-id]/[*]", ["[[...slug]]/[post-id]/[x]"], ["[[...slug]]/[post-id]/x"]),
        ("a[!b]c", ["axc", "aBc"], ["abc", "a/c"]),
        ("a[+-9]c", ["a.c", "a0c"], ["a/c"]),
        ("[]x-][[:digit:]][z-a]", ["]1[z-a]", "-2[z-a]"], ["]1m"]),
        ("[\u00e0-\u00ff]{[a,],b}", ["\u00e9,", "\u00e9b"], ["eb"]),
        (r"a\*\[b\]\{c,d}", ["a*[b]{c,d}"], ["ax[b]{c,d}", "a*b{c,d}", "a*[b]c"]),
        ("/workspace/*.py", ["a.py"], ["workspace/a.py"]),
        ("workspace/*.py", ["workspace/a.py"], ["a.py"]),
        ("{a,b", ["{a,b"], ["a"]),
        ("a,b}+(x)|$^", ["a,b}+(x)|$^"], ["a"]),
        ("./src//*.c", ["src/a.c"], []),
        ("cafe\u0301*", ["caf\u00e9s"], ["cafes"]),
    ],
)
def test_whole_path_globs(glob, matches, misses):
    test = globs.whole_path(glob)
    assert [path for path in matches + misses if test(path)] == matches


def matches_by_segment(patterns, names):
    if not patterns:
        return not names
    if patterns[0] == "**":
        least = 0 if patterns[1:] else 1
        return any(matches_by_segment(patterns[1:], names[skip:]) for skip in range(least, len(names) + 1))
    return bool(names) and fnmatch.fnmatchcase(names[0], patterns[0]) and matches_by_segment(patterns[1:], names[1:])


@given(
    st.lists(
        st.sampled_from(["a", "b", "*", "?", "a*", "*b", "?*", "**", "[ab]", "[!a]*", "*[a-b]"]), min_size=1, max_size=4
    ),
    st.lists(st.sampled_from(["a", "b", "ab", ".a"]), min_size=1, max_size=4),
)
def test_globs_agree_with_matching_segment_by_segment(patterns, names):
    assert globs.whole_path("/".join(patterns))("/".join(names)) == matches_by_segment(patterns, names)


@pytest.mark.parametrize("glob", ["*a" * 1000 + "b", "{a,aa}" * 300 + "b", "**/" * 600 + "b", "{" * 680 + ",}" * 680])
def test_patterns_that_would_make_backtracking_endless_are_answered(glob):
    assert not globs.whole_path(glob)("a" * 1000)


def test_the_most_and_longest_globs_that_a_policy_can_hold_compile():
    test = rules.covering(tuple(f"{n:03}" + "?" * 2045 for n in range(24)))
    assert test("023" + "x" * 2045)
    assert not test("023")


@pytest.mark.parametrize("piece", ["[!a]", "[ -\U0010ffff]", "k", "*?", "[?]"])
def test_the_longest_rules_with_classes_compile(piece):
    assert not rules.covering(tuple(f"{n:03}" + piece * (2045 // len(piece)) for n in range(8)))("007")

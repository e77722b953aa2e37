import random

import pytest

from toolkeep.core import globs, rules
from toolkeep.core.errors import ToolError
from toolkeep.core.path_rules import PathRules
from toolkeep.core.policy import Policy


def rules_for(subject, *lists, **fields):
    policy = Policy(allow_paths=lists[0] if lists else None, **fields)
    for each in lists[1:]:
        policy = policy.narrowed_by(Policy(allow_paths=each))
    return PathRules(policy.for_subject(subject))


@pytest.mark.parametrize(
    ("rule", "shown", "hidden"),
    [
        ("users/${subject}/**", ["users/ann/a", "users/ann/b/.c"], ["users/ann", "users/Ann/a", "users/anna/a"]),
        ("users/${subject}", ["users/ann", "users/ann/a"], ["users/ann2", "x/users/ann/a"]),
        (" /workspace/users/${subject}/ ", ["users/ann/a"], ["users/ann", "workspace/users/ann/a"]),
        ("*.md", ["a.md"], ["docs/a.md", "a.MD"]),
        ("docs", ["docs/a"], ["old/docs/a"]),
        ("teams/*/${subject}.md", ["teams/x/ann.md"], ["teams/x/bob.md", "teams/x/y/ann.md"]),
        ("{shared,users/${subject}}/**", ["shared/a", "users/ann/a"], ["users/bob/a"]),
    ],
)
def test_a_rule_starts_at_the_root_and_keeps_its_case(rule, shown, hidden):
    assert rules.mistake_in(rule) is None
    assert list(filter(rules_for("ann", [rule]).shows, shown + hidden)) == shown


@pytest.mark.parametrize("subject", [None, ".", "..", "ann/x", "/", "e\u0301"])
def test_a_subject_that_is_no_folder_name_is_allowed_nothing_and_protected_from_all(subject):
    own = rules_for(subject, ["users/${subject}/**", "shared/"], read_only_paths=["shared/${subject}.md"])
    paths = ["users/a", "users/ann/x/a", "a", "users/\xe9/a", "users/${subject}/a", "shared/a"]
    assert list(filter(own.shows, paths)) == ["shared/a"]
    with pytest.raises(ToolError, match="read-only"):
        own.check_change("shared/ann.md")


def test_every_subject_reaches_its_own_folder_and_no_other():
    chance = random.Random(16)
    pieces = [*"ab*?[]{},!$ .-|(\xa0\xe9", "**", "workspace", "${subject}", "[a-z]", "{a,b}"]
    subjects = {"".join(chance.choices(pieces, k=chance.randint(1, 3))) for _ in range(150)} - {".", ".."}
    for rule, path in [("/${subject}", "{}/f"), ("u/${subject}/**", "u/{}/f"), ("*/${subject}/?", "u/{}/f")]:
        for subject in subjects:
            own = rules_for(subject, [rule])
            assert [other for other in subjects if own.shows(path.format(other))] == [subject]
    for subject in subjects:
        assert not rules_for(subject, deny_paths=["u/${subject}/x"]).shows(f"u/{subject}/x")


def test_a_path_passes_every_list_and_lies_under_a_root():
    chance = random.Random(16)

    def spelt(names):
        return "/".join(chance.choices(names, k=chance.randint(1, 3)))

    for _ in range(300):
        lists = [[spelt(["a", "b", "ab", "*", "a*", "**", "{a,b}"]) for _ in range(3)] for _ in range(2)]
        own, tests = rules_for(None, *lists), [globs.with_contents(f"./{rule}" for rule in each) for each in lists]
        for path in (spelt(["a", "b", "ab", "c"]) for _ in range(20)):
            assert own.shows(path) == all(test(path) for test in tests), (lists, path)
            assert own.shows(path) == PathRules.of_view(own.view).shows(path)
            if own.shows(path):
                own.check_folder(path.rpartition("/")[0])
                assert any(not root or f"{path}/".startswith(f"{root}/") for root in own.roots(""))


def test_an_empty_list_allows_nothing():
    assert not rules_for("ann", []).shows("a")
    assert not rules_for("ann", ["**"], []).shows("a")


@pytest.mark.parametrize("name", ["{subject}", "$subject", "${user}", "${ subject }", "{{subject}}", "${SUBJECT}"])
def test_a_misspelt_placeholder_is_a_mistake(name):
    assert "Write ${subject}" in rules.mistake_in(f"users/{name}/**")

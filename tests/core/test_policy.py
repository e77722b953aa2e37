import pytest
from pydantic import ValidationError

from toolkeep.core.errors import ToolError
from toolkeep.core.path_rules import PathRules
from toolkeep.core.policy import STRICTER, Policy


def test_every_field_that_a_key_can_set_has_a_rule_for_narrowing():
    kept_as_lists, not_for_keys = {"allow_paths"}, {"descriptions", "skill_paths", "tool_paths", "tool_preferences"}
    assert STRICTER.keys() | kept_as_lists == Policy.model_fields.keys() - not_for_keys


@pytest.mark.parametrize(
    ("field", "wide", "narrow"),
    [
        *((flag, False, True) for flag in ("read_only", "disable_extended", "hide_hidden_paths", "redact_secrets")),
        ("require_read_before_write", False, True),
        ("repair_arguments", True, False),
        ("loose_edits", True, False),
        *((cap, 5000, 600) for cap in ("max_file_bytes", "max_result_bytes", "max_scan_bytes")),
        ("max_scan_bytes", None, 2**35),
        ("call_timeout_seconds", 60, 1),
        ("allowed_tools", None, ["grep"]),
        ("allowed_tools", ["glob", "grep"], ["grep"]),
        ("allowed_extensions", None, []),
        ("allowed_extensions", [".gz"], [".tar.gz"]),
        ("extra_tools", ["todo_write"], []),
        *((deny_list, [], ["x"]) for deny_list in ("deny_paths", "read_only_paths", "excluded_tools")),
    ],
)
def test_the_stricter_side_wins(field, wide, narrow):
    for workspace, key in ((wide, narrow), (narrow, wide)):
        assert getattr(Policy(**{field: workspace}).narrowed_by(Policy(**{field: key})), field) == narrow


def test_a_field_that_the_key_leaves_out_narrows_nothing():
    generous = Policy(max_file_bytes=9_000_000, loose_edits=True, extra_tools=["todo_write"])
    assert generous.narrowed_by(Policy()) == generous


@pytest.mark.parametrize(
    ("policy", "shown", "removed"),
    [
        ({"hide_hidden_paths": True}, ["a_b/c.d"], [".env", "a/.git/x", "_x", "p/__init__.py"]),
        ({"allowed_extensions": ["MD", "*.txt"]}, ["a.md", "B.Md", "c.TXT"], ["md", "a.md.exe", "a.md/b", "amd"]),
        ({"deny_paths": ["*.pem"]}, ["a.pem.txt"], ["a.pem", "x/y/a.pem", "a.pem/inside"]),
        ({"deny_paths": ["secrets"]}, ["secrets2", "my-secrets/a"], ["secrets", "secrets/a", "x/secrets/a/b"]),
        ({"deny_paths": ["secrets/"]}, ["secret/a"], ["secrets/a", "x/secrets/a"]),
        ({"deny_paths": ["/top", "a/b"]}, ["x/top", "x/a/b"], ["top", "top/x", "a/b/c"]),
        ({"deny_paths": ["/"]}, [], ["a", "b/c"]),
    ],
)
def test_what_a_policy_removes(policy, shown, removed):
    rules = PathRules(Policy(**policy))
    assert [path for path in shown + removed if rules.shows(path)] == shown


def test_read_only_paths_are_shown_but_cannot_change():
    rules = PathRules(Policy(read_only_paths=["vendor"]))
    rules.check_file("a/vendor/x.c")
    rules.check_change("a/vendors/x.c")
    with pytest.raises(ToolError, match="read-only"):
        rules.check_change("a/vendor/x.c")


@pytest.mark.parametrize(
    "policy", [{"deny_paths": ["a\\b"]}, {"deny_paths": ["../x"]}, {"deny_paths": [""]}, {"allowed_extensions": ["."]}]
)
def test_a_rule_that_could_match_nothing_is_refused(policy):
    with pytest.raises(ValidationError):
        Policy(**policy)

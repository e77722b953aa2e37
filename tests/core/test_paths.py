import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolkeep.client.routes import from_root
from toolkeep.core.errors import ToolError
from toolkeep.core.limits import Limits
from toolkeep.core.paths import absolute, file_path, folder_path

LIMITS = Limits()


@pytest.mark.parametrize(
    ("raw", "canonical"),
    [
        ("/a.md", "a.md"),
        ("./a.md", "a.md"),
        ("/workspace/a.md", "a.md"),
        ("//./workspace//a.md", "a.md"),
        ("/workspace/workspace/a.md", "workspace/a.md"),
        ("./workspace/a.md", "workspace/a.md"),
        ("/workspaces/a.md", "workspaces/a.md"),
        ("./~/a.md", "~/a.md"),
        ("//x///./y/a.md", "x/y/a.md"),
        ("cafe\u0301.md", "caf\u00e9.md"),
        ("pages/[...slug]/100%_done (2).tsx", "pages/[...slug]/100%_done (2).tsx"),
        ("a..b/.../c", "a..b/.../c"),
        (" spaced ", " spaced "),
        ("e\u0301" * 512, "\u00e9" * 512),
    ],
)
def test_a_file_has_one_spelling(raw, canonical):
    assert file_path(raw, LIMITS) == canonical


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ("", "names no file"),
        ("/", "names no file"),
        ("..", ".."),
        ("a/../a/b", ".."),
        ("a\\b", "backslash"),
        ("a\nb", "U+000A"),
        ("a\0", "U+0000"),
        ("a\x7f", "U+007F"),
        ("a\x85", "U+0085"),
        ("a\ud800", "U+D800"),
        ("a/", "folder"),
        ("a/.", "folder"),
        ("\u00e9" * 513, "1024 (TOOLKEEP_MAX_PATH_BYTES)"),
        ("a" * 1_000_000, "1024 (TOOLKEEP_MAX_PATH_BYTES)"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_a_bad_path_is_refused_briefly_with_its_cause(raw, cause):
    with pytest.raises(ToolError) as caught:
        file_path(raw, LIMITS)
    assert caught.value.info.code == "invalid_path"
    assert cause in caught.value.info.message
    assert len(caught.value.info.message) < 300


@pytest.mark.parametrize("raw", ["", ".", "/", "./", "/workspace", "/workspace/"])
def test_the_root_folder(raw):
    assert folder_path(raw, LIMITS) == ""


@given(st.lists(st.sampled_from(["", ".", "workspace", "~", "a", "e\u0301"]), max_size=5).map("/".join))
def test_a_canonical_path_resolves_to_itself_and_the_client_agrees(raw):
    path = folder_path(raw, LIMITS)
    assert folder_path(path, LIMITS) == folder_path(absolute(path), LIMITS) == path
    assert folder_path(from_root(raw), LIMITS) == path

import pytest

from tests.toolkit.test_validation import read, refusal

EDIT = {"old_string": "a", "new_string": "b"}
TODO = {"content": "Test", "status": "pending"}
EDITOR = "str_replace_based_edit_tool"


@pytest.mark.parametrize(
    ("name", "sent", "meant"),
    [
        ("read_file", {"file_path": "f"}, {"path": "f"}),
        ("read_file", {"filePath": "f", "path": None}, {"path": "f"}),
        ("read_file", {"file_path": "f", "path": "f"}, {"path": "f"}),
        ("read_file", {"path": "f", "end_line": 9, "start_line": 5}, {"path": "f", "offset": 5, "limit": 5}),
        ("write_file", {"target_file": "f", "contents": ""}, {"path": "f", "content": ""}),
        ("edit_file", {"file_path": "f", "old_str": "a", "new_str": "b"}, {"path": "f", **EDIT}),
        (
            "multi_edit",
            {"file_path": "f", "edits": '[{"oldText": "a", "newString": "b", "replaceAll": "true"}]'},
            {"path": "f", "edits": [EDIT | {"replace_all": True}]},
        ),
        (
            "grep",
            {"pattern": "x", "-i": True, "-n": True, "glob": "*.py", "-A": 1, "-B": 3},
            {"pattern": "x", "case_insensitive": True, "path_glob": "*.py", "context": 3},
        ),
        ("grep", {"query": "x", "case_sensitive": False}, {"pattern": "x", "case_insensitive": True}),
        ("glob", {"glob": "*", "dir_path": "d"}, {"pattern": "*", "path": "d"}),
        ("list_files", {"path": "d", "recursive": True}, {"prefix": "d"}),
        ("todo_write", {"todos": [TODO | {"activeForm": "Testing"}]}, {"todos": [TODO]}),
        ("move_file", {"from": "a", "to": "b"}, {"source": "a", "destination": "b"}),
        (
            EDITOR,
            {"command": "create", "path": "f", "content": "x"},
            {"command": "create", "path": "f", "file_text": "x"},
        ),
    ],
)
def test_a_name_from_another_harness_is_mended_and_listed(name, sent, meant):
    arguments, repairs = read(name, sent)
    assert arguments == meant
    assert all(any(repair.startswith(f"{each}: ") for repair in repairs) for each in sent.keys() - meant.keys())
    assert refusal(name, sent, mend=False).code == "invalid_arguments"


@pytest.mark.parametrize(
    ("name", "sent", "unknown"),
    [
        ("delete_file", {"path": "a", "file_path": "b"}, "file_path"),
        ("list_files", {"recursive": False}, "recursive"),
        ("read_file", {"path": "f", "offset": 9, "end_line": 5}, "end_line"),
        (EDITOR, {"command": "str_replace", "path": "f", "old_str": "a", "content": "b"}, "content"),
    ],
)
def test_a_name_with_no_one_meaning_is_an_error(name, sent, unknown):
    assert f'"{unknown}" is unknown' in refusal(name, sent).message

import re

import pytest

from tests.support.pictures import picture

EDITOR = "str_replace_based_edit_tool"


@pytest.fixture(params=[EDITOR, "memory"])
def name(request):
    return request.param


def test_create_view_replace_and_insert(space):
    name = EDITOR
    ws, path = space(extra_tools=[name]), "/memories/n.txt"
    ws.data(name, command="create", path=path, file_text="one\r\ntwo\r\nthree")
    ws.data(name, command="str_replace", path=path, old_str="two\n", new_str="")
    ws.data(name, command="insert", path=path, insert_line=0, insert_text="top")
    ws.data(name, command="insert", path=path, insert_line=3, insert_text="x\ny\n")
    assert ws.files() == {"memories/n.txt": b"top\r\none\r\nthree\r\nx\r\ny"}
    page = ws.data(name, command="view", path=path, view_range=[2, 3])
    assert (page["content"], page["notice"]) == ("2\tone\n3\tthree", "Continue with view_range=[4, -1].")
    assert ws.data(name, command="view", path=path, view_range=[5, -1])["content"] == "5\ty"
    ws.data(name, command="create", path=path, file_text="")
    assert ws.get("memories/n.txt") == b""


@pytest.mark.parametrize(
    ("arguments", "code", "says"),
    [
        ({"command": "create"}, "invalid_arguments", "file_text"),
        ({"command": "str_replace", "new_str": "x"}, "invalid_arguments", "old_str"),
        ({"command": "str_replace", "old_str": "a", "new_str": "x"}, "ambiguous_match", "1, (line )?2"),
        ({"command": "insert", "insert_line": 3, "insert_text": "x"}, "invalid_arguments", r"2 lines|\[0, 2\]"),
        ({"command": "view", "view_range": [2, 1]}, "invalid_arguments", "view_range"),
        ({"command": "undo_edit"}, "invalid_arguments", "str_replace"),
    ],
)
def test_a_bad_command_names_its_cause(any_space, name, arguments, code, says):
    ws = any_space({"memories/f": "a\na\n"}, extra_tools=[name])
    message = ws.error(code, name, path="/memories/f", **arguments)
    assert re.search(says, message)
    assert not any(foreign in message for foreign in ("old_string", "replace_all"))
    assert ws.get("memories/f") == b"a\na\n"


def test_a_view_is_a_read_so_a_resend_sees_the_present(any_space, name):
    ws = any_space({"memories/f": "1", "memories/p.png": picture()}, extra_tools=[name])
    view = {"command": "view", "path": "/memories/f"}
    ws.call(name, view, turn="t")
    ws.put("memories/f", "2")
    assert ws.call(name, view, turn="t")["data"]["content"] == "1\t2"
    assert ws.call(name, view | {"path": "/memories/p.png"})["parts"][0]["media_type"] == "image/png"


def test_a_folder_is_viewed_two_levels_deep_under_the_policy(any_space):
    ws = any_space(
        dict.fromkeys(["a", "d/b", "d/e/f/g", "d/e/h", ".env"], ""), extra_tools=[EDITOR], hide_hidden_paths=True
    )
    assert ws.data(EDITOR, command="view", path="/")["paths"] == ["/a", "/d/b", "/d/e/"]
    assert ws.data(EDITOR, command="view", path="d/")["paths"] == ["/d/b", "/d/e/f/", "/d/e/h"]
    ws.error("path_not_allowed", EDITOR, command="view", path="/.env")


def test_memory_renames_and_deletes_folders_and_stays_in_its_own(space):
    ws = space({"memories2/x": "outside"}, extra_tools=["memory"])
    assert ws.data("memory", command="view", path="/memories")["paths"] == []
    for path in ("a/1", "a/b/2", "c"):
        ws.data("memory", command="create", path=f"/memories/{path}", file_text=path)
    assert ws.data("memory", command="rename", old_path="/memories/a", new_path="/memories/z")["files"] == 2
    ws.error("file_exists", "memory", command="rename", old_path="/memories/c", new_path="/memories/z/1")
    ws.data("memory", command="delete", path="/memories/z/b")
    for path in ("/memories2/x", "/", "/memories"):
        ws.error("path_not_allowed", "memory", command="delete", path=path)
    ws.error("invalid_path", "memory", command="view", path="/memories/../memories2/x")
    ws.error("path_not_allowed", "memory", command="rename", old_path="/memories/c", new_path="/c")
    assert ws.files() == {"memories/c": b"c", "memories/z/1": b"a/1", "memories2/x": b"outside"}

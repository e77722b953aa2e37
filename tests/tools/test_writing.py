import pytest

from tests.support.spaces import MAIN


def pair(old, new, **more):
    return {"old_string": old, "new_string": new, **more}


@pytest.mark.parametrize("content", ["", "no newline", "a\r\nb\n", "\ufeffbom", "nul\0", "\\n \U0001f600 '; --"])
def test_a_write_stores_exactly_what_it_is_given(space, replica, content):
    ws = space()
    assert ws.data("write_file", path="./d//f", content=content) == {"path": "d/f", "size": len(content.encode())}
    assert ws.via(replica).files() == {"d/f": content.encode()}


def test_the_content_type_is_given_or_guessed_and_survives_edits_and_moves(space):
    ws = space()
    for path in ("a.JSON", "b.ts", "NOTES"):
        ws.data("write_file", path=path, content="x")
    ws.data("write_file", path="c", content="x", content_type="text/csv; header=present")
    ws.data("edit_file", path="c", **pair("x", "y"))
    ws.data("move_file", source="c", destination="d.json")
    ws.error("invalid_arguments", "write_file", path="e", content="x", content_type="text/html\r\nSet-Cookie: a")
    assert {item["path"]: item["content_type"] for item in ws.admin.items(f"{MAIN}/files")} == {
        "a.JSON": "application/json",
        "b.ts": "text/typescript",
        "NOTES": "text/markdown",
        "d.json": "text/csv; header=present",
    }


def test_each_change_reports_its_effect(space):
    ws = space()
    steps = [
        ("write_file", {"path": "a", "content": "1"}, {"op": "create", "path": "a", "bytes_after": 1}),
        ("edit_file", {"path": "a", **pair("1", "22")}, {"op": "modify", "path": "a", "bytes_after": 2}),
        ("read_file", {"path": "/a"}, {"op": "read", "path": "a"}),
        (
            "move_file",
            {"source": "a", "destination": "b"},
            {"op": "rename", "path": "b", "from_path": "a", "bytes_after": 2},
        ),
        ("delete_file", {"path": "b"}, {"op": "delete", "path": "b"}),
    ]
    for name, arguments, effect in steps:
        assert ws.call(name, arguments)["effects"] == [{"kind": "file", **effect}]


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        (b"a\r\nb\r\nc\r\na\r\nb", pair("a\nb", "1\n2", replace_all=True), b"1\r\n2\r\nc\r\n1\r\n2"),
        (b"a\r\nb\nc\r\n", pair("b", "B"), b"a\r\nB\nc\r\n"),
        (b"\xef\xbb\xbfv=1", pair("v=1", "v=2"), b"\xef\xbb\xbfv=2"),
        (b"M\xfcnchen\x81 80", pair("80", "\u20ac"), b"M\xfcnchen\x81 \x80"),
        ("\ufeffa\r\nb".encode("utf-16-le"), pair("b", "\u00e9\nc"), "\ufeffa\r\n\u00e9\r\nc".encode("utf-16-le")),
        (b"(.*)", pair("(.*)", r"$1 $& \0 \g<1> \t"), rb"$1 $& \0 \g<1> \t"),
    ],
)
def test_an_edit_keeps_the_files_form(space, replica, before, edit, after):
    ws = space({"f": before})
    assert ws.data("edit_file", path="f", **edit)["size"] == len(after)
    assert ws.via(replica).get("f") == after


def test_a_refused_edit_changes_nothing(space):
    files = {"f": b"ababa\n\tend\n", "latin": b"\xe9 x", "bin": b"\0x"}
    ws = space(files)
    assert "line 1" in ws.error("ambiguous_match", "edit_file", path="f", **pair("aba", "x"))
    assert "line 2" in ws.error("no_match", "edit_file", path="f", **pair("\t\tend", "x"))
    assert "old_string" in ws.error("invalid_arguments", "edit_file", path="f", **pair("", "x", replace_all=True))
    ws.error("invalid_arguments", "edit_file", path="f", **pair("end", "end"))
    ws.error("invalid_arguments", "edit_file", path="latin", **pair("x", "\u4e2d"))
    ws.error("not_text", "edit_file", path="bin", **pair("x", "y"))
    ws.error("file_not_found", "edit_file", path="absent", **pair("x", "y"))
    assert ws.files() == files


def test_a_loose_edit_is_flagged_and_an_exact_one_is_not(space):
    ws = space({"f": "don\u2019t go  \nstay \u2013 here \n"}, loose_edits=True)
    assert ws.data("edit_file", path="f", **pair("don't go", "leave"))["loose"] is True
    assert "loose" not in ws.data("edit_file", path="f", **pair("stay", "wait"))
    assert ws.get("f") == "leave  \nwait \u2013 here \n".encode()


def test_multi_edit_builds_on_each_edit_or_makes_none(space):
    ws = space({"f": "one two two"})
    assert "Edit 2 of 2" in ws.error("no_match", "multi_edit", path="f", edits=[pair("one", "1"), pair("one", "2")])
    assert "new_string" in ws.error("invalid_arguments", "multi_edit", path="f", edits=[pair("one", None)])
    assert ws.get("f") == b"one two two"
    edits = [pair("one", "two"), pair("two", "2", replace_all=True), pair("2 2 ", "")]
    assert ws.data("multi_edit", path="f", edits=edits) == {"path": "f", "replacements": 5, "size": 1}


def test_independent_edits_all_match_the_original_and_may_not_overlap(space):
    ws = space({"f": "left right"})
    overlapping = [pair("left r", "x"), pair("right", "y")]
    assert "1 and 2" in ws.error("invalid_arguments", "multi_edit", path="f", edits=overlapping, independent=True)
    ws.data("multi_edit", path="f", edits=[pair("right", "left"), pair("left", "right")], independent=True)
    assert ws.get("f") == b"right left"


def test_growth_past_the_cap_is_refused_before_it_is_built(space):
    ws = space({"f": "a" * 100_000})
    terabyte = [pair("a", "b" * 10_000_000, replace_all=True)]
    assert "1000000000000 bytes" in ws.error("file_too_large", "multi_edit", path="f", edits=terabyte)


def test_a_move_never_destroys_unless_told_to(space):
    ws = space({"Note.md": "1", "other": "2"})
    ws.error("file_exists", "move_file", source="other", destination="Note.md")
    ws.error("invalid_arguments", "move_file", source="other", destination="/other", overwrite=True)
    ws.error("file_not_found", "move_file", source="absent", destination="other", overwrite=True)
    ws.error("file_not_found", "delete_file", path="absent")
    ws.data("move_file", source="Note.md", destination="NOTE.md")
    assert ws.files() == {"NOTE.md": b"1", "other": b"2"}
    ws.data("move_file", source="other", destination="NOTE.md", overwrite=True)
    assert ws.files() == {"NOTE.md": b"2"}


def test_a_name_is_never_both_a_file_and_a_folder(space):
    ws = space({"file": "1", "dir/sub/x": "2", "a%/b_": "3"})
    for path in ("file/x", "file/x/y", "dir", "dir/sub"):
        ws.error("path_conflict", "write_file", path=path, content="")
    ws.error("path_conflict", "move_file", source="file", destination="dir", overwrite=True)
    for neighbour in ("dir.txt", "dir0", "di", "ab"):
        ws.data("write_file", path=neighbour, content="")
    ws.data("move_file", source="file", destination="file/inner")
    ws.data("move_file", source="dir/sub/x", destination="dir")
    assert (ws.get("file/inner"), ws.get("dir")) == (b"1", b"2")


def test_every_tool_takes_each_spelling_of_a_path_and_refuses_a_bad_one(space):
    ws = space()
    ws.data("write_file", path="/(app)/[...id]/cre\u0300me", content="x")
    stored = "(app)/[...id]/cr\u00e8me"
    assert ws.data("glob", pattern="(app)/[...id]/cre\u0300*")["paths"] == [stored]
    assert ws.data("read_file", path=f"./{stored}")["content"] == "1\tx"
    for bad in ("a/../b", "a\\b", "d/" * 2000 + "f", "nul\0"):
        for name, arguments in (
            ("read_file", {"path": bad}),
            ("write_file", {"path": bad, "content": ""}),
            ("edit_file", {"path": bad, **pair("a", "b")}),
            ("delete_file", {"path": bad}),
            ("move_file", {"source": stored, "destination": bad}),
            ("list_files", {"prefix": bad}),
            ("grep", {"pattern": "x", "path": bad}),
        ):
            ws.error("invalid_path", name, **arguments)
    assert ws.files() == {stored: b"x"}


def test_todo_write_returns_the_list_even_when_read_only(any_space):
    ws = any_space(extra_tools=["todo_write"], read_only=True)
    todos = [{"content": status, "status": status} for status in ("pending", "in_progress", "completed", "cancelled")]
    assert ws.data("todo_write", todos=todos) == {"todos": todos}
    assert "in_progress" in ws.error("invalid_arguments", "todo_write", todos=[{"content": "x", "status": "done"}])

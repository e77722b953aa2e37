import json

import pytest

from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN

TREE = {
    "top.py": "hit\n",
    "src/a.py": "hit hit\nmiss\nHIT\n",
    "src/b.md": "hit\n",
    "src2/c.py": "hit\n",
    ".ci/x.yml": "",
}


def filled(ws, files):
    ws.admin.ok("POST", f"{MAIN}/archive", tar_of(files))
    return ws


def test_list_files_takes_a_whole_folder_and_sorts_by_bytes(space):
    ws = space(dict.fromkeys(("a/b", "a.b", "a0", "B", "é", "a%/c", "a_/d"), "x"))

    def listed(**arguments):
        return [file["path"] for file in ws.data("list_files", **arguments)["files"]]

    assert listed() == listed(prefix="/") == listed(prefix=".") == ["B", "a%/c", "a.b", "a/b", "a0", "a_/d", "\u00e9"]
    assert listed(prefix="a") == listed(prefix="./a/") == ["a/b"]
    assert listed(prefix="a%") == ["a%/c"]
    assert "folder" in ws.data("list_files", prefix="a.")["notice"]
    assert "cursor" in ws.error("invalid_arguments", "list_files", cursor="2")


@pytest.mark.parametrize("policy", [{}, {"max_result_bytes": 9000, "hide_hidden_paths": True}])
def test_list_files_pages_through_everything_once(space, replica, policy):
    files = {f"{folder}/{number:04}": b"" for folder in ("_a", "b") for number in range(2100)}
    ws = filled(space(**policy), files).via(replica)
    seen, cursor = [], None
    while True:
        page = ws.data("list_files", cursor=cursor)
        assert len(json.dumps(page, separators=(",", ":"))) <= policy.get("max_result_bytes", 65536)
        seen += [file["path"] for file in page["files"]]
        cursor = page["next_cursor"]
        assert page["truncated"] == bool(cursor) == ("notice" in page)
        if not cursor:
            break
    assert seen == [path for path in files if not (policy and path.startswith("_"))]


def test_a_listing_shows_at_once_what_another_replica_changed(space, replica):
    ws = space({"a": "1"})
    assert ws.data("glob", pattern="*")["paths"] == ["a"]
    ws.via(replica).data("move_file", source="a", destination="b")
    assert ws.data("glob", pattern="*")["paths"] == ["b"]


def test_glob_matches_from_the_root_and_hints_at_depth(space):
    ws = space(TREE)
    assert ws.data("glob", pattern="*.py") == {"paths": ["top.py"], "truncated": False}
    assert ws.data("glob", pattern="**/*.{md,yml}")["paths"] == [".ci/x.yml", "src/b.md"]
    assert "**/*.md" in ws.data("glob", pattern="*.md")["notice"]
    assert ws.data("glob", pattern="*.rs") == {"paths": [], "truncated": False}


def test_lists_are_truncated_only_past_their_caps(space):
    ws = filled(space(), {f"{n:03}": b"all " + b"most" * (n < 201) + b" some" * (n < 200) for n in range(501)})
    for name, field, cap, within, past in (
        ("glob", "paths", 500, {"pattern": "{0,1,2,3,4}*"}, {"pattern": "*"}),
        ("search", "paths", 200, {"query": "some"}, {"query": "most"}),
        *(
            ("grep", field, 200, {"pattern": "some", "output_mode": mode}, {"pattern": "most", "output_mode": mode})
            for mode, field in (("content", "matches"), ("files_with_matches", "files"), ("count", "counts"))
        ),
    ):
        whole, cut = ws.data(name, **within), ws.data(name, **past)
        assert (len(whole[field]), whole["truncated"], "notice" in whole) == (cap, False, False)
        assert (len(cut[field]), cut["truncated"], "notice" in cut) == (cap, True, True)
    ws.set_policy(max_result_bytes=512)
    for name, arguments in (("glob", {"pattern": "*"}), ("search", {"query": "all"}), ("grep", {"pattern": "all"})):
        data = ws.data(name, **arguments)
        assert len(json.dumps(data, separators=(",", ":"))) <= 512
        assert f"first {len(data.get('paths') or data['matches'])} " in data["notice"]


def test_grep_narrows_by_path_and_glob(space):
    ws = space(TREE)

    def files(**arguments):
        return ws.data("grep", pattern="hit", output_mode="files_with_matches", **arguments)["files"]

    assert files(path="src") == files(path="/src/") == ["src/a.py", "src/b.md"]
    assert files(path="src/b.md") == ["src/b.md"]
    assert files(path_glob="*.py") == ["src/a.py", "src2/c.py", "top.py"]
    assert files(path_glob="src*/*.py", path=".") == ["src/a.py", "src2/c.py"]
    assert files(path_glob="*.py", path="src") == ["src/a.py"]
    ws.error("file_not_found", "grep", pattern="hit", path="sr")


def test_grep_rows_context_and_counts(space):
    ws = space(TREE)
    arguments = {"pattern": "hit", "path": "src/a.py", "case_insensitive": True}
    rows = ["src/a.py:1:hit hit", "src/a.py-2-miss", "src/a.py:3:HIT"]
    assert ws.data("grep", context=2, **arguments) == {"matches": rows, "truncated": False}
    assert ws.data("grep", output_mode="count", **arguments)["counts"] == [{"path": "src/a.py", "count": 2}]
    assert "lookaround" in ws.error("invalid_arguments", "grep", pattern="(?<!a)b")
    assert "spans lines" in ws.data("grep", pattern=r"hit\nmiss")["notice"]


def test_grep_and_search_see_decoded_text_and_skip_binary(space, replica):
    line = "K\u00f6ln\r\n"
    encodings = ("cp1252", "utf-16", "utf-8", "utf-8-sig")
    ws = space({**{name: line.encode(name) for name in encodings}, "zip": line.encode() + b"\0"}).via(replica)
    assert ws.data("grep", pattern="^K.ln$")["matches"] == [f"{name}:1:K\u00f6ln" for name in encodings]
    assert sorted(ws.data("search", query="K\u00d6LN")["paths"]) == list(encodings)


def test_a_cut_line_shows_its_match(space):
    data = space({"min.js": "x" * 9000 + "NEEDLE" + "y" * 9000}).data("grep", pattern="NEEDLE")
    assert "xNEEDLEy" in data["matches"][0]
    assert len(data["matches"][0]) == len("min.js:1:") + 500
    assert "read_file" in data["notice"]


@pytest.mark.parametrize(("name", "arguments"), [("grep", {"pattern": "x"}), ("search", {"query": "x"})])
def test_a_scan_says_what_it_left_out(space, name, arguments):
    ws = space({"a": "x" * 10, "b": "x" * 10, "photo": b"\0" * 99}, max_file_bytes=10, max_scan_bytes=20)
    assert ws.data(name, **arguments)["truncated"] is False
    for path, size, cause in (("big", 11, "max_file_bytes"), ("c", 1, "max_scan_bytes")):
        ws.put(path, "x" * size)
        data = ws.data(name, **arguments)
        assert (len(data.get("matches") or data["paths"]), data["truncated"]) == (2, True)
        assert cause in data["notice"]
        assert f'"{path}"' in data["notice"]


def test_search_puts_the_best_first(space):
    ws = space({"a.md": "refund " + "filler " * 3000, "b.md": "Refund refund refund", "refunds.md": "refund", "n": ""})
    assert ws.data("search", query="refund")["paths"] == ["refunds.md", "b.md", "a.md"]
    assert ws.data("search", query="refund AND refund")["paths"] == ["refunds.md", "b.md", "a.md"]
    assert ws.data("search", query='refund -"refund refund" -filler')["paths"] == ["refunds.md"]
    assert ws.data("search", query="what's [this]? \\ &|!")["paths"] == []


def test_a_cursor_is_never_cut_to_fit(any_space):
    ws = any_space(dict.fromkeys(["a" * 300, "b" * 300], ""), max_result_bytes=512)
    assert "max_result_bytes" in ws.error("result_too_large", "list_files")

import os
import random
import subprocess

import pytest

from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN, as_calls, file_url

CHANGES = f"{MAIN}/changes"
IN_TURN = {"Toolkeep-Session-Id": "s", "Toolkeep-Turn-Id": "t"}


def applied(folder, files, patch):
    for path, data in files.items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_bytes(data)
    alone = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CEILING_DIRECTORIES": str(folder.parent)}
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch.encode(), cwd=folder, env=alone, check=True)
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_git_applies_the_net_diff_of_files_as_people_save_them(space, tmp_path):
    pairs = {
        "crlf.txt": (b"a\r\nb\r\n", b"a\r\nc\r\n"),
        "no newline": (b"a\nb", b"a\nc"),
        "bom.csv": (b"\xef\xbb\xbfa\nb\n", b"\xef\xbb\xbfx\nb\n"),
        "latin.txt": ("café\n".encode("cp1252"), "thé\n".encode("cp1252")),
        "utf16.txt": ("one\r\n".encode("utf-16"), "two\r\n".encode("utf-16")),
        'd/"ü" x.md': (b"1\n", b""),
        "picture.png": (b"\0" + bytes(range(256)) * 3, b"\0" + os.urandom(300)),
        "new.bin": (None, b"\0\1"),
        "empty": (None, b""),
        "old.bin": (b"\0\2", None),
    }
    ws = space({"first": "m\n" * 9, "same": "s", **{path: old for path, (old, _) in pairs.items() if old}})
    before = ws.files()
    for path, (_, new) in pairs.items():
        ws.admin.ok("DELETE" if new is None else "PUT", file_url(path), new, IN_TURN)
    calls = as_calls(
        ("move_file", {"source": "first", "destination": "second"}),
        ("write_file", {"path": "second", "content": "m\n" * 10}),
        ("move_file", {"source": "second", "destination": "third"}),
        ("write_file", {"path": "same", "content": "s"}),
        ("write_file", {"path": "draft", "content": "x"}),
        ("delete_file", {"path": "draft"}),
    )
    assert {result["status"] for result in ws.batch(calls, turn="t")} == {"ok"}
    items = ws.admin.items(CHANGES, limit=4, session_id="s", binary=True)
    assert applied(tmp_path, before, "".join(item["diff"] for item in items)) == ws.files()
    plain = {item["path"]: item for item in ws.admin.items(CHANGES, session_id="s", turn_id="t")}
    assert plain.keys() == {*pairs, "third"}
    assert (plain["third"]["op"], plain["third"]["from_path"]) == ("rename", "first")
    assert plain["picture.png"]["diff"].endswith("Binary files a/picture.png and b/picture.png differ\n")
    assert "# -café\n# +thé\n" in plain["latin.txt"]["diff"]


def test_changes_are_for_auditors_and_an_unknown_session_has_none(any_space):
    ws = any_space()
    call = ws.call("write_file", {"path": "a", "content": "1"})
    ws.agent.refused(403, "missing_scope", "GET", CHANGES, session_id="s")
    auditor = ws.new_key(scopes=["audit"])
    assert [item["op"] for item in auditor.items(CHANGES, audit_id=call["audit_id"])] == ["create"]
    assert auditor.items(CHANGES, session_id="other") == []
    assert "session_id" in auditor.refused(422, "invalid_request", "GET", CHANGES)


def test_each_version_names_its_call_and_keeps_its_bytes(space, replica):
    ws = space({"a": "one"})
    edit = ws.call("write_file", {"path": "a", "content": "two"}, turn="t")
    ws.data("delete_file", path="a")
    reader = ws.via(replica, ws.new_key(scopes=["files"])).agent
    versions = reader.items(f"{MAIN}/versions/a", limit=2)
    assert [(each["version"], each["op"], each["size"]) for each in versions] == [
        (3, "delete", None),
        (2, "modify", 3),
        (1, "create", 3),
    ]
    cause = [versions[1][name] for name in ("session_id", "turn_id", "call_id", "audit_id")]
    assert cause == ["s", "t", "c0", edit["audit_id"]]
    assert [reader.send("GET", file_url("a"), version=n).content for n in (1, 2)] == [b"one", b"two"]
    assert "deletion" in reader.refused(404, "version_not_found", "GET", file_url("a"), version=3)
    reader.refused(404, "version_not_found", "GET", file_url("a"), version=4)
    reader.refused(404, "file_not_found", "GET", f"{MAIN}/versions/b")
    reader.refused(422, "invalid_cursor", "GET", f"{MAIN}/versions/a", cursor="YWZ0ZXI6eA")


def test_the_history_of_a_hidden_path_is_hidden(any_space):
    ws = any_space({"secret": "1"})
    ws.data("move_file", source="secret", destination="open")
    reader = ws.new_key(scopes=["files"], policy={"deny_paths": ["secret"]})
    reader.refused(403, "path_not_allowed", "GET", f"{MAIN}/versions/secret")
    reader.refused(403, "path_not_allowed", "GET", file_url("secret"), version=1)
    assert [each["from_path"] for each in reader.items(f"{MAIN}/versions/open")] == [None]


@pytest.mark.slow
def test_git_applies_the_net_diff_of_random_moves_between_files_and_folders(any_space, tmp_path):
    names = ["a", "a/in side", "d", "d/e", " lead", "trail ", '"q"', "x b/y", "2026-01-01 10:00:00"]
    contents = [b"", b"x\n", b"1\r\n2\r", b"\xe9\n", b"\0\1", b"-- a\n" * 2000 + b"\0"]
    ws, rng = any_space(), random.Random(1)
    for turn in map(str, range(25)):
        before = ws.files()
        for _ in range(6):
            path, other = rng.sample(names, 2)
            if rng.random() < 0.5:
                ws.call("move_file", {"source": path, "destination": other, "overwrite": True}, turn=turn)
            else:
                content = rng.choice([*contents, None, None])
                headers = IN_TURN | {"Toolkeep-Turn-Id": turn}
                ws.admin.send("DELETE" if content is None else "PUT", file_url(path), content, headers)
        patch = "".join(each["diff"] for each in ws.admin.items(CHANGES, session_id="s", turn_id=turn, binary=True))
        (tmp_path / turn).mkdir()
        assert (applied(tmp_path / turn, before, patch) if patch else before) == ws.files(), patch


@pytest.mark.slow
def test_a_long_list_of_changes_keeps_renames_whose_ends_are_pages_apart(any_space):
    ws = any_space({"a": "1", "z": "2"})
    middle = [f"m/{number:04}" for number in range(2100)]
    ws.admin.ok("POST", f"{MAIN}/archive", tar_of(dict.fromkeys(middle, b"")), IN_TURN)
    for source, destination in [("a", "n"), ("n", "y"), ("z", "b")]:
        ws.data("move_file", source=source, destination=destination)
    items = ws.admin.items(CHANGES, limit=700, session_id="s")
    assert [each["path"] for each in items] == ["b", *middle, "y"]
    assert [items[0]["from_path"], items[-1]["from_path"]] == ["z", "a"]
    assert ws.undo(session_id="s")["changes_total"] == len(items)
    assert ws.files() == {"a": b"1", "z": b"2"}


def test_a_rename_is_interleaved_if_its_source_was(any_space):
    ws = any_space({"a": "0"})
    ws.data("write_file", path="a", content="1")
    ws.put("a", "theirs")
    ws.data("move_file", source="a", destination="b")
    assert [(each["op"], each.get("interleaved")) for each in ws.admin.items(CHANGES, session_id="s")] == [
        ("rename", True)
    ]

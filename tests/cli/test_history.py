import base64
import re
import subprocess

import typer

from tests.support.source_tree import tar_of, write_tree
from tests.support.spaces import MAIN, file_url

BY_S = {"Toolkeep-Session-Id": "s"}
NASTY = "\x1b]0;title\x07\x9b31m\u202e\x0c\r"


def test_a_piped_diff_is_a_patch_that_git_applies(run, any_space, tmp_path):
    before = {"crlf": b"a\r\nb\r\n", "old name": b"kept\n", "gone": b"x", "bin": b"\0\1", "latin": b"caf\xe9\n"}
    after = {"crlf": b"a\r\nB\r\n", "bin": b"\0\2", "latin": b"th\xe9\n", "caf\u00e9": NASTY.encode(), "empty": b""}
    after |= {f"many/{n}": b"1\n" for n in range(1001)}
    ws = any_space(before)
    ws.admin.ok("POST", f"{MAIN}/archive", tar_of(after), BY_S)
    ws.data("move_file", source="old name", destination="new name")
    ws.data("delete_file", path="gone")
    patch = run("diff", "main", "--session", "s", "-t", ws.tenant, piped=True)
    folder = write_tree(tmp_path / "tree", before)
    subprocess.run(["git", "apply"], input=patch, cwd=folder, check=True, capture_output=True)
    on_disk = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    assert on_disk == after | {"new name": b"kept\n"}
    assert run("diff", "main", "--session", "none", "-t", ws.tenant, piped=True) == b""


def test_a_terminal_gets_a_coloured_and_harmless_diff(run, any_space, monkeypatch):
    ws = any_space({"f": "-- old\n"})
    row = ws.call("write_file", {"path": "f", "content": f"{NASTY}x\n"})["audit_id"]
    command = ("diff", "main", "--id", row, "-t", ws.tenant)
    shown = run(*command, terminal=True)
    assert typer.style("--- old", fg="red") in shown
    assert typer.style("--- a/f", bold=True) in shown
    assert typer.style(r"+\x1b]0;title\x07\x9b31m\u202e\x0c\rx", fg="green") in shown
    monkeypatch.setenv("NO_COLOR", "1")
    assert run(*command, terminal=True) == re.sub("\x1b\\[\\d+m", "", shown)
    assert [change["op"] for change in run(*command, "--json")] == ["modify"]
    assert "--session" in run("diff", "main", "--turn", "t", "-t", ws.tenant, status=2)


def test_undo_shows_asks_and_can_be_taken_back(run, any_space):
    ws = any_space({"f": "one\n"})
    ws.call("write_file", {"path": "f", "content": f"{NASTY}two\n"}, turn="t")
    changed = ws.files()
    undo = ("undo", "main", "--session", "s", "--turn", "t", "-t", ws.tenant)
    assert "+one" in run(*undo, "--dry-run", "--yes")
    assert run(*undo, "--dry-run", "--json")["dry_run"] is True
    asked = run(*undo, answer="n\n", status=1)
    assert ("+one" in asked, "Change 1 file in main?" in asked, "\x07" in asked) == (True, True, False)
    run(*undo, status=1)
    assert ws.files() == changed
    told = run(*undo, answer="y\n")
    assert ws.files() == {"f": b"one\n"}
    assert "already_undone" in run(*undo, "--yes", status=1)
    assert run("undo", "main", "--id", told.split("--id ")[1].split()[0], "-t", ws.tenant, "--json", "-y")["changes"]
    assert ws.files() == changed
    assert "nothing_to_undo" in run("undo", "main", "--session", "none", "-t", ws.tenant, status=1)


def test_undo_names_later_work_and_overwrites_it_only_by_force(run, any_space):
    ws = any_space({"f": "one\n"})
    ws.data("write_file", path="f", content="two\n")
    ws.put("f", "three\n")
    undo = ("undo", "main", "--session", "s", "-t", ws.tenant)
    for options in ((), ("--yes",), ("--dry-run",)):
        assert "Changed by others: f" in run(*undo, *options, answer="y\n", status=1)
    assert ws.get("f") == b"three\n"
    assert "Overwrites others' work: f" in run(*undo, "--force", answer="y\n")
    assert ws.get("f") == b"one\n"


def test_versions_are_listed_and_fetched(run, any_space, tmp_path):
    ws = any_space({"f": b"\0\xff\0"})
    ws.put("f", NASTY)
    ws.admin.ok("DELETE", file_url("f"), headers=BY_S)
    versions = ("versions", "main", "f", "-t", ws.tenant)
    assert [line.split()[3:7] for line in run(*versions).splitlines()[1:]] == [
        ["delete", "-", "-", "s"],
        ["modify", "20", "-", "-"],
        ["create", "3", "-", "-"],
    ]
    assert [each["version"] for each in run(*versions, "-n", 1, "--json")] == [3]
    run(*versions, "--get", 1, "-o", tmp_path / "f")
    as_json = base64.b64decode(run(*versions, "--get", 1, "--json")["base64"])
    assert run(*versions, "--get", 1, piped=True) == (tmp_path / "f").read_bytes() == as_json == b"\0\xff\0"
    assert "binary" in run(*versions, "--get", 1, terminal=True, status=2)
    assert run(*versions, "--get", 2, terminal=True).startswith(r"\x1b]0;title\x07")
    assert "deletion" in run(*versions, "--get", 3, "-o", tmp_path / "f", status=1)
    assert (tmp_path / "f").read_bytes() == b"\0\xff\0"


def test_a_fork_keeps_its_sources_backend_and_policy(run, space):
    ws = space({"f": "x"}, read_only=True)
    fork = run("fork", "main", "copy", "--max-files", 5, "--json", "-t", ws.tenant)
    source = run("workspaces", "show", "main", "--json", "-t", ws.tenant)
    assert [fork[name] for name in ("backend", "policy", "usage")] == [
        source[name] for name in ("backend", "policy", "usage")
    ]
    assert fork["quota"]["max_files"] == 5
    assert "no workspace absent" in run("fork", "absent", "other", "-t", ws.tenant, status=1)


def test_mounts_are_set_kept_and_removed(run, any_space):
    where = "--json", "-t", any_space().tenant
    mounts = [{"at": "a=b", "workspace": "main"}, {"at": "c", "workspace": "main"}]
    assert run("workspaces", "create", "ann", "--mount", "a=b=main", "--mount", "c=main", *where)["mounts"] == mounts
    assert run("workspaces", "update", "ann", "--max-files", 5, *where)["mounts"] == mounts
    assert run("workspaces", "update", "ann", "--mount", "none", *where)["mounts"] == []
    assert "FOLDER=WORKSPACE" in run("fork", "ann", "bob", "--mount", "main", *where[1:], status=2)

import io
import random
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.forks import Branch, expire_replaced_versions
from tests.support.postgres import tenant_id
from tests.support.spaces import MAIN

MERGE, FROM_FORK = f"{MAIN}/merge", {"from_workspace": "fork"}


def text(**lines):
    return "".join(f"{lines.get(name, name)}\n" for name in "abcdefg")


def pair(ws):
    return Branch(ws), Branch(ws).fork()


def reasons(problem):
    return {each["path"]: each["reason"] for each in problem["sides"]}


def test_a_merge_is_previewed_audited_repeated_safely_and_undone(space):
    ws = space({"both": text(), "theirs": "1", "ours": "1", "gone": "1"})
    main, fork = pair(ws)
    main.write({"both": text(a="A"), "ours": "2"})
    fork.write({"both": text(g="G"), "theirs": "2", "gone": None, "new/file": b"\0"})
    before = main.files()
    preview = main.merge(fork, dry_run=True)
    assert preview["changes"][0]["diff"].endswith("-g\n+G\n")
    assert main.files() == before
    merged = main.merge(fork, {"Idempotency-Key": "k"})
    ops = {"both": "modify", "gone": "delete", "new/file": "create", "theirs": "modify"}
    assert {each["path"]: each["op"] for each in merged["changes"]} == ops
    assert main.files() == {"both": text(a="A", g="G"), "theirs": "2", "ours": "2", "new/file": "\0"}
    assert main.merge(fork, {"Idempotency-Key": "k"}) == merged
    row = ws.admin.ok("GET", f"/v1/audit/{merged['audit_id']}")
    assert (row["type"], row["tool"], row["committed"], row["effects_total"]) == ("review", "merge", True, 4)
    undone = main.undo(merged)
    assert main.merge(fork)["changes"] == []
    assert main.files() == before
    main.undo(undone)
    fork.merge(main)
    assert fork.files() == main.files() != before
    assert ws.check()["ok"] and ws.check("fork")["ok"]


def test_a_conflict_changes_nothing_shows_both_sides_and_stays_settled(any_space):
    main, fork = pair(any_space({"text": text(), "image": b"\0", "edited": "1", "deleted": "1", "clean": "1"}))
    main.write({"text": text(a="A", d="ours"), "image": b"\0o", "edited": "2", "deleted": None, "new": "o"})
    fork.write({"text": text(d="theirs", g="G"), "image": b"\0t", "edited": None, "deleted": "2", "new": "t"})
    main.write({"x": "o", "y/in": "o"})
    fork.write({"x/in": "t", "y": "t", "clean": "2"})
    before, problem = main.files(), main.conflict(fork, {"Idempotency-Key": "k"})
    assert reasons(problem) == {
        "text": "lines",
        "image": "binary",
        "edited": "deleted",
        "deleted": "deleted",
        "new": "both_created",
        "x/in": "file_and_folder",
        "y": "file_and_folder",
    }
    assert problem["conflicts"] == sorted(reasons(problem))
    sides = {each["path"]: each for each in problem["sides"]}
    assert "-d\n+ours\n" in sides["text"]["ours"]["diff"] and "-d\n+theirs\n" in sides["text"]["theirs"]["diff"]
    assert sides["edited"]["theirs"] is None
    assert main.conflict(fork, {"Idempotency-Key": "k"})["sides"] == problem["sides"]
    assert main.files() == before

    assert main.merge(fork, on_conflict="ours")["settled"] == problem["conflicts"]
    assert main.files() == before | {"text": text(a="A", d="ours", g="G"), "clean": "2"}
    assert main.merge(fork)["changes"] == []
    fork.merge(main)
    assert fork.files() == main.files()


def test_theirs_wins_only_the_conflicts(any_space):
    main, fork = pair(any_space({"text": text(), "edited": "1", "moved": "m"}))
    main.write({"text": text(a="A", d="ours"), "edited": "2", "x": "o", "y/in": "o", "own": "o"})
    fork.write({"text": text(d="theirs"), "edited": None, "x/in": "t", "y": "t"})
    main.move("moved", "left")
    fork.move("moved", "right")
    assert reasons(main.conflict(fork))["left"] == "renamed"
    main.merge(fork, on_conflict="theirs")
    assert main.files() == fork.files() | {"text": text(a="A", d="theirs"), "own": "o"}


def test_a_conflict_that_changes_no_file_is_settled_too(any_space):
    main, fork = pair(any_space({"a": "1"}))
    main.write({"a": "ours"})
    fork.write({"a": "theirs"})
    assert main.merge(fork, on_conflict="ours", dry_run=True)["settled"] == main.conflict(fork)["conflicts"]
    assert main.merge(fork, on_conflict="ours")["changes"] == main.merge(fork)["changes"] == []


def set_executable(branch, path, content):
    packed, member = io.BytesIO(), tarfile.TarInfo(path)
    member.size, member.mode = len(content), 0o755
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.addfile(member, io.BytesIO(content))
    branch.admin.ok("POST", f"{branch.url}/archive", packed.getvalue())


def test_edits_follow_renames_and_the_executable_bit_merge_after_merge(any_space):
    main, fork = pair(any_space({"one": text(), "two": text(b="2"), "three": text(b="3"), "tool": b"\0old"}))
    main.move("one", "step")
    main.move("step", "first")
    main.write({"first": text(a="A"), "two": text(a="A", b="2"), "three": text(a="A", b="3")})
    set_executable(main, "tool", b"\0old")
    fork.move("two", "second")
    fork.write({"one": text(g="G"), "three": None, "third": text(b="3"), "tool": b"\0new"})
    changes = {each["path"]: each.get("from_path") for each in main.merge(fork)["changes"]}
    assert changes == {"first": None, "second": "two", "third": "three", "tool": None}
    fork.write({"one": text(d="D", g="G")})
    main.merge(fork)
    expected = {"first": text(a="A", d="D", g="G"), "second": text(a="A", b="2"), "third": text(a="A", b="3")}
    assert main.files() == expected | {"tool": "\0new"}
    fork.write({"one": text(d="D", g="again")})
    fork.merge(main)
    assert fork.files() == main.files() | {"first": text(a="A", d="D", g="again")}
    assert main.listing()["tool"]["executable"] and fork.listing()["tool"]["executable"]


@pytest.mark.parametrize("seed", range(3))
def test_after_any_changes_a_merge_each_way_leaves_both_sides_equal(any_space, seed):
    rng, paths = random.Random(seed), ["a", "b", "c", "a/x", "b/y", "d/z"]
    sides = pair(any_space({"a": text(), "b": text(a="b"), "d/z": text(a="z")}))
    for step in range(70):
        one, other = rng.sample(sides, 2)
        held, path, choice = one.listing(), rng.choice(paths), rng.random()
        is_free = not any(f"{each}/".startswith(f"{path}/") or path.startswith(f"{each}/") for each in held)
        if choice < 0.2:
            one.merge(other, on_conflict=rng.choice(["ours", "theirs"]))
            assert one.merge(other)["changes"] == []
            if rng.random() < 0.4:
                other.merge(one)
                assert one.files() == other.files()
        elif is_free and held and choice < 0.6:
            one.move(rng.choice(sorted(held)), path)
        elif is_free or path in held:
            one.write({path: None if path in held and choice > 0.85 else text(**{rng.choice("aceg"): step})})


def test_merges_at_once_in_both_directions_apply_each_change_once(any_space, replica):
    ws = any_space({"log": text()})
    main, fork = pair(ws)
    elsewhere = Branch(ws.via(replica)), Branch(ws.via(replica), "fork")
    for round in range(4):
        main.write({"log": f"main {round}\n" + main.files()["log"]})
        fork.write({"log": fork.files()["log"] + f"fork {round}\n"})
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda two: two[0].merge(two[1]), [(main, fork), (fork, main), elsewhere, elsewhere[::-1]]))
        assert main.files() == fork.files()
    lines = main.files()["log"].splitlines()
    assert len(lines) == len(set(lines)) == 7 + 8


def test_an_expired_base_matters_only_where_both_sides_have_changed_the_file(any_space, database):
    ws = any_space({"old": "1", "both": text(), "joined": text()})
    main, fork = pair(ws)
    main.write({"joined": text(a="A")})
    fork.write({"new": "1", "joined": text(g="G")})
    main.merge(fork)
    main.write({"both": text(a="A")})
    fork.write({"old": "2", "new": "2", "both": text(g="G"), "joined": text(g="again")})
    expire_replaced_versions(database, tenant_id(database, ws))
    assert (
        reasons(main.conflict(fork))
        == reasons(fork.conflict(main))
        == dict.fromkeys(("both", "joined"), "base_expired")
    )
    main.merge(fork, on_conflict="ours")
    assert main.files() == {"old": "2", "new": "2", "both": text(a="A"), "joined": text(a="A", g="G")}


def test_who_may_merge_what(any_space):
    ws = any_space({"a": "1"}, key={"scopes": ["call", "files", "review"]})
    main, fork = pair(ws)
    main.fork("sibling")
    for name, files in (("twin", {"a": "1"}), ("empty", {})):
        ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": name})
        files and Branch(ws, name).write(files)
    for name in ("sibling", "twin", "empty", "fork"):
        ws.admin.refused(422, "unrelated_workspaces", "POST", f"{fork.url}/merge", {"from_workspace": name})
    ws.admin.refused(422, "unrelated_workspaces", "POST", MERGE, {"from_workspace": "twin"})
    narrow = ws.new_key(scopes=["review"], workspaces=["main"])
    for name in ("fork", "none"):
        narrow.refused(404, "workspace_not_found", "POST", MERGE, {"from_workspace": name})
    ws.new_key(scopes=["files"]).refused(403, "missing_scope", "POST", MERGE, FROM_FORK)
    token = ws.person("ada").agent
    token.refused(403, "missing_scope", "POST", MERGE, FROM_FORK)
    token.refused(403, "missing_scope", "POST", f"{MAIN}/restore", {"at": main.write({"b": "1"})})
    assert ws.agent.ok("POST", MERGE, FROM_FORK)["changes"] == []


def test_a_merge_that_is_refused_is_not_remembered(any_space):
    ws = any_space({"a": "1"}, quota={"max_files": 3}, key={"scopes": ["call", "review"]}, tool_paths=["tools"])
    main, fork = Branch(ws), Branch(ws).fork(quota={"max_files": 9})
    fork.write({"tools/t/run": "1", "docs/page": "1", "b": "1", "c": "1"})
    ws.admin.refused(413, "quota_exceeded", "POST", MERGE, FROM_FORK)
    fork.write({"c": None, "b": None})
    ws.agent.refused(403, "path_not_allowed", "POST", MERGE, FROM_FORK)
    lease = ws.agent.ok("POST", f"{MAIN}/leases", {"session_id": "s", "access": "write"})
    ws.admin.refused(409, "workspace_locked", "POST", MERGE, FROM_FORK)
    ws.agent.ok("DELETE", f"{MAIN}/leases/{lease['id']}")
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "shared"})
    ws.operator.ok("PATCH", f"{ws.home}/workspaces/main", {"mounts": [{"at": "docs", "workspace": "shared"}]})
    assert "mount" in ws.admin.refused(403, "path_not_allowed", "POST", MERGE, FROM_FORK)
    assert main.merge(fork, on_conflict="ours")["settled"] == ["docs/page"]
    assert main.files() == {"a": "1", "tools/t/run": "1"}


def test_an_edit_follows_its_own_file_where_two_have_had_one_name(any_space):
    old, draft = text(d="old"), text(d="draft")
    main, fork = pair(any_space({"log": old, "report": old, "draft": draft}))
    main.write({"log": text(a="A", d="old"), "draft": text(a="A", d="draft")})
    fork.move("log", "log.1")
    fork.write({"log": text(d="new"), "report": None})
    fork.move("log", "latest")
    fork.move("log.1", "log.2")
    fork.move("draft", "report")
    fork.move("report", "final")
    main.merge(fork)
    assert main.files() == {"log.2": text(a="A", d="old"), "latest": text(d="new"), "final": text(a="A", d="draft")}


def test_a_move_that_a_merge_brought_in_is_not_followed_again(any_space):
    main, fork = pair(any_space({"a": text()}))
    fork.move("a", "b")
    main.merge(fork)
    fork.write({"a": "another"})
    main.merge(fork)
    main.write({"a": None})
    main.move("b", "c")
    fork.write({"b": text(g="G")})
    fork.merge(main)
    assert fork.files() == {"c": text(g="G")}

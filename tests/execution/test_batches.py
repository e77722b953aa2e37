import subprocess

from tests.support.source_tree import write_tree
from tests.support.spaces import as_calls, error_message


def write(path, content):
    return "write_file", {"path": path, "content": content}


def read(path):
    return "read_file", {"path": path}


def codes(results):
    return [result["error"]["code"] if result["error"] else "ok" for result in results]


def test_calls_run_in_order_and_a_failure_stops_nothing(space):
    ws = space()
    calls = as_calls(read("f"), write("f", "1"), read("f"), ("open", {}), read("f"), write("f", "2"), read("f"))
    results = ws.batch([*calls, {"id": "c1", "name": "delete_file", "arguments": {"path": "f"}}, {}])
    assert codes(results) == [
        "file_not_found",
        "ok",
        "ok",
        "unknown_tool",
        *["ok"] * 3,
        "duplicate_call_id",
        "unknown_tool",
    ]
    assert [results[n]["data"]["content"] for n in (2, 4, 6)] == ["1\t1", "1\t1", "1\t2"]
    assert [result["id"] for result in results] == [*(f"c{n}" for n in range(7)), "c1", "#9"]
    assert [row["id"] for row in ws.audit(type="call")] == [result["audit_id"] for result in results]
    assert ws.files() == {"f": b"2"}


def test_text_that_postgres_refuses_fails_only_its_own_call_and_is_audited(any_space):
    ws = any_space()
    body = rb"""{"session_id": "s", "turn_id": "t", "calls": [
        {"name": "write_file", "arguments": {"path": "half", "content": "cut \ud83d"}},
        {"name": "write_file", "arguments": {"path": "x", "path": "y", "content": ""}},
        {"name": "write_file", "arguments": "{\"path\": \"z\", \"content\": \"the first ha"},
        {"name": "nul\u0000 and \udc00", "arguments": {"\u0000\ud800": [NaN, 1e999, 123456789012345678901234567890]}},
        {"name": "read_file", "arguments": {"path": "a", "offset": 123456789012345678901234567890}},
        {"name": "write_file", "arguments": {"path": "nul", "content": "a\u0000b"}}]}"""
    results = ws.agent.ok("POST", "/v1/workspaces/main/calls", body)["results"]
    expected = ["invalid_arguments", "invalid_arguments", "arguments_truncated", "unknown_tool", "file_not_found", "ok"]
    assert codes(results) == codes(ws.audit(type="call")) == expected
    assert ws.files() == {"nul": b"a\0b"}


def test_repairs_are_listed_beside_the_result(any_space):
    ws = any_space({"f": "1\n2\n"})
    result = ws.call("read_file", '{"path": "f", "offset": "2",}')
    assert result["data"]["content"] == "2\t2"
    assert result["repairs"] == ["removed a trailing comma", "offset: read the string as an integer"]
    assert "repairs" not in ws.call(*read("f"))
    ws.set_policy(repair_arguments=False)
    assert "integer" in ws.error("invalid_arguments", "read_file", path="f", offset="2")


def test_nothing_of_a_reply_that_was_cut_off_runs_or_is_remembered(space):
    ws = space()
    calls = as_calls(write("f", "1"), read("f"))
    assert codes(ws.batch(calls, turn="t", cut_off=True)) == ["arguments_truncated"] * 2
    assert ws.files() == {}
    assert codes(ws.batch(calls, turn="t")) == ["ok", "ok"]


def test_a_dry_run_previews_exactly_what_the_real_run_does(space, tmp_path):
    files = {"a": b"one\r\ntwo\r\n", "b": b"bee\n", "c": b"sea\n"}
    ws = space(files, quota={"max_files": 4})
    calls = as_calls(
        ("edit_file", {"path": "a", "old_string": "two", "new_string": "2"}),
        write("d/new", "fresh\n"),
        ("edit_file", {"path": "d/new", "old_string": "fresh", "new_string": "newer"}),
        write("over-quota", ""),
        ("move_file", {"source": "b", "destination": "d/b"}),
        ("move_file", {"source": "d/b", "destination": "c", "overwrite": True}),
        write("d", "conflict"),
        ("delete_file", {"path": "a"}),
        write("a/inside", "x"),
        read("b"),
        ("grep", {"pattern": "."}),
        ("glob", {"pattern": "**"}),
    )
    preview = ws.batch(calls, turn="t", dry_run=True)
    assert ws.files() == files
    assert {(row["dry_run"], row["committed"]) for row in ws.audit(type="call")} == {(True, False)}

    real = ws.batch(calls, turn="t")
    assert [code for code in codes(real) if code != "ok"] == ["quota_exceeded", "path_conflict", "file_not_found"]
    fields = ("data", "error", "effects", "replayed")
    assert [[result[name] for name in fields] for result in preview] == [[r[name] for name in fields] for r in real]
    assert not any("diff" in result for result in real)

    write_tree(tmp_path, files)
    for diff in filter(None, (result.get("diff") for result in preview)):
        subprocess.run(["git", "apply", "--whitespace=nowarn"], input=diff.encode(), cwd=tmp_path, check=True)
    patched = {
        path.relative_to(tmp_path).as_posix(): path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()
    }
    assert patched == ws.files()


def test_quotas_count_live_files_and_let_a_full_workspace_shrink(space):
    ws = space({"a": "12345"}, quota={"max_bytes": 8, "max_files": 2})
    assert "8 bytes" in error_message(ws.call(*write("b", "1234")), "quota_exceeded")
    ws.data("write_file", path="b", content="123")
    assert "2 files" in error_message(ws.call(*write("c", "")), "quota_exceeded")
    ws.data("write_file", path="a", content="abcde")
    ws.operator.ok("PATCH", f"{ws.home}/workspaces/main", {"quota": {"max_bytes": 1, "max_files": 1}})
    ws.data("move_file", source="a", destination="z")
    ws.data("write_file", path="z", content="ab")
    ws.data("delete_file", path="b")
    assert ws.usage() == {"bytes": 2, "files": 1, "history_bytes": 5 + 5 + 3}

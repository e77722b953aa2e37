from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.waiting import eventually
from toolkeep.client import ApiError, Toolkeep
from toolkeep.client.deepagents import ToolkeepBackend

FILES = {
    "a.py": "x = f(1)\r\n\ty\r\n",
    "src/b.py": "f(1)\n",
    "src/t1.txt": "f(1)",
    "src/deep/odd:7:name": "f(1)",
    "empty": "",
}


@pytest.fixture
def ws(any_space, server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    ws = any_space(FILES | {".env": "f(1)"}, key={"scopes": ["call", "files"]}, deny_paths=[".env"])
    with Toolkeep(server.url, ws.agent.token) as client:
        ws.backend = ToolkeepBackend(client, "main", session_id="s", turn_id="t")
        yield ws


def paths(items):
    return [item["path"] for item in items]


def test_listing_and_globbing(ws):
    assert paths(ws.backend.ls("/").entries) == ["/a.py", "/empty", "/src/"]
    assert [(each["path"], each["is_dir"]) for each in ws.backend.ls("/src/").entries] == [
        ("/src/b.py", False),
        ("/src/deep/", True),
        ("/src/t1.txt", False),
    ]
    assert paths(ws.backend.glob("*.py").matches) == ["/a.py", "/src/b.py"]
    assert paths(ws.backend.glob("/t[0-9].txt", "/src").matches) == ["/src/t1.txt"]
    assert ws.backend.glob("../*").error


def test_reading_gives_raw_text_from_a_zero_based_offset(ws):
    assert ws.backend.read("/a.py").file_data["content"] == "x = f(1)\n\ty\n"
    first = ws.backend.read("/a.py", -5, 1)
    assert (first.start_line, first.end_line, first.next_offset, first.total_lines) == (1, 1, 1, 2)
    assert ws.backend.read("/a.py", 1).file_data["content"] == "\ty\n"
    assert ws.backend.read("/a.py", limit=0).no_lines_requested
    assert ws.backend.read("/empty").file_data["content"] == ""
    assert "2 lines" in ws.backend.read("/a.py", 9).error
    assert "policy" in ws.backend.read("/.env").error
    long = "top\n" + "\u00e9" * 60_000 + "\n" + "row\n" * 9000
    ws.put("long", long)
    assert ws.backend.read("/long", limit=20_000).file_data["content"] == long
    assert ws.backend.read("/long", 1, 1).file_data["content"] == "\u00e9" * 60_000 + "\n"


def test_grep_is_literal(ws):
    found = ws.backend.grep("f(1)")
    assert found.matches[0] == {"path": "/a.py", "line": 1, "text": "x = f(1)"}
    assert paths(found.matches) == ["/a.py", "/src/b.py", "/src/deep/odd:7:name", "/src/t1.txt"]
    assert ws.backend.grep("f.1").matches == []
    assert paths(ws.backend.grep("f(", "/src", "t[0-5].txt").matches) == ["/src/t1.txt"]
    assert paths(ws.backend.grep("f(", "./src", "deep/*").matches) == ["/src/deep/odd:7:name"]
    assert [ws.backend.grep("f(", max_count=count).truncated for count in (3, 4)] == [True, False]


async def test_changes_are_tool_calls_and_each_one_is_new(ws):
    assert (await ws.backend.awrite("/n", "END")).path == "/n"
    assert [ws.backend.edit("/n", "END", "+END").occurrences for _ in range(2)] == [1, 1]
    assert "line 1" in ws.backend.edit("/n", "+", "-").error
    assert [ws.backend.delete(path).error is None for path in ("/src", "/empty", "/absent")] == [True, True, False]
    assert [each.error for each in ws.backend.upload_files([("/bin", b"\0"), ("/.env", b"")])] == [
        None,
        "permission_denied",
    ]
    assert [(each.content, each.error) for each in ws.backend.download_files(["/bin", "/no"])] == [
        (b"\0", None),
        (None, "file_not_found"),
    ]
    assert {(row["session_id"], row["turn_id"]) for row in ws.audit(key_id=ws.agent.id)} == {("s", "t")}
    assert ws.files() == {".env": b"f(1)", "a.py": FILES["a.py"].encode(), "bin": b"\0", "n": b"++END"}


def test_text_is_transferred_with_an_agents_key_too(ws, server):
    with Toolkeep(server.url, ws.new_key().token) as client:
        backend = ToolkeepBackend(client, "main", session_id="s")
        files = [("/ended", b"a\n\nb\n"), ("/open", "\u00e9\nb".encode()), ("/bin", b"\xff")]
        assert [each.error for each in backend.upload_files(files)] == [None, None, "permission_denied"]
        downloads = backend.download_files([path for path, _ in files])
    assert [each.content or each.error for each in downloads] == [files[0][1], files[1][1], "file_not_found"]
    assert len(ws.audit(type="request")) == 1


def test_a_held_change_is_never_reported_as_made(ws, server):
    ws.set_policy(approval=[{"paths": ["n"]}])
    with Toolkeep(server.url, ws.agent.token) as client:
        impatient = ToolkeepBackend(client, "main", session_id="s", wait_seconds=0)
        assert "must approve" in impatient.write("/n", "new").error
        assert [each.error for each in impatient.upload_files([("/n", b"new"), ("/free", b"\0")])] == ["pending", None]
    assert "n" not in ws.files()
    with ThreadPoolExecutor() as pool:
        written = pool.submit(ws.backend.write, "/n", "newer")
        eventually(lambda: len(ws.admin.items("/v1/approvals")) == 2)
        ws.admin.ok("POST", f"/v1/approvals/{ws.admin.items('/v1/approvals')[0]['id']}", {"decision": "approve"})
        assert written.result().path == "/n"
    assert ws.get("n") == b"newer"


def test_a_file_that_is_out_of_reach_for_now_is_not_reported_as_missing(ws):
    ws.admin.ok("POST", "/v1/workspaces/main/leases", {"session_id": "other", "access": "write"})
    with pytest.raises(ApiError, match="workspace_locked"):
        ws.backend.download_files(["/a.py"])


def test_a_listed_path_in_a_folder_named_workspace_names_the_same_file(ws):
    ws.put("workspace/a.py", "inner\n")
    assert "/workspace/workspace/" in paths(ws.backend.ls("/workspace").entries)
    [path] = paths(ws.backend.ls("/workspace/workspace/").entries)
    assert paths(ws.backend.grep("inner", "/workspace/workspace", "*.py").matches) == [path]
    assert ws.backend.read(path).file_data["content"] == "inner\n"
    assert [each.content for each in ws.backend.download_files([path, "/workspace/src/b.py"])] == [
        b"inner\n",
        b"f(1)\n",
    ]
    assert not ws.backend.delete("/workspace/workspace").error
    assert "a.py" in ws.files() and "workspace/a.py" not in ws.files()


@pytest.mark.parametrize("defaults", [{"output_mode": "count"}, {"context": 1}, {"case_insensitive": True}])
def test_grep_does_not_depend_on_the_workspaces_defaults(ws, defaults):
    ws.put("upper", "F(1)\n")
    found = ws.backend.grep("f(1)")
    ws.set_policy(tool_preferences={"grep": {"arguments": defaults}})
    assert ws.backend.grep("f(1)") == found

"""`path` with `status=error` finds every refused attempt on a path, whichever way it came."""

import json

import pytest

from tests.api.test_archives import zip_of
from tests.support.erasure import erase, verified
from tests.support.spaces import MAIN, as_calls, file_url

READ = ("read_file", {"path": ".env"})
PATCH = "*** Begin Patch\n*** Delete File: missing.txt\n*** Update File: a.txt\n*** Move to: ./.env\n*** End Patch"


@pytest.fixture
def ws(any_space):
    tools = ["apply_patch", "program", "bash"]
    return any_space({".env": "A=1\n", "a.txt": "a\n"}, deny_paths=[".env"], extra_tools=tools)


def refusals(ws, path=".env"):
    return ws.audit(path=path, status="error")


def mcp_read(bearer):
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": READ[0], "arguments": READ[1]}}
    return bearer.send("POST", f"{MAIN}/mcp", message, {"Accept": "application/json, text/event-stream"})


def test_calls_of_any_shape_and_spelling(ws):
    spellings = [".env", "./.env", "/.env", "/workspace/.env", "src/../.env", "../.env", "~/.env", ".\\.env", ".env/"]
    calls = [
        *(("read_file", {"path": each}) for each in spellings),
        ("read_file", {"filePath": ".env", "limit": "many"}),
        ("read_file", '{"path": ".env", "offs'),
        ("read_file", "{'path': '.env', 'nonsense': 1}"),
        ("read_file", json.dumps(json.dumps({"path": ".env", "nonsense": 1}))),
        ("read_files", {"paths": ["a.txt", ".env"]}),
        ("multi_edit", {"path": ".env", "edits": 7}),
        ("move_file", {"source": "missing.txt", "to": ".env"}),
        ("list_files", {"prefix": ".env"}),
        ("apply_patch", {"input": PATCH}),
        ("apply_patch", {"input": PATCH.removesuffix("*** End Patch")}),
    ]
    results = ws.batch(as_calls(*calls))
    ws.call("write_file", {"path": "../b.txt", "content": '{"path": ".env"}'})  # Content is no attempt.
    assert {row["id"] for row in refusals(ws)} == {result["audit_id"] for result in results}


def test_requests_that_are_refused_whole(ws):
    revoked, auditor = ws.new_key(), ws.new_key(scopes=["audit"])
    ws.operator.ok("DELETE", f"{ws.home}/keys/{revoked.id}")
    ids = {"session_id": "s", "turn_id": "t"}
    function = {"name": "read_file", "arguments": '{"path": "/workspace/.env"}'}
    bodies = [
        {"calls": as_calls(READ)},
        {"format": "openai-chat", "calls": [{"id": "c", "type": "function", "function": function}]},
        {
            "format": "text",
            "text": "<tool_call><function=read_file><parameter=path>.env</parameter></function></tool_call>",
        },
        {"calls": as_calls(("bash", {"command": "cat ./.env | head"}))},
    ]
    responses = []
    for bearer in (revoked, auditor):
        responses += [bearer.send("POST", f"{MAIN}/calls", ids | body) for body in bodies]
        responses += [mcp_read(bearer), bearer.send("GET", file_url(".env"))]
        responses += [bearer.send("GET", f"{MAIN}/archive", prefix=".env")]
        responses += [bearer.send("POST", f"{MAIN}/links", {"path": ".env"})]
    ws.set_tenant(limits={"calls_per_second": 0.001})
    ws.batch(as_calls(("list_files", {})))
    responses += [ws.agent.send("POST", f"{MAIN}/calls", ids | bodies[0]), mcp_read(ws.agent)]
    assert [each.status_code for each in responses] == [401] * 8 + [403] * 8 + [429] * 2
    assert [row["type"] for row in refusals(ws)] == ["request"] * len(responses)
    verified(ws)


def test_file_routes_and_links(any_space):
    ws = any_space({".env": "A=1\n"}, key={"scopes": ["call", "files"]})
    link = ws.agent.ok("POST", f"{MAIN}/links", {"path": ".env"})["url"]
    ws.set_policy(deny_paths=[".env"])
    responses = [ws.agent.send(method, file_url(".env")) for method in ("GET", "HEAD", "PUT", "DELETE")]
    responses += [
        ws.agent.send("GET", f"{MAIN}/versions/.env"),
        ws.agent.send("POST", f"{MAIN}/links", {"path": ".env"}),
    ]
    responses += [ws.agent.server.http.request(method, link) for method in ("GET", "DELETE")]
    assert all(each.is_client_error for each in responses)
    assert mcp_read(ws.agent).json()["result"]["isError"]
    assert len(refusals(ws)) == len(responses) + 1


def test_archives_quotas_leases_and_budgets(any_space):
    ws = any_space(
        key={"scopes": ["call", "files"]},
        quota={"max_files": 1},
        read_only_paths=["locked"],
        extra_tools=["apply_patch"],
    )
    for files in ({"locked": b"1", "later": b"2"}, {"one": b"1", "later": b"2"}):
        assert ws.agent.send("POST", f"{MAIN}/archive", zip_of(*files.items())).is_client_error
    assert [row["error"]["code"] for row in refusals(ws, "later")] == ["path_not_allowed", "quota_exceeded"]
    lease = ws.agent.ok("POST", f"{MAIN}/leases", {"session_id": "other", "access": "write"})
    ws.call("apply_patch", {"input": PATCH})
    ws.agent.ok("DELETE", f"{MAIN}/leases/{lease['id']}")
    ws.set_policy(max_calls_per_session=1)
    ws.batch(as_calls(("list_files", {}), ("apply_patch", {"input": PATCH})), session="spent")
    assert [row["error"]["code"] for row in refusals(ws)] == ["workspace_locked", "budget_exhausted"]


def test_a_programs_reads_caught_or_not(ws):
    read = "await read_text('/workspace/.e' + 'nv')"
    caught = ws.call("program", {"code": f"try:\n    {read}\nexcept Exception:\n    pass"})
    uncaught = ws.call("program", {"code": read})
    assert (caught["status"], uncaught["status"]) == ("ok", "error")
    rows = [(row["parent_id"], row["error"]["code"]) for row in refusals(ws) if row["tool"] == "read_text"]
    assert rows == [(each["audit_id"], "path_not_allowed") for each in (caught, uncaught)]
    verified(ws)


@pytest.mark.usefixtures("sandbox_programs")
def test_a_shells_attempts(ws):
    for command in ("cat .env 2>/dev/null", 'a=.e; cat "${a}nv"', "cd /workspace; python -c \"open('.en' + 'v')\""):
        result = ws.call("bash", {"command": command})
        assert (refusals(ws)[-1]["tool"], refusals(ws)[-1]["parent_id"]) == ("shell.read", result["audit_id"])
    written = ws.call("bash", {"command": 'a=.e; echo 1 > "${a}nv"; echo 2 > "b${a}"'})
    assert refusals(ws)[-1]["id"] == refusals(ws, "b.e")[-1]["id"] == written["audit_id"]
    ws.call("bash", {"command": "cat a.txt missing.txt /tmp/.env"})
    assert len(refusals(ws)) == 4


def test_a_scripts_words_go_with_its_content(ws):
    refused = ("no_such_shell", {"command": "grep jo.smith notes.txt", "path": "kept.txt"})
    ws.person("jo").call(*refused)
    assert len(refusals(ws, "jo.smith")) == 1
    erase(ws, subject="jo")
    ws.set_tenant(audit_payloads="hash")
    ws.call(*refused)
    assert (len(refusals(ws, "jo.smith")), len(refusals(ws, "kept.txt"))) == (0, 2)
    verified(ws)

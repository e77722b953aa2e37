import time
from datetime import UTC, datetime, timedelta

import jwt
import pytest

from tests.support.spaces import MAIN, Bearer, Space, as_calls, file_url

TOKENS = "/v1/tokens"
ALL = ["call", "files", "audit", "review"]
READ = {"session_id": "s", "turn_id": "t", "calls": as_calls(("read_file", {"path": "a.md"}))}


@pytest.fixture
def ws(server):
    return Space(server, files={"a.md": "one\n"}, key={"scopes": ALL})


def seconds_left(made):
    return (datetime.fromisoformat(made["expires_at"]) - datetime.now(UTC)).total_seconds()


def test_a_token_calls_and_the_log_names_its_subject_and_labels(ws):
    ann = ws.person("ann", labels={"plan": "gold"})
    ann.call("write_file", {"path": "b.md", "content": "x"}, labels={"plan": "free", "app": "chat"})
    ann.agent.ok("PUT", file_url("c.md"), b"x")
    ws.data("read_file", path="a.md")

    rows = ws.audit(subject="ann")
    assert [(row["tool"], row["subject"], row["key_id"]) for row in rows] == [
        ("write_file", "ann", ws.agent.id),
        ("file.put", "ann", ws.agent.id),
    ]
    assert [row["labels"] for row in rows] == [{"plan": "gold", "app": "chat"}, {"plan": "gold"}]
    assert ws.audit(tool="read_file")[0]["subject"] is None
    (made,) = ws.audit(tool="token.create")
    assert ann.agent.token not in ws.admin.send("GET", f"/v1/audit/{made['id']}").text


def test_it_lasts_an_hour_and_at_most_a_day_or_as_long_as_its_key(ws):
    assert 3500 < seconds_left(ws.agent.ok("POST", TOKENS, {"subject": "ann"})) <= 3600.01
    assert 86_300 < seconds_left(ws.agent.ok("POST", TOKENS, {"subject": "ann", "ttl_seconds": 86_400})) <= 86_400.01
    brief = ws.new_key(expires_at=(datetime.now(UTC) + timedelta(minutes=5)).isoformat())
    assert 200 < seconds_left(brief.ok("POST", TOKENS, {"subject": "ann"})) <= 300


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"ttl_seconds": 86_401}, "ttl_seconds"),
        ({"ttl_seconds": 0}, "ttl_seconds"),
        ({"subject": ""}, "subject"),
        ({"subject": "a\0"}, "subject"),
        ({"subject": 7}, "subject"),
        ({"scopes": ["manage"]}, "never has manage"),
        ({"scopes": ["call", "audit"]}, "lacks audit"),
        ({"workspaces": ["other"]}, "no workspace other"),
        ({"workspaces": ["main", "missing"]}, "no workspace missing"),
        ({"policy": {"read_only": False}}, "policy.read_only"),
        ({"policy": {"max_result_bytes": 5000}}, "policy.max_result_bytes"),
        ({"policy": {"allowed_tools": ["read_file", "grep"]}}, "policy.allowed_tools"),
        ({"policy": {"excluded_tools": ["raed_file"]}}, "raed_file"),
        ({"policy": {"skill_paths": ["skills"]}}, "workspace only"),
        ({"policy": {"deny_paths": [f"{n}{'x' * 100}" for n in range(100)]}}, "fit in a header"),
    ],
)
def test_a_token_that_would_not_narrow_its_key_is_refused(ws, body, cause):
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "other"})
    policy = {"read_only": True, "max_result_bytes": 4000, "allowed_tools": ["read_file", "glob"]}
    key = ws.new_key(workspaces=["main"], policy=policy)
    assert cause in key.refused(422, "invalid_request", "POST", TOKENS, {"subject": "ann", **body})


def test_it_narrows_scopes_workspaces_and_policy(ws):
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "other"})
    ann = ws.person("ann", scopes=["call"], workspaces=["main"], policy={"read_only": True})
    assert "write_file" not in ann.tool_names()
    ann.agent.refused(403, "missing_scope", "GET", file_url("a.md"))
    ann.agent.refused(404, "workspace_not_found", "POST", "/v1/workspaces/other/calls", READ)
    ws.person("bob").agent.ok("POST", "/v1/workspaces/other/calls", READ)


def test_it_is_for_the_workspace_that_has_the_name_when_it_is_made(ws):
    old = ws.person("ann", workspaces=["main"])
    ws.operator.ok("DELETE", f"{ws.home}/workspaces/main")
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "main"})
    old.agent.refused(404, "workspace_not_found", "POST", f"{MAIN}/calls", READ)
    ws.person("ann", workspaces=["main"]).data("list_files")


def test_only_a_key_makes_one(ws):
    ann = ws.via(agent=ws.new_key(scopes=[*ALL, "manage"])).person("ann")
    ann.agent.refused(403, "missing_scope", "POST", TOKENS, {"subject": "ann"})
    ws.admin.refused(403, "missing_scope", "POST", TOKENS, {"subject": "ann"})


def test_it_ends_at_its_time_even_while_remembered(ws):
    ann = ws.person("ann", ttl_seconds=1.5)
    ends = time.monotonic() + 1.5
    ann.data("read_file", path="a.md")
    link = ann.agent.ok("POST", f"{MAIN}/links", {"path": "a.md"})
    assert ws.agent.server.http.get(link["url"]).content == b"one\n"
    time.sleep(max(0, ends - time.monotonic()))
    assert "expired" in ann.agent.refused(401, "unauthenticated", "POST", f"{MAIN}/calls", READ)
    assert ws.agent.server.http.get(link["url"]).json()["code"] == "link_expired"
    assert [row["status"] for row in ws.audit(subject="ann", type="request")] == ["error", "error"]


def test_it_ends_with_its_key_on_every_replica(ws, replica):
    ann, bob = ws.person("ann").via(replica), ws.person("bob").via(replica)
    ann.data("read_file", path="a.md")
    ws.via(replica).person("cy")
    ws.operator.ok("DELETE", f"{ws.home}/keys/{ws.agent.id}")
    for each in (bob, ann):
        each.agent.refused(401, "unauthenticated", "POST", f"{MAIN}/calls", READ)
    ws.via(replica).agent.refused(401, "unauthenticated", "POST", TOKENS, {"subject": "cy"})


def test_a_change_of_policy_keeps_the_tokens_narrowing(ws):
    ann = ws.person("ann", policy={"deny_paths": ["a.md"]})
    ann.error("path_not_allowed", "read_file", path="a.md")
    ws.set_policy(loose_edits=True)
    ann.error("path_not_allowed", "read_file", path="a.md")
    ws.set_policy(deny_paths=["b.md"])
    ws.person("bob").error("path_not_allowed", "read_file", path="b.md")


def test_an_altered_or_unsigned_token_is_unknown(ws, server):
    token = ws.person("ann").agent.token
    head, _, signature = token.split(".")
    claims = jwt.decode(token, options={"verify_signature": False}) | {"sub": "bob"}
    other_key = jwt.encode(claims, "k" * 32, "HS256")
    altered = f"{head}.{other_key.split('.')[1]}.{signature}"
    for text in (altered, other_key, jwt.encode(claims, None, "none"), token[:-5], "eyJ", "eyJ.."):
        Bearer(server, text).refused(401, "unauthenticated", "POST", f"{MAIN}/calls", READ)


def test_a_pinned_session_is_the_only_one(ws):
    ann = ws.person("ann", session_id="chat-1")
    ann.agent.refused(403, "wrong_session", "POST", f"{MAIN}/calls", READ)
    unnamed = {"turn_id": "t", "calls": READ["calls"]}
    ann.agent.ok("POST", f"{MAIN}/calls", unnamed)
    assert ws.audit(tool="read_file")[0]["session_id"] == "chat-1"
    assert "session_id" in ws.agent.refused(422, "invalid_request", "POST", f"{MAIN}/calls", unnamed)


def test_a_link_keeps_the_tokens_subject_and_policy(ws):
    ann = ws.person("ann", policy={"max_file_bytes": 3})
    url = ann.agent.ok("POST", f"{MAIN}/links", {"path": "up.txt", "method": "PUT"})["url"]
    http = ws.agent.server.http
    assert http.put(url, content=b"toolong").json()["code"] == "file_too_large"
    assert http.put(url, content=b"ok").status_code == 201
    assert [row["subject"] for row in ws.audit(tool="file.put", path="up.txt")] == ["ann", "ann"]

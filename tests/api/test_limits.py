import json
import socket

import pytest

from tests.support.postgres import new_database
from tests.support.servers import SECRETS, ServerProcess
from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN, Space, file_url

CALLS = f"{MAIN}/calls"
BODY = {"session_id": "s", "turn_id": "t", "calls": []}


def nested(levels):
    """A request that nests this deep in all."""
    arguments = b'{"a":' * (levels - 3) + b"1" + b"}" * (levels - 3)
    return b'{"session_id": "s", "turn_id": "t", "calls": [{"name": "x", "arguments": %s}]}' % arguments


REFUSED = {
    "body": (b" " * (16 * 2**20 + 1), 413, "body_too_large", "16777216 (TOOLKEEP_MAX_BODY_BYTES)"),
    "nesting": (nested(65), 422, "body_too_complex", "64 (TOOLKEEP_MAX_JSON_DEPTH)"),
    "deep nesting": (nested(200_000), 422, "body_too_complex", "64 (TOOLKEEP_MAX_JSON_DEPTH)"),
    "calls": (BODY | {"calls": [{"name": "x"}] * 129}, 422, "batch_too_large", "128 (TOOLKEEP_MAX_BATCH_CALLS)"),
    "session": (BODY | {"session_id": "s" * 201}, 422, "invalid_request", "200 (TOOLKEEP_MAX_ID_LENGTH)"),
    "turn": (BODY | {"turn_id": "t" * 201}, 422, "invalid_request", "turn_id"),
    "call ID": (BODY | {"calls": [{"id": "c" * 201}]}, 422, "invalid_request", "calls[0].id"),
    "no body": (b"", 422, "invalid_request", "JSON object"),
    "array": (b"[]", 422, "invalid_request", "JSON object"),
    "broken JSON": (b'{"a": ', 422, "invalid_json", "line 1"),
    "not UTF-8": (b'{"session_id": "\xff"}', 422, "invalid_json", "utf-8"),
    "huge number": (b'{"a": ' + b"9" * 5000 + b"}", 422, "invalid_request", "finite"),
    "no turn": ({"session_id": "s", "calls": []}, 422, "invalid_request", "turn_id"),
    "unknown field": (BODY | {"dryrun": True}, 422, "invalid_request", "dryrun"),
    "unknown call field": (BODY | {"calls": [{"name": "x", "args": {}}]}, 422, "invalid_request", "calls[0].args"),
    "odd call field": (BODY | {"calls": [{"\ud800": 1}]}, 422, "invalid_request", "calls[0]"),
    "repeated field": (b'{"dry_run": true, "dry_run": false}', 422, "invalid_request", "twice"),
    "NUL": (BODY | {"session_id": "a\0"}, 422, "invalid_request", "session_id"),
    "surrogate": (BODY | {"labels": {"a": "\ud800"}}, 422, "invalid_request", "labels.a"),
    "label name": (BODY | {"labels": {"a:b": "c"}}, 422, "invalid_request", "labels"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_request_is_refused_with_its_cause_and_recorded(any_space, name):
    body, status, code, says = REFUSED[name]
    ws = any_space()
    assert says in ws.agent.refused(status, code, "POST", CALLS, body)
    [row] = ws.audit(key_id=ws.agent.id)
    assert (row["type"], row["tool"], row["error"]["code"]) == (
        "request",
        "POST /v1/workspaces/{workspace}/calls",
        code,
    )


def test_a_request_at_each_limit_is_served(any_space):
    ws = any_space()
    longest = "\U0001f600" * 200
    calls = [{"id": longest, "name": "write_file", "arguments": {"path": "p" * 1024, "content": ""}}]
    results = ws.batch(calls + [{"name": "list_files"}] * 127, session=longest, turn=longest)
    assert [result["status"] for result in results] == ["ok"] * 128
    ws.agent.ok("POST", CALLS, nested(64))
    assert ws.put("big", b"x" * 32 * 2**20)["size"] == 32 * 2**20


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_body_as_windows_saves_it(any_space, encoding):
    assert any_space().agent.ok("POST", CALLS, json.dumps(BODY).encode(encoding))["results"] == []


@pytest.mark.parametrize(
    ("route", "setting"),
    [(f"PUT {file_url('f')}", b"33554432 (TOOLKEEP_MAX_UPLOAD_BYTES)"), (f"POST {MAIN}/archive", b"MAX_ARCHIVE_BYTES")],
)
def test_an_upload_that_announces_too_much_is_refused_before_it_is_sent(any_space, server, route, setting):
    headers = "".join(f"{name}: {value}\r\n" for name, value in any_space().admin.headers.items())
    with socket.create_connection(("127.0.0.1", server.http.base_url.port), timeout=10) as connection:
        connection.sendall(
            f"{route} HTTP/1.1\r\nHost: x\r\n{headers}Connection: close\r\nContent-Length: {2**40}\r\n\r\n".encode()
        )
        answer = connection.makefile("rb").read()
    assert answer.startswith(b"HTTP/1.1 413")
    assert setting in answer


@pytest.mark.parametrize(
    ("url", "status", "code"),
    [
        ("/nowhere", 404, "not_found"),
        (CALLS, 405, "method_not_allowed"),
        ("/v1/workspaces/a%00b/tools", 404, "workspace_not_found"),
        ("/v1/admin/tenants/a%00b/keys", 404, "tenant_not_found"),
        ("/v1/audit/not-an-id", 404, "audit_row_not_found"),
        *((f"{route}?cursor=%00x", 422, "invalid_cursor") for route in ("/v1/audit", "/v1/audit/feed", "/v1/sessions")),
        *((f"{route}?cursor=\u00e9", 422, "invalid_cursor") for route in (f"{MAIN}/files", "/v1/admin/tenants")),
        *(
            (f"/v1/audit?{query}", 422, "invalid_request")
            for query in ("limit=0", "limit=1001", "sesion_id=s", "tool=%00")
        ),
        *((f"/v1/audit?{query}", 422, "invalid_request") for query in ("since=soon", "label=x", "key_id=1")),
        (f"{file_url('f')}?dry_run=true", 422, "invalid_request"),
    ],
)
def test_a_bad_url_gets_a_problem_document(any_space, url, status, code):
    any_space().admin.refused(status, code, "GET", url)


@pytest.mark.slow
def test_limits_are_settings(cluster):
    limits = {"MAX_BODY_BYTES": 2000, "MAX_ARCHIVE_BYTES": 100, "MAX_ARCHIVE_FILES": 3, "MAX_LISTED_EFFECTS": 2}
    limits |= {"DEFAULT_QUOTA_FILES": 3, "DATABASE_URL": new_database(cluster)}
    with ServerProcess(SECRETS | {f"TOOLKEEP_{name}": value for name, value in limits.items()}) as server:
        ws = Space(server)
        endless = server.http.post(CALLS, headers=ws.agent.headers, content=iter([b" " * 1000] * 3))
        assert endless.json()["code"] == "body_too_large"
        for files, says in (({"a": b"x" * 60, "b": b"y" * 60}, "bytes, 100"), (dict.fromkeys("abcd", b""), "files, 3")):
            assert says in ws.admin.refused(413, "archive_too_large", "POST", f"{MAIN}/archive", tar_of(files))
        ws.admin.ok("POST", f"{MAIN}/archive", tar_of(dict.fromkeys("abc", b"")))
        [row] = ws.audit(path="c")
        assert (len(row["effects"]), row["effects_total"]) == (2, 3)
        ws.error("quota_exceeded", "write_file", path="d", content="")
        without_bucket = {"name": "w", "backend": "s3"}
        assert "TOOLKEEP_S3_BUCKET" in ws.operator.refused(
            422, "invalid_request", "POST", f"{ws.home}/workspaces", without_bucket
        )

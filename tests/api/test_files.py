from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.postgres import sql, tenant_id
from tests.support.spaces import MAIN, Space, file_url

FILES_KEY = {"scopes": ["files", "call"]}


@pytest.mark.parametrize("path", ["a.bin", "dir/sp ace/100%_#?&+.txt", '\u65e5\u672c\u8a9e/"<b>";.html', "%2e%2e/%2F"])
def test_bytes_and_names_survive_a_round_trip(space, replica, path):
    ws, data = space(), bytes(range(256)) * 3
    created = ws.admin.send("PUT", file_url(path), data)
    assert (created.status_code, created.json()["path"], created.json()["version"]) == (201, path, 1)
    response = ws.via(replica).admin.send("GET", file_url(path))
    assert (response.content, response.headers["ETag"]) == (data, created.headers["ETag"])
    assert response.headers["Content-Disposition"].startswith("attachment; filename*=UTF-8''")
    assert response.headers["X-Content-Type-Options"] == "nosniff"
    assert ws.admin.items(f"{MAIN}/files") == [created.json()]
    assert ws.admin.send("DELETE", file_url(path)).status_code == 204
    ws.admin.refused(404, "file_not_found", "GET", file_url(path))
    assert ws.put(path, data)["version"] == 3


@pytest.mark.parametrize("tail", ["", "a/", "a%0A", "a%00", "x/%2E%2E/a", "a%5Cb", "a%FF", "a" * 1025])
def test_a_bad_path_is_refused(any_space, tail):
    ws = any_space({"a": "kept"})
    for verb in ("GET", "PUT", "DELETE"):
        ws.admin.refused(422, "invalid_path", verb, f"{MAIN}/files/{tail}", b"x" if verb == "PUT" else None)
    assert ws.files() == {"a": b"kept"}


def test_the_content_type_is_the_one_sent_unless_that_is_a_clients_default(any_space):
    ws = any_space()
    for sent, stored in (("text/csv", "text/csv"), ("application/x-www-form-urlencoded", "application/json")):
        ws.admin.ok("PUT", file_url("a.json"), b"{}", {"Content-Type": sent})
        assert ws.admin.send("GET", file_url("a.json")).headers["Content-Type"] == stored


def test_a_listing_pages_within_a_folder(any_space):
    ws = any_space(dict.fromkeys(["d/1", "d/2", "d/e/3", "d2/4"], ""))
    assert [item["path"] for item in ws.admin.items(f"{MAIN}/files", limit=2, prefix="d")] == ["d/1", "d/2", "d/e/3"]
    assert ws.admin.ok("GET", f"{MAIN}/files", limit=4)["next_cursor"] is None


def test_conditional_requests(space):
    ws, url = space(), file_url("f")
    ws.admin.refused(412, "precondition_failed", "PUT", url, b"", {"If-Match": "*"})
    first = ws.admin.ok("PUT", url, b"1", {"If-None-Match": "*"})["etag"]
    ws.admin.refused(412, "precondition_failed", "PUT", url, b"2", {"If-None-Match": "*"})
    assert ws.admin.send("GET", url, None, {"If-None-Match": f'"x", W/{first}'}).status_code == 304
    assert ws.admin.send("PUT", url, b"2", {"If-Match": first}).status_code == 200
    for verb in ("GET", "PUT", "DELETE"):
        ws.admin.refused(412, "precondition_failed", verb, url, None, {"If-Match": first})
    assert ws.admin.send("GET", url, None, {"If-None-Match": first}).content == b"2"


def test_of_several_writers_with_one_etag_exactly_one_wins(space, replica):
    ws = space()
    condition = {"If-Match": ws.put("f", "start")["etag"]}
    writers = list(enumerate([ws.admin, ws.via(replica).admin] * 4))
    with ThreadPoolExecutor(8) as pool:
        statuses = list(
            pool.map(lambda w: w[1].send("PUT", file_url("f"), b"%d" % w[0], condition).status_code, writers)
        )
    assert sorted(statuses) == [200] + [412] * 7
    assert ws.get("f") == b"%d" % statuses.index(200)


def test_a_key_is_bound_by_the_policy_and_the_operator_only_by_the_quota(space):
    ws = space(key=FILES_KEY, quota={"max_bytes": 20}, max_file_bytes=2, hide_hidden_paths=True)
    ws.agent.refused(413, "file_too_large", "PUT", file_url("f"), b"123")
    ws.set_policy(read_only=True)
    ws.put(".env", "0123456789")
    ws.put("f", "0123456789")
    for verb in ("PUT", "DELETE"):
        ws.agent.refused(403, "path_not_allowed", verb, file_url("f"))
    ws.admin.refused(413, "quota_exceeded", "PUT", file_url("g"), b"x")
    ws.admin.refused(409, "path_conflict", "PUT", file_url("f/g"), b"")


def test_a_download_or_an_etag_counts_as_having_read(any_space):
    ws = any_space({"f": "1"}, key=FILES_KEY, require_read_before_write=True)
    session = {"Toolkeep-Session-Id": "s"}
    ws.agent.refused(409, "file_changed", "PUT", file_url("f"), b"2", session)
    ws.agent.send("GET", file_url("f"), None, session)
    etag = ws.agent.ok("PUT", file_url("f"), b"2", session)["etag"]
    ws.agent.refused(409, "file_changed", "PUT", file_url("f"), b"3", {"If-Match": "*"})
    ws.agent.ok("PUT", file_url("f"), b"3", {"If-Match": etag})


def test_every_operation_is_audited_under_its_session_and_turn(any_space):
    ws = any_space(key=FILES_KEY)
    headers = {"Toolkeep-Session-Id": "sesi\u00f3n".encode(), "Toolkeep-Turn-Id": "t"}
    for verb, url in (
        *((verb, file_url("f")) for verb in ("PUT", "GET", "DELETE", "GET")),
        *(("GET", f"{MAIN}/{part}") for part in ("files", "archive")),
    ):
        ws.agent.send(verb, url, None, headers)
    rows = ws.audit(type="file", session_id="sesi\u00f3n", turn_id="t", key_id=ws.agent.id)
    assert [(row["tool"], row["status"], row["committed"]) for row in rows] == [
        ("file.put", "ok", True),
        ("file.get", "ok", False),
        ("file.delete", "ok", True),
        ("file.get", "error", False),
        ("file.list", "ok", False),
        ("archive.export", "ok", False),
    ]


def test_an_s3_workspace_keeps_its_content_in_objects_with_anonymous_keys(server, database, s3):
    ws = Space(server, "s3", {"report.md": "same", "copy.md": "same", "empty": ""})
    ws.data("move_file", source="copy.md", destination="moved.md")
    internal = tenant_id(database, ws)
    blobs = sql(database, "SELECT content, object_id FROM blobs WHERE tenant_id = $1", internal)
    assert [blob["content"] for blob in blobs] == [None, None]
    assert s3.keys(f"{internal}/") == sorted(f"{internal}/{blob['object_id']}" for blob in blobs)

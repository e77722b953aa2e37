import os
import signal
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.postgres import new_database, sql, tenant_id
from tests.support.relay import Relay
from tests.support.servers import SECRETS, ServerProcess
from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN, Space, as_calls, error_message, file_url
from tests.support.upstreams import Hook, Site, add_hook
from tests.support.waiting import eventually
from toolkeep.embedded.postgres import EmbeddedPostgres

EDIT = {"path": "f", "old_string": "END", "new_string": "more END"}
BODY = {"session_id": "s", "turn_id": "t", "calls": as_calls(("edit_file", EDIT))}


@pytest.fixture(scope="module")
def fragile(cluster, s3):
    """A server with no cache, whose way to S3 can be cut, on a database of its own."""
    database = new_database(cluster)
    settings = {"TOOLKEEP_DATABASE_URL": database, "TOOLKEEP_BLOB_CACHE_BYTES": 0, "TOOLKEEP_S3_TIMEOUT_SECONDS": 1}
    settings["TOOLKEEP_EGRESS_ALLOW"] = "127.0.0.1/32"
    with Relay(s3.port) as relay, ServerProcess(SECRETS | s3.environment(relay.port) | settings) as server:
        server.relay, server.database = relay, database
        yield server


@pytest.mark.parametrize("mode", ["down", "stalled"])
def test_without_s3_its_workspaces_fail_cleanly_and_the_others_go_on(fragile, mode):
    ws, other = Space(fragile, "s3", {"f": "END"}), Space(fragile, "postgres", {"f": "END"})
    write = ("write_file", {"path": "new", "content": "x"})
    fragile.relay.mode = mode
    try:
        error_message(ws.call(*write, turn="t"), "storage_unavailable")
        if mode == "down":
            for result in ws.batch(as_calls(("read_file", {"path": "f"}), ("grep", {"pattern": "E"}))):
                error_message(result, "storage_unavailable")
            ws.admin.refused(503, "storage_unavailable", "GET", f"{MAIN}/archive")
            ws.admin.refused(503, "storage_unavailable", "POST", f"{MAIN}/archive", tar_of({"a": b"a"}))
        assert ws.data("glob", pattern="*")["paths"] == ["f"]
        other.data("edit_file", **EDIT)
        assert fragile.http.get("/readyz").status_code == 200
    finally:
        fragile.relay.mode = "open"
    again = ws.call(*write, turn="t")
    assert (again["status"], again["replayed"]) == ("ok", False)
    assert ws.files() == {"f": b"END", "new": b"x"}
    assert ws.audit(error_kind="transient")[0]["tool"] == "write_file"


def test_a_call_that_runs_again_holds_no_lock_while_it_waits_for_s3(fragile):
    ws = Space(fragile, "s3", {"f": "END", "other": "x"})
    locks = "SELECT FROM workspaces WHERE tenant_id = $1 FOR NO KEY UPDATE NOWAIT"
    uploads = []

    def before_request(data):
        """Each of the edit's first uploads finds the workspace free, and another writer gets in before its commit."""
        if data.startswith(b"PUT ") and str(owner).encode() in data and len(uploads) < 2:
            uploads.append(sql(fragile.database, locks, owner))
            fragile.relay.before_request = None
            ws.put("f", f"{len(uploads)} END")
            fragile.relay.before_request = before_request

    owner = tenant_id(fragile.database, ws)
    fragile.relay.before_request = before_request
    try:
        ws.data("edit_file", **EDIT)
    finally:
        fragile.relay.before_request = None
    assert (ws.get("f"), list(map(len, uploads))) == (b"2 more END", [1, 1])


def test_a_large_remote_result_is_kept_when_the_bucket_will_not_take_it(fragile):
    ws, answer = Space(fragile, "s3"), {"text": "word " * 8000}
    with Site() as site:
        add_hook(ws, hook := Hook(site, (200, {}, {"data": answer})))
        fragile.relay.mode = "down"
        try:
            first, again = (ws.call("crm__act", {}, turn="t") for _ in range(2))
        finally:
            fragile.relay.mode = "open"
    assert (first["data"], again, len(hook.calls)) == (answer, first | {"replayed": True}, 1)
    assert [row["status"] for row in ws.audit(tool="crm__act")] == ["pending", "ok", "ok"]


def test_an_object_that_was_altered_is_never_served(fragile, s3):
    ws = Space(fragile, "s3", {"f": "genuine"})
    [key] = s3.keys(f"{tenant_id(fragile.database, ws)}/")
    s3.client.put_object(Bucket=s3.bucket, Key=key, Body=b"altered")
    ws.error("storage_unavailable", "read_file", path="f")


def test_if_the_audit_row_cannot_be_written_there_is_no_result_and_no_change(fragile):
    ws = Space(fragile, "postgres", {"f": "END"})
    full = "BEGIN RAISE EXCEPTION 'no space left' USING ERRCODE = 'disk_full'; END"
    sql(fragile.database, f"CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS $$ {full} $$")
    sql(fragile.database, "CREATE TRIGGER full_disk BEFORE INSERT ON audit_events EXECUTE FUNCTION full_disk()")
    try:
        for body in (BODY, BODY | {"calls": as_calls(("read_file", {"path": "f"}))}):
            ws.agent.refused(503, "storage_unavailable", "POST", f"{MAIN}/calls", body)
        read = {"name": "read_file", "arguments": {"path": "f"}}
        rpc = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": read}
        ws.agent.refused(503, "storage_unavailable", "POST", f"{MAIN}/mcp", rpc, {"Content-Type": "application/json"})
        stream = ws.agent.send("POST", f"{MAIN}/calls", BODY, {"Accept": "text/event-stream"}).text
        assert [line for line in stream.splitlines() if line.startswith("event")] == ["event: start", "event: error"]
        assert '"status":503' in stream
        ws.admin.refused(503, "storage_unavailable", "GET", file_url("f"))
        ws.operator.refused(503, "storage_unavailable", "POST", f"{ws.home}/keys", {})
    finally:
        sql(fragile.database, "DROP FUNCTION full_disk CASCADE")
    assert (ws.get("f"), len(ws.operator.items(f"{ws.home}/keys"))) == (b"END", 1)
    assert ws.agent.ok("POST", f"{MAIN}/calls", BODY)["results"][0]["replayed"] is False


def test_without_postgres_callers_get_503_and_the_service_recovers_unaided():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, ExitStack() as running:
        postgres = running.enter_context(EmbeddedPostgres(Path(folder, "pg")))
        settings = {"TOOLKEEP_DATABASE_URL": postgres.url, "TOOLKEEP_DATABASE_TIMEOUT_SECONDS": 1}
        with ServerProcess(SECRETS | settings) as server:
            ws = Space(server, files={"f": "END"})

            def is_refused():
                response = ws.agent.send("POST", f"{MAIN}/calls", BODY)
                assert (response.status_code, response.json()["code"]) == (503, "storage_unavailable")
                assert response.headers["Retry-After"] == "1"

            running.close()
            is_refused()
            assert [server.http.get(probe).status_code for probe in ("/healthz", "/readyz")] == [200, 503]
            running.enter_context(postgres)
            assert server.http.get("/readyz").status_code == 200

            ours = "SELECT pid FROM pg_stat_activity WHERE application_name = 'toolkeep'"
            frozen = [row["pid"] for row in sql(postgres.url, ours)]
            for pid in frozen:
                os.kill(pid, signal.SIGSTOP)
            try:
                is_refused()
            finally:
                for pid in frozen:
                    os.kill(pid, signal.SIGCONT)

            os.kill(postgres.pid, signal.SIGKILL)
            eventually(lambda: ws.agent.send("POST", f"{MAIN}/calls", BODY).status_code == 200)
            assert (
                eventually(lambda: (got := ws.admin.send("GET", file_url("f"))).is_success and got.text) == "more END"
            )

from concurrent.futures import ThreadPoolExecutor

from tests.support.postgres import sql, tenant_id
from tests.support.spaces import file_url
from tests.support.waiting import eventually

FORK = "/v1/workspaces/fork"


def test_a_fork_copies_no_content_and_goes_its_own_way(space, backend, database, replica):
    ws = space({"a": "1", "d/b": "22"}, deny_paths=["x"], quota={"max_files": 7})
    count = ("SELECT count(*) FROM blobs WHERE tenant_id = $1", tenant_id(database, ws))
    fork = ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "fork", "from_workspace": "main"})
    assert sql(database, *count)[0][0] == 2
    assert (fork["backend"], fork["policy"]["deny_paths"], fork["quota"]["max_files"]) == (backend, ["x"], 7)
    assert fork["usage"] == {"bytes": 3, "files": 2, "history_bytes": 0}
    ws.put("a", "source")
    assert ws.admin.send("GET", file_url("a", FORK)).content == b"1"
    ws.admin.ok("PUT", file_url("new", FORK), b"fork")
    assert ws.files() == {"a": b"source", "d/b": b"22"}
    assert ws.admin.items(f"{FORK}/versions/a")[0]["audit_id"] == ws.audit(tool="workspace.create")[-1]["id"]
    ws.operator.ok("DELETE", f"{ws.home}/workspaces/main")
    eventually(lambda: sql(database, *count)[0][0] == 3)
    assert ws.via(replica).admin.send("GET", file_url("d/b", FORK)).content == b"22"
    assert ws.check("fork")["ok"]


def test_a_fork_that_cannot_be_made_says_why_and_leaves_nothing(any_space):
    ws = any_space({"a": "12345"})
    route, fork = f"{ws.home}/workspaces", {"name": "fork", "from_workspace": "main"}
    ws.operator.refused(404, "workspace_not_found", "POST", route, fork | {"from_workspace": "none"})
    assert "source's" in ws.operator.refused(422, "invalid_request", "POST", route, fork | {"backend": "s3"})
    ws.operator.refused(413, "quota_exceeded", "POST", route, fork | {"quota": {"max_bytes": 4}})
    ws.operator.refused(409, "workspace_exists", "POST", route, fork | {"name": "main"})
    ws.set_tenant(limits={"max_stored_bytes": 9})
    assert "max_stored_bytes" in ws.operator.refused(413, "quota_exceeded", "POST", route, fork)
    assert [each["name"] for each in ws.operator.items(route)] == ["main"]


def test_the_tenants_limit_counts_history_but_lets_deleting_and_undoing_through(space):
    ws = space({"a": "12345"})
    ws.set_tenant(limits={"max_stored_bytes": 10})
    ws.data("write_file", path="a", content="54321")
    assert "max_stored_bytes" in ws.error("quota_exceeded", "write_file", path="a", content="1")
    ws.data("move_file", source="a", destination="b")
    ws.data("delete_file", path="b")
    assert ws.usage() == {"bytes": 0, "files": 0, "history_bytes": 10}
    ws.undo(session_id="s")
    assert ws.files() == {"a": b"12345"}


def test_the_tenants_limit_holds_across_workspaces_and_replicas(any_space, replica):
    ws = any_space()
    ws.set_tenant(limits={"max_stored_bytes": 30})
    for number in range(8):
        ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": f"w{number}"})

    def upload(number):
        admin = (ws.via(replica) if number % 2 else ws).admin
        return admin.send("PUT", file_url("a", f"/v1/workspaces/w{number}"), b"0123456789").status_code

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(upload, range(8))) == [201] * 3 + [413] * 5


def test_a_tenants_settings_are_merged(any_space):
    ws = any_space()
    ws.set_tenant(limits={"calls_per_second": 5}, retention={"version_days": 30}, audit_payloads="hash")
    tenant = ws.set_tenant(limits={"concurrent_calls": 2}, retention=None, audit_payloads=None)
    assert tenant["limits"] == {"calls_per_second": 5, "concurrent_calls": 2, "max_stored_bytes": None}
    assert (tenant["retention"]["version_days"], tenant["audit_payloads"]) == (None, "excerpt")

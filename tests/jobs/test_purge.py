from concurrent.futures import ThreadPoolExecutor

from tests.support.postgres import sql, tenant_id
from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN, Space, file_url
from tests.support.waiting import eventually
from toolkeep.store.tables import metadata


def row_counts(database, internal):
    counts = " UNION ALL ".join(
        f"SELECT '{name}', count(*) FROM {name} WHERE tenant_id = $1" for name in metadata.tables
    )
    return {name: count for name, count in sql(database, counts, internal) if count}


def test_a_deleted_tenant_loses_access_at_once_and_leaves_one_row(space, database, s3, server, backend):
    ws, neighbour = space({"f": "same"}, require_read_before_write=True), space({"f": "same"})
    ws.admin.ok("POST", f"{MAIN}/archive", tar_of({f"n/{n}": b"%d" % (n % 5) for n in range(1200)}))
    ws.data("read_file", path="f")
    ws.data("write_file", path="f", content="second version")
    ws.operator.ok("POST", f"{ws.home}/keys", {}, {"Idempotency-Key": "k"})
    assert ws.admin.ok("POST", "/v1/audit/verify")["ok"]
    internal = tenant_id(database, ws)
    s3.client.put_object(Bucket=s3.bucket, Key=f"{internal}/left-by-a-crash", Body=b"x")

    assert ws.operator.send("DELETE", ws.home).status_code == 202
    ws.agent.refused(401, "unauthenticated", "GET", f"{MAIN}/tools")
    ws.operator.refused(404, "tenant_not_found", "GET", ws.home)
    successor = Space(server, backend, tenant=ws.tenant)
    eventually(lambda: row_counts(database, internal) == {"audit_events": 1})
    assert s3.keys(f"{internal}/") == []
    assert ws.tenant in [row["tenant"] for row in ws.operator.items("/v1/audit", tool="tenant.purge")]

    assert [row["tool"] for row in successor.audit()] == ["tenant.create", "workspace.create", "key.create"]
    assert successor.files() == {}
    ws.agent.refused(401, "unauthenticated", "GET", f"{MAIN}/tools")
    assert neighbour.files() == {"f": b"same"}


def test_a_deleted_workspace_takes_only_its_own_content_and_leaves_its_log(space, replica, database, s3, backend):
    ws = space({"shared": "in both", "own": "only here"})
    ws.data("edit_file", path="own", old_string="only", new_string="just")
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "kept", "backend": backend})
    kept = file_url("f", "/v1/workspaces/kept")
    ws.admin.ok("PUT", kept, b"in both")
    internal = tenant_id(database, ws)

    assert ws.operator.send("DELETE", f"{ws.home}/workspaces/main").status_code == 202
    ws.agent.refused(404, "workspace_not_found", "GET", f"{MAIN}/tools")
    left = ("workspaces", "files", "file_versions", "blobs")
    eventually(lambda: [row_counts(database, internal)[table] for table in left] == [1] * 4)
    eventually(lambda: len(s3.keys(f"{internal}/")) == (backend == "s3"))
    assert "call_records" not in row_counts(database, internal)
    assert ws.via(replica).admin.send("GET", kept).content == b"in both"
    assert len(ws.audit(workspace="main", tool="edit_file")) == 1


def test_a_purge_beside_writers_of_the_same_content_takes_no_files_bytes(space, replica, backend):
    ws = space()
    far = ws.via(replica)

    def race(number):
        content, doomed = f"content {number}", f"doomed-{number}"
        ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": doomed, "backend": backend})
        ws.admin.ok("PUT", file_url("f", f"/v1/workspaces/{doomed}"), content.encode())
        ws.operator.ok("DELETE", f"{ws.home}/workspaces/{doomed}")
        far.data("write_file", path=str(number), content=content)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(race, range(40)))
    assert far.files() == {str(number): b"content %d" % number for number in range(40)}

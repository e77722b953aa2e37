import io
import pickle
import re
import subprocess
import sys
import uuid
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from tests.support.source_tree import tar_of, untar
from tests.support.upstreams import Hook, Site, hook_tool
from toolkeep.client import ApiError, Unreachable

GROW = {"path": "log", "old_string": "END", "new_string": "+END"}


async def use_history(keep, tenant):
    bounds = {"limits": {"concurrent_calls": 9}, "retention": {"audit_days": 7}}
    await keep.update_tenant(tenant, **bounds)
    changed = await keep.update_tenant(tenant, retention={"version_days": 0.5}, limits=None)
    assert changed["retention"] == {"audit_days": 7, "version_days": 0.5}
    assert set(changed["limits"].values()) == {None}
    await keep.create_workspace(tenant, "template")
    odd = "a b/100%?#"
    await keep.put_file("template", odd, b"1\n")
    assert (await keep.fork_workspace(tenant, "template", "fork"))["usage"]["files"] == 1
    await keep.put_file("fork", odd, b"2\n", session_id="first", turn_id="t")
    assert [each["session_id"] for each in await keep.versions("fork", odd)] == ["first", None]
    assert (await keep.get_file("fork", odd, version=1))["content"] == b"1\n"
    [change] = await keep.changes("fork", session_id="first", turn_id="t")
    assert change["diff"].endswith("-1\n+2\n")
    await keep.put_file("fork", odd, b"3\n")
    with pytest.raises(ApiError, match="undo_conflict") as caught:
        await keep.undo("fork", session_id="first")
    assert caught.value.conflicts == pickle.loads(pickle.dumps(caught.value)).conflicts == [odd]
    assert (await keep.undo("fork", session_id="first", force=True, dry_run=True))["dry_run"]
    undone = await keep.undo("fork", session_id="first", force=True)
    [change] = await keep.changes("fork", audit_id=undone["audit_id"])
    assert change["diff"].endswith("-3\n+1\n")
    report = await keep.check_workspace(tenant, "fork")
    assert (report["ok"], report["versions"]) == (True, 4)
    before = datetime.now(UTC)
    await keep.put_file("template", odd, b"ours\n")
    await keep.put_file("fork", odd, b"theirs\n")
    with pytest.raises(ApiError, match="merge_conflict") as caught:
        await keep.merge("template", "fork")
    assert caught.value.sides[0]["theirs"]["diff"].endswith("-1\n+theirs\n")
    assert (await keep.merge("template", "fork", on_conflict="theirs"))["settled"] == [odd]
    assert [each["size"] for each in await keep.list_files("template", at=before)] == [2]
    assert (await keep.restore("template", before))["changes_total"] == 1


async def use_leases_and_approvals(keep, tenant):
    await keep.create_workspace(tenant, "held", policy={"approval": [{}]})
    lease = await keep.take_lease("held", session_id="one", ttl_seconds=600)
    with pytest.raises(ApiError, match="workspace_locked"):
        await keep.take_lease("held", session_id="two", access="read")
    assert await keep.list_leases("held") == [lease]
    await keep.release_lease("held", lease["id"])
    held = await keep.call("held", "write_file", {"path": "f", "content": "x"}, session_id="two", wait_seconds=0)
    [listed] = await keep.list_approvals(status="pending")
    assert await keep.get_approval(held["approval_id"]) == listed | {"changed_since": [], "denied_before": []}
    assert (await keep.deny(held["approval_id"], "No."))["reason"] == "No."


async def use_providers(keep, tenant, gateway):
    with Site() as site:
        hook = Hook(site)
        made = await keep.create_provider(tenant, "crm", type="webhook", url=hook.url, tools=[hook_tool()])
        hook.secret = made["secret"]
        await keep.create_workspace(tenant, "remote", policy={"extra_tools": ["crm__*"]})
        assert (await keep.call("remote", "crm__act", {"a": 1}, session_id="s"))["data"] == {"got": {"a": 1}}
        assert (await keep.update_provider(tenant, "crm", headers={"X-A": "b"}))["header_names"] == ["X-A"]
        refreshed = await keep.refresh_provider(tenant, "crm")
        assert [refreshed] == [await keep.get_provider(tenant, "crm")] == await keep.list_providers(tenant)
        await keep.delete_provider(tenant, "crm")
        before = len(gateway.seen)
        with pytest.raises(ApiError) as caught:
            await keep.create_provider(tenant, "absent", type="mcp", url=site.url)
        assert (caught.value.status, len(gateway.seen)) == (502, before + 1)


async def use_webhooks(keep, tenant):
    with Site() as site:
        made = await keep.create_webhook(tenant, url=site.page((204, {}, b"")), events=["files.changed"])
        tested = await keep.test_webhook(tenant, made["id"])
        assert [tested] == await keep.list_deliveries(tenant, made["id"], status="delivered")
        assert (await keep.update_webhook(tenant, made["id"], secret=None))["secret"] != made["secret"]
        assert [await keep.get_webhook(tenant, made["id"])] == await keep.list_webhooks(tenant)
        await keep.delete_webhook(tenant, made["id"])


async def test_the_client_reaches_every_route(connect, server, outbound, gateway):
    gateway.target = outbound
    name = f"t-{uuid.uuid4().hex[:8]}"
    async with (
        connect(gateway.url, server.admin_token) as admin,
        connect(gateway.url, server.admin_token, tenant=name) as keep,
    ):
        await admin.create_tenant(name)
        assert (
            await admin.update_tenant(name, name="Acme") == await admin.get_tenant(name) in await admin.list_tenants()
        )
        await admin.create_workspace(name, "main", quota={"max_files": 5000})
        changed = await admin.update_workspace(name, "main", policy={"loose_edits": True})
        assert [changed] == [await admin.get_workspace(name, "main")] == await admin.list_workspaces(name)
        key = await admin.create_key(name, expires_at=datetime.now(UTC) + timedelta(days=1))
        async with connect(gateway.url, key["token"]) as host:
            token = (await host.create_token("ann", workspaces=["main"], policy={"read_only": True}))["token"]
        async with connect(gateway.url, token) as person:
            assert all(tool["read_only"] for tool in await person.tools("main"))
        erasure = await keep.erase(subject="ann", dry_run=True)
        assert (await keep.get_erasure(erasure["id"]))["id"] == (await keep.list_erasures())[0]["id"]
        await admin.revoke_key(name, key["id"])
        assert (await admin.list_keys(name))[0]["revoked_at"]

        files = {f"d/{n:04}": b"" for n in range(1100)}
        assert (await keep.import_archive("main", io.BytesIO(tar_of(files))))["imported"] == 1100
        assert [file["path"] for file in await keep.list_files("main", "d")] == list(files)
        odd = "a b/100%?#.\u00e9"
        info = await keep.put_file("main", odd, "1\u20282".encode(), content_type="text/plain", session_id="s\u00e9")
        assert (await keep.get_file("main", odd))["content"] == "1\u20282".encode()
        assert (await keep.get_file("main", odd, if_none_match=info["etag"]))["content"] is None
        assert (await keep.head_file("main", odd))["etag"] == info["etag"]
        assert "/links/" in (await keep.create_link("main", odd))["url"]
        with pytest.raises(ApiError) as caught:
            await keep.delete_file("main", "../files/d/0000")
        assert (caught.value.status, caught.value.code) == (422, "invalid_path")

        assert (await keep.tools("main", format="anthropic"))[0]["input_schema"]["type"] == "object"
        read = [{"name": "read_file", "arguments": {"path": odd}}]
        events = await keep.stream("main", read, session_id="s\u00e9", turn_id="t")
        assert [event["event"] for event in events] == ["start", "end", "done"]
        assert events[1]["data"]["data"]["content"] == "1\t1\u20282"
        assert (await keep.run("main", "No calls.", format="text", session_id="x", turn_id="t"))[
            "remaining_text"
        ] == "No calls."
        await keep.delete_file("main", odd, if_match=info["etag"])
        await keep.export_archive("main", exported := io.BytesIO())
        assert untar(exported.getvalue()) == files

        rows = await keep.audit(
            session_id="s\u00e9", order="asc", page_size=1, since=datetime.now() - timedelta(hours=1)
        )
        assert [row["tool"] for row in rows] == ["file.put", "read_file"]
        assert (
            (await keep.audit_feed(session_id="s\u00e9"))["items"]
            == rows
            == [await keep.audit_row(row["id"]) for row in rows]
        )
        assert [session["calls"] for session in await keep.sessions()] == [2]
        assert [(used["group"], used["calls"]) for used in await keep.usage("tool")] == [("read_file", 1)]
        await keep.export_usage(bill := io.BytesIO(), "tool", workspace="main")
        assert b'"read_file","1","0"' in bill.getvalue()
        assert await keep.export_audit(log := io.BytesIO())
        assert rows[0]["id"].encode() in log.getvalue()
        kept = await keep.audit_checkpoints(page_size=1)
        assert (await keep.verify_audit(kept))["compared"] == len(kept) > 0
        assert (await keep.audit_chain())["last"] == kept[0]
        await admin.delete_workspace(name, "main")
        await use_history(keep, name)
        await use_providers(keep, name, gateway)
        await use_webhooks(keep, name)
        await use_leases_and_approvals(keep, name)
        gateway.faults = ["cut"]
        await admin.export_tenant(name, whole := io.BytesIO())
        await admin.delete_tenant(name)
        whole.seek(0)
        assert (await admin.import_tenant(whole))["log"]["ok"]

    paths = server.http.get("/openapi.json").json()["paths"]
    routes = [(path, verb) for path in paths for verb in paths[path] if "/v1/" in path and "mcp" not in path]
    for path, verb in routes:
        pattern = re.sub(r"\{\w+\}", "[^/]+", path.replace("{path}", ".+"))
        assert any(method == verb.upper() and re.fullmatch(pattern, url) for method, url in gateway.seen), (verb, path)


async def test_a_lost_answer_is_retried_without_doing_anything_twice(connect, any_space, gateway, pauses, server):
    ws = any_space({"log": "END"})
    async with connect(gateway.url, server.admin_token, tenant=ws.tenant) as keep:
        gateway.faults = ["lost", "cut", (502, {})]
        assert (await keep.call("main", "edit_file", GROW, session_id="s"))["replayed"] is True
        gateway.faults = ["cut"]
        events = await keep.stream("main", [{"name": "edit_file", "arguments": GROW}], session_id="s", turn_id="t")
        assert events[-1]["data"]["results"][0]["replayed"] is True
        gateway.faults = ["lost"]
        await keep.create_key(ws.tenant)
        gateway.faults = ["lost"]
        await keep.import_archive("main", io.BytesIO(tar_of({"f": b"1"})))
        gateway.faults = ["cut"]
        await keep.export_archive("main", exported := io.BytesIO())
        gateway.faults = ["lost"]
        assert (await keep.undo("main", session_id="s"))["changes_total"] == 1
    assert untar(exported.getvalue()) == {"f": b"1", "log": b"++END"}
    assert len(ws.operator.items(f"{ws.home}/keys")) == 2
    assert [row["committed"] for row in ws.audit(tool="archive.import")] == [True, False]
    assert len(pauses) == 8


async def test_what_must_not_be_repeated_is_not(connect, any_space, gateway, pauses, server):
    ws = any_space()
    async with connect(gateway.url, server.admin_token, tenant=ws.tenant) as keep:
        gateway.faults = ["lost"]
        with pytest.raises(Unreachable, match="may have been made"):
            await keep.put_file("main", "f", b"1")
        with pytest.raises(ApiError, match="workspace_not_found"):
            await keep.tools("absent")
        gateway.faults = [(429, {"Retry-After": 3600})]
        with pytest.raises(ApiError, match="429"):
            await keep.tools("main")
    assert (len(gateway.seen), pauses) == (3, [])


async def test_retry_after_is_honoured_and_retries_end(connect, any_space, gateway, pauses):
    async with connect(gateway.url, any_space().agent.token, retries=2) as keep:
        soon = format_datetime(datetime.now(UTC) + timedelta(seconds=60), usegmt=True)
        gateway.faults = [(429, {"Retry-After": 7}), (503, {"Retry-After": soon})]
        assert len(await keep.tools("main")) == 10
        assert pauses == [7, pytest.approx(58, abs=3)]
        gateway.faults = [(503, {"Retry-After": "soon"})] * 3
        with pytest.raises(ApiError, match="503"):
            await keep.tools("main")
    assert len(pauses) == 4


def test_importing_the_client_loads_no_server_code():
    code = "import sys, toolkeep.client; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name.split(".")[1] for name in modules if name.startswith("toolkeep.")} == {"client"}
    assert not {"fastapi", "sqlalchemy", "asyncpg", "boto3", "pydantic", "deepagents"} & set(modules)


async def test_a_404_counts_as_deleted_only_after_an_attempt_that_may_have_run(
    connect, any_space, gateway, pauses, server
):
    ws = any_space()
    async with connect(gateway.url, server.admin_token, tenant=ws.tenant) as keep:
        gateway.faults = [(503, {})]
        assert await keep.delete_file("main", "absent") is None
        gateway.faults = [(429, {})]
        with pytest.raises(ApiError, match="file_not_found"):
            await keep.delete_file("main", "absent")

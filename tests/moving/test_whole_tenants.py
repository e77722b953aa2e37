"""A tenant that has moved is the same tenant."""

import asyncio
import json
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from uuid import UUID

from tests.support.erasure import erase, tables_with
from tests.support.moving import IMPORTS, Installation, at, exported, lock_held, moved, toolkeep
from tests.support.postgres import sql, tenant_id
from tests.support.receivers import Receiver
from tests.support.servers import ServerProcess
from tests.support.spaces import MAIN, Space, error_message, file_url
from tests.support.upstreams import Hook, Site, add_hook
from tests.support.waiting import eventually
from toolkeep.audit.chain import Chain
from toolkeep.audit.checkpoints import AuditKeys
from toolkeep.store.database import Database
from toolkeep.store.moved_tables import CARRIED, NOT_AS_ROWS
from toolkeep.store.tables import metadata

APPEND = "append_file", {"path": "log", "content": "once\n"}
MOVE = "move_file", {"source": "a.txt", "destination": "b.txt"}
SCRIPT = "bash", {"command": "mkdir held; head -c 300000 /dev/urandom > held/random"}
# What differs between two installations, whatever the table.
LOCAL_COLUMNS = {"seq", "through_seq", "last_seq", "after_seq", "mac", "credentials", "response", "object_id"}
LOCAL_COLUMNS |= {"trusts", "tag", "claim", "swept_at", "sealed", "handle"}


def test_every_table_is_carried_or_knowingly_left_out():
    assert sorted([*(moved.name for moved in CARRIED), *NOT_AS_ROWS]) == sorted(metadata.tables)
    order = [moved.table for moved in CARRIED]
    for place, table in enumerate(order):
        for key in table.foreign_key_constraints:
            assert key.referred_table.name == "tenants" or key.referred_table in order[:place], key


def lived_in(server, site):
    """It has a row in every table that moves."""
    files = {"a.txt": "one\n", "log": "", "\u00e9/big.bin": random.Random(1).randbytes(3_000_000)}
    ws = Space(server, "s3", files, key={"scopes": ["call", "files", "audit"]})
    ws.set_tenant(name="Acme", limits={"concurrent_calls": 50}, retention={"audit_days": 400})
    ws.receiver, ws.hook = Receiver(ws, site), Hook(site)
    add_hook(ws, ws.hook, headers={"X-Api-Key": "a-credential-that-stays"})
    approval = [{"tools": ["move_file"]}, {"paths": ["held/**"]}]
    policy = {"max_calls_per_session": 5, "require_read_before_write": True, "approval": approval}
    ws.set_policy(**policy, extra_tools=["crm__*", "append_file", "bash"], deny_paths=[".env"])
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "book"}, {"Idempotency-Key": "book"})
    ws.admin.ok("PUT", file_url("rules.md", "/v1/workspaces/book"), b"one\n")
    ws.operator.ok("PATCH", f"{ws.home}/workspaces/main", {"mounts": [{"at": "book", "workspace": "book"}]})
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "fork", "from_workspace": "main"})
    ws.admin.ok("PUT", file_url("forked", "/v1/workspaces/fork"), b"merged once")
    ws.admin.ok("POST", f"{MAIN}/merge", {"from_workspace": "fork"})
    ws.admin.ok("POST", "/v1/workspaces/fork/leases", {"session_id": "l", "access": "read", "ttl_seconds": 300})
    ws.revoked = ws.new_key()
    ws.operator.ok("DELETE", f"{ws.home}/keys/{ws.revoked.id}")
    ws.new_key(trusts={"issuer": "https://127.0.0.1:1/issuer"})
    ws.put("a.txt", "a pasted password\n")
    ws.put("a.txt", "two\n")
    erase(ws, text="a pasted password")
    ws.person("bea").call("write_file", {"path": "hers.md", "content": "still live"}, session="bea")
    erase(ws, subject="bea")
    ws.person("ann", labels={"team": "r\u00e9d"}).call("read_file", {"path": "book/rules.md"}, session="hers")
    ws.data("read_file", path="log")
    assert ws.call(*APPEND, turn="append")["status"] == "ok"
    ws.call("read_file", {"path": "a.txt"}, session="move_file")
    ws.held = [ws.call(*call, turn=call[0], session=call[0]) for call in (MOVE, SCRIPT)]
    assert [each["status"] for each in ws.held] == ["pending"] * 2
    eventually(lambda: sum(event["type"] == "approval.pending" for event in ws.receiver.events) == 2)
    eventually(lambda: not ws.receiver.deliveries(status="pending"))
    upstream = "INSERT INTO upstream_sessions SELECT $1, 'crm', 'owner', 'an-open-session', now() + interval '1 day'"
    sql(server.database, upstream, tenant_id(server.database, ws))
    return ws


def rows_of(server, ws):
    owner, tables = tenant_id(server.database, ws), {}
    for name in metadata.tables.keys() - NOT_AS_ROWS.keys() | {"audit_terms"}:
        left_out = LOCAL_COLUMNS | ({"created_at"} if name == "blobs" else set())
        columns = ", ".join(
            f'"{column.name}"::text' for column in metadata.tables[name].c if column.name not in left_out
        )
        tables[name] = set(
            map(tuple, sql(server.database, f"SELECT {columns} FROM {name} WHERE tenant_id = $1", owner))
        )
    return tables


def seen_through_the_api(ws):
    lists = [f"{ws.home}/{part}" for part in ("workspaces", "providers", "webhooks")]
    lists += ["/v1/approvals", "/v1/sessions", f"{MAIN}/versions/a.txt"]
    return {
        **{url: ws.admin.items(url, limit=2) for url in lists},
        "leases": ws.admin.ok("GET", "/v1/workspaces/fork/leases"),
        "tenant": ws.operator.ok("GET", ws.home),
        "keys": [
            key | {"mcp_url": (key.get("mcp_url") or "").removeprefix(ws.admin.server.url)}
            for key in ws.operator.items(f"{ws.home}/keys")
        ],
        "files": ws.files(),
        "tools": ws.tool_names(),
        "usage": [ws.admin.items("/v1/usage", group_by=by) for by in ("day", "tool", "subject", "label:team")],
        "found": [ws.audit(path="a.txt", tool="file.put"), ws.audit(label="team:r\u00e9d")],
    }


def test_a_tenant_moves_whole_and_goes_on_working(home, away, tmp_path, sandbox_programs):
    Space(away, files={"x": "So that the sequence numbers differ."})
    with Site() as site:
        ws, file = lived_in(home, site), tmp_path / "acme.toolkeep"
        assert "Exported" in toolkeep(home, "tenants", "export", ws.tenant, "-o", file)
        assert file.stat().st_mode & 0o077 == 0
        said, there = toolkeep(away, "tenants", "import", file), at(away, ws)
        assert "Its log verifies" in said
        assert f"provider crm, at {ws.hook.url}: url, headers (X-Api-Key), secret" in said
        assert f"webhook {ws.receiver.id}, at {ws.receiver.url}: url, secret" in said
        sealed = [
            row[0]
            for name in ("providers", "webhooks")
            for row in sql(home.database, f"SELECT credentials FROM {name}")
        ]
        sealed.append("an-open-session")
        for secret in (*sealed, "a-credential-that-stays", ws.receiver.secret, ws.hook.secret, ws.agent.token):
            assert secret.encode() not in file.read_bytes()

        before, after = rows_of(home, ws), rows_of(away, ws)
        assert [name for name in before if not before[name]] == []
        assert [name for name in before if not before[name] <= after[name]] == []
        added = {name: len(after[name] - before[name]) for name in before if after[name] != before[name]}
        assert added == {"audit_events": 1, "audit_checkpoints": 1}
        *log, last = there.audit()
        assert (log, last["tool"]) == (ws.audit(), "tenant.import")
        assert seen_through_the_api(there) == seen_through_the_api(ws)
        assert all(there.check(name)["ok"] for name in ("main", "book", "fork"))

        ws.via(away, ws.revoked).agent.refused(401, "unauthenticated", "GET", f"{MAIN}/tools")
        assert all(each.call(*APPEND, turn="append")["replayed"] for each in (ws, there))
        assert there.get("log") == b"once\n"
        there.operator.refused(
            409, "already_done", "POST", f"{ws.home}/workspaces", {"name": "book"}, {"Idempotency-Key": "book"}
        )
        overwrite = "write_file", {"path": "log", "content": "blind"}
        error_message(there.call(*overwrite, session="new"), "file_changed")
        ours, theirs = ([each.call(*overwrite)["status"] for _ in range(4)] for each in (there, ws))
        assert (ours, ours[0], ours[-1]) == (theirs, "ok", "error")  # The session has read it, and has a budget.
        assert "a.txt" in str(there.call("grep", {"pattern": "two"}, session="new")["data"])
        for held, call in zip(ws.held, (MOVE, SCRIPT), strict=True):
            for each in (ws, there) if call is SCRIPT else (there,):
                each.decide(held)
                assert each.call(*call, turn=call[0], session=call[0])["status"] == "ok"
        assert there.get("held/random") == ws.get("held/random")
        there.admin.ok("DELETE", file_url("forked"))
        assert there.admin.ok("POST", f"{MAIN}/merge", {"from_workspace": "fork"})["changes_total"] == 0
        there.undo(session_id="move_file")
        assert there.get("a.txt") == b"two\n"

        assert "stayed behind" in error_message(there.call("crm__look", {}, session="crm"), "provider_unavailable")
        again = {"url": ws.hook.url, "secret": ws.hook.secret, "headers": {"X-Api-Key": "new"}}
        there.operator.ok("PATCH", f"{ws.home}/providers/crm", again)
        assert there.call("crm__look", {}, session="crm")["status"] == "ok"

        def waiting():
            return there.operator.items(f"{ws.receiver.home}/deliveries", status="pending")

        eventually(lambda: len(waiting()) >= 5 and all("stayed behind" in (each["error"] or "") for each in waiting()))
        ids = {each["id"] for each in waiting()}
        there.operator.ok("PATCH", ws.receiver.home, {"url": ws.receiver.url, "secret": ws.receiver.secret})
        eventually(lambda: ids <= {event["id"] for event in ws.receiver.events})
        assert there.admin.ok("POST", "/v1/audit/verify")["ok"]


def test_the_backend_can_be_chosen_and_what_was_deleted_stays_behind(home, away, s3, backend):
    ws = Space(home, "s3", {"shared": "in both", "empty": ""})
    for name in ("other", "gone"):
        ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": name})
    ws.admin.ok("PUT", file_url("shared", "/v1/workspaces/other"), b"in both")
    ws.admin.ok("PUT", file_url("old", "/v1/workspaces/gone"), b"deleted content")
    owner = tenant_id(home.database, ws)
    with lock_held(home.database, b"purge" + owner.bytes):
        ws.operator.ok("DELETE", f"{ws.home}/workspaces/gone")
        file = exported(ws)
    assert b"deleted content" not in file
    away.operator.ok("POST", IMPORTS, file, backend=backend)
    there = at(away, ws)
    assert [each["backend"] for each in there.operator.items(f"{ws.home}/workspaces")] == [backend] * 2
    assert there.files() == ws.files()
    assert there.check("other")["ok"]
    assert len(s3.keys(f"{away.prefix}{owner}/")) == (2 if backend == "s3" else 0)


def test_an_export_is_one_moment_of_a_tenant_that_keeps_working(home, away):
    ws, stop = Space(home, extra_tools=["append_file"]), threading.Event()

    def write(name):
        while not stop.is_set():
            ws.data("append_file", path=name, content="x")

    with ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(write, str(number)) for number in range(4)]
        try:
            eventually(lambda: len(ws.audit()) > 300)
            file = exported(ws)
        finally:
            stop.set()
    assert [writer.result() for writer in writers] == [None] * 4
    assert b'"is_genuine":true' in file, "no row came between the seal and the snapshot"
    assert away.operator.ok("POST", IMPORTS, file)["log"]["ok"]
    there = at(away, ws)
    written = sum(map(len, there.files().values()))
    assert written == len(there.audit(tool="append_file")) == there.admin.items("/v1/usage")[0]["calls"]
    assert written == there.admin.items("/v1/sessions")[0]["calls"]


def test_a_purge_waits_for_an_export_and_the_tenant_can_come_back(home, s3):
    files = {f"{number}.bin": random.Random(number).randbytes(9_000_000) for number in range(5)}
    ws = Space(home, "s3", files)
    owner = tenant_id(home.database, ws)
    ws.data("list_files")
    with home.http.stream("GET", f"{ws.home}/export", headers=ws.operator.headers) as response:
        pieces = response.iter_bytes()
        file = next(pieces)
        ws.operator.ok("DELETE", f"{ws.home}/workspaces/main")
        eventually(lambda: len(sql(home.database, "SELECT FROM discarded_objects WHERE tenant_id = $1", owner)) == 5)
        ws.operator.ok("DELETE", ws.home)
        time.sleep(2)
        assert len(s3.keys(f"{home.prefix}{owner}/")) == 5
        file += b"".join(pieces)
    home.operator.refused(422, "export_truncated", "POST", IMPORTS, file[:-1])
    assert home.operator.ok("POST", IMPORTS, file, backend="postgres")["log"]["ok"]
    assert [row["tool"] for row in ws.audit()[-3:]] == ["tenant.export", "tenant.purge", "tenant.import"]
    assert ws.call("write_file", {"path": "new", "content": "x"})["status"] == "ok"
    assert ws.files() == files | {"new": b"x"}
    assert ws.check()["ok"]
    assert s3.keys(f"{home.prefix}{owner}/") == []


def verified_offline(ws, server, folder, *kept):
    log = folder / "log.jsonl"
    log.write_bytes(ws.admin.send("GET", "/v1/audit/export").content)
    (folder / "kept.json").write_text(json.dumps(kept))
    key = ws.admin.ok("GET", "/v1/audit/chain")["public_keys"][0]
    return toolkeep(server, "audit", "verify", log, "--public-key", key, "--checkpoint", folder / "kept.json")


def verified(ws, *kept):
    return ws.admin.ok("POST", "/v1/audit/verify", {"checkpoints": kept})


def test_the_log_verifies_after_two_moves_and_old_keys_cover_only_their_part(home, away, cluster, tmp_path):
    ws = Space(home, files={"a": "1"})
    kept = [verified(ws)["last"]]
    there = moved(ws, away)
    there.put("b", "2")
    kept.append(verified(there, *kept)["last"])
    with Installation(cluster) as third:
        last = moved(there, third)
        last.put("c", "3")
        assert verified(last, *kept)["compared"] == 2
        assert "Kept checkpoints that match: 2" in verified_offline(last, third, tmp_path, *kept)

        ws.put("late", "after the export")
        assert "earlier installation" in verified(last, verified(ws)["last"])["problem"]["message"]

        # The database's owner widens a record, or adds a key to it.
        for change, undo in [
            ("position + 1", "position - 1"),
            ("earlier_keys || repeat('a', 64)", "earlier_keys[1:1]"),
        ]:
            column = change.split()[0]
            sql(third.database, f"UPDATE audit_handovers SET {column} = {change}")
            assert "unknown key" in verified(last)["problem"]["message"]
            sql(third.database, f"UPDATE audit_handovers SET {column} = {undo}")
        assert verified(last)["ok"]


def test_an_erasure_is_finished_after_a_move_and_a_new_secret(home, cluster):
    ws = Space(home)
    for name in ("ann", "bob"):
        ws.person(name).data("write_file", path=name, content=f"what {name} wrote")
    ws.put("bob", "later")
    assert [erase(ws, subject=name)["live_paths"] for name in ("ann", "bob")] == [["ann"], []]
    assert exported(ws).count(b"selector_sha256") == 1
    with Installation(cluster) as second:
        there = moved(ws, second)
    secrets = f"{'n' * 32},{second.environment['TOOLKEEP_SECRET_KEY']}"
    with ServerProcess(second.environment | {"TOOLKEEP_SECRET_KEY": secrets}) as renewed:
        there = at(renewed, ws)
        assert [erase(there, subject=name, dry_run=True)["live_paths"] for name in ("ann", "bob")] == [["ann"], []]
        there.put("ann", "later")
        assert erase(there, subject="ann")["counts"]["versions"] == 1
        assert tables_with(second.database, "what ann wrote") == set()
        assert verified(there)["ok"]


def test_a_dry_run_that_is_under_way_stays_behind(home, away):
    ws = Space(home)
    ws.person("ann").data("write_file", path="a", content="hers")
    erase(ws, subject="ann")
    under_way = (
        "UPDATE erasures SET status = 'running', dry_run = true, claimed_until = 'tomorrow' WHERE tenant_id = $1"
    )
    sql(home.database, under_way, tenant_id(home.database, ws))
    assert moved(ws, away).admin.items("/v1/erasures") == []


def test_retention_goes_on_across_a_move(home, away):
    ws = Space(home, files={"a": "1"})
    first = verified(ws)["last"]
    ws.set_tenant(retention={"audit_days": 1e-9})
    eventually(lambda: ws.admin.ok("GET", "/v1/audit/chain")["start"])
    ws.set_tenant(retention=None)
    ws.put("b", "2")
    there = moved(ws, away)
    assert there.imported["log"]["ok"]
    assert there.imported["log"]["start"]["position"] >= first["position"]
    handed_over, cutoff = verified(ws)["last"], there.imported["log"]["last"]["time"]
    # Only the old installation's checkpoints are past this.
    keys = AuditKeys([away.environment["TOOLKEEP_SECRET_KEY"]])

    async def expire():
        db = await Database.open(away.database, pool_size=1, timeout_seconds=30)
        try:
            return await Chain(db, keys).expire_some(UUID(first["tenant_id"]), datetime.fromisoformat(cutoff))
        finally:
            await db.close()

    assert asyncio.run(expire())
    outcome = verified(there, handed_over)
    assert (outcome["ok"], outcome["start"]["position"]) == (True, handed_over["position"])

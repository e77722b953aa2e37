import asyncio

import asyncpg

from tests.support.erasure import ended, erase, tables_with, verified
from tests.support.moving import Installation, moved
from tests.support.postgres import new_database, sql
from tests.support.servers import SECRETS, ServerProcess
from tests.support.spaces import Space
from tests.support.waiting import eventually


def test_another_replica_carries_on_after_a_crash(cluster, mark):
    database = new_database(cluster)
    settings = SECRETS | {"TOOLKEEP_DATABASE_URL": database}
    with ServerProcess(settings) as first, asyncio.Runner() as runner:
        ws = Space(first)
        for content in (mark, "later"):
            ws.data("write_file", path="a.md", content=content)
        kept = verified(ws)["last"]
        # This stops the erasure where it has changed the log, and has yet to change the versions.
        holder = runner.run(asyncpg.connect(database))
        runner.run(holder.execute("BEGIN; SELECT FROM workspaces FOR NO KEY UPDATE"))
        erasure_id = ws.admin.ok("POST", "/v1/erasures", {"text": mark})["id"]
        eventually(lambda: sql(database, "SELECT true FROM erasures WHERE stage = 'versions'"))
        ws.operator.refused(409, "erasure_running", "GET", f"{ws.home}/export")
        assert ws.audit(tool="tenant.export") == []
        first.process.kill()
        runner.run(holder.close())
    assert tables_with(database, mark) == {"blobs"}

    with ServerProcess(settings) as second:
        ws = ws.via(second)
        erasure = ended(ws, erasure_id)
        assert (erasure["status"], erasure["counts"]["versions"], erasure["counts"]["audit_rows"]) == ("done", 1, 1)
        assert (tables_with(database, mark), verified(ws, kept)["erased"], ws.check()["ok"]) == (set(), 1, True)


def test_an_erased_tenant_moves_and_is_erased_again(cluster, mark):
    with Installation(cluster) as home, Installation(cluster) as away:
        ws = Space(home)
        for content in (mark, "later", "last"):
            ws.person("ann").data("write_file", path="a.md", content=content)
        kept = verified(ws)["last"]
        first = erase(ws, text=mark)

        there = moved(ws, away)

        assert (verified(there, kept)["erased"], ended(there, first["id"])) == (1, first)
        assert erase(there, subject="ann")["counts"]["versions"] == 1
        assert (verified(there, kept)["erased"], there.check()["ok"]) == (6, True)

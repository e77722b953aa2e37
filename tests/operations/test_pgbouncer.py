"""Two replicas share three server connections, as a role that is only the database's owner."""

import socket
import tempfile
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support.postgres import new_database, sql
from tests.support.programs import pgbouncer
from tests.support.servers import server_thread
from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN, Space
from tests.support.waiting import eventually
from toolkeep.embedded.account import Account
from toolkeep.embedded.postgres import EmbeddedPostgres
from toolkeep.store.database import Database

CONFIGURATION = """
[databases]
* = host={sockets} port=5432
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = {folder}/users
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
log_connections = 0
log_disconnections = 0
"""


@pytest.fixture(scope="module")
def pooled():
    """PgBouncer refuses to run as root, so it gets a Postgres in a folder that the other account can reach."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
        (folder / "postgres").mkdir()
        cluster = stack.enter_context(EmbeddedPostgres(folder / "postgres")).url
        sql(cluster, "CREATE ROLE plain LOGIN")
        direct = urlsplit(new_database(cluster, "plain"))
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        password = uuid.uuid4().hex
        (folder / "users").write_text(f'"plain" "{password}"\n')
        sockets = parse_qs(direct.query)["host"][0]
        (folder / "ini").write_text(CONFIGURATION.format(sockets=sockets, port=port, folder=folder))
        for name in ("", "postgres", "users", "ini"):
            (folder / name).chmod(0o755)
        with (folder / "log").open("wb") as log:
            process = Account.for_postgres().start([pgbouncer(), folder / "ini"], output=log)
        stack.callback(process.wait)
        stack.callback(process.kill)
        eventually(lambda: process.poll() is not None or "process up" in (folder / "log").read_text())
        assert process.poll() is None, (folder / "log").read_text()
        yield f"postgresql://plain:{password}@127.0.0.1:{port}{direct.path}", direct.geturl()


def test_replicas_migrate_and_serve_tenants_side_by_side(pooled):
    url, direct = pooled
    with server_thread(url, None) as first, server_thread(url, None, purge_interval_seconds=0.1) as second:
        spaces = [Space(first, files={"log": "END", "whose": str(number)}) for number in range(3)]

        def work(number):
            ws = spaces[number % 3].via((first, second)[number % 2])
            ws.data("edit_file", path="log", old_string="END", new_string=f"{number} END")
            assert ws.data("grep", pattern=".", path="whose")["matches"] == [f"whose:1:{number % 3}"]

        with ThreadPoolExecutor(12) as pool:
            list(pool.map(work, range(60)))
        for number, ws in enumerate(spaces):
            assert sorted(map(int, ws.get("log").split()[:-1])) == list(range(number, 60, 3))
            assert len(ws.audit(tool="edit_file")) == 20

        ws = spaces[0].via(second)
        assert ws.admin.ok("POST", f"{MAIN}/archive", tar_of({f"{n}": b"x" for n in range(2000)}))["imported"] == 2000
        ws.admin.ok("POST", f"{MAIN}/undo", {"session_id": "s"})
        assert ws.get("log") == b"END"
        assert ws.admin.ok("GET", "/v1/audit/feed")["items"]
        assert ws.admin.ok("POST", "/v1/audit/verify", {})["ok"]
        assert ws.operator.ok("POST", f"{ws.home}/workspaces/main/check")["ok"]
        ws.operator.send("DELETE", ws.home).raise_for_status()
        everything = f"{direct}&toolkeep.all_tenants=on"
        eventually(lambda: len(sql(everything, "SELECT DISTINCT tenant_id FROM files")) == 2)
    for _ in range(3):
        left = "SELECT (SELECT count(*) FROM files), (SELECT count(*) FROM pg_prepared_statements)"
        assert [tuple(row) for row in sql(url, left, statement_cache_size=0)] == [(0, 0)]


@pytest.mark.parametrize(("way", "setting", "kept"), [(0, None, False), (1, None, True), (1, False, False)])
async def test_statements_stay_prepared_only_where_that_is_safe(pooled, way, setting, kept):
    database = await Database.open(pooled[way], pool_size=2, timeout_seconds=30, prepare=setting)
    try:
        async with database.across_tenants() as tx:
            assert await tx.value("SELECT count(*) > 0 FROM pg_prepared_statements") is kept
    finally:
        await database.close()

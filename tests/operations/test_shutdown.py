import asyncio
import socket

import asyncpg
import pytest

from tests.support.metrics import scrape, total
from tests.support.postgres import new_database
from tests.support.servers import SECRETS, ServerProcess
from tests.support.spaces import MAIN, Space, as_calls
from tests.support.uploads import HalfSent
from tests.support.waiting import eventually

BODY = {"session_id": "s", "turn_id": "t", "calls": as_calls(("write_file", {"path": "arriving", "content": "x"}))}
BLOCKED = "SELECT true FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"


def is_closed(server):
    with socket.socket() as probe:
        probe.settimeout(1)
        return probe.connect_ex(("127.0.0.1", server.http.base_url.port)) != 0


@pytest.mark.parametrize("workers", [1, 2])
async def test_sigterm_refuses_new_connections_and_finishes_the_calls_in_flight(cluster, workers):
    database = await asyncio.to_thread(new_database, cluster)
    with ServerProcess(SECRETS | {"TOOLKEEP_DATABASE_URL": database}, "--workers", workers) as server:
        ws, connection = Space(server), await asyncpg.connect(database)
        with HalfSent(ws.agent, "POST", f"{MAIN}/calls", BODY) as arriving:
            async with connection.transaction():
                await connection.execute("SELECT FROM workspaces FOR UPDATE")
                running = asyncio.create_task(asyncio.to_thread(ws.data, "write_file", path="running", content="x"))
                async with asyncio.timeout(60):
                    while not await connection.fetchval(BLOCKED):  # noqa: ASYNC110
                        await asyncio.sleep(0.05)
                eventually(lambda: total(scrape(server), "toolkeep_requests_in_flight") == 2)
                server.process.terminate()
                eventually(lambda: is_closed(server))
                assert server.process.poll() is None
            assert (await running)["path"] == "running"
            status, answer = arriving.finish()
        assert (status, answer["results"][0]["status"]) == (200, "ok")
        assert server.process.wait(60) == 0
        assert '"level": "error"' not in server.output
    assert sorted(row["path"] for row in await connection.fetch("SELECT path FROM files")) == ["arriving", "running"]
    await connection.close()

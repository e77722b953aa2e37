"""Calls that share a commit share nothing else."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import asyncpg
import pytest

from tests.support.postgres import sql, tenant_id
from tests.support.spaces import as_calls, file_url
from toolkeep.store.batching import Batcher

WRITE = as_calls(("write_file", {"path": "a", "content": "new"}))


def write(ws, workspace, turn="t"):
    body = {"session_id": "s", "turn_id": turn, "calls": WRITE}
    (result,) = ws.agent.ok("POST", f"/v1/workspaces/{workspace}/calls", body)["results"]
    return result["error"] and result["error"]["code"]


def test_each_call_in_a_crowd_gets_its_own_outcome(any_space, database):
    ws = any_space()
    kinds = {"plain": None, "full": "quota_exceeded", "leased": "workspace_locked", "clash": "path_conflict"}
    names = [f"{kind}-{number}" for number in range(5) for kind in kinds]
    names += [f"plain-{number}" for number in range(5, 15)]
    for name in names:
        quota = {"max_files": 0} if name.startswith("full") else None
        ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": name, "quota": quota})
        if name.startswith("leased"):
            ws.agent.ok("POST", f"/v1/workspaces/{name}/leases", {"session_id": "other", "access": "read"})
        elif name.startswith("clash"):
            ws.admin.ok("PUT", file_url("a/b", f"/v1/workspaces/{name}"), b"")
    with ThreadPoolExecutor(len(names)) as pool:
        for turn in "123":
            codes = list(pool.map(lambda name, turn=turn: write(ws, name, turn), names))
            assert codes == [kinds[name.partition("-")[0]] for name in names]
    assert len(ws.audit(type="call")) == 3 * len(names)
    versions = "SELECT audit_id::text FROM file_versions WHERE tenant_id = $1 AND path = 'a'"
    stored = sorted(row[0] for row in sql(database, versions, tenant_id(database, ws)))
    assert stored == sorted(row["id"] for row in ws.audit(type="call") if row["committed"])
    assert len(stored) == 45


async def test_a_locked_workspace_holds_up_none_of_its_neighbours(any_space, database):
    ws = any_space()
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "free"})
    connection = await asyncpg.connect(database)
    async with connection.transaction():
        await connection.execute(
            "SELECT FROM workspaces w JOIN tenants USING (tenant_id)"
            " WHERE slug = $1 AND w.name = 'main' FOR UPDATE OF w",
            ws.tenant,
        )
        waiting = asyncio.create_task(asyncio.to_thread(write, ws, "main"))
        for turn in "123":
            assert await asyncio.to_thread(write, ws, "free", turn) is None
        assert not waiting.done()
    await connection.close()
    assert await waiting is None


@pytest.mark.parametrize(
    "stall",
    [
        "SELECT FROM files WHERE tenant_id = $1 AND path = 'a' FOR UPDATE",
        "INSERT INTO blobs VALUES ($1, 'postgres', sha256('stalled'), 7, 'stalled')",
    ],
)
async def test_a_write_that_stalls_on_any_other_row_holds_up_only_its_own_workspace(any_space, database, stall):
    ws, neighbour = any_space({"a": "old"}), any_space()
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "free"})
    connection = await asyncpg.connect(database)
    async with connection.transaction():
        await connection.execute(stall, await asyncio.to_thread(tenant_id, database, ws))
        waiting = asyncio.create_task(asyncio.to_thread(ws.data, "write_file", path="a", content="stalled"))
        for turn in "123456":
            assert await asyncio.to_thread(write, ws, "free", turn) is None
            assert await asyncio.to_thread(write, neighbour, "main", turn) is None
            assert (await asyncio.to_thread(ws.data, "read_file", path="a"))["content"] == "1\told"
        assert not waiting.done()
    await connection.close()
    assert (await waiting)["size"] == 7
    assert len(ws.audit(tool="write_file", workspace="main")) == 1


def test_a_plan_that_raises_fails_alone(any_space, database):
    spaces = [any_space() for _ in range(8)]
    full = "BEGIN RAISE EXCEPTION 'no space left' USING ERRCODE = 'disk_full'; END"
    sql(database, f"CREATE FUNCTION one_fails() RETURNS trigger LANGUAGE plpgsql AS $$ {full} $$")
    trigger = f"BEFORE INSERT ON audit_events FOR EACH ROW WHEN (NEW.tenant = '{spaces[0].tenant}')"
    sql(database, f"CREATE TRIGGER one_fails {trigger} EXECUTE FUNCTION one_fails()")

    def statuses(ws):
        bodies = ({"session_id": "s", "turn_id": str(turn), "calls": WRITE} for turn in range(10))
        return {ws.agent.send("POST", "/v1/workspaces/main/calls", body).status_code for body in bodies}

    try:
        with ThreadPoolExecutor(len(spaces)) as pool:
            assert list(pool.map(statuses, spaces)) == [{503}] + [{200}] * 7
    finally:
        sql(database, "DROP FUNCTION one_fails CASCADE")
    assert [len(ws.audit(type="call")) for ws in spaces] == [0] + [10] * 7
    assert spaces[0].files() == {}


async def test_an_item_never_joins_a_round_that_has_started_and_a_failure_stays_in_its_round():
    rounds, gate = [], asyncio.Event()

    async def serve(items):
        rounds.append(items)
        await gate.wait()
        if 1 in items:
            raise KeyError
        return [-item for item in items]

    shared = Batcher(serve)
    first = shared(1)
    await asyncio.sleep(0)
    later = [shared(number) for number in (2, 3, 4)]
    later.pop(0).cancel()
    gate.set()
    assert await asyncio.gather(*later) == [-3, -4]
    assert rounds == [[1], [2, 3, 4]]
    with pytest.raises(KeyError):
        await first

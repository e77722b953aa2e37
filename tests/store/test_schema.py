import asyncio
import uuid

import asyncpg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from tests.support.mounts import Source
from tests.support.postgres import new_database, sql, tenant_id
from tests.support.servers import SECRETS, ServerProcess
from tests.support.spaces import MAIN, Space
from tests.support.upstreams import add_provider, hook_tool
from tests.support.waiting import eventually
from toolkeep.core.errors import SetupError
from toolkeep.core.ids import new_id
from toolkeep.store.database import NO_TENANT, Database
from toolkeep.store.migrate import engine_for, prepare_database
from toolkeep.store.tables import metadata


@pytest.fixture
def empty(cluster):
    return new_database(cluster)


async def test_replicas_that_start_together_migrate_to_the_declared_schema(empty):
    assert len(set(await asyncio.gather(*(prepare_database(empty, upgrade=True) for _ in range(4))))) == 1
    async with engine_for(empty).connect() as connection:
        options = {"compare_server_default": True}
        assert (
            await connection.run_sync(
                lambda sync: compare_metadata(MigrationContext.configure(sync, opts=options), metadata)
            )
            == []
        )


def test_a_database_that_is_behind_or_ahead_is_refused(empty):
    with pytest.raises(SetupError, match="run toolkeep migrate"):
        asyncio.run(prepare_database(empty, upgrade=False))
    asyncio.run(prepare_database(empty, upgrade=True))
    sql(empty, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(SetupError, match="Upgrade Toolkeep"):
        asyncio.run(prepare_database(empty, upgrade=True))


def test_every_table_is_keyed_by_tenant_under_forced_row_level_security(server, database):
    guarded = sql(database, "SELECT relname FROM pg_class WHERE relrowsecurity AND relforcerowsecurity")
    assert {row[0] for row in guarded} == metadata.tables.keys()
    assert {table.primary_key.columns[0].name for table in metadata.tables.values()} == {"tenant_id"}


@pytest.fixture(params=["superuser", "owner"])
def populated(request, cluster):
    """Two tenants with rows in the tables, on a database reached as a superuser or as its plain owner."""
    owner = None
    if request.param == "owner":
        owner = f"owner_{uuid.uuid4().hex[:8]}"
        sql(cluster, f"CREATE ROLE {owner} LOGIN")
    url = new_database(cluster, owner)
    as_superuser = url.replace(f"//{owner}@", "//toolkeep@")
    with ServerProcess(SECRETS | {"TOOLKEEP_DATABASE_URL": url}) as server:
        spaces = [Space(server, files={"f": "1"}, require_read_before_write=True) for _ in range(2)]
        for ws in spaces:
            ws.data("read_file", path="f")
            ws.data("write_file", path="f", content="2")
            ws.operator.ok("POST", f"{ws.home}/keys", {}, {"Idempotency-Key": "k"})
            add_provider(ws, type="webhook", url="http://localhost/never-called", tools=[hook_tool()])
            assert len(ws.admin.ok("GET", "/v1/audit/feed", type="call")["items"]) == 2
            ws.set_tenant(limits={"calls_per_second": 1000})
            ws.set_policy(max_calls_per_session=9, approval=[{"tools": ["delete_file"]}])
            ws.agent.ok("POST", f"{MAIN}/leases", {"session_id": "s", "access": "read"})
            assert [ws.call(name, {"path": "f"})["status"] for name in ("read_file", "delete_file")] == [
                "ok",
                "pending",
            ]
            assert ws.admin.ok("POST", "/v1/audit/verify")["ok"]
            Source(ws, at="book")
            ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "brief"})
            ws.operator.ok("DELETE", f"{ws.home}/workspaces/brief")  # Its purge has the tenant's usage counted.
        eventually(lambda: len(sql(as_superuser, "SELECT FROM audit_usage_progress")) == 2)
    ids = [tenant_id(as_superuser, ws) for ws in spaces]
    sql(as_superuser, "INSERT INTO discarded_objects SELECT unnest($1::uuid[]), gen_random_uuid()", ids)
    sql(as_superuser, "INSERT INTO upstream_sessions SELECT unnest($1::uuid[]), 'crm', '', NULL, now()", ids)
    sql(as_superuser, "INSERT INTO held_blobs SELECT tenant_id, tenant_id, tenant_id, sha256, backend FROM blobs")
    sql(as_superuser, "INSERT INTO document_texts SELECT tenant_id, backend, sha256, '', 1, sha256, size FROM blobs")
    sql(
        as_superuser,
        "INSERT INTO signatures SELECT tenant_id, backend, sha256, 'x', 1, 1, false, '', '', '' FROM blobs",
    )
    progress = "SELECT tenant_id, workspace_id, '', 0, 0, '', now(), now() FROM workspaces"
    sql(as_superuser, f"INSERT INTO index_progress {progress}")
    sql(as_superuser, "INSERT INTO webhooks SELECT tenant_id, tenant_id, '', '', '{}', 0 FROM tenants")
    sql(as_superuser, "INSERT INTO deliveries SELECT tenant_id, tenant_id, tenant_id, '{}' FROM tenants")
    merges = "SELECT tenant_id, workspace_id, workspace_id, 0, true, 0, tenant_id, '{}' FROM workspaces"
    sql(as_superuser, f"INSERT INTO merges {merges}")
    erasures = "SELECT tenant_id, tenant_id, 'done', 'text', false, '{}', '[]' FROM tenants"
    columns = "tenant_id, erasure_id, status, selector, dry_run, counts, live_paths"
    sql(as_superuser, f"INSERT INTO erasures ({columns}) {erasures}")
    sql(as_superuser, "INSERT INTO erasure_finds SELECT tenant_id, tenant_id, tenant_id, '', 1 FROM tenants")
    sql(as_superuser, "INSERT INTO imports SELECT tenant_id, tenant_id, now(), 0 FROM tenants")
    sql(as_superuser, "INSERT INTO audit_handovers SELECT tenant_id, 1, 0, '{}', now(), '', '' FROM tenants")
    sql(as_superuser, "INSERT INTO bucket_marks VALUES ($1, $1, $1, '')", NO_TENANT)
    sql(as_superuser, "INSERT INTO ended_sign_ins VALUES ($1, $1, now())", NO_TENANT)
    return url, *ids


async def test_row_level_security_alone_stops_a_query_that_forgets_its_tenant(populated):
    url, ours, theirs = populated
    db = await Database.open(url, pool_size=1, timeout_seconds=10)
    try:
        async with db.across_tenants() as tx:
            assert await tx.value("SELECT count(*) FROM files") == 2
        async with db.transaction(ours) as tx:
            for table in metadata.tables:
                seen = [row[0] for row in await tx.rows(f"SELECT DISTINCT tenant_id FROM {table}")]
                assert seen == ([] if table in ("bucket_marks", "ended_sign_ins") else [ours]), table
            assert await tx.execute("DELETE FROM files") == "DELETE 1"
        with pytest.raises(asyncpg.InsufficientPrivilegeError, match="row-level security"):
            async with db.transaction(ours) as tx:
                await tx.execute("INSERT INTO discarded_objects VALUES ($1, gen_random_uuid())", theirs)
        async with db.transaction(theirs) as tx:
            assert await tx.value("SELECT count(*) FROM files") == 1
    finally:
        await db.close()


async def test_a_version_is_found_by_its_key_before_postgres_has_statistics(empty):
    await prepare_database(empty, upgrade=True)
    db, owner = await Database.open(empty, pool_size=1, timeout_seconds=60), new_id()
    fill = """
        INSERT INTO file_versions (tenant_id, workspace_id, path, version, change_number, op, backend, audit_id,
                                   created_at)
        SELECT $1, $1, 'm/' || n, 1, 1, 'create', 'postgres', $1, now() FROM generate_series(1, 4000) AS n
    """
    find = "SELECT op FROM file_versions WHERE tenant_id = $1 AND workspace_id = $1 AND path = 'm/1' AND version = 1"
    try:
        async with db.transaction(owner) as tx:
            await tx.execute(fill, owner)
            assert "file_versions_pkey" in str(await tx.rows(f"EXPLAIN {find}", owner))
    finally:
        await db.close()

"""The Postgres function that checks and writes commit plans."""

import asyncio
import json
import random
import re
import uuid
from dataclasses import fields
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import asyncpg
import pytest
from msgspec.structs import replace

from tests.support.postgres import new_database, sql, tenant_id
from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN
from toolkeep.audit.events import Event, to_row
from toolkeep.audit.log import signed_rows
from toolkeep.core.access import TenantRef, TenantSettings
from toolkeep.core.calls import Origin
from toolkeep.core.limits import Limits
from toolkeep.store import plans
from toolkeep.store.commits import Commits
from toolkeep.store.database import APP_ROLE, Database, RolledBack
from toolkeep.store.migrate import prepare_database

TYPES = {
    "commit_plan_v1": plans.CommitPlan,
    "assumed_file_v1": plans.AssumedFile,
    "new_version_v1": plans.NewVersion,
    "created_path_v1": plans.CreatedPath,
    "file_changes_v1": plans.FileChanges,
    "new_blob_v1": plans.NewBlob,
    "retry_record_v1": plans.RetryRecord,
    "approval_request_v1": plans.ApprovalRequest,
    "approval_use_v1": plans.ApprovalUse,
    "spending_v1": plans.Spending,
    "seen_file_v1": plans.SeenFile,
    "reservation_v1": plans.Reservation,
    "merge_record_v1": plans.MergeRecord,
}


def event_of(owner):
    return Event(type="request", tenant=TenantRef(owner, "t"), origin=Origin("r"), tool="probe")


def test_a_plans_types_have_the_same_fields_in_python_and_in_postgres(server, database):
    def names(kind):
        query = "SELECT attname FROM pg_attribute WHERE attrelid = $1::text::regclass AND attnum > 0 ORDER BY attnum"
        return tuple(row[0] for row in sql(database, query, kind))

    assert {kind: names(kind) for kind in TYPES} == {kind: each.__match_args__ for kind, each in TYPES.items()}
    assert names("audit_row_v1") == (*to_row(event_of(uuid.uuid4()), Limits()), "mac")


def test_checking_a_file_does_not_walk_the_tenants_other_files(any_space, database):
    """Row-level security keeps Postgres from using an index for some ways of writing a condition."""
    ws = any_space()
    ws.admin.ok("POST", f"{MAIN}/archive", tar_of({f"{number:0100}": b"" for number in range(2000)}))
    owner, files = tenant_id(database, ws), [{"path": f"absent-{number}"} for number in range(1000)]
    explained = """
        EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON)
        SELECT 1 / (check_plan_v1(jsonb_populate_record(NULL::commit_plan_v1, jsonb_build_object(
            'tenant_id', tenant_id, 'workspace_id', workspace_id, 'grant_stamp', grant_stamp_v1(t, NULL, revision),
            'files', $1::text::jsonb, 'approval_requests', '[]'::jsonb, 'approval_uses', '[]'::jsonb
        ))) IS NULL)::int FROM workspaces JOIN tenants AS t USING (tenant_id)
    """  # A verdict, which would end the check early, is a division by zero.
    settings = {"role": APP_ROLE, "toolkeep.tenant": str(owner), "enable_seqscan": "off"}
    ((report,),) = sql(database, explained, json.dumps(files), server_settings=settings)
    assert len(files) < json.loads(report)[0]["Plan"]["Shared Hit Blocks"] < 8 * len(files)


def test_a_grants_stamp_covers_every_setting_that_the_grant_holds(server, database):
    ((source,),) = sql(database, "SELECT prosrc FROM pg_proc WHERE proname = 'grant_stamp_v1'")
    assert [field.name for field in fields(TenantSettings) if f"tenant.{field.name}" not in source] == []


@pytest.fixture
def two_tenants(any_space, database):
    return [tenant_id(database, any_space()) for _ in range(2)]


async def test_row_level_security_binds_each_plan_to_its_own_tenant(two_tenants, database):
    ours, theirs = two_tenants
    db = await Database.open(database, pool_size=1, timeout_seconds=10)
    commits = Commits(db, partial(signed_rows, limits=Limits(), key=b"key"))
    try:
        with pytest.raises(asyncpg.InsufficientPrivilegeError, match="row-level security"):
            await commits.commit(plans.CommitPlan(ours, audit_events=[event_of(theirs)]))
        assert await commits.commit(plans.CommitPlan(ours)) == plans.Committed()
        left_over = "SELECT current_user = session_user, current_setting('toolkeep.tenant', true), $1::text IS NULL"
        assert tuple((await db.call(left_over))[0]) == (True, "", False)
    finally:
        await db.close()


async def test_a_round_logs_each_plans_rows_under_its_own_tenant_and_none_of_a_refused_plan(two_tenants, database):
    ours, theirs = two_tenants
    db = await Database.open(database, pool_size=1, timeout_seconds=10)
    commits = Commits(db, partial(signed_rows, limits=Limits(), key=b"key"))
    mark = uuid.uuid4().hex

    def plan(tenant, *row_owners, **fields):
        events = [replace(event_of(owner), tool=mark, paths=["a", "b"]) for owner in row_owners]
        return commits.commit(plans.CommitPlan(tenant, audit_events=events, **fields))

    async def logged():
        query = """
            SELECT e.tenant_id, count(term), e.xmin::text FROM audit_events e JOIN audit_terms USING (tenant_id, seq)
            WHERE tool = $1 GROUP BY 1, seq, 3 ORDER BY seq
        """
        return await asyncio.to_thread(sql, database, query, mark)

    try:
        refused = plan(theirs, theirs, theirs, grant_stamp="old")
        verdicts = await asyncio.gather(plan(ours, ours, ours), refused, plan(ours), plan(theirs, theirs))
        assert [type(each) for each in verdicts] == [plans.Committed, plans.GrantChanged, *[plans.Committed] * 2]
        rows = await logged()
        assert [tuple(row[:2]) for row in rows] == [(ours, 2), (ours, 2), (theirs, 2)]
        assert len({row[2] for row in rows}) == 1, "they did not share a transaction"

        sound, stray = await asyncio.gather(plan(theirs, theirs), plan(ours, theirs), return_exceptions=True)
        assert sound == plans.Committed() and isinstance(stray, asyncpg.InsufficientPrivilegeError)
        assert len(await logged()) == 4

        no_row = commits.commit(plans.CommitPlan(ours, audit_events=[replace(event_of(ours), arguments=object())]))
        sound, broken = await asyncio.gather(plan(theirs, theirs), no_row, return_exceptions=True)
        assert sound == plans.Committed() and isinstance(broken, TypeError)
        assert len(await logged()) == 5
    finally:
        await db.close()


def test_no_other_role_may_call_a_function_that_binds_a_tenant(server, cluster, database):
    stranger = f"stranger_{uuid.uuid4().hex[:8]}"
    sql(cluster, f"CREATE ROLE {stranger}")
    query = """
        SELECT proname, has_function_privilege($1, oid, 'EXECUTE') FROM pg_proc
        WHERE proname IN ('commit_plans_v1', 'look_up_v1', 'add_checkpoints_v1')
    """
    assert [allowed for _, allowed in sql(database, query, stranger)] == [False] * 3


@pytest.mark.parametrize("seed", [1, 2])
def test_a_name_is_never_both_a_file_and_a_folder(any_space, seed):
    """The names sort on both sides of the slash, which is what the search for a clash depends on."""
    chance, ws, stored, refused = random.Random(seed), any_space(), set(), 0
    for _ in range(120):
        names = ["a", "a.b", "a-", "a0", "b", "é"]
        new = {"/".join(chance.choices(names, k=chance.randint(1, 4))) for _ in range(chance.randint(1, 2))}
        together = stored | new
        clashes = any(other.startswith(f"{path}/") for path in together for other in together)
        response = ws.admin.send("POST", f"{MAIN}/archive", tar_of(dict.fromkeys(new, b"")))
        assert response.status_code == (409 if clashes else 200), (new, stored)
        stored, refused = (stored, refused + 1) if clashes else (together, refused)
        if stored and chance.random() < 0.3:
            stored.remove(ws.data("delete_file", path=chance.choice(sorted(stored)))["path"])
    assert 20 < refused < 100


async def test_a_call_in_a_transaction_of_its_own_cannot_sit_idle_on_its_locks(cluster):
    url = await asyncio.to_thread(new_database, cluster)
    default = f"ALTER DATABASE {urlsplit(url).path[1:]} SET default_transaction_isolation = 'repeatable read'"
    await asyncio.to_thread(sql, url, default)
    db = await Database.open(url, pool_size=1, timeout_seconds=2)
    try:
        query = "SELECT current_setting($2), current_setting($3), $1::text"
        (row,) = await db.call(query, "transaction_isolation", "idle_in_transaction_session_timeout")
        assert tuple(row[:2]) == ("read committed", "4s")
        with pytest.raises(RolledBack):
            await db.call("SELECT 1 / 0, $1::text")
        assert await db.call("SELECT $1::text")
    finally:
        await db.close()


@pytest.mark.parametrize(
    ("table", "key"),
    [
        ("file_versions", "workspace_id = $1 AND path = 'a' AND version = 1"),
        ("call_records", "workspace_id = $1 AND digest = 'a'"),
        ("session_reads", "workspace_id = $1 AND digest = 'a'"),
    ],
)
async def test_a_row_is_found_by_its_key_under_a_plan_made_while_its_table_was_empty(cluster, table, key):
    url = await asyncio.to_thread(new_database, cluster)
    await prepare_database(url, upgrade=True)
    await asyncio.to_thread(sql, url, "VACUUM ANALYZE")
    explain = f"EXPLAIN SELECT * FROM {table} WHERE tenant_id = $1 AND {key}"
    plan = await asyncio.to_thread(sql, url, explain, uuid.uuid4(), server_settings={"enable_seqscan": "off"})
    assert f"{table}_pkey" in str(plan)


def test_no_sql_is_written_outside_the_store():
    """The import contract cannot see a statement that is passed as a string."""
    package = Path(plans.__file__).parents[1]
    runs_sql = re.compile(r"\btx\.(rows?|one|value|execute|execute_many)\(|\bdb\.call\(")
    modules = {
        path.relative_to(package).parts[0] for path in package.rglob("*.py") if runs_sql.search(path.read_text())
    }
    assert modules == {"store"}

"""The Postgres function that checks and writes commit plans."""

import random
import uuid
from dataclasses import fields

import asyncpg
import pytest

from tests.support.postgres import sql, tenant_id
from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN
from toolkeep.audit.events import Event, to_row
from toolkeep.audit.log import signed
from toolkeep.core.access import TenantRef, TenantSettings
from toolkeep.core.calls import Origin
from toolkeep.core.limits import Limits
from toolkeep.store import plans
from toolkeep.store.commits import Commits
from toolkeep.store.database import Database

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
}


def row_of(owner):
    return to_row(Event(type="request", tenant=TenantRef(owner, "t"), origin=Origin("r"), tool="probe"), Limits())


def test_a_plans_types_have_the_same_fields_in_python_and_in_postgres(server, database):
    def names(kind):
        query = "SELECT attname FROM pg_attribute WHERE attrelid = $1::text::regclass AND attnum > 0 ORDER BY attnum"
        return tuple(row[0] for row in sql(database, query, kind))

    assert {kind: names(kind) for kind in TYPES} == {kind: each._fields for kind, each in TYPES.items()}
    assert names("audit_row_v1") == (*row_of(uuid.uuid4()), "mac")


def test_a_grants_stamp_covers_every_setting_that_the_grant_holds(server, database):
    ((source,),) = sql(database, "SELECT prosrc FROM pg_proc WHERE proname = 'grant_stamp_v1'")
    assert [field.name for field in fields(TenantSettings) if f"tenant.{field.name}" not in source] == []


@pytest.fixture
def two_tenants(any_space, database):
    return [tenant_id(database, any_space()) for _ in range(2)]


async def test_row_level_security_binds_each_plan_to_its_own_tenant(two_tenants, database):
    ours, theirs = two_tenants
    db = await Database.open(database, pool_size=1, timeout_seconds=10)
    try:
        with pytest.raises(asyncpg.InsufficientPrivilegeError, match="row-level security"):
            await Commits(db).commit(plans.CommitPlan(ours, audit_rows=signed([row_of(theirs)], b"key")))
        assert await Commits(db).commit(plans.CommitPlan(ours)) == plans.Committed()
        left_over = "SELECT current_user = session_user, current_setting('toolkeep.tenant', true), $1::text IS NULL"
        assert tuple((await db.call(left_over))[0]) == (True, "", False)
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

"""The sealer serves many tenants at once, and none of them affects another."""

import asyncio
import threading

import pytest
from structlog.testing import capture_logs

from tests.audit.test_chain import row
from tests.support.postgres import new_database, sql
from tests.support.servers import SECRETS
from toolkeep.audit import log as audit_log
from toolkeep.audit.chain import Chain
from toolkeep.audit.checkpoints import AuditKeys
from toolkeep.audit.proofs import AuditProofs
from toolkeep.core.access import Principal, TenantRef
from toolkeep.core.calls import Origin
from toolkeep.core.ids import new_id
from toolkeep.jobs.audit import seal_logs
from toolkeep.store import tenants as tenant_rows
from toolkeep.store.audit_counts import BAND_ENDS_MS
from toolkeep.store.audit_log import lock_chain
from toolkeep.store.database import Database, Transaction
from toolkeep.store.migrate import prepare_database

KEYS = AuditKeys([SECRETS["TOOLKEEP_SECRET_KEY"]])


class Logs:
    """A database with no service, so that only the test seals."""

    def __init__(self, url, db):
        self.url, self.db, self.chain = url, db, Chain(db, KEYS)

    async def new_tenants(self, *row_counts):
        tenants = [TenantRef(new_id(), f"t{number}") for number in range(len(row_counts))]
        for tenant, count in zip(tenants, row_counts, strict=True):
            async with self.db.transaction(tenant.id) as tx:
                await tenant_rows.insert(tx, tenant.id, tenant.name, {})
            await self.append(tenant, *(call(tenant, "s", str(number // 2)) for number in range(count)))
        return tenants

    async def append(self, tenant, *rows):
        async with self.db.transaction(tenant.id) as tx:
            await audit_log.append(tx, rows)

    async def seal(self):
        await seal_logs(self.db, self.chain)

    async def as_owner(self, statement, *arguments):
        return [tuple(each) for each in await asyncio.to_thread(sql, self.url, statement, *arguments)]

    async def positions(self):
        return dict(await self.as_owner("SELECT tenant, max(position) FROM audit_checkpoints GROUP BY tenant"))


def call(tenant, session, turn, **fields):
    return row(tenant, origin=Origin("r", session, turn), workspace="main", workspace_id=tenant.id, **fields)


@pytest.fixture
async def logs(cluster):
    url = await asyncio.to_thread(new_database, cluster)
    await prepare_database(url, upgrade=True)
    db = await Database.open(url, pool_size=3, timeout_seconds=60, audit_key=KEYS.row_key)
    yield Logs(url, db)
    await db.close()


async def test_every_tenant_gets_its_own_chain_and_sums(logs):
    counts = [3, 499, 1, 500, 1001, *range(1, 60)]
    tenants = await logs.new_tenants(*counts)
    await logs.seal()
    assert await logs.positions() == {tenant.name: count for tenant, count in zip(tenants, counts, strict=True)}
    sums = """
        SELECT turns, calls, (SELECT sum(calls) FROM audit_counts WHERE tenant_id = s.tenant_id AND step = 'day'
                              AND measure = 'tool')
        FROM audit_sessions s ORDER BY substr(tenant, 2)::int
    """
    assert await logs.as_owner(sums) == [((count + 1) // 2, count, count) for count in counts]
    for tenant, count in zip(tenants[:6], counts, strict=False):
        outcome = await AuditProofs(logs.db, logs.chain, KEYS).verify(Principal(tenant, None))
        assert (outcome.problem, outcome.checked) == (None, count)


async def test_forty_tenants_take_no_more_statements_than_one(logs, monkeypatch):
    tenants = await logs.new_tenants(*[2] * 40)
    run, statements, own_thread = Transaction._run, [], threading.get_ident()

    def counted(tx, command):
        if threading.get_ident() == own_thread:  # Other tests' servers run their jobs in this process too.
            statements.append(command)
        return run(tx, command)

    monkeypatch.setattr(Transaction, "_run", counted)
    await logs.seal()
    for_forty = len(statements)
    await logs.append(tenants[0], row(tenants[0]))
    statements.clear()
    await logs.seal()
    assert for_forty == len(statements) > 0
    assert sum((await logs.positions()).values()) == 81


async def test_a_backlog_waits_its_turn(logs):
    await logs.new_tenants(1001, 2, 1001)
    await logs.seal()
    signed = await logs.as_owner("SELECT position FROM audit_checkpoints ORDER BY time")
    assert [position for (position,) in signed if position != 2] == [500, 500, 1000, 1000, 1001, 1001]
    assert (2,) in signed[:3]


async def test_a_locked_a_deleted_and_a_damaged_tenant_hold_up_no_other(logs):
    _, locked, deleted, damaged, _ = tenants = await logs.new_tenants(1, 1, 1, 1, 1)
    await logs.seal()
    for tenant in tenants:
        await logs.append(tenant, call(tenant, "s", "next"))
    await logs.as_owner(f"UPDATE audit_sessions SET calls = {2**63 - 1} WHERE tenant_id = $1", damaged.id)
    await logs.as_owner("UPDATE tenants SET deleted_at = now() WHERE tenant_id = $1", deleted.id)
    async with logs.db.transaction(locked.id) as tx:
        await lock_chain(tx, locked.id)
        with capture_logs() as logged:
            await logs.seal()
    await logs.chain.seal_all(deleted)
    assert await logs.positions() == {"t0": 2, "t1": 1, "t2": 1, "t3": 1, "t4": 2}
    assert [(each["log_level"], each["tenant_id"]) for each in logged] == [("error", str(damaged.id))]
    await logs.seal()
    assert (await logs.positions())["t1"] == 2


async def test_row_level_security_binds_each_tenants_statements(logs):
    """The added policies fail a statement that writes without its tenant set, or that could see other tenants."""
    await logs.new_tenants(2, 2, 2)
    is_bound = """
        tenant_id::text = current_setting('toolkeep.tenant', true)
        AND current_setting('toolkeep.all_tenants', true) IS DISTINCT FROM 'on'
    """
    for table in ("audit_checkpoints", "audit_sessions", "audit_turns", "audit_counts"):
        await logs.as_owner(f"CREATE POLICY bound ON {table} AS RESTRICTIVE FOR INSERT WITH CHECK ({is_bound})")
    await logs.as_owner("CREATE POLICY refused ON audit_turns AS RESTRICTIVE FOR INSERT WITH CHECK (false)")
    await logs.seal()
    assert await logs.positions() == {}
    await logs.as_owner("DROP POLICY refused ON audit_turns")
    with capture_logs() as logged:
        await logs.seal()
    assert (await logs.positions(), logged) == ({"t0": 2, "t1": 2, "t2": 2}, [])


async def test_a_turn_that_spans_checkpoints_counts_once(logs):
    [tenant] = await logs.new_tenants(1)
    await logs.seal()
    await logs.append(tenant, *(call(tenant, *each) for each in [("s", "0"), ("s", "1"), ("u", "0"), ("v", None)]))
    await logs.seal()
    sums = await logs.as_owner("SELECT session_id, turns, calls FROM audit_sessions ORDER BY 1")
    assert sums == [("s", 2, 3), ("u", 1, 1), ("v", 0, 1)]


async def test_postgres_counts_in_the_bands_that_readers_assume(logs):
    [tenant] = await logs.new_tenants(1)
    await logs.append(tenant, *(row(tenant, duration_ms=end * share) for end in BAND_ENDS_MS for share in (0.99, 1)))
    await logs.seal()
    bands = "SELECT sum(calls) FROM audit_counts WHERE step = 'day' AND measure = 'latency' GROUP BY name::int"
    assert await logs.as_owner(f"{bands} ORDER BY name::int") == [(2,)] * len(BAND_ENDS_MS) + [(1,)]

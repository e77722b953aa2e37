"""The CPU time that sealing costs for each row: `python -m benchmarks.sealing [TENANTS ...]`.

Each round seals what five seconds of 5,000 reads a second leave: rows of a 4 KB result, each in a turn of its own.
"""

import gc
import statistics
import sys
import time
from pathlib import Path

import uvloop

from benchmarks import note
from benchmarks.lab import Lab
from tests.support.servers import SECRETS
from toolkeep.audit import log as audit_log
from toolkeep.audit.chain import Chain
from toolkeep.audit.checkpoints import AuditKeys
from toolkeep.audit.events import Event, to_row
from toolkeep.core.access import TenantRef
from toolkeep.core.calls import Origin
from toolkeep.core.ids import new_id
from toolkeep.core.limits import Limits
from toolkeep.jobs.audit import seal_logs
from toolkeep.store import tenants as tenant_rows
from toolkeep.store.database import Database
from toolkeep.store.migrate import prepare_database

ROUNDS = 3
ROWS = 25_000
ROWS_WRITTEN_AT_ONCE = 1000
KEYS = AuditKeys([SECRETS["TOOLKEEP_SECRET_KEY"]])


def read_by(tenant):
    """A row like that of a `read_file` call. The tenant's ID stands in for its workspace's and its key's."""
    event = Event(
        type="call",
        tenant=tenant,
        origin=Origin("request", "session", "turn"),
        tool="read_file",
        workspace="main",
        workspace_id=tenant.id,
        key_id=tenant.id,
        call_id="call",
        call_hash="0" * 64,
        arguments={"path": note.PATH},
        result={"content": note.text(note.new_mark())},
        paths=[note.PATH],
    )
    return to_row(event, Limits())


async def write_rows(db, reads):
    for first in range(0, ROWS, ROWS_WRITTEN_AT_ONCE):
        rows = [
            reads[number % len(reads)] | {"id": new_id(), "turn_id": new_id().hex, "duration_ms": 1.0 + number % 13}
            for number in range(first, first + ROWS_WRITTEN_AT_ONCE)
        ]
        async with db.across_tenants() as tx:
            await audit_log.append(tx, rows)


async def counters(db):
    """Seconds on the clock, of this process's CPU and of its Postgres backend's, and the number of checkpoints."""
    async with db.across_tenants() as tx:
        pid, checkpoints = await tx.one("SELECT pg_backend_pid(), count(*) FROM audit_checkpoints")
    return time.perf_counter(), time.process_time(), cpu_seconds(pid), checkpoints


def cpu_seconds(pid):
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9


async def measure(url, tenant_count):
    await prepare_database(url, upgrade=True)
    db = await Database.open(url, pool_size=1, timeout_seconds=60, audit_key=KEYS.row_key)
    tenants = [TenantRef(new_id(), f"tenant-{number}") for number in range(tenant_count)]
    async with db.across_tenants() as tx:
        for tenant in tenants:
            await tenant_rows.insert(tx, tenant.id, tenant.name, {})
    reads, chain, rounds = [read_by(tenant) for tenant in tenants], Chain(db, KEYS), []
    for _ in range(ROUNDS):
        await write_rows(db, reads)
        before = await counters(db)
        await seal_logs(db, chain)
        rounds.append([end - start for start, end in zip(before, await counters(db), strict=True)])
    await db.close()
    seconds, python, postgres, checkpoints = map(statistics.median, zip(*rounds, strict=True))
    per_row = f"{python / ROWS * 1e6:.1f} | {postgres / ROWS * 1e6:.1f}"
    print(f"| {tenant_count:,} | {per_row} | {ROWS / seconds:,.0f} | {checkpoints:,} |")


def main(tenant_counts):
    print("| Tenants | Python, µs a row | Postgres, µs a row | Rows a second | Checkpoints a round |")
    print("| --- | --- | --- | --- | --- |")
    gc.freeze()  # As the service does once it has started.
    with Lab() as lab:
        for count in tenant_counts:
            uvloop.run(measure(lab.database(), count))


if __name__ == "__main__":
    main([int(argument) for argument in sys.argv[1:]] or [1, 32, 1000])

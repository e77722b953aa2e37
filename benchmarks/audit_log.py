"""Fills an audit log, and times its filters, sealing, verification and export: `python -m benchmarks.audit_log [ROWS]`.

Half the rows are one tenant's, 30% another's, and 200 small tenants share the rest. They span 30 days.
"""

import asyncio
import re
import statistics
import sys
import tempfile
import time
import uuid
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from benchmarks.console import time_pages
from tests.support.postgres import new_database, sql
from tests.support.servers import SECRETS, ServerProcess
from tests.support.spaces import Bearer, Space
from tests.support.waiting import eventually
from toolkeep.audit.checkpoints import AuditKeys, now
from toolkeep.audit.export_file import verify_export
from toolkeep.audit.records import FIELDS as ALL_FIELDS
from toolkeep.audit.statistics import AuditStatistics
from toolkeep.core.access import Principal, TenantRef
from toolkeep.embedded.postgres import EmbeddedPostgres
from toolkeep.store.database import Database

ROUNDS = 7
SMALL_TENANTS = 200
KEYS = AuditKeys([SECRETS["TOOLKEEP_SECRET_KEY"]])
RARE = "n IN (1000, 1001, 1002)"  # Among the oldest rows, where a scan from the newest comes last.
BUSY_KEY, OTHER_KEY, RARE_KEY = (str(uuid.UUID(int=number)) for number in (1, 2, 3))
COMBINED = (("workspace", "rare"), ("workspace", "main"), ("session_id", "session-50"), ("status", "error"))

# A session has 20 rows, and every tenth of the large tenant's is the same endless one.
VALUES = {
    "id": "(lpad(to_hex(n), 12, '0') || left(md5(n::text), 20))::uuid",
    "time": """to_char(at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"')""",
    "type": f"CASE WHEN {RARE} THEN 'review' WHEN n % 50 = 7 THEN 'file' ELSE 'call' END",
    "tenant": "t.slug",
    "tenant_id": "t.tenant_id",
    "workspace": f"CASE WHEN {RARE} THEN 'rare' WHEN t.slug = 'second' THEN 'elsewhere' ELSE 'main' END",
    "workspace_id": f"CASE WHEN {RARE} THEN $2::uuid ELSE t.tenant_id END",
    "key_id": f"""(CASE WHEN {RARE} THEN '{RARE_KEY}' WHEN t.slug = 'second' THEN '{OTHER_KEY}'
                   ELSE '{BUSY_KEY}' END)::uuid""",
    "session_id": "CASE WHEN n / 20 % 20 = 1 THEN 'endless' ELSE 'session-' || n / 20 END",
    "turn_id": f"CASE WHEN {RARE} THEN 'rare' ELSE 'turn-' || n % 20 / 4 END",
    "call_id": "'call-' || n",
    "tool": f"""CASE WHEN {RARE} THEN 'rare' WHEN t.slug = 'second' THEN 'elsewhere'
                ELSE (ARRAY['read_file', 'read_file', 'grep', 'edit_file', 'write_file'])[n % 5 + 1] END""",
    "arguments": """('{"path":"' || path || '"}')::json""",
    "result": """('{"content":"' || repeat(md5(n::text), 12) || '"}')::json""",
    **dict.fromkeys(["arguments_sha256", "result_sha256", "call_hash"], "md5(n::text) || md5(path)"),
    **dict.fromkeys(["arguments_bytes", "result_bytes", "effects_total"], "1"),
    **dict.fromkeys(["arguments_truncated", "result_truncated", "committed", "dry_run", "replayed"], "false"),
    **dict.fromkeys(["parent_id", "replay_of", "approval_id"], "NULL::uuid"),
    "status": "CASE WHEN kind IS NULL THEN 'ok' ELSE 'error' END",
    "error_kind": "kind",
    "error": """('{"kind":"' || kind || '","code":"c","message":"It failed."}')::json""",
    "effects": """('[{"kind":"file","op":"read","path":"' || path || '"}]')::json""",
    "request_id": "md5(n::text)",
    "labels": """('{"user":"' || who || '"}')::json""",
    "duration_ms": "(n % 7 * (n % 11) + 0.25)::float8",
    "subject": "who",
}
FIELDS = [name for name in ALL_FIELDS if name in VALUES]  # The others are null, and so are not hashed.
# Each row gets the MAC that the service would give it, so that the log verifies.
LOAD = f"""
    WITH event AS (
        INSERT INTO audit_events ({", ".join(FIELDS)}, terms, mac)
        SELECT {", ".join("at" if name == "time" else f"r.{name}" for name in FIELDS)},
               ARRAY[substr(sha256(('path:' || path)::bytea), 1, 16),
                     substr(sha256(('label:user:' || who)::bytea), 1, 16)],
               substr(sha256($3::bytea || sha256($4::bytea || sha256(convert_to(row_to_json(r)::text, 'UTF8')))), 1, 16)
        FROM generate_series($5::int, $6::int) n,
        LATERAL (SELECT
            date_trunc('second', $7::timestamptz - interval '30 days' * (1 - n::float8 / $1)) + '1 microsecond' AS at,
            CASE WHEN {RARE} THEN 'rare' WHEN n % 3 = 0 THEN 'common' ELSE 'src/' || n % 5000 END AS path,
            CASE WHEN {RARE} THEN 'rare' WHEN n % 2 = 0 THEN 'common' ELSE 'user-' || n % 999 END AS who,
            CASE WHEN {RARE} THEN 'fatal' WHEN n % 19 = 0 THEN 'validation' END AS kind
        ) given,
        LATERAL (SELECT * FROM tenants WHERE deleted_at IS NULL AND slug = CASE
            WHEN n / 20 % 10 < 5 THEN 'large' WHEN n / 20 % 10 < 8 THEN 'second'
            ELSE 'small-' || n / 200 % {SMALL_TENANTS} END LIMIT 1) t,
        LATERAL (SELECT {", ".join(f"{VALUES[name]} AS {name}" for name in FIELDS)}) r
        RETURNING tenant_id, time, seq, terms
    )
    INSERT INTO audit_terms SELECT tenant_id, unnest(terms), time, seq FROM event
"""
UNSEALED = """
    SELECT FROM tenants t WHERE (SELECT max(seq) FROM audit_events WHERE tenant_id = t.tenant_id)
        > (SELECT coalesce(max(through_seq), 0) FROM audit_checkpoints WHERE tenant_id = t.tenant_id)
"""


def filters():
    """A common value, a rare one, and some that the large tenant has none of."""
    long_ago = [(now() - timedelta(days=days)).isoformat() for days in (1, 29.9, 31)]
    sessions = {
        "workspace": ["main", "rare", "absent", "elsewhere"],
        "session_id": ["endless", "session-50", "absent"],
        "since": [*long_ago, (now() + timedelta(days=1)).isoformat()],
        "until": long_ago,
        "subject": ["common", "rare", "absent"],
        "label": ["user:common", "user:rare", "user:absent"],
    }
    rows = sessions | {
        "turn_id": ["turn-1", "rare", "absent"],
        "tool": ["read_file", "rare", "absent", "elsewhere"],
        "status": ["ok", "error", "pending"],
        "error_kind": ["validation", "fatal", "budget"],
        "type": ["call", "file", "review", "request"],
        "key_id": [BUSY_KEY, RARE_KEY, OTHER_KEY, str(uuid.UUID(int=9))],
        "parent_id": [RARE_KEY],
        "path": ["common", "rare", "absent"],
    }
    return {"/v1/audit": {"order": ["desc", "asc"]} | rows, "/v1/sessions": {"limit": [100]} | sessions}


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def median_ms(work):
    return statistics.median(seconds(work) for _ in range(ROUNDS)) * 1000


def memory_mb(server, field):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) / 1024


def fill(server, url, rows):
    """Returns a key that sees only the rare workspace."""
    large = Space(server, tenant="large")
    large.operator.ok("POST", f"{large.home}/workspaces", {"name": "rare"})
    for name in ["second", *(f"small-{number}" for number in range(SMALL_TENANTS))]:
        large.operator.ok("POST", "/v1/admin/tenants", {"id": name})
    rare = sql(url, "SELECT workspace_id FROM workspaces WHERE name = 'rare'")[0][0]
    pads = [bytes(byte ^ pad for byte in KEYS.row_key.ljust(64, b"\0")) for pad in (0x5C, 0x36)]
    end = now()
    for first in range(0, rows, 50_000):
        sql(url, LOAD, rows, rare, *pads, first, min(first + 50_000, rows) - 1, end)
    return large.new_key(scopes=["audit"], workspaces=["rare"]).token


async def overviews(url):
    db = await Database.open(url, pool_size=1, timeout_seconds=60)
    async with db.across_tenants() as tx:
        large = TenantRef(*await tx.one("SELECT tenant_id, slug FROM tenants WHERE slug = 'large'"))
    for step, periods in (("hour", 24), ("day", 30)):
        cells = []
        for tenant in (large, None):
            times = []
            for _ in range(ROUNDS):
                started = time.perf_counter()
                await AuditStatistics(db).overview(Principal(tenant, None), step=step, periods=periods)
                times.append(time.perf_counter() - started)
            cells.append(f"{statistics.median(times) * 1000:.0f}")
        print(f"| Overview | {periods} {step}s | {' | '.join(cells)} |")
    await db.close()


def first_pages(server, limited_token):
    readers = Bearer(server, server.admin_token, "large"), Bearer(server, server.admin_token)
    print("| First page of | Filter | Large tenant, ms | All tenants, ms |\n| --- | --- | --- | --- |")
    for route, choices in filters().items():
        for name, values in choices.items():
            slowest = [
                max(median_ms(partial(reader.ok, "GET", route, **{name: value})) for value in values)
                for reader in readers
            ]
            print(f"| `{route}` | `{name}`, the slowest of {len(values)} | {slowest[0]:.0f} | {slowest[1]:.0f} |")
        if route == "/v1/audit":
            pairs = [
                {term: value, name: other}
                for term in ("path", "label")
                for value in choices[term]
                for name, other in COMBINED
            ]
            slowest = [max(median_ms(partial(each.ok, "GET", route, **pair)) for pair in pairs) for each in readers]
            shown = f"`path` or `label` with another, the slowest of {len(pairs)}"
            print(f"| `{route}` | {shown} | {slowest[0]:.0f} | {slowest[1]:.0f} |")
        limited = median_ms(partial(Bearer(server, limited_token).ok, "GET", route))
        print(f"| `{route}` | A key for one rare workspace | {limited:.0f} | |")


def scans(server):
    """No index serves these filters, so a search that finds too little pauses, and says how far it has come."""
    large = Bearer(server, server.admin_token, "large")
    print("\n| Scanning the large tenant for | Milliseconds | Days covered, of 30 |\n| --- | --- | --- |")
    for name, value in (("q", "read_file"), ("q", "absent"), ("error_code", "absent"), ("committed", "true")):
        ask = partial(large.ok, "GET", "/v1/audit", **{name: value})
        paused_at = ask().get("searched_to")
        days = f"{(now() - datetime.fromisoformat(paused_at)) / timedelta(days=1):.1f}" if paused_at else ""
        print(f"| `{name}={value}` | {median_ms(ask):.0f} | {days} |")


def download(server, file, tenant=None, **params):
    headers = Bearer(server, server.admin_token, tenant).headers
    with server.http.stream("GET", "/v1/audit/export", headers=headers, params=params) as reply, file.open("wb") as out:
        reply.raise_for_status()
        out.writelines(reply.iter_bytes())


def main(rows=1_000_000):
    with tempfile.TemporaryDirectory() as scratch, EmbeddedPostgres(Path(scratch, "postgres")) as postgres:
        url, file = new_database(postgres.url), Path(scratch, "export")
        environment = SECRETS | {"TOOLKEEP_DATABASE_URL": url}
        with ServerProcess(environment | {"TOOLKEEP_SEAL_INTERVAL_SECONDS": 86400}) as server:
            limited_token = fill(server, url, rows)
        sql(url, "ANALYZE")
        with ServerProcess(environment) as server:
            sealing = seconds(lambda: eventually(lambda: time.sleep(0.5) or not sql(url, UNSEALED), 3600))
            sql(url, "ANALYZE")
            print(f"{rows:,} rows\n")
            first_pages(server, limited_token)
            asyncio.run(overviews(url))
            scans(server)
            time_pages(server, "large", limited_token, filters()["/v1/audit"])

        print("\n| Whole log | Seconds | File, MB | Added to the service's memory, MB |\n| --- | --- | --- | --- |")
        print(f"| Sealing every tenant's rows | {sealing:.1f} | | |")
        for name, params in (
            ("all tenants, CSV", {"format": "csv"}),
            ("all tenants, JSON Lines", {}),
            ("large tenant, with checkpoints", {"tenant": "large"}),
        ):
            with ServerProcess(environment) as server:  # Afresh, so that no earlier peak hides this one.
                before = memory_mb(server, "VmRSS")
                took = seconds(partial(download, server, file, **params))
                added = memory_mb(server, "VmHWM") - before
                print(f"| Export: {name} | {took:.1f} | {file.stat().st_size / 1e6:.0f} | {added:.0f} |")
        with ServerProcess(environment) as server, file.open("rb") as export:
            server.http.timeout = 3600
            admin = Bearer(server, server.admin_token, "large")
            for name, verify in (
                ("online", lambda: admin.ok("POST", "/v1/audit/verify")),
                ("offline", lambda: verify_export(export, KEYS.public_keys, []).model_dump()),
            ):
                started, outcome = time.perf_counter(), verify()
                assert outcome["ok"], outcome
                print(f"| Verifying {outcome['checked']:,} rows, {name} | {time.perf_counter() - started:.1f} | | |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

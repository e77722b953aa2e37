"""A month's usage of a tenant with a million calls by 3,000 people, for each way to group it."""

import time
from datetime import UTC, datetime, timedelta
from functools import partial

from benchmarks.figures import LIMIT, Figure, Report, table
from benchmarks.lab import Lab
from benchmarks.timing import interleaved, milliseconds
from tests.support.postgres import sql
from tests.support.spaces import Bearer, Space
from tests.support.waiting import eventually

GROUPS = ("day", "workspace", "tool", "key", "subject", "label:team", "label:trace")
SUBJECTS = 3000
TARGET_MS = 200
_NEVER = 86400

# The worst case for sums: each call is by another person than the last, and has a `trace` label of its own.
_ADD_CALLS = """
    INSERT INTO audit_events (
        tenant_id, tenant, id, time, type, workspace_id, workspace, key_id, subject, tool, labels,
        status, error_kind, replayed, committed, effects, effects_total, duration_ms, arguments, result,
        arguments_bytes, arguments_sha256, arguments_truncated, result_bytes, result_sha256, result_truncated,
        dry_run, request_id
    )
    SELECT tenant_id, slug, gen_random_uuid(), $5::timestamptz - $6 * interval '24 hours' * (1 - n::float8 / $4),
           CASE WHEN n % 50 = 7 THEN 'file' ELSE 'call' END, ids[n % cardinality(ids) + 1],
           names[n % cardinality(ids) + 1], CASE WHEN n % 31 > 0 THEN md5((n % 13)::text)::uuid END,
           CASE WHEN n % 29 > 0 THEN 'user-' || (n::bigint * 7919 / 3) % $7 END, tool,
           json_strip_nulls(json_build_object('team', 'team-' || nullif(n % 41, 0), 'trace', md5(n::text))),
           status, CASE WHEN status = 'error' THEN 'validation' END, n % 37 = 0, writes,
           json_build_array(json_strip_nulls(json_build_object(
               'kind', 'file', 'op', CASE WHEN writes THEN 'modify' ELSE 'read' END, 'path', 'src/' || n % 5000,
               'bytes_after', CASE WHEN writes THEN n % 9000 END
           ))), 1, n % 7 * (n % 11) + 0.251, json_build_object('path', 'src/' || n % 5000),
           json_build_object('content', repeat(md5(n::text), 12)), 1, repeat('a', 64), false, 1, repeat('b', 64), false,
           false, md5(n::text)
    FROM generate_series($2::int, $3::int) n,
    LATERAL (SELECT (ARRAY['read_file', 'read_file', 'grep', 'edit_file', 'write_file'])[n % 5 + 1] AS tool,
                    CASE WHEN n % 19 = 0 THEN 'error' WHEN n % 43 = 0 THEN 'pending' ELSE 'ok' END AS status) given,
    LATERAL (SELECT n % 5 > 2 AND status = 'ok' AND n % 37 > 0 AS writes) derived,
    (
        SELECT tenant_id, slug, array_agg(workspace_id) AS ids, array_agg(workspaces.name) AS names
        FROM tenants JOIN workspaces USING (tenant_id) WHERE slug = $1 GROUP BY 1, 2
    ) tenant
    ORDER BY n
"""
# The job counts what is sealed. Sealing has a benchmark of its own, so an unsigned checkpoint stands in for it.
_MARK_SEALED = """
    INSERT INTO audit_checkpoints (
        tenant_id, position, kind, tenant, rows, hash, entries_sha256, time, public_key, signature, entries,
        through_seq, row_format
    )
    SELECT tenant_id, count(*), 'rows', min(tenant), 0, '', '', now(), '', '', '', max(seq), 0
    FROM audit_events GROUP BY 1
"""
_COUNT_THE_LOG = """
    SELECT count(*) FROM audit_events WHERE tenant = 'large' AND type = 'call' AND status <> 'pending' AND NOT replayed
      AND time >= $1 AND time < $2
"""
_IS_COUNTED = "SELECT FROM audit_usage_progress JOIN tenants USING (tenant_id) WHERE slug = 'large' AND position > 0"


def add_calls(url, tenant, numbers, *, of, subjects, end, days):
    """Writes some of `of` audit rows, which are spread over the days before `end` and over the tenant's workspaces."""
    sql(url, _ADD_CALLS, tenant, numbers.start, numbers.stop - 1, of, end, days, subjects)


def measure(quick):
    rows, tail, neighbours = (6000, 200, 2) if quick else (1_000_000, 2000, 50)
    end = datetime(2026, 7, 1, tzinfo=UTC)
    start = end - timedelta(days=30)
    with Lab() as lab:
        url = lab.database()
        add = partial(add_calls, url, of=rows, subjects=SUBJECTS, end=end, days=30)
        with Lab() as setup:
            server = setup.server(url, seal_interval_seconds=_NEVER)
            ws = Space(server, tenant="large")
            for number in range(9):
                ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": f"other-{number}"})
            for _ in range(neighbours):
                add(Space(server).tenant, range(2000), of=2000)
        for first in range(0, rows - tail, 50_000):
            add("large", range(first, min(first + 50_000, rows - tail)))
        sql(url, _MARK_SEALED)
        sql(url, "ANALYZE")
        server, began = lab.server(url, seal_interval_seconds=_NEVER), time.monotonic()
        eventually(lambda: time.sleep(0.5) or sql(url, _IS_COUNTED), 1800)
        counting_seconds = time.monotonic() - began
        add("large", range(rows - tail, rows))
        lab.settle(url)

        ws = ws.via(server)
        key = ws.new_key(scopes=["audit"])
        person = Bearer(server, key.ok("POST", "/v1/tokens", {"subject": "user-7"})["token"])
        confined = ws.new_key(scopes=["audit"], workspaces=["main", "other-0", "other-1"])
        # The second span starts just after a midnight and ends just before one, which leaves most to the finer sums.
        spans = (start, end), (start + timedelta(minutes=1), end - timedelta(minutes=1))
        month, ragged = ({"since": since.isoformat(), "until": until.isoformat()} for since, until in spans)
        for span, params in zip(spans, (month, ragged), strict=True):
            in_log = sql(url, _COUNT_THE_LOG, *span)[0][0]
            for group_by in GROUPS[:-1]:
                assert sum(item["calls"] for item in key.items("/v1/usage", group_by=group_by, **params)) == in_log
        cases = {
            "A month": (key, month),
            "Ragged ends": (key, ragged),
            "A key for 3 of 10 workspaces": (confined, month),
            "A token": (person, month),
        }
        times = {
            group_by: interleaved(7, {name: partial(_time, *case, group_by) for name, case in cases.items()})
            for group_by in GROUPS
        }
        as_csv = interleaved(7, {"csv": partial(_time, key, month | {"format": "csv"}, "subject")})["csv"]
        scan = interleaved(1, {"scan": partial(milliseconds, sql, url, _COUNT_THE_LOG, start, end)})["scan"]
    slowest = max(as_csv, *(each["A month"] for each in times.values()))
    detail = (
        f"Milliseconds for a page of up to 1,000 groups, over {rows:,} rows in 30 days, of which the last {tail:,} are "
        f"not counted yet. They have {SUBJECTS:,} subjects, and each has its own `trace` label.\n\n"
        + table(["`group_by`", *cases], [[f"`{name}`", *each.values()] for name, each in times.items()])
        + f"\n\nAll the subjects as CSV take {as_csv:.0f} ms, and a bare count of the log takes {scan:.0f} ms. The job "
        f"counted these rows, and those of {neighbours} small tenants, in {counting_seconds:.0f} s."
    )
    work = f"A month's usage over {rows:,} rows, the slowest grouping"
    return Report([Figure(work, slowest, TARGET_MS, "ms", LIMIT, "at most", 1)], detail)


def _time(reader, params, group_by):
    def ask():
        reader.send("GET", "/v1/usage", group_by=group_by, limit=1000, **params).raise_for_status()

    return milliseconds(ask)

"""Usage must equal a count of the log, wherever the watermark stands and whatever has expired."""

import asyncio
import csv
import io
import random
from datetime import UTC, datetime, timedelta

import pytest

from benchmarks.usage import add_calls
from tests.support.postgres import sql, tenant_id
from tests.support.spaces import Bearer, Space, as_calls
from tests.support.upstreams import Hook, Site, add_hook, hook_tool
from tests.support.usage import GROUPS, counted, usage
from tests.support.waiting import eventually
from toolkeep.audit.chain import Chain
from toolkeep.audit.checkpoints import now
from toolkeep.core.limits import Limits
from toolkeep.jobs.purge import Purger
from toolkeep.jobs.usage import count_usage
from toolkeep.store import usage_counting

END = datetime(2026, 3, 4, tzinfo=UTC)


def without_time(sums):
    return {group: (calls, errors, written) for group, (calls, errors, _, written) in sums.items()}


def for_subject(ws, subject, **token):
    maker = ws.new_key(scopes=["call", "audit"])
    return Bearer(maker.server, maker.ok("POST", "/v1/tokens", {"subject": subject, **token})["token"])


def with_database(log, work):
    async def run():
        async with log.database() as db:
            return await work(db)

    return asyncio.run(run())


def count(log, share=1):
    """Moves the watermark past this share of the tenant's rows."""
    seqs = [row[0] for row in sql(log.url, "SELECT seq FROM audit_events WHERE tenant_id = $1 ORDER BY 1", log.ref.id)]

    async def work(db):
        async with db.transaction(log.ref.id) as tx:
            while await usage_counting.count_some(tx, log.ref.id, seqs[int((len(seqs) - 1) * share)]):
                pass

    with_database(log, work)


def expire(log):
    async def work(db):
        chain = Chain(db, log.keys)
        await chain.seal_all(log.ref)
        while await chain.expire_some(log.ref.id, now()):
            pass

    with_database(log, work)
    assert log.count("audit_events") == 0


def make_due(url, tenant):
    sql(url, "UPDATE tenants SET created_at = '2000-01-01Z' WHERE tenant_id = $1", tenant)
    sql(url, "UPDATE audit_usage_progress SET caught_up_at = NULL WHERE tenant_id = $1", tenant)


@pytest.fixture
def busy_log(log):
    """Three days of calls, whose times are not in the order of their sequence numbers."""
    log.operator.ok("POST", f"{log.home}/workspaces", {"name": "other"})
    for _ in range(2):
        add_calls(log.url, log.tenant, range(300), of=300, subjects=7, end=END, days=3)
    return log


def test_any_span_agrees_with_the_log_wherever_the_watermark_is(busy_log):
    log, chance = busy_log, random.Random(1)
    confined = log.new_key(scopes=["audit"], workspaces=["other"])
    person, narrowed = for_subject(log, "user-3"), for_subject(log, "user-3", workspaces=["main"])
    rows = log.audit(type="call")
    readers = [
        (log.admin, {}, rows),
        (log.admin, {"workspace": "main"}, [row for row in rows if row["workspace"] == "main"]),
        (confined, {}, [row for row in rows if row["workspace"] == "other"]),
        (person, {}, [row for row in rows if row["subject"] == "user-3"]),
        (narrowed, {}, [row for row in rows if (row["subject"], row["workspace"]) == ("user-3", "main")]),
    ]
    assert all(theirs for _, _, theirs in readers)
    moments = [datetime.fromisoformat(row["time"]) for row in chance.sample(rows, 12)]
    moments += [END - timedelta(minutes=minutes) for minutes in (0, 45, 1440, 1445, 1450, 2880, 3000, 9000)]
    for share in (0, 0.4, 1):
        count(log, share)
        assert usage(confined, workspace="main") == {}
        for reader, params, theirs in readers:
            for group_by in GROUPS:
                assert usage(reader, group_by, limit=3, **params) == counted(theirs, group_by)
                since, until = sorted(chance.sample(moments, 2))
                within = [row for row in theirs if since <= datetime.fromisoformat(row["time"]) < until]
                span = {"since": since.isoformat(), "until": until.isoformat()}
                assert usage(reader, group_by, **span, **params) == counted(within, group_by), span


def test_it_outlives_the_log_except_inside_a_quarter_of_an_hour(busy_log):
    log = busy_log
    rows = log.audit(type="call")
    count(log, 0.3)
    expire(log)
    for group_by in GROUPS:
        assert usage(log.admin, group_by) == counted(rows, group_by)
    nepal = {"since": "2026-03-02T00:00:00+05:45", "until": "2026-03-03T00:00:00+05:45"}
    its_day = [row for row in rows if "2026-03-01T18:15:00" <= row["time"] < "2026-03-02T18:15:00"]
    assert usage(log.admin, **nepal) == counted(its_day)
    for name in ("since", "until"):
        moment = {name: "2026-03-02T10:07:00Z"}
        detail = log.admin.refused(422, "usage_detail_expired", "GET", "/v1/usage", format="csv", **moment)
        assert detail.startswith(name)
        assert "2026-03-02T10:00:00Z" in detail
    assert usage(log.admin, since="2020-01-01T10:07:00Z", until="9999-12-31T23:59:59Z") == counted(rows)


def test_what_counts_as_a_call_and_as_written(outbound, replica):
    ws = Space(outbound, files={"uploaded": "12345678"})
    elsewhere = ws.via(replica).admin
    write = ("write_file", {"path": "a", "content": "12345"})
    assert [ws.call(*write, turn="same")["replayed"] for _ in range(2)] == [False, True]
    ws.call("write_file", {"path": "b", "content": "123"}, dry_run=True)
    ws.data("move_file", source="a", destination="c")
    ws.error("file_not_found", "read_file", path="a")
    with Site() as site:
        add_hook(ws, Hook(site), hook_tool("send"))
        ws.data("crm__send")
    assert [row["status"] for row in ws.audit(tool="crm__send")] == ["pending", "ok"]
    expected = {"write_file": (2, 0, 5), "move_file": (1, 0, 0), "read_file": (1, 1, 0), "crm__send": (1, 0, 0)}
    assert without_time(usage(elsewhere)) == expected

    ws.set_policy(extra_tools=["program"], approval=[{"paths": ["held"]}])
    batch = as_calls(("program", {"code": "await write_file(path='held', content='1234567')"}), ("list_files", {}))
    held, skipped = ws.batch(batch, turn="held")
    assert (held["status"], skipped["status"]) == ("pending", "pending")
    assert without_time(usage(elsewhere)) == expected
    ws.decide(held)
    assert [result["status"] for result in ws.batch(batch, turn="held")] == ["ok", "ok"]
    expected |= {"program": (1, 0, 7), "write_file": (3, 0, 5), "list_files": (1, 0, 0)}
    assert without_time(usage(elsewhere)) == expected


def test_a_move_counts_bytes_only_if_it_changes_the_file_too(log):
    log.set_policy(extra_tools=["apply_patch", "program"])
    for path, content in {"edited": "one\n", "empty": "", "kept": "12345"}.items():
        log.put(path, content)
    log.data(
        "apply_patch", input="*** Begin Patch\n*** Update File: edited\n*** Move to: a\n@@\n-one\n+two\n*** End Patch"
    )
    code = "await move_file(source='empty', destination='b')\nawait write_file(path='b', content='x' * 100)"
    log.data("program", code=f"{code}\nawait move_file(source='kept', destination='c')")
    log.data("move_file", source="c", destination="d")
    for content in ("later", "and again"):
        log.put("kept", content)
    expected = {"apply_patch": (1, 0, 4), "program": (1, 0, 100), "move_file": (3, 0, 0), "write_file": (1, 0, 0)}
    assert without_time(usage(log.admin)) == expected
    count(log)
    assert without_time(usage(log.admin)) == expected


def test_a_large_change_is_counted_whole_and_outlives_its_workspace_but_not_its_tenant(log):
    patch = "".join(f"*** Add File: f{number}\n+abc\n" for number in range(1100))
    log.set_policy(extra_tools=["apply_patch"])
    result = log.call("apply_patch", {"input": f"*** Begin Patch\n{patch}*** End Patch\n"})
    assert (len(result["effects"]), result["effects_total"]) == (1000, 1100)
    assert without_time(usage(log.admin, "workspace")) == {"main": (1, 0, 4400)}

    log.operator.ok("DELETE", f"{log.home}/workspaces/main")
    eventually(lambda: log.count("workspaces") == 0)
    log.operator.ok("POST", f"{log.home}/workspaces", {"name": "main"})
    log.data("write_file", path="a", content="1")
    assert without_time(usage(log.admin, "workspace", workspace="main")) == {"main": (2, 0, 4401)}
    assert without_time(usage(log.new_key(scopes=["audit"], workspaces=["main"]))) == {"write_file": (1, 0, 1)}
    log.operator.ok("DELETE", log.home)
    eventually(lambda: not any(log.count(f"audit_usage_{name}") for name in ("progress", "quarters", "days")))


async def test_jobs_that_race_or_crash_count_each_row_once(log, monkeypatch):
    await asyncio.to_thread(add_calls, log.url, log.tenant, range(600), of=600, subjects=7, end=END, days=3)
    expected = counted(await asyncio.to_thread(log.audit))
    await asyncio.to_thread(make_due, log.url, log.ref.id)
    monkeypatch.setattr(usage_counting, "_ROWS_AT_ONCE", 50)
    async with log.database() as db:
        await Chain(db, log.keys).seal_all(log.ref)
        with pytest.raises(ZeroDivisionError):
            async with db.transaction(log.ref.id) as tx:
                await usage_counting.count_some(tx, log.ref.id, 2**62)
                raise ZeroDivisionError
        jobs = asyncio.gather(*(count_usage(db) for _ in range(3)))
        while not jobs.done():
            assert await asyncio.to_thread(usage, log.admin) == expected
        await jobs
        async with db.transaction(log.ref.id) as tx:
            in_sums = await tx.value("SELECT sum(calls) FROM audit_usage_quarters")
    assert in_sums == sum(calls for calls, *_ in expected.values())
    assert await asyncio.to_thread(usage, log.admin) == expected


async def test_a_row_that_commits_late_is_not_passed_over(log):
    (first,) = await asyncio.to_thread(log.calls, 1)
    columns = "tenant_id, type, tenant, workspace_id, workspace, tool, arguments_bytes, arguments_sha256, "
    columns += "arguments_truncated, result_bytes, result_sha256, result_truncated, status, effects, effects_total, "
    columns += "committed, dry_run, replayed, request_id, labels, duration_ms"
    copy = (
        f"INSERT INTO audit_events (id, {columns}) SELECT gen_random_uuid(), {columns} FROM audit_events WHERE id = $1"
    )
    await asyncio.to_thread(log.operator.ok, "POST", f"{log.home}/workspaces", {"name": "doomed"})
    await asyncio.to_thread(make_due, log.url, log.ref.id)
    async with log.database() as db:
        await Chain(db, log.keys).seal_all(log.ref)
        async with db.transaction(log.ref.id) as slow:
            await slow.execute(copy, first)
            await asyncio.to_thread(log.calls, 1)
            await asyncio.to_thread(log.operator.ok, "DELETE", f"{log.home}/workspaces/doomed")
            await count_usage(db)
            await Purger(db, None, Limits()).run_once()
            assert (await asyncio.to_thread(usage, log.admin))["read_file"][0] == 2
    assert (await asyncio.to_thread(usage, log.admin))["read_file"][0] == 3


def test_the_service_counts_by_itself(server, database):
    ws = Space(server)
    ws.data("write_file", path="a", content="123")
    make_due(database, ours := tenant_id(database, ws))
    assert ws.admin.ok("POST", "/v1/audit/verify")["ok"]
    eventually(lambda: sql(database, "SELECT FROM audit_usage_days WHERE tenant_id = $1", ours))
    assert usage(ws.admin) == counted(ws.audit())


def test_csv_has_every_group_as_text(log, monkeypatch):
    monkeypatch.setattr("toolkeep.audit.usage._CSV_GROUPS_AT_ONCE", 2)
    values = ["", "-", "=cmd|' /C calc'!A0", 'a,"b"\nc', "🙂" * 200]
    for value in values:
        log.calls(1, labels={"team": value})
    log.calls(2)
    count(log, 0.8)
    assert list(usage(log.admin, "label:team", limit=1)) == [None, *values]
    response = log.admin.send("GET", "/v1/usage", group_by="label:team", format="csv")
    header, *rows = csv.reader(io.StringIO(response.content.decode("utf-8-sig")))
    assert header == ["group", "calls", "errors", "duration_ms", "bytes_written"]
    assert [row[0] for row in rows] == ["", "", "'-", f"'{values[2]}", *values[3:]]
    assert [row[1] for row in rows] == list("211111")


def test_bad_requests_are_refused_by_name(log):
    for name, value in (("group_by", "month"), ("group_by", "label:"), ("group_by", "labelled"), ("since", "soon")):
        assert name in log.admin.refused(422, "invalid_request", "GET", "/v1/usage", **{name: value})
    assert "until" in log.admin.refused(
        422, "invalid_request", "GET", "/v1/usage", since="2026-02-01", until="2026-01-01"
    )
    log.admin.refused(422, "invalid_cursor", "GET", "/v1/usage", cursor="x")
    log.operator.refused(422, "tenant_required", "GET", "/v1/usage")
    log.agent.refused(403, "missing_scope", "GET", "/v1/usage")
    assert usage(log.admin, since="0001-01-01T00:00:01Z", until="1960-01-01") == {}

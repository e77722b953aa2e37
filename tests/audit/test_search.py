"""Finding rows and sessions by what an operator knows: a rough time, a pasted value, some words or a label."""

import asyncio
import codecs
import csv
import io
import re
from datetime import UTC, datetime, timedelta

import pytest
from pydantic import TypeAdapter, ValidationError

from tests.support.spaces import as_calls
from toolkeep.audit.export import AuditExports
from toolkeep.audit.models import AuditFilter
from toolkeep.audit.reader import AuditReader
from toolkeep.audit.spreadsheets import csv_lines
from toolkeep.core.access import Principal
from toolkeep.core.limits import Limits
from toolkeep.core.sealing import Sealer
from toolkeep.core.times import SearchMoment
from toolkeep.store import audit_search, audit_sessions
from toolkeep.store.audit_rows import reading

LIST = ("list_files", {})


def write(ws, path, content="x", **options):
    return ws.call("write_file", {"path": path, "content": content}, **options)["audit_id"]


def ids(ws, **filters):
    return [row["id"] for row in ws.audit(**filters)]


def test_times_in_words():
    read = TypeAdapter(SearchMoment).validate_python
    for words, seconds in {"now": 0, "30s": 30, " 15m ": 900, "2H": 7200, "3 days ago": 259_200, "1w": 604_800}.items():
        before = datetime.now(UTC)
        assert before <= read(words) + timedelta(seconds=seconds) <= datetime.now(UTC)
    assert read("Yesterday 9:05").strftime("%H:%M:%S") == "09:05:00"
    assert timedelta(days=1) <= datetime.now(UTC) - read("yesterday") < timedelta(days=2)
    assert read("2026-01-31T09:00:00 02:00 ") == datetime(2026, 1, 31, 7, tzinfo=UTC)
    for wrong in ("15ms", "3 months", "999999999w", "today 25:00", "soon"):
        with pytest.raises(ValidationError):
            read(wrong)


def test_every_route_takes_times_in_words(any_space):
    ws = any_space()
    ws.call(*LIST)
    for route in ("/v1/audit", "/v1/sessions", "/v1/usage"):
        assert ws.admin.items(route, since="yesterday") == ws.admin.items(route, since="15m") != []
        assert ws.admin.items(route, until="15m") == []


def test_spaces_around_a_value_count_only_where_a_row_has_them(any_space):
    ws = any_space()
    made = write(ws.person("jo"), "a.txt", session="s", turn="t", labels={"team": "red"})
    pasted = {"workspace": "main", "session_id": "s", "turn_id": "t", "subject": "jo", "tool": "write_file"}
    pasted |= {"path": "a.txt", "status": "ok", "type": "call", "key_id": ws.agent.id, "label": "team: red"}
    assert ids(ws, **{name: f" {value} " for name, value in pasted.items()}) == [made]
    assert len(ws.admin.items("/v1/sessions", session_id="s ", subject="jo\t")) == 1
    spaced = write(ws, "b.txt", session="s ")
    assert (ids(ws, session_id="s "), ids(ws, session_id="s")) == ([spaced], [made])


def test_words_are_found_in_any_part_of_a_row_and_stay_text(any_space):
    ws = any_space(deny_paths=[".env"])
    report = write(ws, "q3/Report.md", 'Größe: 100% of C:\\temp "net"', labels={"team": "crimson"})
    other = write(ws, "other.md", "of 100 (a+b)*")
    refused = ws.call("read_file", {"path": ".env"})["audit_id"]
    expected = {"report": [report], "GRÖßE": [report], "CRIMSON": [report], "c:\\temp": [report], 'net"': [report]}
    expected |= {"100 of": [report, other], '"of 100"': [other], "(a+b)*": [other], "100%": [report]}
    expected |= {"path_not_allowed": [refused], "r.port": [], "r_port": [], "' OR 1=1 --": [], "[[:alpha:]]": []}
    assert {q: ids(ws, q=q, type="call") for q in expected} == expected
    assert ids(ws, committed=True, workspace="main", session_id="s") == [report, other]
    assert ids(ws, error_code="path_not_allowed") == [refused]
    assert [
        row["id"] for row in ws.operator.items("/v1/audit", q=f"crimson {ws.audit(type='call')[0]['request_id']}")
    ] == [report]
    assert any_space().audit(q="crimson") == []
    ws.admin.refused(422, "invalid_request", "GET", "/v1/audit", q=" ".join("abcdefghijk"))


async def test_a_search_that_runs_out_of_time_says_where_and_goes_on(log, monkeypatch):
    monkeypatch.setattr(audit_search, "_SIFT_SECONDS", 0)
    monkeypatch.setattr(audit_search, "_MOST_SIFTED_AT_ONCE", 4)
    wanted = []
    for others in (9, 1, 3, 5):
        wanted.append(write(log, f"needle-{others}"))
        log.batch(as_calls(*[LIST] * others), session="hay")
    principal, where = Principal(log.ref, None), AuditFilter(q="needle write_file")
    async with log.database() as db:
        reader, pages, cursor = AuditReader(db, Sealer(["k" * 32]), Limits()), [], None
        while cursor or not pages:
            pages.append(await reader.page(principal, where, ascending=False, limit=1, cursor=cursor))
            cursor = pages[-1].next_cursor
        assert (pages[0].items, pages[0].searched_to is None, pages[-1].searched_to) == ([], False, None)
        assert [str(row.id) for page in pages for row in page.items] == wanted[::-1]
        followed = []
        for _ in pages:
            page = await reader.feed(principal, where, limit=10, cursor=cursor)
            followed, cursor = followed + [str(row.id) for row in page.items], page.next_cursor
        assert followed == wanted
        export = await AuditExports(db, None, log.keys, Limits()).open(principal, where, "jsonl")
        assert b"".join([chunk async for chunk in export.chunks]).count(b"\n") == 4


def test_sessions_show_their_labels_and_are_found_by_any_that_they_had(any_space):
    ws = any_space(key={"scopes": ["call", "audit"]})
    jo, al = ws.person("jo", scopes=["call", "audit"]), ws.person("al")
    for who, session, labels in [
        (jo, "one", {"team": "red", "app": "web"}),
        (jo, "two", {"team": "red"}),
        (jo, "one", {"team": "red", "app": "web"}),
        (al, "one", {"team": "red", "app": "mine"}),
        (jo, "two", {"team": "blue"}),
        (jo, "bare", {}),
    ]:
        who.batch(as_calls(LIST, LIST), session=session, labels=labels)

    def found(reader=ws.admin, **filters):
        return [
            (each["session_id"], each["calls"], each["labels"]) for each in reader.items("/v1/sessions", 1, **filters)
        ]

    one, jos = ("one", 6, {"team": "red", "app": "mine"}), ("one", 4, {"team": "red", "app": "web"})
    assert found() == [("bare", 2, {}), ("two", 4, {"team": "blue"}), one]
    assert found(label="team:red ") == [one, ("two", 4, {"team": "red"})]
    assert found(label=["team:red", "app:web"], subject="jo") == found(jo.agent, session_id="one") == [jos]
    assert (found(jo.agent, label="team:red")[0], found(jo.agent, label="app:mine")) == (jos, [])
    assert [each["calls"] for each in ws.admin.items("/v1/usage", subject="al", group_by="tool")] == [2]
    assert jo.agent.items("/v1/usage", subject="al") == []


def test_a_persons_sessions_are_found_without_reading_everyones(log, monkeypatch):
    log.as_owner(f"""
        INSERT INTO audit_sessions (tenant_id, session_id, workspace_id, part, tenant, workspace,
                                    turns, calls, errors, changes, started_at, last_at, last_seq)
        SELECT '{log.ref.id}', n, '{log.ref.id}', md5(n::text), 't', 'w', 1, 1, 0, 0, now(), now(), n
        FROM generate_series(1, 3000) n;
        ANALYZE audit_sessions
    """)
    monkeypatch.setattr(audit_sessions, "_LATEST", f"EXPLAIN {audit_sessions._LATEST}")

    async def plan_for(principal):
        async with log.database() as db, reading(db, principal) as tx:
            return str([row[0] for row in await audit_sessions.latest(tx, principal, subject="jo", limit=50)])

    plans = [asyncio.run(plan_for(Principal(tenant, None))) for tenant in (log.ref, None)]
    log.as_owner("DELETE FROM audit_sessions WHERE MINE")
    assert all(re.search(r"Index Cond: \(+part =", plan) for plan in plans), plans


def test_csv_opens_in_excel(any_space):
    ws = any_space()
    write(ws, "größe.txt")
    for route in ("/v1/audit/export", "/v1/usage"):
        file = ws.admin.send("GET", route, format="csv").content
        assert file.startswith(codecs.BOM_UTF8) and file.count(codecs.BOM_UTF8) == 1
    [cells] = csv.reader(io.StringIO(csv_lines([["x" * 32_000, "x" * 40_000, "x" + "😀" * 20_000]]).decode()))
    assert [len(cell.encode("utf-16-le")) // 2 for cell in cells] == [32_000, 32_001, 32_000]

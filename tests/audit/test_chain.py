import asyncio
import hashlib
import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from uuid import UUID

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from tests.support.postgres import new_database
from tests.support.servers import SECRETS, server_thread
from tests.support.waiting import eventually
from toolkeep.audit import log as audit_log
from toolkeep.audit import walk
from toolkeep.audit.chain import Chain
from toolkeep.audit.checkpoints import AuditKeys, now
from toolkeep.audit.events import Event, to_row
from toolkeep.audit.proofs import AuditProofs
from toolkeep.audit.records import FIELDS, record
from toolkeep.audit.statistics import AuditStatistics
from toolkeep.core.access import Principal, TenantRef, TenantSettings
from toolkeep.core.calls import Origin, ProcessEffect
from toolkeep.core.errors import ErrorInfo
from toolkeep.core.limits import Limits
from toolkeep.jobs.audit import seal_logs

AWKWARD = [
    {"z": 1, "a": 2, "": {"b": [], "a": {}}},
    [1.0, -0.0, 1e22, 1e-7, 0.1 + 0.2, 5e-324, 2**64, -(10**40), float("nan"), float("inf")],
    "\0 \ud800 \x7f \u2028 \x85 \r\n \\u0000 \U0001f600 \ufeff </script>",
    "x" * 100_000,
    None,
]


def row(tenant, **fields):
    fields = {"type": "call", "tool": "t", "origin": Origin("r"), **fields}
    return to_row(Event(tenant=tenant, **fields), Limits())


async def append(db, log, *rows):
    async with db.transaction(log.ref.id) as tx:
        await audit_log.append(tx, rows)


def test_the_hashed_form_of_a_row_never_changes():
    made = row(TenantRef(UUID(int=1), "acme"), id=UUID(int=2), arguments={"b": 1, "a": "é\n"}, duration_ms=3)
    assert tuple(made) == (*FIELDS, "terms")
    del made["terms"]
    arguments, nothing = (hashlib.sha256(text).hexdigest() for text in (rb'{"a":"\u00e9\n","b":1}', b"null"))
    assert record(made | {"time": datetime(2026, 1, 2, 3, 4, 5, 60, UTC)}).decode() == (
        '{"id":"00000000-0000-0000-0000-000000000002","time":"2026-01-02T03:04:05.000060Z","type":"call",'
        '"tenant":"acme","tenant_id":"00000000-0000-0000-0000-000000000001","workspace":null,"workspace_id":null,'
        '"key_id":null,"session_id":null,"turn_id":null,"call_id":null,"parent_id":null,"tool":"t",'
        f'"arguments":{{"b":1,"a":"é\\n"}},"arguments_bytes":22,"arguments_sha256":"{arguments}",'
        f'"arguments_truncated":false,"result":null,"result_bytes":4,"result_sha256":"{nothing}",'
        '"result_truncated":false,"call_hash":null,"status":"ok","error_kind":null,"error":null,"effects":[],'
        '"effects_total":0,"committed":false,"dry_run":false,"replayed":false,"replay_of":null,"approval_id":null,'
        '"request_id":"r","labels":{},"duration_ms":3.0}'
    )


async def test_awkward_values_verify_by_the_documented_recipe(log):
    async with log.database() as db:
        rows = [row(log.ref, arguments=each, result=each, duration_ms=10.0**-n) for n, each in enumerate(AWKWARD)]
        await append(db, log, *rows, row(log.ref, tool="\0\ud800" + "".join(map(chr, range(0x4E00, 0x6000)))))
    assert log.verify()["checked"] == 9
    chain_hash, marks = bytes(32), []
    for line in log.export().split(b"\n")[:-1]:
        if mark := json.loads(line).get("checkpoint"):
            marks.append(mark)
        else:
            chain_hash = hashlib.sha256(chain_hash + hashlib.sha256(line).digest()).digest()
    assert [(mark["kind"], mark["hash"]) for mark in marks[1:]] == [
        ("rows", chain_hash.hex()),
        ("end", chain_hash.hex()),
    ]
    for mark in marks:
        times = [mark[name] and f"{datetime.fromisoformat(mark[name]):%FT%T.%fZ}" for name in ("oldest", "time")]
        names = ["kind", "tenant", "tenant_id", "position", "rows", "hash", "entries_sha256", "forged"]
        lines = ["toolkeep audit checkpoint 1", *(mark[name] for name in names), *times]
        statement = "".join(f"{'' if line is None else line}\n" for line in lines).encode()
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(log.keys.public_keys[0]))
        key.verify(bytes.fromhex(mark["signature"]), statement)


def test_a_hash_only_row_quotes_no_command():
    tenant = TenantRef(UUID(int=1), "acme", TenantSettings(audit_payloads="hash"))
    made = row(tenant, effects=[ProcessEffect(command="echo quince", exit_code=3)])
    [effect] = json.loads(record(made | {"terms": None}))["effects"]
    assert (effect["command"], effect["exit_code"]) == ("sha256:" + hashlib.sha256(b'"echo quince"').hexdigest(), 3)


async def test_a_row_that_commits_late_is_sealed_in_its_place(log):
    late = row(log.ref)
    async with log.database() as db:
        async with db.transaction(log.ref.id) as tx:
            await audit_log.append(tx, [late])
            [prompt] = log.calls(1)
            await seal_logs(db, Chain(db, log.keys))
        await seal_logs(db, Chain(db, log.keys))
    assert log.admin.ok("GET", "/v1/audit/chain")["unsealed"] == 0
    assert log.verify()["ok"]
    assert [json.loads(line)["id"] for line in log.export().splitlines()[-3:-1]] == [str(late["id"]), prompt]


async def test_replicas_that_seal_beside_writers_make_one_chain(log):
    async with log.database() as one, log.database() as other:

        async def write(db):
            for _ in range(10):
                await append(db, log, *(row(log.ref) for _ in range(30)))

        async def seal(db):
            while not writers.done():
                await Chain(db, log.keys).seal_all(log.ref)

        writers = asyncio.gather(write(one), write(other), write(one))
        await asyncio.gather(writers, seal(one), seal(other))
        await append(one, log, *(row(log.ref) for _ in range(1100)))
        outcome = log.verify()
        overview = await AuditStatistics(one).overview(Principal(log.ref, None))
    assert (outcome["ok"], outcome["checked"], overview.total.calls) == (True, 2003, 2000)


async def test_older_keys_still_verify_after_a_rotation(log):
    log.verify()
    log.calls(1)
    old, new = SECRETS["TOOLKEEP_SECRET_KEY"], "n" * 32
    async with log.database(both := AuditKeys([new, old])) as db:
        await append(db, log, row(log.ref))
        outcome = await AuditProofs(db, Chain(db, both), both).verify(Principal(log.ref, None))
        assert (outcome.ok, outcome.checked, outcome.last.public_key) == (True, 5, AuditKeys([new]).public_keys[0])
    assert f"unknown key, {outcome.last.public_key}" in log.verify()["problem"]["message"]


async def test_retention_leaves_a_signed_start_from_which_the_rest_verifies(log):
    log.calls(2, session="old")
    log.calls(1, session="long")
    expired = log.verify()["last"]
    cutoff = now()
    kept_ids = log.calls(2, session="long")
    kept = log.verify()["last"]
    async with log.database() as db:
        assert [await Chain(db, log.keys).expire_some(log.ref.id, cutoff) for _ in range(2)] == [True, False]
    assert [each["id"] for each in log.audit()] == kept_ids
    assert [each["session_id"] for each in log.admin.items("/v1/sessions")] == ["long"]
    assert [await asyncio.to_thread(log.count, table) for table in ("audit_terms", "audit_turns")] == [2, 2]
    outcome = log.verify(expired, kept)
    assert (outcome["ok"], outcome["checked"], outcome["compared"], outcome["start"]["position"]) == (True, 2, 2, 6)

    async with log.database() as db:
        assert await Chain(db, log.keys).expire_some(log.ref.id, now() + timedelta(days=2))
    assert [await asyncio.to_thread(log.count, table) for table in ("audit_events", "audit_counts")] == [0, 0]
    assert log.problem(expired)[0] == "unverifiable"
    [first, _] = log.calls(2)
    assert log.verify(kept)["last"]["position"] == 10
    await asyncio.to_thread(log.as_owner, f"DELETE FROM audit_events WHERE id = '{first}'")
    assert log.problem() == ("removed", 9, first)


async def test_backdating_a_checkpoint_does_not_make_retention_remove_its_rows(log):
    log.verify()
    await asyncio.to_thread(log.as_owner, "UPDATE audit_checkpoints SET time = '2001-01-01' WHERE MINE")
    async with log.database() as db:
        assert not await Chain(db, log.keys).expire_some(log.ref.id, now() - timedelta(days=1))
    assert len(log.audit()) == 3


@pytest.mark.parametrize("pages_read", [0, 1, 3, 6])
async def test_retention_during_a_verification_is_no_alarm(log, monkeypatch, pages_read):
    for _ in range(4):
        log.calls(3)
        cutoff = now()
        log.verify()
    monkeypatch.setattr(walk, "PAGE_ROWS", 2)
    monkeypatch.setattr(walk, "_PAGE_CHECKPOINTS", 3)
    read, reads = walk.Walk._read, iter(range(1000))

    async def read_beside_retention(self, *arguments):
        if next(reads) == pages_read:
            assert await chain.expire_some(log.ref.id, cutoff)
        return await read(self, *arguments)

    monkeypatch.setattr(walk.Walk, "_read", read_beside_retention)
    async with log.database() as db:
        chain = Chain(db, log.keys)
        outcome = await AuditProofs(db, chain, log.keys).verify(Principal(log.ref, None))
    assert (outcome.problem, outcome.start.position, outcome.last.position) == (None, 12, 15)


def test_the_jobs_seal_and_expire_by_themselves(cluster, new_log):
    url = new_database(cluster)
    with server_thread(url, None, seal_interval_seconds=0.05, purge_interval_seconds=0.05) as server:
        brief, lasting = new_log((server, url)), new_log((server, url))
        brief.calls(2)
        brief.operator.ok("PATCH", brief.home, {"retention": {"audit_days": 1e-7}})
        eventually(lambda: brief.audit() == [])
        eventually(lambda: lasting.admin.ok("GET", "/v1/audit/chain")["unsealed"] == 0)
        assert [(each.verify()["ok"], each.verify()["checked"]) for each in (brief, lasting)] == [(True, 0), (True, 3)]


async def test_the_overview_counts_each_call_once_sealed_or_not(log, new_log):
    unknown = ErrorInfo(kind="not_found", code="unknown_tool", message="")
    async with log.database() as db:
        statistics, ours = AuditStatistics(db), Principal(log.ref, None)
        everyone = (await statistics.overview(replace(ours, tenant=None))).total.calls
        for _ in range(2):
            await append(db, log, *(row(log.ref, tool="grep", duration_ms=ms) for ms in [3] * 45 + [100] * 4))
            await append(
                db, log, row(log.ref, tool="made_up", error=unknown, duration_ms=15), row(log.ref, type="file")
            )
            before = await statistics.overview(ours)
            log.verify()
            assert (await statistics.overview(ours)).total == before.total
        total = before.total
        assert (total.calls, total.errors, total.mean_ms) == (100, {"not_found": 2}, 11)
        assert 2 <= total.p50_ms <= 4 and 64 <= total.p95_ms < total.p99_ms <= 128
        assert [(each.tool, each.calls, each.errors) for each in before.tools] == [("grep", 98, 0), ("(unknown)", 2, 2)]
        assert (len(before.periods), sum(period.calls for period in before.periods[-2:])) == (24, 100)
        assert (await statistics.overview(ours, step="day", periods=2)).total == total
        (await asyncio.to_thread(new_log)).calls(1)
        assert (await statistics.overview(replace(ours, tenant=None))).total.calls == everyone + 101


async def test_a_rows_children_are_found_by_its_id(log):
    parent = row(log.ref)
    children = [row(log.ref, parent_id=parent["id"]) for _ in range(2)]
    async with log.database() as db:
        await append(db, log, *children, parent)
    assert [each["id"] for each in log.audit(parent_id=str(parent["id"]))] == [str(each["id"]) for each in children]

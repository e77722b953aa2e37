import asyncio
import csv
import io
import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.servers import clean_environment
from toolkeep.audit import export, walk
from toolkeep.audit.chain import Chain
from toolkeep.audit.checkpoints import AuditKeys, now
from toolkeep.audit.export_file import verify_export
from toolkeep.audit.models import AuditFilter
from toolkeep.core.access import Principal
from toolkeep.core.limits import Limits


def offline(log, data, keys=None):
    return verify_export(io.BufferedReader(io.BytesIO(data)), keys or log.keys.public_keys, [])


@pytest.fixture
def lines(log):
    """The start, a checkpoint of 5 rows, one of 3, and the end."""
    log.call("write_file", {"path": "é", "content": "one\u2028two\x85\r\n\U0001f600"})
    log.calls(1)
    log.verify()
    log.calls(3)
    lines = log.export().split(b"\n")[:-1]
    assert [n for n, line in enumerate(lines, 1) if "checkpoint" in json.loads(line)] == [1, 2, 8, 12]
    return lines


def test_an_export_has_the_rows_of_the_list_whatever_the_size_of_its_pages(log, lines, monkeypatch):
    for module in (export, walk):
        monkeypatch.setattr(module, "PAGE_ROWS", 1)
    monkeypatch.setattr(walk, "_PAGE_CHECKPOINTS", 1)
    assert log.export().split(b"\n")[1:-2] == lines[1:-1]
    for filters in ({}, {"tool": "read_file"}, {"path": "f0"}, {"session_id": "nobody"}):
        listed = log.audit(**filters)
        exported = [row for row in map(json.loads, log.export(**filters).splitlines()) if "checkpoint" not in row]
        exported = [{"subject": None, "key_name": None} | row for row in exported]  # Neither is signed here.
        assert [{name: row[name] for name in shown} for row, shown in zip(exported, listed, strict=True)] == listed
        table = csv.DictReader(io.StringIO(log.export(format="csv", **filters).decode("utf-8-sig"), newline=""))
        cells = [(row["id"], row["time"], json.loads(row["arguments"])) for row in table]
        assert cells == [(row["id"], row["time"], row["arguments"]) for row in listed]


def test_a_cell_that_starts_like_a_formula_stays_text(log):
    names = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "\n=1", "  =1", "＝1", "'quoted"]
    for name in [*names, 'a,"b"\n=1']:
        log.batch([{"id": name, "name": name, "arguments": {}}], session=name, turn=name)
    *guarded, plain = csv.DictReader(io.StringIO(log.export(format="csv", type="call").decode("utf-8-sig"), newline=""))
    for column in ("session_id", "turn_id", "call_id"):
        assert [row[column] for row in guarded] == [f"'{name}" for name in names]
    assert (guarded[0]["tool"], plain["session_id"]) == ("'=1+1", 'a,"b"\n=1')


def test_an_export_verifies_however_it_was_saved(log, lines):
    text = b"\n".join(lines).decode()
    for saved in (text.encode(), (text + "\n\n").replace("\n", "\r\n").encode("utf-8-sig"), text.encode("utf-16")):
        outcome = offline(log, saved)
        assert (outcome.problem, outcome.checked) == (None, 8)
    problem = offline(log, text.encode(), AuditKeys(["x" * 32]).public_keys).problem
    assert (problem.kind, problem.line) == ("bad_checkpoint", 1)


def test_a_damaged_export_fails_with_its_line_number(log, lines):
    def failing_line(damaged):
        return offline(log, b"\n".join(damaged)).problem.line

    chance = random.Random(4)
    for at, line in enumerate(lines):
        before, after = lines[:at], lines[at + 1 :]
        for _ in range(20):
            byte = chance.randrange(len(line))
            flipped = line[:byte] + chance.choice([b"#", b"\xff", b"\0"]) + line[byte + 1 :]
            assert failing_line([*before, flipped, *after]) == at + 1, flipped
        assert failing_line([*before, *after]) == at + 1
        assert failing_line([*before, line, line, *after]) == at + 2
        assert failing_line([*before, line[: len(line) // 2]]) == at + 1
        cut = offline(log, b"\n".join(before)).problem
        assert (cut.kind, cut.line) == ("cut_off", at + 1)
    assert failing_line([*lines[:7], lines[-1]]) == 8
    assert failing_line([lines[0], *lines[7:]]) == 2
    assert failing_line([*lines[:2], lines[3], lines[2], *lines[4:]]) == 3


def test_an_export_after_retention_verifies(log):
    log.verify()
    cutoff = now()
    log.calls(2)

    async def expire():
        async with log.database() as db:
            assert await Chain(db, log.keys).expire_some(log.ref.id, cutoff)

    asyncio.run(expire())
    outcome = offline(log, log.export())
    assert (outcome.problem, outcome.start.position, outcome.checked) == (None, 3, 2)


def test_a_partial_export_says_that_it_cannot_be_verified(log):
    log.calls(1)
    limited = log.new_key(scopes=["audit"], workspaces=["main"])
    for bearer, params in (
        (limited, {}),
        (log.admin, {"type": "call"}),
        (log.admin, {"format": "csv"}),
        (log.operator, {"key_id": log.agent.id}),
    ):
        response = bearer.send("GET", "/v1/audit/export", **params)
        assert response.headers["Toolkeep-Verifiable"] == "false"
        assert offline(log, response.content).problem.kind == "unverifiable"
    assert {json.loads(line)["workspace"] for line in limited.send("GET", "/v1/audit/export").iter_lines()} == {"main"}
    log.admin.refused(422, "invalid_path", "GET", "/v1/audit/export", path="../x")
    log.admin.refused(422, "invalid_request", "GET", "/v1/audit/export", format="xml")


def test_the_commands_export_keep_and_verify(log, run):
    [first] = log.calls(1)
    run("export", "-o", "early.jsonl")
    Path("kept.json").write_text(run("checkpoints", "-n", 1, "--json"))
    log.calls(2, session="later")
    assert "Intact: 6 rows" in run("verify", "--checkpoint", "kept.json")
    Path("kept.json").write_text(Path("kept.json").read_text() + run("verify", "--json"), encoding="utf-8-sig")
    Path("key").write_text(run("public-key"), encoding="utf-16")
    Path("log.jsonl").write_text(run("export"))

    assert "that match: 2" in run("verify", "log.jsonl", "--public-key", "key", "--checkpoint", "kept.json")
    assert "Intact: 4 rows" in run("verify", "early.jsonl", "--public-key", log.keys.public_keys[0])
    assert "had reached 6" in run("verify", "early.jsonl", "--checkpoint", "kept.json", status=1)
    Path("bad.jsonl").write_text(Path("log.jsonl").read_text().replace('"f0"', '"f9"'))
    assert f"line 6: Row {first} was changed" in run("verify", "bad.jsonl", "--public-key", "key", status=1)

    assert "cannot be verified" in run("export", "-o", "part.csv", "--session", "later")
    assert len(list(csv.DictReader(io.StringIO(saved := Path("part.csv").read_text())))) == 2
    assert "invalid_path" in run("export", "-o", "part.csv", "--path", "../x", status=1)
    assert Path("part.csv").read_text() == saved
    assert "audit public-key" in run("verify", "log.jsonl", status=2)
    assert "only keys" in run("verify", "log.jsonl", "--public-key", "log.jsonl", status=2)
    assert "not a file of checkpoints" in run("verify", "--checkpoint", "part.csv", status=2)
    assert "missing.jsonl" in run("verify", "missing.jsonl", "--public-key", "key", status=1)
    log.as_owner(f"DELETE FROM audit_events WHERE id = '{first}'")
    assert f"Row {first} was removed" in run("verify", status=1)


def test_offline_verification_needs_no_service_token_or_database_driver(log, tmp_path):
    script = (
        "import sys; sys.modules['asyncpg'] = sys.modules['fastapi'] = None; from toolkeep.cli.main import main; main()"
    )
    command = [sys.executable, "-c", script, "audit", "verify", "-", "--public-key", log.keys.public_keys[0]]
    environment = clean_environment() | {"TOOLKEEP_DATA_DIR": str(tmp_path)}
    done = subprocess.run(command, input=log.export(), env=environment, capture_output=True, timeout=120)
    assert (done.returncode, done.stdout[:14]) == (0, b"Intact: 3 rows"), done.stderr


async def test_an_export_holds_no_connection_while_its_reader_waits(log, monkeypatch):
    for module in (export, walk):
        monkeypatch.setattr(module, "PAGE_ROWS", 1)
    async with log.database() as db:
        exports = export.AuditExports(db, Chain(db, log.keys), log.keys, Limits())
        streams = [
            (await exports.open(Principal(log.ref, None), AuditFilter(), name)).chunks for name in ("jsonl", "csv") * 5
        ]
        begun = [await anext(stream) + await anext(stream) for stream in streams]  # More than the pool has.
        for stream, data in zip(streams, begun, strict=True):
            assert (data.count(b".create"), b"".join([chunk async for chunk in stream]).count(b".create")) == (1, 2)

"""What the database's owner can and cannot pass off as an erasure."""

import io
import json

import pytest

from tests.support.erasure import ended, erase, verified
from tests.support.postgres import sql
from tests.support.spaces import Space
from toolkeep.audit.checkpoints import Checkpoint
from toolkeep.audit.export_file import verify_export


def as_owner(service, statement):
    sql(service.database, f"DO $$ BEGIN SET LOCAL session_replication_role = replica; {statement}; END $$")


def problems(ws, kept):
    """On the service, and from an export."""
    export = io.BufferedReader(io.BytesIO(ws.admin.send("GET", "/v1/audit/export").content))
    offline = verify_export(export, [kept["public_key"]], [Checkpoint.model_validate(kept)]).model_dump(mode="json")
    outcomes = ws.admin.ok("POST", "/v1/audit/verify", {"checkpoints": [kept]}), offline
    return [
        (each["problem"]["kind"], each["problem"]["audit_id"]) if each["problem"] else each["erased"]
        for each in outcomes
    ]


@pytest.fixture(scope="module")
def log(service):
    """A tenant, a checkpoint from before any erasure, a row that was erased once, and one that was not."""
    ws = Space(service)
    ann = ws.person("ann")
    ids = [ann.call("write_file", {"path": "a", "content": text})["audit_id"] for text in ("a password", "harmless")]
    kept = verified(ws)["last"]
    erase(ws, text="password")
    return ws, kept, *ids


def test_only_the_services_own_erasures_verify(service, log):
    ws, kept, erased, whole = log
    proofs = f"(SELECT erased FROM audit_events WHERE id = '{erased}')"
    for row, change in (
        (erased, "subject = 'bob'"),
        (erased, "arguments = '{}'"),
        (erased, "effects = '[]'"),
        (erased, "erased = NULL"),
        (erased, "erased = '[]'"),
        (erased, """erased = replace(erased::text, '"before"', '"note":"x","before"')::json"""),
        (whole, "arguments = NULL"),
        (whole, "erased = 'null'"),
        (whole, f"arguments = NULL, erased = {proofs}"),
    ):
        assert problems(ws, kept) == [1, 1]
        as_owner(service, f"CREATE TABLE saved AS SELECT * FROM audit_events WHERE id = '{row}'")
        as_owner(service, f"UPDATE audit_events SET {change} WHERE id = '{row}'")
        assert problems(ws, kept) == [("changed", row)] * 2, change
        columns = "subject, arguments, effects, erased"
        as_owner(service, f"UPDATE audit_events SET ({columns}) = (SELECT {columns} FROM saved) WHERE id = '{row}'")
        as_owner(service, "DROP TABLE saved")


def test_a_later_erasure_covers_up_no_change(service, log):
    ws, kept, erased, _ = log
    [[took]] = sql(service.database, "SELECT duration_ms FROM audit_events WHERE id = $1", erased)
    as_owner(service, f"UPDATE audit_events SET duration_ms = {took} + 1 WHERE id = '{erased}'")
    erase(ws, subject="ann")
    assert problems(ws, kept) == [("changed", erased)] * 2


def test_a_row_can_be_erased_twice(service):
    ws = Space(service)
    ws.person("ann").call("read_file", {"path": "password"})
    kept = verified(ws)["last"]
    for selector in ({"text": "password"}, {"subject": "ann"}):
        erase(ws, **selector)
    assert problems(ws, kept) == [2, 2]
    [line] = ws.admin.send("GET", "/v1/audit/export", tool="read_file").text.splitlines()
    assert "password" not in line
    assert (len(json.loads(line)["erased"]), json.loads(line)["arguments_sha256"]) == (2, "")


def test_the_owner_cannot_order_an_erasure(service):
    ws = Space(service)
    ws.person("ann").call("list_files", {})
    trial = erase(ws, subject="ann", dry_run=True)["id"]
    order = json.dumps({"request": {"subject": "ann"}, "until": "2100-01-01T00:00:00Z"})
    restart = f"status = 'running', dry_run = false, stage = NULL, claimed_until = now(), sealed = '{order}'"
    as_owner(service, f"UPDATE erasures SET {restart} WHERE erasure_id = '{trial}'")
    assert (ended(ws, trial)["status"], verified(ws)["erased"]) == ("failed", 0)

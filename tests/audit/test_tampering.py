import uuid

import pytest

from tests.support.postgres import sql
from toolkeep.audit.records import FIELDS, JSON_FIELDS
from toolkeep.store.tables import audit_events

OTHER_ID = str(uuid.UUID(int=7))


@pytest.fixture
def ids(log):
    """Positions 4 to 7 are under one checkpoint, and 8 to 11 under the next."""
    ids = dict(enumerate(log.calls(4), 4))
    log.verify()
    ids |= dict(enumerate(log.calls(4), 8))
    assert log.verify()["checked"] == 11
    return ids


def test_an_untouched_log_verifies_and_its_positions_are_its_own(log, new_log):
    neighbour = new_log()
    for _ in range(3):
        log.calls(2)
        neighbour.calls(5)
        outcome = log.verify()
    assert (outcome["ok"], outcome["checked"], outcome["problem"], outcome["start"]) == (True, 9, None, None)
    checkpoints = log.admin.items("/v1/audit/checkpoints", limit=2)
    assert [(each["position"], each["rows"]) for each in checkpoints] == [(9, 2), (7, 2), (5, 5)]
    log.calls(1)
    expected = {"public_keys": [checkpoints[0]["public_key"]], "start": None, "last": outcome["last"], "unsealed": 1}
    assert log.admin.ok("GET", "/v1/audit/chain") == expected
    assert log.verify(*checkpoints)["compared"] == 3


def test_a_change_to_any_column_is_caught(log, ids):
    assert set(audit_events.c.keys()) - set(FIELDS) == {"seq", "terms", "mac", "erased"}  # See tests/erasure.
    others = {"str": "'x'", "UUID": f"'{OTHER_ID}'", "bool": "NOT {}", "datetime": "{} + '1 microsecond'"}
    log.as_owner(f"CREATE TABLE original AS SELECT * FROM audit_events WHERE id = '{ids[9]}'")
    place = "(tenant_id, seq) = (SELECT tenant_id, seq FROM original)"
    for name in (name for name in FIELDS if name != "tenant_id"):
        value = "'[1]'" if name in JSON_FIELDS else others.get(audit_events.c[name].type.python_type.__name__, "{} + 1")
        log.as_owner(f"UPDATE audit_events SET {name} = {value.format(name)} WHERE {place}")
        assert log.problem() == ("changed", 9, ids[9]), name
        log.as_owner(f"UPDATE audit_events SET {name} = (SELECT {name} FROM original) WHERE {place}")
    assert log.verify()["ok"]


@pytest.mark.parametrize("gone", [[4], [7], [8], [11], [5, 6, 9], [8, 9, 10, 11]])
def test_the_first_removed_row_is_named(log, ids, gone):
    for position in gone:
        log.as_owner(f"DELETE FROM audit_events WHERE id = '{ids[position]}'")
    assert log.problem() == ("removed", gone[0], ids[gone[0]])
    assert log.verify()["checked"] == gone[0] - 1


def test_an_inserted_row_is_named_wherever_it_is_put(log, new_log):
    before = log.calls(1)[0]
    new_log()  # Its rows leave a gap in this tenant's sequence numbers.
    log.calls(2)
    log.verify()
    for seq, kind, position in (("seq + 1", "inserted", 5), ("-5", "inserted", 1), ("seq + 1e9", "forged", None)):
        log.copy_row(before, id=f"'{OTHER_ID}'", seq=seq)
        assert log.problem() == (kind, position, OTHER_ID)
        log.as_owner(f"DELETE FROM audit_events WHERE id = '{OTHER_ID}'")
    assert log.verify()["ok"]


def test_a_row_that_is_moved_is_named(log, ids):
    log.copy_row(ids[4], seq="-1")
    log.as_owner(f"DELETE FROM audit_events WHERE id = '{ids[4]}' AND seq > 0")
    assert log.problem()[:2] == ("moved", 1)


@pytest.mark.parametrize("how", ["changed", "backdated", "invented", "copied", "taken from a neighbour"])
def test_a_row_that_is_forged_before_sealing_is_not_sealed_as_genuine(log, new_log, how):
    [target] = log.calls(1)
    position = 5
    if how in ("changed", "backdated"):
        change = "status = 'ok'" if how == "changed" else "time = '-infinity'"
        log.as_owner(f"UPDATE audit_events SET {change} WHERE id = '{target}'")
        position = 4
    elif how == "invented":
        log.copy_row(target, id=f"'{(target := str(uuid.uuid4()))}'")
    elif how == "copied":
        log.copy_row(target)
    else:
        [target] = new_log().calls(1)
        log.copy_row(target, tenant_id=f"'{log.ref.id}'")
    assert log.problem() == ("forged", position, target)
    log.calls(1)
    log.as_owner("UPDATE audit_checkpoints SET forged = NULL WHERE MINE")
    assert log.problem()[0] == "bad_checkpoint"
    assert log.admin.ok("GET", "/v1/audit/chain")["unsealed"] == 0


@pytest.mark.parametrize(
    "change",
    ["hash = 'zz'", "time = time - interval '1 day'", "entries = ''", "kind = 'start'", "signature = ''", "rows = -1"],
)
def test_a_changed_checkpoint_is_caught(log, ids, change):
    log.as_owner(f"UPDATE audit_checkpoints SET {change} WHERE MINE AND position = 11")
    log.calls(1)
    assert log.problem() == ("bad_checkpoint", 11, None)


def test_removing_the_oldest_rows_with_their_checkpoint_is_caught(log, ids):
    log.as_owner(
        "DELETE FROM audit_events WHERE MINE AND seq <= (SELECT min(through_seq) FROM audit_checkpoints WHERE MINE)"
    )
    log.as_owner("UPDATE audit_checkpoints SET kind = 'start' WHERE MINE AND position = 7")
    assert log.problem() == ("bad_checkpoint", 7, None)
    log.as_owner("DELETE FROM audit_checkpoints WHERE MINE AND position = 7")
    assert log.problem() == ("removed", 1, None)


def test_only_a_kept_checkpoint_reveals_a_cut_off_tail(log, ids, new_log):
    kept = log.verify()["last"]
    log.as_owner("DELETE FROM audit_checkpoints WHERE MINE AND position = 11")
    log.as_owner(f"DELETE FROM audit_events WHERE id = '{ids[9]}'")
    assert log.verify()["checked"] == 10
    assert log.problem(kept) == ("cut_off", 11, None)
    log.calls(3)
    assert log.problem(kept, log.verify()["last"]) == ("rewritten", 11, None)
    assert log.problem(kept | {"position": 3})[0] == "bad_checkpoint"
    assert "another tenant" in log.verify(new_log().verify()["last"])["problem"]["message"]
    for table in ("audit_events", "audit_checkpoints"):
        log.as_owner(f"DELETE FROM {table} WHERE MINE")
    assert log.problem(kept) == ("cut_off", 1, None)
    assert log.problem() == ("removed", 1, None)


def test_no_secret_is_in_the_database(log, ids):
    for table in ("audit_events", "audit_checkpoints"):
        assert not sql(log.url, f"SELECT FROM {table} t WHERE strpos(t::text, $1) > 0", log.keys.row_key.hex())


def test_the_chain_is_for_those_who_see_the_whole_log(log):
    limited = log.new_key(scopes=["audit"], workspaces=["main"])
    for method, route in (("POST", "verify"), ("GET", "checkpoints"), ("GET", "chain")):
        assert "all workspaces" in limited.refused(403, "missing_scope", method, f"/v1/audit/{route}")
        log.operator.refused(422, "tenant_required", method, f"/v1/audit/{route}")
    log.admin.refused(422, "invalid_cursor", "GET", "/v1/audit/checkpoints", cursor="YWZ0ZXI6eA")
    assert "position" in log.admin.refused(422, "invalid_request", "POST", "/v1/audit/verify", {"checkpoints": [{}]})

import pytest

from benchmarks.faults.trial import NETWORK_FAULTS, PROCESS_FAULTS, Trial
from tests.support.forks import Branch
from tests.support.metrics import scrape, total
from tests.support.postgres import sql, tenant_id


@pytest.fixture(scope="module")
def trial(s3):
    with Trial(s3, seed=7, clients_per_backend=2) as trial:
        trial.run(0, PROCESS_FAULTS, NETWORK_FAULTS)
        yield trial


def test_nothing_is_lost_doubled_or_unaudited_under_faults(trial):
    assert trial.problems() == []
    assert {"connection refused", "503 storage_unavailable", "object store unavailable"} <= set(trial.setbacks)


def test_lost_content_and_the_jobs_show_in_the_metrics(trial, s3):
    ws, replica = trial.space("s3"), trial.replicas[1]
    assert total(scrape(replica), "toolkeep_storage_failures_total", store="damaged_blob") == 0
    for key in s3.keys(f"{tenant_id(trial.database, ws)}/"):
        s3.client.delete_object(Bucket=s3.bucket, Key=key)
    ws.error("storage_unavailable", "read_file", path="edited.txt")
    assert total(scrape(replica), "toolkeep_storage_failures_total", store="damaged_blob") == 1
    assert total(scrape(replica), "toolkeep_job_runs_total", name="cleanup", outcome="ok") > 0


def test_the_check_of_events_notices_what_it_looks_for(trial):
    events = trial.receivers["postgres"].events
    lost, other = events[0], next(event for event in events if event["id"] != events[0]["id"])
    events[:] = [*(event for event in events if event != lost), other | {"id": "made-up"}, other | {"time": ""}]
    assert set(trial.event_discrepancies("postgres", 0)) == {
        f"the event of {lost['id']} was lost",
        "the event made-up is of no change that committed",
        f"the event {other['id']} was not the same when it came again",
    }


def test_the_check_of_usage_notices_a_call_too_many(trial):
    sql(trial.database, "UPDATE audit_usage_days SET calls = calls + 1 WHERE name = '=edit_file'")
    assert trial.usage_discrepancies("postgres") == ["usage by tool differs from the log"]


def test_the_check_of_merges_notices_a_lost_file_and_a_merge_too_many(trial):
    merger, replica = trial.mergers[0], trial.replicas[1]
    assert {route for route, _ in merger.made} == {"merge", "restore"}
    space = merger.space.via(replica)
    Branch(space, "fork").write({"log": None})
    Branch(space).merge(Branch(space, "fork"))
    assert len(list(merger.discrepancies(replica))) == 3


def test_the_checks_notice_what_they_look_for(trial):
    ws, client = trial.space("postgres"), trial.clients[0]
    lost, doubled, *rest = ws.get("edited.txt").decode().splitlines()
    ws.put("edited.txt", "\n".join([doubled, doubled, *rest]))
    ws.put("stray", "")
    client.audit_ids.add("unrecorded")
    sql(trial.database, "UPDATE file_versions SET audit_id = gen_random_uuid() WHERE path = 'stray'")
    assert set(trial.discrepancies("postgres")) == {
        f"edited.txt has lost {lost}",
        f"edited.txt has {doubled} once too often",
        "stray is not as the committed changes left it",
        "a result was given without its audit row, unrecorded",
        "a version of stray has no audit row",
        "an audited change of stray has no version",
    }

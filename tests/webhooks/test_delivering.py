import threading
from collections import Counter
from datetime import UTC, datetime

from tests.support.metrics import after_more_runs, scrape, total
from tests.support.postgres import new_database, sql, tenant_id
from tests.support.receivers import Receiver
from tests.support.servers import ServerProcess
from tests.support.spaces import Space, as_calls
from tests.support.waiting import eventually
from toolkeep.webhooks.sending import shares


def write_many(ws, count):
    ws.batch(as_calls(*(("write_file", {"path": f"f{n}", "content": "x"}) for n in range(count))))


def test_a_failed_event_is_sent_again_unchanged_until_it_is_taken(sender, ws, site):
    answers = iter([(500, {}, b"no"), None])
    receiver = Receiver(ws, site, answer=lambda _: next(answers, (200, {}, site.endless())))
    ws.put("f", "x")
    [delivery] = eventually(lambda: receiver.deliveries(status="delivered"))
    assert (delivery["attempts"], delivery["response_status"], delivery["error"]) == (3, 200, None)
    assert (len(receiver.events), len({request.body for request in site.requests})) == (3, 1)
    first, second, third = (at for _, at in receiver.arrivals)
    assert (second - first >= 1, third - second >= 2) == (True, True)
    assert total(scrape(sender), "toolkeep_delivery_attempts_total", outcome="retried") >= 2


def test_retries_end_after_a_day_and_the_record_after_a_week(sender, ws, site):
    elsewhere = site.page((200, {}, b""))
    receiver = Receiver(ws, site, answer=(307, {"Location": elsewhere, "Retry-After": "999999999999999"}, b""))
    ws.put("f", "x")

    def after_attempt(number):
        return eventually(
            lambda: [each for each in receiver.deliveries() if each["attempts"] == number and each["error"]]
        )[0]

    def age_to(interval):
        change = f"created_at = now() - interval '{interval}', next_attempt_at = now(), error = NULL"
        sql(sender.database, f"UPDATE deliveries SET {change} WHERE webhook_id = $1", receiver.id)

    delivery = after_attempt(1)
    assert "Redirects are not followed" in delivery["error"]
    assert 3500 < (datetime.fromisoformat(delivery["next_attempt_at"]) - datetime.now(UTC)).total_seconds() < 4400
    week_old = "UPDATE deliveries SET created_at = now() - interval '7 days' WHERE webhook_id = $1"
    sql(sender.database, week_old, receiver.id)
    after_more_runs(sender, "cleanup", "ok")
    assert [each["status"] for each in receiver.deliveries()] == ["pending"]
    age_to("23 hours")
    assert after_attempt(2)["status"] == "pending"
    age_to("24 hours")
    assert (after_attempt(3)["status"], after_attempt(3)["next_attempt_at"]) == ("failed", None)
    assert len(site.requests) == 3
    sql(sender.database, week_old, receiver.id)
    eventually(lambda: not receiver.deliveries())


def test_stalled_receivers_with_backlogs_hold_up_nobody_else(sender, ws, site):
    released = threading.Event()
    stalled = [Receiver(ws, site, answer=lambda _: released.wait(60) and (200, {}, b"")) for _ in range(9)]
    try:
        write_many(ws, 20)
        eventually(lambda: sum(len(each.events) for each in stalled) == 72)  # More than a tenant's outbound calls.
        neighbour = Space(sender)
        for space in (ws, neighbour):
            receiver = Receiver(space, site)
            write_many(space, 30)
            receiver.wait_for(30)
        assert [len(each.events) for each in stalled] == [8] * 9
    finally:
        released.set()
    for each in stalled:
        assert len({event["id"] for event in each.wait_for(50)}) == 50


def test_a_crowded_process_still_gives_each_webhook_an_attempt():
    stalled = Counter({f"stalled {n}": 8 for n in range(16)})
    assert shares([*stalled, "new", "newer"], stalled, ()) == {"new": 1, "newer": 1}
    assert shares(range(1000), Counter(), ()) == dict.fromkeys(range(512), 1)
    dead = shares(range(1000), Counter(), range(1000))
    assert shares([*range(1000), "well"], dead, range(1000)) == {"well": 1}
    assert set(shares(range(64), Counter(), ()).values()) == {2}


def test_deleting_a_webhook_or_its_tenant_takes_the_deliveries(sender, ws, site):
    deleted, kept = Receiver(ws, site, answer=(500, {}, b"")), Receiver(ws, site)
    write_many(ws, 20)
    kept.wait_for(20)
    internal = tenant_id(sender.database, ws)

    def owners():
        query = "SELECT webhook_id FROM deliveries WHERE tenant_id = $1 UNION SELECT webhook_id FROM webhooks"
        return {str(row[0]) for row in sql(sender.database, f"{query} WHERE tenant_id = $1", internal)}

    assert owners() == {deleted.id, kept.id}
    ws.operator.ok("DELETE", deleted.home)
    ws.operator.refused(404, "webhook_not_found", "GET", f"{deleted.home}/deliveries")
    eventually(lambda: owners() == {kept.id})
    ws.operator.ok("DELETE", ws.home)
    eventually(lambda: not sql(sender.database, "SELECT FROM tenants WHERE tenant_id = $1", internal))
    assert owners() == set()


def test_what_a_killed_replica_left_outlasts_retention_and_is_sent_by_another(cluster, sending_environment, site):
    environment = sending_environment | {"TOOLKEEP_DATABASE_URL": new_database(cluster)}
    with ServerProcess(environment | {"TOOLKEEP_EVENT_INTERVAL_SECONDS": 3600}) as silent:
        ws = Space(silent)
        receiver = Receiver(ws, site)
        ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "brief"})
        ws.admin.ok("PUT", "/v1/workspaces/brief/files/purged", b"x")
        ws.operator.ok("DELETE", f"{ws.home}/workspaces/brief")
        for _ in range(6):  # More rows than are read at once.
            ws.batch(as_calls(*[("list_files", {})] * 100))
        ws.put("last", "x")
        ws.set_tenant(retention={"audit_days": 1e-9})
        assert ws.admin.ok("POST", "/v1/audit/verify")["ok"]
        after_more_runs(silent, "audit retention", "ok")
        assert (len(ws.audit(tool="file.put")), receiver.events) == (2, [])
        silent.process.kill()
    with ServerProcess(environment) as successor:
        assert [event["data"]["paths"] for event in receiver.wait_for(2)] == [["purged"], ["last"]]
        eventually(lambda: not ws.via(successor).audit(tool="file.put"))

import json

import pytest

from tests.support.postgres import new_database, sql
from tests.support.receivers import Receiver
from tests.support.servers import ServerProcess
from tests.support.spaces import Space
from tests.support.upstreams import SECRET
from tests.support.waiting import eventually


def test_the_secret_is_shown_once_and_kept_nowhere_in_the_clear(sender, ws, site):
    hooks, url = f"{ws.home}/webhooks", site.page((200, {}, b""))
    body = {"url": url.replace("//", "//user:hush-password@") + "?token=hush-query", "events": ["files.changed"]}
    created = ws.operator.ok("POST", hooks, body, {"Idempotency-Key": "k"})
    assert ws.operator.ok("POST", hooks, body, {"Idempotency-Key": "k"}) == created
    ws.operator.refused(422, "idempotency_key_reused", "POST", hooks, body | {"url": url}, {"Idempotency-Key": "k"})
    home, secret = f"{hooks}/{created['id']}", created.pop("secret")
    assert ws.operator.items(hooks) == [ws.operator.ok("GET", home)] == [created]
    assert created["url"] == url
    renewed = ws.operator.ok("PATCH", home, {"secret": None})["secret"]
    assert "secret" not in ws.operator.ok("PATCH", home, {"secret": SECRET})
    ws.agent.refused(403, "missing_scope", "POST", hooks, body | {"secret": SECRET})
    tested = ws.operator.ok("POST", f"{home}/test", headers={"Idempotency-Key": "t"})
    assert ws.operator.ok("POST", f"{home}/test", headers={"Idempotency-Key": "t"}) == tested
    assert (tested["type"], tested["status"]) == ("webhook.test", "delivered")
    assert [request.path.partition("?")[2] for request in site.requests] == ["token=hush-query"]

    tables = ("webhooks", "deliveries", "request_records", "audit_events")
    kept = str([sql(sender.database, f"SELECT t::text FROM {table} t") for table in tables]) + sender.output
    assert not any(text.removeprefix("whsec_") in kept for text in (secret, renewed, SECRET, "hush"))
    ws.operator.ok("DELETE", home)
    actions = [row["tool"].removeprefix("webhook.") for row in ws.audit(type="admin")[3:]]
    assert actions == ["create", "update", "update", "test", "delete"]


def test_a_change_of_types_applies_to_what_commits_after_it(ws, site):
    receiver = Receiver(ws, site, ["call.refused"])
    for path, types in (("early", ["files.changed"]), ("wanted", ["call.refused"]), ("late", ["call.refused"])):
        ws.put(path, "x")
        ws.operator.ok("PATCH", receiver.home, {"events": types})
    assert [each["data"]["paths"] for each in receiver.deliveries()] == [["wanted"]]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"events": []}, "events"),
        ({"events": ["file.changed"]}, "files.changed"),
        ({"events": None}, "events"),
        ({"url": "127.0.0.1"}, "must start with http"),
        ({"url": "http://127.0.0.1/" + "x" * 9000}, "longer than"),
        ({"secret": "short"}, "whsec_"),
    ],
)
def test_bad_input_is_refused_with_its_cause(ws, site, fields, cause):
    receiver, body = Receiver(ws, site), {"url": site.url, "events": ["files.changed"]} | fields
    assert cause in ws.operator.refused(422, "invalid_request", "POST", f"{ws.home}/webhooks", body)
    assert cause in ws.operator.refused(422, "invalid_request", "PATCH", receiver.home, fields)


def test_a_tenant_has_only_so_many_and_only_its_own(sender, ws, site):
    receivers, body = [Receiver(ws, site) for _ in range(20)], {"url": site.url, "events": ["files.changed"]}
    ws.operator.refused(409, "too_many_webhooks", "POST", f"{ws.home}/webhooks", body)
    assert [each["id"] for each in ws.operator.items(f"{ws.home}/webhooks", 7)] == sorted(each.id for each in receivers)
    for name in (receivers[0].id, "not-an-id"):
        ws.operator.refused(404, "webhook_not_found", "POST", f"{Space(sender).home}/webhooks/{name}/test")


def test_the_guard_and_the_secret_key_are_those_of_each_attempt(cluster, sending_environment, site):
    environment = sending_environment | {"TOOLKEEP_DATABASE_URL": new_database(cluster)}
    old, new = environment["TOOLKEEP_SECRET_KEY"], "another-secret-key-for-tests-only-0123456789"
    with ServerProcess(environment) as first:
        ws = Space(first)
        resealed, forgotten = Receiver(ws, site), Receiver(ws, site)

    with ServerProcess(environment | {"TOOLKEEP_SECRET_KEY": f"{new},{old}", "TOOLKEEP_EGRESS_ALLOW": ""}) as strict:
        ws = ws.via(strict)
        for url in (site.url, site.url.replace("127.0.0.1", "localhost")):
            body = {"url": url, "events": ["files.changed"]}
            ws.operator.refused(422, "address_not_allowed", "POST", f"{ws.home}/webhooks", body)
            ws.operator.refused(422, "address_not_allowed", "PATCH", resealed.home, body)
        ws.operator.ok("PATCH", resealed.home, {})
        ws.put("f", "x")
        eventually(lambda: "not at a public address" in json.dumps(ws.operator.items(f"{forgotten.home}/deliveries")))
        assert site.connections == 0

    with ServerProcess(environment | {"TOOLKEEP_SECRET_KEY": new}) as last:
        operator = ws.via(last).operator
        resealed.wait_for(1)
        assert "retired secret key" in operator.ok("POST", f"{forgotten.home}/test")["error"]
        operator.refused(409, "credentials_lost", "PATCH", forgotten.home, {"url": forgotten.url})
        operator.ok("PATCH", forgotten.home, {"url": forgotten.url, "secret": forgotten.secret})
        assert forgotten.wait_for(1) == resealed.events

from standardwebhooks import Webhook

from tests.support.spaces import Space
from tests.support.upstreams import Site


def test_a_webhook_is_added_tested_changed_and_deleted(run, outbound, monkeypatch):
    monkeypatch.setenv("TOOLKEEP_URL", outbound.url)
    monkeypatch.setenv("TOOLKEEP_TENANT", Space(outbound).tenant)
    with Site() as site:
        told = run("webhooks", "create", site.page((200, {}, b"")), "-e", "files.changed", "-e", "call.refused")
        assert "not shown again" in told
        [made] = run("webhooks", "list", "--json")
        assert made["events"] == ["files.changed", "call.refused"]
        run("webhooks", "test", made["id"])
        [sent], secret = site.requests, told.split("secret: ")[1].split()[0]
        assert Webhook(secret).verify(sent.body, dict(sent.headers))["type"] == "webhook.test"
        run("webhooks", "update", made["id"], "--endpoint", f"{site.url}/absent")
        assert "HTTP 404" in run("webhooks", "test", made["id"], status=1)
    assert [row.split()[4] for row in run("webhooks", "deliveries", made["id"]).splitlines()[1:]] == [
        "failed",
        "delivered",
    ]
    assert run("webhooks", "update", made["id"], "--new-secret", "--json")["secret"] != secret
    assert "files.changed, call.refused" in run("webhooks", "show", made["id"])
    run("webhooks", "delete", made["id"], answer="y\n")
    assert "There are no webhooks" in run("webhooks", "list")

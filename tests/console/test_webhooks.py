import re
from contextlib import closing

from standardwebhooks import Webhook

from tests.support.console import Console
from tests.support.spaces import Space
from tests.support.upstreams import Site


def test_a_webhook_is_made_tried_and_deleted_and_its_deliveries_are_paged(outbound):
    ws, operator = Space(outbound), Console(outbound, outbound.admin_token)
    with closing(operator.http), Site() as site:
        site.pages["/in"] = (204, {}, b"")
        form = operator.get("/webhooks", tenant=ws.tenant).follow("New webhook")
        typed = {"url": f"{site.url}/in?key=hush", "events": "approval.pending"}
        assert form.submit("Create webhook", typed | {"events": []}).error_beside("events") == "Choose at least one."
        created = form.submit("Create webhook", typed)
        (secret,) = re.findall(r"whsec_\S+", created.text)
        page = created.follow("Done")
        assert secret not in page.response.text and "hush" not in page.response.text
        assert "Save that first" in page.submit("Send a test event", {"events": "call.refused"}).text
        page = page.submit("Send a test event")
        assert "arrived, and was answered with 204" in page.text
        assert Webhook(secret).verify(site.requests[0].body, dict(site.requests[0].headers))["type"] == "webhook.test"

        site.pages["/in"] = (500, {}, b"")
        (hook,) = ws.operator.items(f"{ws.home}/webhooks")
        for _ in range(50):
            ws.operator.ok("POST", f"{ws.home}/webhooks/{hook['id']}/test")
        page = page.submit("Send a test event")
        assert "The test failed" in page.text and page.of_class("badge")[-50:] == ["failed"] * 50
        assert len(page.follow("Older").of_class("offered")) == 2
        assert len(page.follow("Delivered").of_class("offered")) == 1
        assert "failed" in operator.get("/webhooks", tenant=ws.tenant).of_class("badge")

        manager = Console(outbound, ws.new_key(scopes=["manage", "audit"]).token)
        with closing(manager.http):
            home = f"/webhooks/{hook['id']}"
            assert manager.get(home).status == manager.post(home).status == manager.post(f"{home}/delete").status == 403
        assert "Saved." in page.submit("Save", {"events": "approval.decided"}).text
        assert ws.operator.items(f"{ws.home}/webhooks")[0]["events"] == ["approval.decided"]
        assert "No webhooks yet" in page.follow("Delete").submit("Delete webhook").text


def test_a_private_address_is_refused_beside_its_field(console, any_space):
    with Site() as site:
        form = console().get("/webhooks/new", tenant=any_space().tenant)
        assert "public address" in form.submit("Create webhook", {"url": site.url}).error_beside("url")
    assert not site.requests

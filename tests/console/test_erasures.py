from tests.support.erasure import ended
from tests.support.spaces import file_url

SECRET = "hunter2 <b>\"'"


def test_an_erasure_is_counted_first_and_needs_the_tenants_name(console, space):
    ws = space({"live <i>": f"Still {SECRET}", "notes": f"Was {SECRET}"})
    ws.put("notes", "Clean")
    form = console().get("/erasures", tenant=ws.tenant).follow("New erasure").follow("Text")
    assert "4 bytes" in form.submit("Preview", {"text": "ab"}).error_beside("text")
    preview = form.submit("Preview", {"text": SECRET})
    ended(ws, preview.form("Erase")[1]["preview"][0])
    preview = preview.submit("Refresh")
    assert "Old versions of files1" in preview.text and "still in 1 live file" in preview.text
    assert "Still" in preview.follow("live <i>").text
    assert preview.submit("Go back").form("Preview")[1]["text"] == [SECRET]
    assert preview.submit("Erase", {"confirm": "yes"}).error_beside("confirm")
    assert ws.admin.send("GET", file_url("notes"), version=1).status_code == 200

    started = preview.submit("Erase", {"confirm": ws.tenant})
    ended(ws, started.response.url.path.rpartition("/")[2])
    ws.admin.refused(409, "past_retention", "GET", file_url("notes"), version=1)
    assert started.follow("Erasures").of_class("clip")[-2:] == ["Erasure by text", "Preview by text"]
    for page in (preview, started):
        assert not any("hunter2" in each for each in [str(page.response.url), *page.tree.xpath("//@href | //@action")])
    assert "hunter2" not in str(ws.audit())


def test_only_the_operator_erases(console, any_space):
    ws = any_space()
    erasure = ws.admin.ok("POST", "/v1/erasures", {"subject": "u-1", "dry_run": True})["id"]
    key = console(ws.new_key(scopes=["files", "audit", "review", "manage"]).token)
    assert "Erasures" not in key.home.text
    assert key.get(f"/erasures/{erasure}").status == key.get(f"/erasures/{erasure}/progress").status == 403
    sent = {"subject": "u-1", "preview": erasure, "intent": "erase", "confirm": ws.tenant}
    assert key.post("/erasures/new", sent).status == 403 and len(ws.admin.items("/v1/erasures")) == 1

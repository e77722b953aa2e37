"""The console in Chromium. Any script error, policy violation, dialog or request to another host fails a test."""

import re
import uuid

import pytest
from playwright.sync_api import expect

from tests.support.browser import watched_page
from tests.support.spaces import MAIN, Bearer, as_calls
from toolkeep.console.rendering import link

MARKUP = '<img src=x onerror="alert(1)"><script>alert(2)<'

expect.set_options(timeout=30_000)


@pytest.fixture
def sign_in(browser, server):
    with watched_page(browser, server.url) as page:

        def as_holder_of(token=server.admin_token, at="", **parameters):
            page.goto(link(at, **parameters))
            page.get_by_label("Admin token or tenant key").fill(token)
            page.keyboard.press("Enter")
            expect(page.get_by_role("button", name="Sign out")).to_be_visible()
            page.wait_for_load_state()
            return page

        yield as_holder_of


def click(page, name, role="link"):
    page.get_by_role(role, name=name).first.click()
    page.wait_for_load_state()  # A page can be seen and clicked before its script has started.


def test_provision_a_tenant(sign_in, server):
    page, tenant = sign_in(at="/tenants"), f"t-{uuid.uuid4().hex[:12]}"
    click(page, "New tenant")
    page.get_by_label("ID", exact=True).fill(tenant)
    click(page, "Create tenant", "button")
    page.get_by_label("Name", exact=True).fill("main")
    click(page, "Create workspace", "button")
    expect(page.locator("#offer .tool", has_text="write_file")).to_have_count(1)
    page.get_by_label("Read-only", exact=True).check()
    expect(page.locator("#offer .tool", has_text="write_file")).to_have_count(0)
    previewed = page.locator("#offer .tool").all_text_contents()
    click(page, "Save policy", "button")
    expect(page.get_by_text("Saved.")).to_be_visible()
    click(page, "New key")
    click(page, "Create key", "button")
    token = page.locator("#token pre").inner_text()
    assert [tool["name"] for tool in Bearer(server, token).ok("GET", f"{MAIN}/tools")["tools"]] == previewed
    expect(page.locator("pre", has_text="export")).to_contain_text(f"TOOLKEEP_URL={server.url} TOOLKEEP_TOKEN={token}")
    page.wait_for_url(re.compile(r"/keys\?"))
    page.reload()
    expect(page.get_by_role("link", name="Revoke")).to_have_count(1)
    assert token not in page.content()


def test_find_a_refused_call_and_follow_the_next(sign_in, any_space):
    ws = any_space(deny_paths=[".env", "secrets/"])
    ws.batch(as_calls(("list_files", {}), ("read_file", {"path": ".env"})))
    page = sign_in(ws.new_key(scopes=["audit"]).token)
    click(page, "Audit log")
    page.get_by_label("Status").select_option("error")
    click(page, "Filter", "button")
    expect(page).to_have_url(re.compile("status=error$"))
    click(page, "Live tail")
    expect(page.get_by_text("Following new rows.")).to_be_visible()
    for count, path in enumerate(("secrets/a", "secrets/b"), 2):
        ws.batch(as_calls(("list_files", {}), ("read_file", {"path": path})))
        expect(page.locator("tbody .gist")).to_have_count(count)
    expect(page.locator("tbody .gist")).to_have_text(["secrets/b", "secrets/a", ".env"])
    page.get_by_role("link", name="read_file").last.click()
    expect(page.get_by_text('The policy does not allow ".env"')).to_be_visible()


def test_three_clicks_read_a_turns_diff_and_undo_it(sign_in, any_space):
    ws, session = any_space(files={"terms.md": "14 days\n"}), "../chat/1?x#y%2e\n"
    ws.call("edit_file", {"path": "terms.md", "old_string": "14", "new_string": "90"}, session=session, turn="a\nb")
    ws.call("write_file", {"path": "kept.md", "content": "Kept"}, session=session)
    page = sign_in(tenant=ws.tenant)
    click(page, "chat/1")
    turn = page.locator(".turn").first
    expect(turn.locator(".outcome .removed")).to_contain_text("14 days")
    expect(turn.locator(".outcome .added")).to_contain_text("90 days")
    click(page, "Undo turn")
    expect(page.locator(".added")).to_contain_text("14 days")
    assert ws.get("terms.md") == b"90 days\n"
    click(page, "Undo these changes", "button")
    expect(page.get_by_text("Undone.")).to_be_visible()
    assert ws.files() == {"terms.md": b"14 days\n", "kept.md": b"Kept"}


@pytest.mark.parametrize("by_keyboard", [False, True])
def test_a_search_and_two_clicks_undo_what_a_person_complains_of(sign_in, any_space, by_keyboard):
    ws, name = any_space(files={"terms.md": "14 days\n"}), f"jo-{uuid.uuid4().hex[:8]}{MARKUP}"
    jo = ws.person(name)
    jo.call("edit_file", {"path": "terms.md", "old_string": "14", "new_string": "90"}, session="monday")
    jo.call("write_file", {"path": "kept.md", "content": "Kept"}, session="tuesday")
    ws.person("al").call("write_file", {"path": "old-terms.md", "content": "Al's"})
    page, clicks = sign_in(), []
    page.set_viewport_size({"width": 1280 if by_keyboard else 360, "height": 700})

    def press(text):
        clicks.append(text)
        target = page.get_by_text(text)
        expect(target).to_have_count(1)
        for _ in range(60 * by_keyboard):
            page.keyboard.press("Tab")
            if target.and_(page.locator(":focus")).count():
                break
        page.keyboard.press("Enter") if by_keyboard else target.click()

    expect(page.get_by_label("Person")).to_be_in_viewport()
    page.get_by_label("Person").focus()
    for text, key in ((f"{name} ", "Tab"), ("terms", "Tab"), ("yesterday", "Enter")):
        page.keyboard.type(text)
        page.keyboard.press(key)
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    press("Diff and undo")
    expect(page.locator(".removed")).to_contain_text("90 days")
    expect(page.locator(".added")).to_contain_text("14 days")
    press("Undo these changes")
    expect(page.get_by_text("Undone.")).to_be_visible()
    assert (len(clicks), ws.files()) == (2, {"terms.md": b"14 days\n", "kept.md": b"Kept", "old-terms.md": b"Al's"})


def test_approve_a_call_on_a_narrow_screen(sign_in, any_space):
    ws, arguments = any_space(approval=[{}]), {"path": "long-" * 30, "content": "wide " * 200}
    assert ws.call("write_file", arguments, turn="t")["status"] == "pending"
    page = sign_in(ws.new_key(scopes=["review"]).token)
    page.set_viewport_size({"width": 360, "height": 700})
    click(page, "waiting for approval")
    click(page, "write_file")
    expect(page.locator(".added")).to_contain_text("wide wide")
    assert page.locator("main").bounding_box()["width"] == page.evaluate("document.documentElement.scrollWidth") == 360
    click(page, "Approve", "button")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    assert ws.call("write_file", arguments, turn="t")["status"] == "ok"


def test_usage_leaves_room_for_names_on_a_narrow_screen(sign_in, any_space):
    ws = any_space()
    ws.person("someone@example.com").call("write_file", {"path": "a", "content": "x" * 200_000})
    page = sign_in(at="/usage", tenant=ws.tenant, group_by="subject")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.get_by_role("link", name="someone@").evaluate("name => name.scrollWidth <= name.clientWidth")


def test_markup_in_a_file_name_and_in_arguments_shows_as_text(sign_in, any_space):
    ws = any_space()
    ws.batch(as_calls(*[("write_file", {"path": path, "content": f"</pre>{MARKUP}"}) for path in (MARKUP, "other")]))
    page = sign_in(at="/session", tenant=ws.tenant, workspace="main", session_id="s")
    page.locator(".call > summary").first.press("Enter")
    expect(page.locator(".call .payload").first).to_contain_text(f"</pre>{MARKUP}")
    expect(page.locator(".call[open] .added")).to_contain_text(f"</pre>{MARKUP}")
    click(page, MARKUP)
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    click(page, "main")
    page.get_by_label("Files", exact=True).set_input_files(
        {"name": f"é{MARKUP}", "mimeType": "text/html", "buffer": b"1"}
    )
    click(page, "Upload", "button")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"é{MARKUP}")
    expect(page.locator("main img, main script")).to_have_count(0)


def test_one_tenants_key_cannot_open_anothers_pages(sign_in, any_space):
    ours, theirs = any_space(), any_space()
    row = theirs.call("write_file", {"path": "plan.md", "content": "Confidential"})["audit_id"]
    page = sign_in(ours.new_key(scopes=["files", "audit", "review", "manage"]).token)
    place = {"workspace": "main", "session_id": "s", "path": "plan.md"}
    addresses = [link(each, tenant=theirs.tenant, **place) for each in ("", "/audit", "/session", "/file", "/keys")]
    for address in (*addresses, link(f"/audit/{row}"), link("/file", **place)):
        assert page.goto(address).status == 404
        assert "Confidential" not in page.content()

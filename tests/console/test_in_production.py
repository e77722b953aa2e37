"""The console in Chromium as it is deployed: on S3, on two replicas, and behind a proxy that ends TLS."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import watched_page
from tests.support.pdfs import pdf
from tests.support.spaces import Space
from tests.support.tls_proxy import TlsProxy
from toolkeep.console.rendering import link

expect.set_options(timeout=30_000)

SCRIPTED = '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'


@pytest.fixture
def proxy(tmp_path, server, replica):
    with TlsProxy(tmp_path, server, replica) as proxy:
        yield proxy
    assert len(proxy.served) == 2


@pytest.fixture
def ws(server):
    return Space(server, "s3")


@pytest.fixture
def page(browser, proxy, server, ws):
    """The operator's, at the workspace's files."""
    with watched_page(browser, proxy.url, ignore_https_errors=True) as page:
        page.goto(link("/files", tenant=ws.tenant, workspace="main"))
        page.get_by_label("Admin token or tenant key").fill(server.admin_token)
        page.keyboard.press("Enter")
        expect(page.get_by_text("No files here")).to_be_visible()
        page.wait_for_load_state()
        yield page


def click(page, name, role="link"):
    page.get_by_role(role, name=name, exact=True).last.click()
    page.wait_for_load_state()  # A page can be seen and clicked before its script has started.


def test_a_folder_is_uploaded_read_and_downloaded(page, ws, tmp_path):
    files = {"site/a.pdf": pdf(), "site/a.svg": SCRIPTED.encode(), "site/in/a.html": SCRIPTED.encode()}
    for path, data in files.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_bytes(data)
    page.get_by_label("Or a folder").set_input_files(tmp_path / "site")
    page.get_by_role("button", name="Upload", exact=True).dblclick()
    expect(page.get_by_text("Uploaded.")).to_be_visible()
    assert ws.files() == files and len(ws.audit(tool="archive.import")) == 1
    click(page, "site")
    click(page, "a.pdf")
    expect(page.get_by_alt_text("Page 1")).not_to_have_js_property("naturalWidth", 0)
    click(page, "site")
    click(page, "a.svg")
    expect(page.locator(".code")).to_contain_text(SCRIPTED)
    with page.expect_download() as download:
        click(page, "Download")
    assert Path(download.value.path()).read_text() == SCRIPTED


def test_a_sign_in_and_its_forms_work_on_either_replica(page, proxy, ws):
    cookies = page.context.cookies()
    assert {each["secure"] for each in cookies} == {True}
    page.goto(link("/workspace", tenant=ws.tenant, workspace="main"))
    click(page, "Save policy", "button")
    expect(page.get_by_text("Saved.")).to_be_visible()
    expect(page).not_to_have_url(re.compile("done="))
    page.get_by_label("Read-only", exact=True).check()
    expect(page.get_by_text("Saved.")).to_be_hidden()
    click(page, "New key")
    click(page, "Create key", "button")
    expect(page.locator("pre", has_text="export")).to_contain_text(f"TOOLKEEP_URL={proxy.url} ")
    click(page, "Sign out", "button")
    expect(page.get_by_label("Admin token or tenant key")).to_be_visible()
    page.context.add_cookies(cookies)
    for _ in range(2):
        assert "Signed in" not in page.request.get(link("/tenants")).text()


def test_an_erasure_is_carried_out_by_keyboard_and_its_page_follows_it(page, ws):
    ws.put("notes", "The password is hunter2")
    ws.put("notes", "Clean")
    page.goto(link("/erasures/new", tenant=ws.tenant, by="text"))
    page.get_by_label("Text", exact=True).press_sequentially("hunter2")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="What would be erased", exact=True)).to_be_visible()
    page.wait_for_load_state()
    page.get_by_label("to confirm").press_sequentially(ws.tenant)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="What has been erased", exact=True)).to_be_visible()
    expect(page.get_by_role("row", name="Old versions of files 1")).to_be_visible()

"""People sign in to the console through a real issuer."""

import json
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.console import Console, Page
from tests.support.issuer import Issuer
from tests.support.servers import SECRETS, ServerProcess, clean_environment
from tests.support.spaces import Space
from toolkeep.console.cookies import SIGNED_IN, Cookies, Person
from toolkeep.console.rendering import link
from toolkeep.core.errors import SetupError
from toolkeep.core.sealing import Sealer
from toolkeep.oidc.roles import Roles
from toolkeep.settings import Settings

ACME, BETA = (f"{name}-{uuid.uuid4().hex[:8]}" for name in ("acme", "beta"))
GROUPS = {
    "platform": "operator",
    "support": {"tenant": ACME, "scopes": ["audit", "review"]},
    "owners": [{"tenant": ACME, "scopes": ["files"]}, {"tenant": BETA, "scopes": ["manage", "files"]}],
    "early": {"tenant": "not-made-yet", "scopes": ["audit"]},
}
MEMBERS = {"olga": ["platform"], "sam": ["x", "support"], "otto": ["owners"], "eve": ["early"], "nora": ["x"]}
PEOPLE = {
    name: {"groups": groups, "email": f"{name}@example.com", "email_verified": True} for name, groups in MEMBERS.items()
} | {"una": {"groups": ["platform"], "email": "olga@example.com", "email_verified": False}}
SECRET = "a secret with + and % in it"
BUTTON = "Continue with single sign-on"

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def site(environment):
    """Two replicas. The issuer sends people back to the first, and the second has no role for `owners`."""
    issuer = Issuer(PEOPLE)
    settings = environment | {
        "TOOLKEEP_OIDC_ISSUER": issuer.url,
        "TOOLKEEP_OIDC_CLIENT_ID": "console",
        "TOOLKEEP_OIDC_CLIENT_SECRET": SECRET,
        "TOOLKEEP_OIDC_ROLES": json.dumps({"groups": GROUPS}),
        "TOOLKEEP_OIDC_SUBJECT_CLAIM": "email",
    }
    fewer = json.dumps({"groups": {name: role for name, role in GROUPS.items() if name != "owners"}})
    with ExitStack() as stack:
        first = stack.enter_context(ServerProcess(settings))
        second = stack.enter_context(
            ServerProcess(settings | {"TOOLKEEP_PUBLIC_URL": first.url, "TOOLKEEP_OIDC_ROLES": fewer})
        )
        callback = f"{first.url}/console/sign-on/callback"
        issuer.clients = [{"client_id": "console", "client_secret": SECRET, "redirect_uris": [callback]}]
        acme, beta = Space(first, tenant=ACME, approval=[{"tools": ["write_file"]}]), Space(first, tenant=BETA)
        yield SimpleNamespace(issuer=stack.enter_context(issuer), first=first, second=second, acme=acme, beta=beta)
        for server in (first, second):
            assert '"level": "error"' not in server.output
            assert SECRET not in server.output


@pytest.fixture
def visitor(site):
    with ExitStack() as stack:

        def new(server=site.first):
            console = Console(server)
            stack.callback(console.http.close)
            return console

        yield new


def sign_on(console, name):
    console.home = Page(console.http, console.http.get(callback_of(console, console.get("").address(BUTTON), name)))
    return console.home


def callback_of(console, address, name):
    """Logs in at the issuer, and stops short of going back."""
    response = console.http.post(console.http.get(address).url, data={"name": name}, follow_redirects=False)
    while "/sign-on/callback" not in response.headers["location"]:
        response = console.http.send(response.next_request, follow_redirects=False)
    return response.headers["location"]


def test_a_reviewer_follows_a_link_signs_in_and_is_named_in_the_log(browser, site):
    held = site.acme.call("write_file", {"path": "plan.md", "content": "new"})["approval_id"]
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(site.second.url + link(f"/approvals/{held}", tenant=ACME))  # The first replica gets the callback.
        for name in ("nora", "sam"):
            page.get_by_role("link", name=BUTTON).click()
            page.get_by_label("Name").fill(name)
            page.keyboard.press("Enter")
            if name == "nora":
                expect(page.get_by_role("alert")).to_contain_text('"nora@example.com", but have no role')
        expect(page.get_by_text("Signed in as sam@example.com")).to_be_visible()
        page.get_by_role("button", name="Approve").click()
        expect(page.get_by_text("Approved. The call runs")).to_be_visible()
        page.goto(site.second.url + link(f"/approvals/{held}"))
        expect(page.get_by_text("Decided")).to_contain_text("by sam@example.com")
        cookies = {each["name"]: each["value"] for each in context.cookies()}
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_role("link", name=BUTTON)).to_be_visible()
    assert BUTTON in httpx.get(site.first.url + link(""), cookies=cookies, trust_env=False).text
    (row,) = site.acme.audit(subject="sam@example.com", type="review")
    assert (row["tool"], row["key_id"], row["approval_id"]) == ("approval.approve", None, held)


def test_an_operator_is_named_for_admin_changes_and_a_pasted_token_still_works(site, visitor):
    console, tenant = visitor(), f"t-{uuid.uuid4().hex[:12]}"
    assert "Signed in as olga@example.com" in sign_on(console, "olga").text
    console.get("/tenants/new").submit("Create tenant", {"id": tenant}).submit("Create workspace", {"name": "main"})
    made = console.get("/keys/new", tenant=tenant).submit("Create key", {"trusts.issuer": "https://id.example"})
    assert f"{site.first.url}/mcp/{tenant}/" in made.text
    assert "https://id.example" in console.get("/keys", tenant=tenant).text
    rows = site.acme.operator.items("/v1/audit", order="asc", subject="olga@example.com")
    assert [row["tool"] for row in rows] == ["tenant.create", "workspace.create", "key.create"]
    assert "olga@example.com" in console.get(f"/audit/{rows[0]['id']}").tree.find_class("facts")[0].text_content()
    pasted = visitor().get("").submit("Sign in", {"token": site.first.admin_token})
    assert "Signed in as the operator" in pasted.text


def test_a_person_who_signs_in_is_not_the_hosts_subject_of_that_name(site, visitor):
    console, ws, name = visitor(), site.acme, "otto@example.com"
    sign_on(console, "otto")
    rules = {"allow_paths": ["people/${subject}/", "notes/"], "deny_paths": ["notes/${subject}/private"]}
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "people", "policy": rules})
    mounts = [{"at": "m", "workspace": "people"}]
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "reader", "mounts": mounts})
    for path, status in {f"people/{name}/a": 403, "notes/ada/private": 403, "notes/ada/open": 200}.items():
        ws.admin.ok("PUT", f"/v1/workspaces/people/files/{path}", b"x")
        for workspace, folder in (("people", ""), ("reader", "m/")):
            address = link("/file/download", tenant=ACME, workspace=workspace, path=folder + path)
            assert console.http.get(address).status_code == status, address
    namesake = ws.via(agent=ws.new_key(scopes=["audit"])).person(name).agent
    assert ws.audit(subject=name)
    assert namesake.items("/v1/audit") == []


def test_an_upload_that_a_suspension_overtakes_is_refused(site, visitor):
    console, ws = visitor(), site.acme
    address = link("/files", tenant=ACME, workspace="main")
    proof = sign_on(console, "otto").form("Sign out")[1]
    form = console.http.build_request("POST", address, data=proof, files={"file": ("late.md", b"a")})

    def slowly():
        yield form.read()[:10]
        time.sleep(0.5)
        ws.set_tenant(suspended=True)
        yield form.read()[10:]

    ws.set_policy(approval=[])
    try:
        answer = console.http.post(address, content=slowly(), headers={"Content-Type": form.headers["Content-Type"]})
    finally:
        ws.set_tenant(suspended=False)
        ws.set_policy(approval=[{"tools": ["write_file"]}])
    assert (answer.status_code, "late.md" in ws.files()) == (403, False)


def test_a_role_reaches_its_tenants_with_its_scopes_while_the_setting_has_it(site, visitor, any_space):
    console = visitor()
    assert sign_on(console, "otto").follow(BETA).follow("Keys").status == 200
    statuses = {
        (page, tenant): console.get(page, tenant=tenant, workspace="main").status
        for page in ("/files", "/keys", "/audit", "/providers", "/tenant")
        for tenant in (ACME, BETA)
    }
    allowed = {("/files", ACME), ("/files", BETA), ("/keys", BETA)}
    assert statuses == {place: 200 if place in allowed else 403 for place in statuses}
    assert console.get("/files", tenant=any_space().tenant, workspace="main").status == 404
    assert console.post("/tenants/new", {"id": "mine"}).status == 403
    console.get("/files", tenant=BETA, workspace="main").submit("Upload", files={"file": ("a.md", b"a")})
    assert [row["subject"] for row in site.beta.audit(path="a.md") if row["committed"]] == ["otto@example.com"]
    assert BUTTON in console.http.get(site.second.url + link("")).text
    site.beta.set_tenant(suspended=True)
    assert "suspended" in console.get("/keys", tenant=BETA).text


@pytest.mark.parametrize(
    ("name", "cause"),
    [("eve", '"not-made-yet", which does not exist'), ("una", 'no verified claim "email"'), ("", "No <b>name</b>")],
)
def test_a_refusal_says_why(visitor, name, cause):
    console = visitor()
    page = sign_on(console, name)
    assert (page.status, cause in page.text) == (403, True), page.text
    assert BUTTON in console.get("").text


def test_a_callback_works_once_and_only_for_the_sign_in_that_began_it(visitor):
    console, other = visitor(), visitor()

    def begun(by):
        return httpx.URL(by.http.get(link("/sign-on"), follow_redirects=False).headers["location"])

    def text_at(by, address):
        return Page(by.http, by.http.get(address)).text

    callback = httpx.URL(callback_of(console, begun(console), "olga"))
    others_state = begun(other).params["state"]
    assert "began in another browser" in text_at(other, callback)
    assert "invalid_grant" in text_at(other, callback.copy_set_param("state", others_state))  # PKCE.
    assert "another issuer" in text_at(console, callback.copy_set_param("iss", "https://id.example"))
    assert "Signed in as olga" in text_at(console, callback)
    assert "invalid_grant" in text_at(console, callback)
    assert "another sign-in" in text_at(other, callback_of(other, begun(other).copy_set_param("nonce", "n"), "olga"))


def test_sign_in_survives_a_rotated_key_and_names_an_outage_or_a_wrong_secret(site, visitor):
    signed_in, late = visitor(), visitor()
    sign_on(signed_in, "olga")
    site.issuer.rotate()
    assert "Signed in as sam" in sign_on(visitor(), "sam").text
    callback = callback_of(late, link("/sign-on"), "sam")
    site.issuer.stop()
    try:
        page = Page(late.http, late.http.get(callback))
        assert (page.status, site.issuer.url in page.text) == (503, True)
        assert "Signed in as the operator" in page.submit("Sign in", {"token": site.first.admin_token}).text
        assert signed_in.get("/tenants").status == 200
        site.issuer.clients[0]["client_secret"] = "changed"
    finally:
        site.issuer.start()
    assert "Check TOOLKEEP_OIDC_CLIENT_ID and TOOLKEEP_OIDC_CLIENT_SECRET" in sign_on(visitor(), "sam").text
    site.issuer.clients[0]["client_secret"] = SECRET
    site.issuer.rotate()


def test_a_sign_in_ends_in_time_and_where_sign_on_is_off(site, server):
    jar = Cookies(Sealer([SECRETS["TOOLKEEP_SECRET_KEY"]]))
    roles = Roles(json.dumps({"groups": GROUPS}), site.issuer.url)
    person = Person("olga", roles.marks_of(PEOPLE["olga"]))
    for where, seconds, works in [(site.first, 60, True), (site.first, -1, False), (server, 60, False)]:
        page = where.http.get(link(""), headers={"Cookie": f"{SIGNED_IN}={jar.sign_in_person(person, seconds)}"})
        assert ("Signed in as" in page.text) == works


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("issuer", "id.example", "http"),
        ("issuer", "http://id.example", "https://"),
        ("roles", "admins=operator", "is not JSON"),
        ("roles", '{"admins": "operator"}', "a claim's name"),
        ("roles", '{"groups": {"a": "root"}}', '"a" in "groups"'),
        ("roles", '{"groups": {"a": {"tenant": "acme", "scopes": ["all"]}}}', 'the scope "all"'),
    ],
)
def test_a_bad_setting_is_named(name, value, cause):
    with pytest.raises(SetupError, match=f"TOOLKEEP_OIDC_{name.upper()}: .*{cause}"):
        Settings.load(**{f"oidc_{name}": value})


def test_half_of_the_settings_stop_the_start(tmp_path):
    given = {"TOOLKEEP_OIDC_ISSUER": "https://id.example", "TOOLKEEP_OIDC_CLIENT_ID": "console"}
    command = [sys.executable, "-m", "toolkeep", "serve", "--port", "0", "--data-dir", tmp_path]
    ended = subprocess.run(command, env=clean_environment() | given, capture_output=True, text=True, timeout=60)
    assert ended.returncode != 0
    assert "TOOLKEEP_OIDC_CLIENT_SECRET and TOOLKEEP_OIDC_ROLES" in ended.stderr

import base64
import time
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support.console import Console, Page
from tests.support.servers import SECRETS
from toolkeep.console.cookies import SIGN_IN_SECONDS, SIGNED_IN, Cookies
from toolkeep.core.sealing import Sealer
from toolkeep.server import Settings, create_app
from toolkeep.tenants.access import hash_token

JAR = Cookies(Sealer([SECRETS["TOOLKEEP_SECRET_KEY"]]))


def is_sign_in(page):
    return len(page.tree.xpath("//input[@type='password']")) == 1


def test_the_cookie_is_guarded_and_does_not_hold_the_token(console, server):
    page = console(None).get("")
    assert [each.type for each in page.tree.iter("input")] == ["hidden", "password"]
    signed = page.submit("Sign in", {"token": f" {server.admin_token}\n"}).response.history[0]
    value, *attributes = signed.headers["set-cookie"].removeprefix(f"{SIGNED_IN}=").split("; ")
    assert set(attributes) == {"HttpOnly", f"Max-Age={SIGN_IN_SECONDS}", "Path=/console", "SameSite=lax"}
    raw = base64.urlsafe_b64decode(value + "==")
    assert server.admin_token.encode() not in raw and hash_token(server.admin_token) not in raw
    assert server.http.get("/v1/audit", headers={"Authorization": f"Bearer {value}"}).status_code == 401


@pytest.mark.parametrize("header", [{"X-Forwarded-Proto": "https"}, {"Origin": "https://keep.example"}])
def test_behind_tls_the_cookie_is_secure(console, server, header):
    page = console(None).get("").submit("Sign in", {"token": server.admin_token}, headers=header)
    assert "; Secure" in page.response.history[0].headers["set-cookie"]


def test_a_wrong_token_is_refused_and_not_shown_again(console):
    page = console(None).get("").submit("Sign in", {"token": "tk_wrong"})
    assert page.status == 401 and is_sign_in(page)
    assert "unknown, revoked or expired" in page.text and "tk_wrong" not in page.response.text


def test_a_sign_in_ends_with_its_time_or_a_change_of_the_admin_token(console, server):
    def works(cookie):
        visitor = console(None)
        visitor.http.cookies.set(SIGNED_IN, cookie)
        return not is_sign_in(visitor.get("/tenants"))

    admin = hash_token(server.admin_token)
    assert works(JAR.sign_in(admin))
    assert not works(JAR.sign_in(admin, time.time() - SIGN_IN_SECONDS - 1))
    assert not works(JAR.sign_in(hash_token("the admin token before")))
    assert not works(Cookies(Sealer(["another service's secret key"])).sign_in(admin))
    assert not works("nonsense%")


@pytest.mark.parametrize("ending", ["signing out", "signing in again"])
def test_every_copy_of_a_cookie_ends_with_its_sign_in_on_every_replica(console, server, replica, ending):
    first, another_browser = console(None), console()
    form = first.get("")
    home = form.submit("Sign in", {"token": server.admin_token})
    copies = [Console(server), Console(replica)]
    for copy in copies:
        copy.http.cookies.set(SIGNED_IN, first.http.cookies[SIGNED_IN])
        assert not is_sign_in(copy.get("/tenants"))
    if ending == "signing out":
        assert is_sign_in(home.submit("Sign out"))
    else:
        assert not is_sign_in(form.submit("Sign in", {"token": server.admin_token}))
    for copy in copies:
        assert all(is_sign_in(copy.get(page)) for page in ("", "/tenants", "/audit/export"))
        copy.http.close()
    assert not is_sign_in(another_browser.get("/tenants"))


def test_revoking_suspending_and_signing_out_take_effect_at_once(console, any_space):
    ws = any_space()
    revoked, other = ws.new_key(scopes=["audit"]), ws.new_key(scopes=["audit"])
    first, second = console(revoked.token), console(other.token)
    ws.operator.ok("DELETE", f"{ws.home}/keys/{revoked.id}")
    assert is_sign_in(first.get("/audit")) and is_sign_in(first.get("")) and is_sign_in(first.get("/audit/export"))
    assert second.get("/audit").status == 200
    ws.operator.ok("PATCH", ws.home, {"suspended": True})
    page = second.get("/audit")
    assert page.status == 403 and "suspended" in page.text
    assert is_sign_in(page.submit("Sign out")) and SIGNED_IN not in second.http.cookies


def test_sign_in_leads_on_only_to_our_own_pages(console, server):
    def lands(page):
        return page.submit("Sign in", {"token": server.admin_token}, follow_redirects=True).response.url

    asked = console(None).get("/audit", session_id="a/b?c#d%\n")
    assert parse_qs(urlsplit(str(lands(asked))).query) == {"session_id": ["a/b?c#d%\n"]}
    for wanted in ("//elsewhere.invalid", "https://elsewhere.invalid", "/console/../v1", "/console\\x", "/console\n"):
        visitor = console(None)
        data = visitor.get("").form("Sign in")[1] | {"token": server.admin_token}
        answer = visitor.http.post("/console/sign-in", params={"next": wanted}, data=data, follow_redirects=False)
        assert answer.headers["location"] == "/console"
        assert (
            visitor.http.get("/console", params={"next": wanted}, follow_redirects=False).headers["location"]
            == "/console"
        )


def test_no_post_works_without_the_proof_of_its_own_sign_in(console, server, database):
    app = create_app(Settings(database_url=database, admin_token="x", secret_key="x" * 32))
    posts = [route.path for route in app.routes if route_takes_forms(route)]
    assert {"/console/sign-in", "/console/sign-out", "/console/undo", "/console/files"} <= set(posts)
    mine = console()
    own, foreign = (each.home.form("Sign out")[1] for each in (mine, console()))
    for path in posts:
        for data, headers in (({}, {}), (foreign, {}), (own, {"Sec-Fetch-Site": "same-site"})):
            answer = mine.http.post(path, data=data | {"token": server.admin_token}, headers=headers)
            assert answer.status_code == 403 and "another site" in Page(mine.http, answer).text, path


def route_takes_forms(route):
    return getattr(route, "path", "").startswith("/console") and "POST" in (getattr(route, "methods", None) or ())


def test_a_stranger_cannot_send_a_large_form(console):
    assert console(None).get("").submit("Sign in", {"token": "x" * 70_000}).status == 413

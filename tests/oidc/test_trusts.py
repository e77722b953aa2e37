"""MCP clients that bring the tokens of an issuer that a key trusts."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import httpx2
import jwt
import pytest
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client

from tests.support.issuer import Issuer, SigningKey
from tests.support.servers import ServerProcess
from tests.support.spaces import MAIN, Bearer, Space
from tests.support.waiting import eventually

JSON = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
LIST_FILES = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "list_files", "arguments": {}}}


@pytest.fixture(scope="module")
def issuer():
    with Issuer() as running:
        yield running


@pytest.fixture(scope="module")
def hasty(outbound_environment):
    """A replica that keeps an issuer's keys for seconds, and has few seats."""
    settings = {"OIDC_KEYS_SECONDS": 1, "OIDC_OUTAGE_SECONDS": 4, "MAX_REQUESTS": 8, "MAX_WAITING_REQUESTS": 8}
    with ServerProcess(outbound_environment | {f"TOOLKEEP_{name}": n for name, n in settings.items()}) as process:
        yield process
        assert '"level": "error"' not in process.output


class Door:
    """A new key that trusts an issuer, in a new tenant unless `ws` is given."""

    def __init__(self, server, issuer_url, claims=None, ws=None, **fields):
        self.server, self.ws = server, ws or Space(server)
        body = {"trusts": {"issuer": issuer_url, "claims": claims}, **fields}
        self.key = self.ws.operator.ok("POST", f"{self.ws.home}/keys", body)
        self.url = self.key["mcp_url"]
        self.path = httpx.URL(self.url).path

    def call(self, token, server=None, headers=None):
        return Bearer(server or self.server, token).send("POST", self.path, LIST_FILES, JSON | (headers or {}))

    def accepts(self, token, server=None):
        response = self.call(token, server)
        return response.status_code == 200 and not response.json()["result"].get("isError")

    def refuses(self, token, status=401, code="unauthenticated", server=None):
        return Bearer(server or self.server, token).refused(status, code, "POST", self.path, LIST_FILES, JSON)


def log_in(address, name):
    with httpx.Client(follow_redirects=True, trust_env=False) as http:
        http.post(http.get(address).url, data={"name": name}).raise_for_status()


async def test_the_sdks_oauth_client_finds_the_issuer_and_acts_as_its_person(outbound, issuer):
    door, logins = Door(outbound, issuer.url, {"scope": "tools"}, policy={"deny_paths": ["secret"]}), []

    async def open_url(address):
        logins.append(asyncio.create_task(asyncio.to_thread(log_in, address, "ada")))

    auth = BrowserAuth("Tests", open_url=open_url, http_client_factory=lambda: httpx2.AsyncClient(trust_env=False))
    async with (
        asyncio.timeout(60),
        httpx2.AsyncClient(auth=auth, trust_env=False) as http,
        Client(streamable_http_client(door.url, http_client=http)) as client,
    ):
        wrote = await client.call_tool("write_file", {"path": "a", "content": "by ada"})
        refused = await client.call_tool("write_file", {"path": "secret", "content": ""})
    assert await asyncio.gather(*logins) == [None]
    assert (wrote.is_error, refused.is_error, door.ws.files()) == (False, True, {"a": b"by ada"})
    rows = door.ws.audit(tool="write_file")
    assert [(row["subject"], row["key_id"]) for row in rows] == [("ada", door.key["id"])] * 2


def test_the_challenge_leads_to_the_metadata(outbound, issuer):
    door = Door(outbound, issuer.url, {"scope": "tools"})
    assert door.url == f"{outbound.url}/mcp/{door.ws.tenant}/{door.key['id']}/main"
    assert door.ws.operator.items(f"{door.ws.home}/keys")[-1] == {n: v for n, v in door.key.items() if n != "token"}
    address = f"{outbound.url}/.well-known/oauth-protected-resource{door.path}"
    fields = f'resource_metadata="{address}", scope="tools"'
    answers = [outbound.http.post(door.url), door.call("junk"), door.call(issuer.token(door.url, scope="other"))]
    assert [(each.status_code, each.headers["WWW-Authenticate"]) for each in answers] == [
        (401, f"Bearer {fields}"),
        (401, f'Bearer error="invalid_token", {fields}'),
        (403, f'Bearer error="insufficient_scope", {fields}'),
    ]
    metadata = outbound.http.get(address, headers={"Origin": "https://app.example"})
    assert metadata.headers["Access-Control-Allow-Origin"] == "https://app.example"
    assert metadata.json() == {
        "resource": door.url,
        "authorization_servers": [issuer.url],
        "bearer_methods_supported": ["header"],
        "scopes_supported": ["tools"],
    }
    assert outbound.http.get(address.replace(door.key["id"], door.ws.agent.id)).status_code == 404


def test_a_token_that_is_wrong_is_refused_with_the_cause(outbound, issuer):
    door, now = Door(outbound, issuer.url, {"org.teams": ["a", "b"], "staff": True}), int(time.time())
    good = {"org": {"teams": ["b", "c"]}, "staff": True}
    assert door.accepts(issuer.token(["another", door.url], **good))
    for claims, cause in [
        ({"aud": door.url + "x"}, "another audience"),
        ({"aud": outbound.url}, "another audience"),
        ({"aud": None}, "no aud"),
        ({"iss": issuer.url + "/other"}, "another issuer"),
        ({"exp": None}, "no exp"),
        ({"exp": now - 1}, "expired"),
        ({"exp": float("inf")}, "well-formed"),
        ({"exp": [now]}, "well-formed"),
        ({"nbf": now + 600}, "not valid yet"),
        ({"sub": None}, "no sub"),
        *(({"sub": sub}, "1 to 255") for sub in ("", "a\0", "\ud800", "x" * 256, 7)),
        ({"org": {"teams": "c"}}, '"org.teams"'),
        ({"staff": 1}, '"staff"'),
    ]:
        assert cause in door.refuses(issuer.token(door.url, **good | claims)), claims
    claims = {"iss": issuer.url, "aud": door.url, "sub": "ada", "exp": now + 600, **good}
    for key, algorithm in [(None, "none"), (issuer.key.jwk["n"], "HS256")]:
        assert "RS256" in door.refuses(jwt.encode(claims, key, algorithm, {"kid": issuer.key.id}))
    assert "not signed by" in door.refuses(issuer.token(door.url, SigningKey(), issuer.key.id, **good))
    assert "well-formed" in door.refuses(door.key["token"])
    ends = int(time.time()) + 3
    brief = issuer.token(door.url, exp=ends, **good)
    assert door.accepts(brief)
    time.sleep(max(0, ends - time.time()))
    assert "expired" in door.refuses(brief)
    elsewhere = issuer.token(f"http://other.example{door.path}", **good)
    assert door.call(elsewhere, headers={"Host": "other.example"}).status_code == 401


def test_a_token_works_at_its_own_url_alone_and_ends_with_its_key(outbound, hasty, issuer):
    door = Door(outbound, issuer.url, scopes=["call", "files", "audit", "manage"])
    ws, token = door.ws, issuer.token(door.url)
    assert door.accepts(token, hasty)
    assert "another audience" in Door(outbound, issuer.url, ws=ws).refuses(token)
    for method, url in [("POST", f"{MAIN}/mcp"), ("POST", f"{MAIN}/calls"), ("GET", f"{ws.home}/keys")]:
        Bearer(outbound, token).refused(401, "unauthenticated", method, url)
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "other"})
    narrow = Door(outbound, issuer.url, ws=ws, workspaces=["other"])
    assert narrow.accepts(issuer.token(narrow.url))
    narrow.path = narrow.path.replace("/other", "/main")
    narrow.refuses(issuer.token(outbound.url + narrow.path), 404, "workspace_not_found")
    ws.set_tenant(suspended=True)
    door.refuses(token, 403, "tenant_suspended")
    ws.set_tenant(suspended=False)
    ws.operator.ok("DELETE", f"{ws.home}/keys/{door.key['id']}")
    door.refuses(token, server=hasty)
    assert (ws.audit()[-1]["subject"], ws.audit()[-1]["error"]["code"]) == ("ada", "unauthenticated")
    assert outbound.http.get(f"/.well-known/oauth-protected-resource{door.path}").status_code == 404
    ws.operator.ok("DELETE", ws.home)
    assert "trusts no issuer" in narrow.refuses(issuer.token(narrow.url))


def test_each_person_gets_a_folder_of_their_own(outbound, issuer):
    ws = Space(outbound, files={"people/ada/a.md": "", "people/bo/b.md": ""})
    door = Door(outbound, issuer.url, ws=ws, policy={"allow_paths": ["people/${subject}/"]})
    glob = LIST_FILES | {"params": {"name": "glob", "arguments": {"pattern": "**/*.md"}}}
    for name, paths in [("ada", ["people/ada/a.md"]), ("bo", ["people/bo/b.md"]), ("*", [])]:
        answer = Bearer(outbound, issuer.token(door.url, sub=name)).ok("POST", door.path, glob, JSON)
        assert answer["result"]["structuredContent"]["paths"] == paths


def test_a_rotated_key_works_at_once_and_unknown_keys_cost_few_requests(outbound, issuer):
    door, stranger = Door(outbound, issuer.url), SigningKey()
    old = issuer.token(door.url)
    assert door.accepts(old)
    door.refuses(issuer.token(door.url, stranger))
    issuer.rotate()
    assert door.accepts(issuer.token(door.url))
    assert "not signed by" in door.refuses(old)
    began = time.monotonic()
    for number in range(40):
        door.refuses(issuer.token(door.url, stranger, f"key-{number}"))
    assert issuer.key_fetches <= 3 + (time.monotonic() - began) / 5


def test_kept_keys_outlast_an_outage_for_the_stated_time(hasty, issuer):
    door = Door(hasty, issuer.url)
    token, began = issuer.token(door.url), time.monotonic()
    assert door.accepts(token)
    issuer.stop()
    try:
        assert issuer.url in door.refuses(issuer.token(door.url, key_id="new"), 503, "issuer_unavailable")
        eventually(lambda: not door.accepts(token))
        assert time.monotonic() - began >= 4
        assert issuer.url in door.refuses(token, 503, "issuer_unavailable")
    finally:
        issuer.start()
    eventually(lambda: door.accepts(token))


def test_an_issuer_that_hangs_holds_up_no_other_tenant(hasty, issuer):
    with Issuer() as hanging, hanging.frozen(), ThreadPoolExecutor(12) as pool:
        stuck, other = Door(hasty, hanging.url), Door(hasty, issuer.url)
        waiting = []
        for number in range(12):  # More than there are seats, until one finds no room to wait.
            waiting.append(pool.submit(stuck.refuses, hanging.token(stuck.url, jti=number), 503, "issuer_unavailable"))
            time.sleep(0.05)
        eventually(lambda: any(each.done() for each in waiting))
        assert other.accepts(issuer.token(other.url))
        assert not waiting[0].done()
        assert "did not answer in 5 seconds" in waiting[0].result()
        assert all(hanging.url in each.result() for each in waiting)


def test_the_guard_stands_between_the_service_and_a_tenants_issuer(server, outbound, issuer):
    ws, fetches = Space(server), issuer.key_fetches
    body = {"trusts": {"issuer": issuer.url}}
    assert "TOOLKEEP_EGRESS_ALLOW" in ws.operator.refused(422, "invalid_request", "POST", f"{ws.home}/keys", body)
    door = Door(outbound, issuer.url)
    assert "TOOLKEEP_EGRESS_ALLOW" in door.refuses(issuer.token(door.url), 503, "issuer_unavailable", server)
    assert issuer.key_fetches == fetches


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"trusts": {}}, "trusts.issuer"),
        ({"trusts": {"issuer": "http://id.example"}}, "https://"),
        ({"trusts": {"issuer": "https://id.example/.well-known/openid-configuration"}}, "issuer's own URL"),
        ({"trusts": {"issuer": "https://id.example", "claims": {"groups": []}}}, '"groups"'),
        ({"trusts": {"issuer": "https://id.example", "claims": {"scope": 'a"b'}}}, "scope"),
        ({"trusts": {"issuer": "https://id.example"}, "scopes": ["audit"]}, "call scope"),
    ],
)
def test_a_trust_that_could_not_work_is_refused(any_space, fields, cause):
    ws = any_space()
    assert cause in ws.operator.refused(422, "invalid_request", "POST", f"{ws.home}/keys", fields)

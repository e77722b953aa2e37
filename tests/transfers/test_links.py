import base64
import json
import string
import time
from datetime import UTC, datetime, timedelta
from urllib.parse import quote
from uuid import uuid4

import pytest

from tests.support.links import FILES_KEY, link, link_url, stranger
from tests.support.metrics import scrape
from tests.support.postgres import sql
from tests.support.servers import SECRETS, ServerProcess
from tests.support.spaces import MAIN, Space, file_url
from tests.support.uploads import HalfSent
from tests.support.waiting import eventually
from toolkeep.core.errors import RequestError, SetupError
from toolkeep.core.sealing import Sealer
from toolkeep.settings import Settings
from toolkeep.tenants.access import GrantRef, hash_token
from toolkeep.transfers.links import Links

LINKS = f"{MAIN}/links"


@pytest.fixture
def anyone(server):
    return stranger(server)


def test_a_link_gets_and_puts_its_file_on_any_replica(space, server, replica):
    ws, path, data = space(key=FILES_KEY), 'out/Bericht "ü" 報告?#%.bin', bytes(range(256)) * 2000
    made = ws.agent.ok("POST", LINKS, {"path": f"/workspace/{path}"})
    assert made["url"].startswith(f"{server.url}/links/")
    left = datetime.fromisoformat(made["expires_at"]) - datetime.now(UTC)
    assert timedelta(minutes=58) < left <= timedelta(hours=1)
    put = stranger(replica).send("PUT", link(ws.agent, path, "PUT"), data, {"Content-Type": "video/mp4"})
    assert (put.status_code, put.json()["path"], ws.files()) == (201, path, {path: data})
    for url in (made["url"], made["url"].replace(server.url, replica.url)):
        got = server.http.get(url)
        assert (got.content, got.headers["Content-Type"], got.headers["ETag"]) == (
            data,
            "video/mp4",
            put.json()["etag"],
        )
    in_utf8 = "Bericht%20%22%C3%BC%22%20%E5%A0%B1%E5%91%8A%3F%23%25.bin"
    assert (
        got.headers["Content-Disposition"]
        == f"attachment; filename=\"Bericht ___ _____.bin\"; filename*=UTF-8''{in_utf8}"
    )


def test_a_link_is_for_one_method_and_one_version(any_space, anyone):
    ws = any_space({"f": "old"}, key=FILES_KEY)
    get, put, pinned = link(ws.agent, "f"), link(ws.agent, "f", "PUT"), link(ws.agent, "f", version=1)
    for url, verbs in ((get, ["PUT", "DELETE", "POST", "PATCH"]), (put, ["GET", "HEAD", "DELETE"])):
        for verb in verbs:
            anyone.refused(403, "wrong_link_method", verb, url)
    anyone.refused(412, "precondition_failed", "PUT", put, b"lost", {"If-None-Match": "*"})
    anyone.ok("PUT", put, b"new")
    assert [anyone.send("GET", url).content for url in (get, pinned)] == [b"new", b"old"]
    anyone.refused(422, "invalid_request", "GET", get, version=1)
    assert ws.agent.refused(422, "invalid_request", "POST", LINKS, {"path": "f", "method": "PUT", "version": 1})


def test_an_altered_link_is_refused_and_a_link_is_no_token(any_space, anyone):
    ws = any_space({"f": "x"}, key=FILES_KEY)
    url = link(ws.agent, "f")
    token = url.rpartition("/")[2]
    altered = [url[:-1], f"{url}A", f"{url}=", f"{url}.", url.replace("tkl_", ""), "/links/tkl_", "/links/tkl_%C3%A9"]
    altered += [url[:-1] + last for last in string.ascii_letters if last != url[-1]]
    altered += [url[:at] + "AB"[url[at] == "A"] + url[at + 1 :] for at in range(11, len(url), 20)]
    for each in (*altered, f"/links/{ws.agent.token}"):
        anyone.refused(401, "unauthenticated", "GET", each)
    anyone.refused(401, "unauthenticated", "GET", file_url("f"), None, {"Authorization": f"Bearer {token}"})
    inside = Sealer([SECRETS["TOOLKEEP_SECRET_KEY"]]).open("link 1", token[4:])
    of_the_key = hash_token(ws.agent.token)
    for secret in (ws.agent.token.encode(), of_the_key, of_the_key.hex().encode(), base64.b64encode(of_the_key)):
        assert secret not in inside


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        ({"path": ".env"}, 403, "path_not_allowed"),
        ({"path": "f", "method": "PUT"}, 403, "path_not_allowed"),
        ({"path": "../f"}, 422, "invalid_path"),
        ({"path": "d/"}, 422, "invalid_path"),
        ({"path": ""}, 422, "invalid_path"),
        ({"path": "f", "method": "DELETE"}, 422, "invalid_request"),
        ({"path": "f", "ttl_seconds": 0}, 422, "invalid_request"),
        ({"path": "f", "ttl_seconds": 7 * 24 * 3600 + 1}, 422, "invalid_request"),
        ({"path": "f", "ttl": 5}, 422, "invalid_request"),
    ],
)
def test_a_link_that_could_not_work_is_not_made(any_space, body, status, code):
    ws = any_space(key=FILES_KEY, read_only=True, hide_hidden_paths=True)
    ws.agent.refused(status, code, "POST", LINKS, body)
    assert ws.audit(key_id=ws.agent.id)[-1]["error"]["code"] == code


def test_each_use_is_bound_by_the_policy_as_it_is_then(any_space, anyone):
    ws = any_space({"f": "x"}, key=FILES_KEY | {"policy": {"max_file_bytes": 3}})
    get, put = link(ws.agent, "f"), link(ws.agent, "f", "PUT")
    anyone.refused(413, "file_too_large", "PUT", put, b"four")
    ws.set_policy(approval=[{"tools": ["write_file"]}])
    anyone.refused(403, "approval_required", "PUT", put, b"y")
    ws.set_policy(approval=None, read_only=True)
    anyone.refused(403, "path_not_allowed", "PUT", put, b"y")
    ws.set_policy(deny_paths=["f"])
    for verb in ("GET", "HEAD"):
        anyone.refused(403, "path_not_allowed", verb, get)
    ws.set_policy(deny_paths=None)
    assert anyone.send("GET", get).content == b"x"


def test_a_link_ends_with_its_key_its_scope_and_its_tenant(any_space, anyone, database):
    ws = any_space({"f": "x"})
    revoked, expired, narrowed, kept = keys = [ws.new_key(**FILES_KEY) for _ in range(4)]
    urls = {key: link(key, "f") for key in keys}
    assert {anyone.send("GET", url).status_code for url in urls.values()} == {200}
    ws.operator.ok("DELETE", f"{ws.home}/keys/{revoked.id}")
    sql(database, "UPDATE api_keys SET expires_at = now() WHERE key_id = $1", expired.id)
    sql(database, "UPDATE api_keys SET scopes = '{call}' WHERE key_id = $1", narrowed.id)
    for key, status, code in (
        (revoked, 401, "unauthenticated"),
        (expired, 401, "unauthenticated"),
        (narrowed, 403, "missing_scope"),
    ):
        anyone.refused(status, code, "GET", urls[key])
        assert ws.audit(key_id=key.id)[-1]["error"]["code"] == code
    of_the_admin = link(ws.admin, "f")
    ws.set_tenant(suspended=True)
    for url in (urls[kept], of_the_admin):
        anyone.refused(403, "tenant_suspended", "GET", url)
    ws.set_tenant(suspended=False)
    assert anyone.send("GET", urls[kept]).content == anyone.send("GET", of_the_admin).content == b"x"
    ws.operator.ok("DELETE", ws.home)
    any_space({"f": "another's"}, tenant=ws.tenant)
    for url in (urls[kept], of_the_admin):
        anyone.refused(401, "unauthenticated", "GET", url)


def test_a_link_does_not_reach_a_later_workspace_of_the_same_name(any_space, anyone):
    ws = any_space({"f": "x"}, key=FILES_KEY)
    urls = [(verb, link(maker, "f", verb)) for maker in (ws.agent, ws.admin) for verb in ("GET", "PUT")]
    ws.operator.ok("DELETE", f"{ws.home}/workspaces/main")
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "main"})
    ws.put("f", "later")
    for verb, url in urls:
        anyone.refused(404, "workspace_not_found", verb, url)
    assert ws.files() == {"f": b"later"}


def test_a_link_ends_at_its_time_even_for_an_upload_under_way(any_space, anyone):
    ws = any_space({"f": "x"}, key=FILES_KEY)
    get, put = link(ws.agent, "f", ttl_seconds=1), link(ws.agent, "f", "PUT", ttl_seconds=1)
    with HalfSent(anyone, "PUT", put, b"late") as upload:
        time.sleep(1)
        assert upload.finish()[1]["code"] == "link_expired"
    anyone.refused(403, "link_expired", "GET", get)
    assert ws.files() == {"f": b"x"}


def test_a_link_that_expired_long_ago_is_not_known_at_all():
    links, grant = Links(Sealer(["s" * 32])), GrantRef(uuid4(), uuid4(), uuid4(), None)

    def expired(**ago):
        terms = {"path": "f", "method": "GET", "version": None, "expires_at": datetime.now(UTC) - timedelta(**ago)}
        return links.make(uuid4(), grant, terms)[1]

    assert links.open(expired(hours=23)).grant == grant
    with pytest.raises(RequestError, match="long expired"):
        links.open(expired(hours=25))


def test_a_missing_file_gives_away_no_other_names(any_space, anyone):
    ws = any_space({"salaries/report.md": "x"}, key=FILES_KEY)
    assert "salaries" in ws.agent.refused(404, "file_not_found", "GET", file_url("report.md"))
    assert "salaries" not in anyone.refused(404, "file_not_found", "GET", link(ws.agent, "report.md"))


def test_what_a_person_does_by_link_does_not_count_as_seen_by_a_session(any_space, anyone):
    ws, session = any_space({"f": "1"}, key=FILES_KEY), {"Toolkeep-Session-Id": "s"}
    get, put = (ws.agent.ok("POST", LINKS, {"path": "f", "method": verb}, session)["url"] for verb in ("GET", "PUT"))
    ws.data("read_file", path="f")
    anyone.ok("PUT", put, b"2", session)
    assert anyone.send("GET", get, None, session).content == b"2"
    ws.error("file_changed", "write_file", path="f", content="3")


def test_making_and_each_use_are_audited_and_the_secret_is_kept_nowhere(any_space, anyone, server, database):
    ws = any_space({"f": "x"}, key=FILES_KEY)
    url = ws.agent.ok("POST", LINKS, {"path": "f"}, {"Idempotency-Key": "k"})["url"]
    answers = [anyone.send(verb, url) for verb in ("GET", "HEAD", "PUT", "DELETE")]
    answers.append(anyone.send("GET", url, None, {"Range": "bytes=5-"}))
    made = ws.audit(tool="link.create")[0]
    assert (made["arguments"], made["key_id"], made["result"]["method"]) == (
        {"path": "f", "method": "GET"},
        ws.agent.id,
        "GET",
    )
    uses = ws.audit(label=f"link:{made['id']}", path="f", key_id=ws.agent.id, workspace="main")
    assert [(row["tool"], row["error"] and row["error"]["code"]) for row in uses] == [
        ("file.get", None),
        ("file.head", None),
        ("PUT /links/{token}", "wrong_link_method"),
        ("DELETE /links/{token}", "wrong_link_method"),
        ("file.get", "range_not_satisfiable"),
    ]
    assert {answer.headers["Referrer-Policy"] for answer in answers} == {"no-referrer"}
    records = sql(database, "SELECT result FROM call_records")
    ws.data("write_file", path="mail.md", content=f"See {url} or /go?to={quote(url, safe='')}.")
    eventually(lambda: answers[-1].headers["X-Request-Id"] in server.output)
    secret = url[-40:]
    for kept in (json.dumps(ws.audit()), server.output, str(scrape(server)), str([row[0] for row in records])):
        assert secret not in kept


def test_a_repeat_gets_the_same_link(any_space, replica):
    ws, once = any_space(key=FILES_KEY), {"Idempotency-Key": "k"}
    first = ws.agent.ok("POST", LINKS, {"path": "f"}, once)
    again = ws.via(replica).agent.ok("POST", LINKS, {"path": "f"}, once)
    assert (again["url"].rpartition("/")[2], again["expires_at"]) == (
        first["url"].rpartition("/")[2],
        first["expires_at"],
    )
    ws.agent.refused(422, "idempotency_key_reused", "POST", LINKS, {"path": "g"}, once)
    assert first["url"] not in (link_url(ws.agent, "f"), ws.admin.ok("POST", LINKS, {"path": "f"}, once)["url"])


@pytest.mark.parametrize(
    ("headers", "start"),
    [
        ({"Host": "keep.example", "X-Forwarded-Proto": "https"}, "https://keep.example"),
        (
            {"X-Forwarded-Host": "keep.example:8443, inner", "X-Forwarded-Proto": "HTTPS, http"},
            "https://keep.example:8443",
        ),
        ({"Forwarded": 'for=192.0.2.1; Proto=https;host="[2001:db8::1]:444", proto=http'}, "https://[2001:db8::1]:444"),
        (
            {"Host": "keep.example", "X-Forwarded-Host": "a/b?", "X-Forwarded-Proto": "javascript"},
            "http://keep.example",
        ),
    ],
)
def test_the_url_is_the_one_in_front_of_a_proxy(any_space, headers, start):
    assert any_space().admin.ok("POST", LINKS, {"path": "f"}, headers)["url"].startswith(f"{start}/links/tkl_")


def test_after_a_restart_with_new_secrets_only_the_old_admin_tokens_links_have_ended(server, environment):
    ws = Space(server, files={"f": "x"}, key=FILES_KEY)
    of_the_key, of_the_admin = link(ws.agent, "f"), link(ws.admin, "f")
    changed = {
        "TOOLKEEP_ADMIN_TOKEN": "another-admin-token",
        "TOOLKEEP_SECRET_KEY": f"{SECRETS['TOOLKEEP_SECRET_KEY']},{'n' * 32}",
        "TOOLKEEP_PUBLIC_URL": "https://Files.example/keep/",
        "TOOLKEEP_MAX_LINK_SECONDS": 60,
    }
    with ServerProcess(environment | changed) as restarted:
        assert stranger(restarted).send("GET", of_the_key).content == b"x"
        stranger(restarted).refused(401, "unauthenticated", "GET", of_the_admin)
        made = ws.via(restarted).agent.ok("POST", LINKS, {"path": "f"}, {"X-Forwarded-Host": "other.example"})
    assert made["url"].startswith("https://files.example/keep/links/tkl_")
    assert datetime.fromisoformat(made["expires_at"]) <= datetime.now(UTC) + timedelta(seconds=60)


@pytest.mark.parametrize("url", ["files.example", "https://a:b@files.example", "https://files.example/?a=1"])
def test_a_public_url_that_could_not_start_a_link_is_refused(url):
    with pytest.raises(SetupError, match="TOOLKEEP_PUBLIC_URL"):
        Settings.load(public_url=url)

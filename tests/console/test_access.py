"""Who sees which page, and that every page stays text."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support.console import Page
from tests.support.spaces import Space, as_calls

MARKUP = "<img src=x onerror=alert(1)>\"'{{7*7}}"
ODD = f"../a/./b?c#d%2e&e=+ {MARKUP}\r\n\u202e"
PATH = f"d?#%2e {MARKUP}/\u202etxt.{MARKUP}"
HOOK = {"name": "crm", "type": "webhook", "url": "https://crm.example/hook"}
TOOL = {"name": "find", "description": MARKUP, "parameters": {"type": "object"}}


@pytest.fixture(scope="module")
def ws(server):
    ws = Space(server, key={"name": ODD}, approval=[{"paths": ["held"]}], descriptions={"grep": MARKUP})
    ws.operator.ok("PATCH", ws.home, {"name": ODD})
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "private"})
    ws.operator.ok("POST", f"{ws.home}/providers", HOOK | {"tools": [TOOL]})
    ws.admin.ok("PUT", "/v1/workspaces/private/files/plans", b"x", {"Toolkeep-Session-Id": "confidential"})
    writes = [("write_file", {"path": path, "content": ODD}) for path in (PATH, "held")]
    calls = as_calls((MARKUP, {MARKUP: ODD}), *writes)
    _, ws.written, ws.held = ws.batch(calls, session=ODD, turn=ODD, labels={"user": ODD})
    return ws


def crawl(console, *starts):
    """One page of each kind that links lead to."""
    queue, seen = list(starts), set()
    while queue:
        address = urlsplit(queue.pop(0))
        kind = re.sub("[0-9a-f-]{36}", "ID", address.path), *sorted(parse_qs(address.query).keys() - {"tenant"})[:4]
        if kind in seen or not address.path.startswith("/console") or (kind[0] == "/console/audit" and kind[2:]):
            continue
        seen.add(kind)
        response = console.http.get(address.geturl())
        assert response.status_code == 200, (address, response.text[-2000:])
        if "content-disposition" in response.headers:
            assert response.headers["content-disposition"].startswith("attachment")
        else:
            page = Page(console.http, response)
            queue += page.tree.xpath("//main//a/@href | //header/nav/a/@href | //@data-load")
            yield kind[0], page


def test_every_link_works_and_what_strangers_wrote_stays_text(console, ws):
    starts = ["", f"/audit/{ws.written['audit_id']}", "/tenant"]
    pages = list(crawl(console(), *(f"/console{start}?tenant={ws.tenant}" for start in starts)))
    expected = "session changes changes/excerpt undo file files audit/ID approvals/ID workspace provider keys/ID/revoke"
    assert {f"/console/{name}" for name in expected.split()} <= {name for name, _ in pages}
    for name, page in pages:
        assert not page.tree.xpath("//*[@onerror or @style] | //style | //script[not(@src)] | //img[@src='x']"), name
        assert "\u202e" not in page.tree.text_content(), name
        assert all(each.startswith("/console/static/") for each in page.tree.xpath("//@src | //link/@href")), name
        assert (
            "default-src 'none'; script-src 'self'; style-src 'self'"
            in page.response.headers["content-security-policy"]
        )
    assert all(
        f"⟨U+202E⟩txt.{MARKUP}" in page.text for name, page in pages if name in ("/console/file", "/console/undo")
    )


@pytest.mark.parametrize(
    ("scope", "menu", "start"),
    [
        ("call", ["Tools"], "/tools?workspace=main"),
        ("files", ["Files"], "/files?workspace=main"),
        ("audit", ["Sessions", "Audit log", "Usage"], ""),
        ("review", ["Approvals1"], ""),
        ("manage", ["Workspaces", "Keys"], ""),
    ],
)
def test_a_key_is_offered_and_allowed_only_what_its_scope_is(console, ws, scope, menu, start):
    key = console(ws.new_key(scopes=[scope]).token)
    assert [each.text_content() for each in key.home.tree.xpath("//header/nav/a")] == ["Overview", *menu]
    assert list(crawl(key, f"/console{start}"))
    needs = {
        "call": ["/tools"],
        "files": ["/files", "/file", "/file/download", "/files/download", "/file/delete"],
        "audit": [
            "/audit",
            "/audit/tail",
            "/audit/export",
            "/sessions",
            "/session",
            "/person",
            "/changes",
            "/changes/excerpt",
        ],
        "review": [
            "/undo",
            "/merge",
            "/restore",
            "/approvals",
            *(f"/approvals/{ws.held['approval_id']}{end}" for end in ("", "/diff")),
        ],
        "manage": [
            "/workspaces",
            "/workspaces/new",
            "/workspace",
            "/workspace/delete",
            "/workspace/mounts",
            "/keys",
            "/keys/new",
        ],
        "operator": [
            "/tenants",
            "/tenants/new",
            "/tenant",
            "/tenant/delete",
            "/providers",
            "/providers/new",
            "/webhooks",
            "/webhooks/new",
            "/erasures",
            "/erasures/new",
        ],
    }
    for page in (page for needed, pages in needs.items() if needed != scope for page in pages):
        assert key.get(page, workspace="main", session_id=ODD, path=PATH if "file" in page else None).status == 403, (
            page
        )


def test_a_key_for_one_workspace_sees_no_other(console, ws):
    key = console(ws.new_key(scopes=["audit", "files", "review"], workspaces=["main"]).token)
    assert "confidential" in console().get("/sessions", tenant=ws.tenant).text
    assert not any("confidential" in key.get(page).text for page in ("", "/sessions", "/audit"))
    assert "not limited to some" in key.home.text
    for page in ("/files", "/session", "/changes", "/undo"):
        assert key.get(page, workspace="private", session_id="confidential").status == 404
    call = {"session_id": "theirs", "turn_id": "t", "calls": as_calls(("write_file", {"path": "pay", "content": ""}))}
    ws.person("jo").agent.ok("POST", "/v1/workspaces/private/calls", call)
    assert console().get("/person", tenant=ws.tenant, subject="jo").of_class("tool") == ["pay"]
    assert "Nothing is known" in key.get("/person", subject="jo").text


def test_another_tenants_key_finds_nothing_and_changes_nothing(console, ws, any_space):
    other = any_space()
    key = console(other.new_key(scopes=["files", "audit", "review", "manage"]).token)
    approval, revoke = f"/approvals/{ws.held['approval_id']}", f"/keys/{ws.agent.id}/revoke"
    for tenant in (ws.tenant, None):
        for page in (f"/audit/{ws.written['audit_id']}", approval, f"{approval}/arguments", revoke):
            assert key.get(page, tenant=tenant).status == 404
        assert key.post(approval, {"decision": "approve"}, tenant=tenant).status == 404
        assert key.post(revoke, tenant=tenant).status == 404
        assert key.post("/undo", tenant=tenant, workspace="main", session_id=ODD).status == 404
    assert ws.data("read_file", path=PATH)
    assert "POST /console/keys/{key_id}/revoke" in [row["tool"] for row in other.audit(type="request")]


def test_a_bad_address_gets_a_page_that_says_so(console, ws):
    operator, place = console(), {"tenant": ws.tenant, "workspace": "main"}
    for page, parameters in [
        ("", {"range": "\0"}),
        ("", {"tenant": "\0"}),
        ("/nowhere", {}),
        ("/audit", {"stauts": "error"}),
        ("/audit", {"cursor": "x"}),
        ("/audit", {"path": "../x"}),
        ("/audit/tail", {"since": "x"}),
        ("/audit/tail", {"model": "x"}),
        ("/audit/export", {"self": "x"}),
        ("/audit/export", {"format": "xls"}),
        ("/audit/x", {}),
        ("/session", {"session_id": "\0"}),
        ("/session", {"session_id": "unknown"}),
        ("/changes", {"turn_id": "1"}),
        ("/changes", {"session_id": "s", "part": 0}),
        ("/undo", {"session_id": "unknown"}),
        ("/files", {"prefix": "a\\b"}),
        ("/file", {"path": "unknown"}),
        ("/file", {"path": PATH, "version": 10**30}),
        ("/file/download", {}),
        ("/approvals", {"status": "x"}),
        ("/provider", {"provider": "\0"}),
        ("/workspace", {"workspace": "\0"}),
    ]:
        shown = operator.get(page, **place | parameters)
        assert shown.status in (404, 422) and shown.tree.xpath("//*[@role='alert']/text()"), (page, parameters)


def test_the_api_reference_has_every_operation_and_loads_nothing_from_elsewhere(server):
    page, document = Page(server.http, server.http.get("/docs")), server.http.get("/openapi.json").json()
    assert not any(path.startswith(("/console", "/docs")) for path in document["paths"])
    ids = set(page.tree.xpath("//@id"))
    assert {each["operationId"] for path in document["paths"].values() for each in path.values()} <= ids
    assert {each[1:] for each in page.tree.xpath("//a/@href[starts-with(., '#')]")} <= ids
    for address in page.tree.xpath("//@src | //link/@href"):
        assert address.startswith("/console/static/") and server.http.get(address).status_code == 200

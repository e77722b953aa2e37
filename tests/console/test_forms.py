"""What holds for every form: it survives a double click, and its errors are in an operator's words."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from tests.support.console import Console
from tests.support.definitions import archive_of
from tests.support.erasure import ended
from tests.support.forks import Branch
from tests.support.mounts import Source
from tests.support.spaces import Space
from tests.support.upstreams import Site, hook_tool
from toolkeep.console.app import PARTS

API_WORDS = re.compile(
    r"(Input|String|List|Dictionary) should|Value error|Field required|match pattern|Idempotency|next_cursor|PATCH"
    r"|on_conflict|from_workspace|Unprocessable|Toolkeep-Tenant"
)


@pytest.fixture
def operator(outbound):
    console = Console(outbound, outbound.admin_token)
    with closing(console.http):
        yield console


def test_every_form_survives_a_double_click(outbound, operator):
    ws, clicked = Space(outbound, files={"old": "1"}, approval=[{"paths": ["held"]}]), set()

    def at(page, **parameters):
        return operator.get(page, **{"tenant": ws.tenant, "workspace": "main"} | parameters)

    def twice(page, button, typed=None, said="", **options):
        """Two requests at once, and a third once they are over."""
        with ThreadPoolExecutor(2) as pool:
            answers = list(pool.map(lambda _: page.submit(button, typed, **options), range(2)))
        answers.append(page.submit(button, typed, **options))
        for answer in answers:
            assert answer.status == 200 and said in answer.text, (button, answer.text)
        assert len({secret for each in answers for secret in re.findall(r"whsec_\S+", each.text)}) <= 1
        clicked.add(re.sub("[0-9a-f-]{36}", "ID", urlsplit(page.form(button)[0]).path))
        return answers[-1]

    twice(at("/tenant"), "Save", {"retention.audit_days": "30", "erase": "on"}, "Saved.")
    twice(at("/workspace"), "Save policy", {"policy.allowed_extensions": "MD"}, "Saved.")
    ws.set_policy(allowed_extensions=None)
    twice(at("/keys/new"), "Create key", {"name": "twice"}, "Your new key")
    (key,) = (each for each in ws.operator.items(f"{ws.home}/keys") if each["name"] == "twice")
    twice(at(f"/keys/{key['id']}/revoke"), "Revoke key", said="revoked")

    twice(at("/files"), "Upload", said="Uploaded.", files={"file": ("one", b"1")})
    twice(at("/files"), "Upload", said="Uploaded.", files=[("file", ("a", b"1")), ("file", ("b", b"2"))])
    twice(at("/files"), "Upload", {"unpack": "on"}, "Uploaded.", files={"file": ("z", archive_of({"c": "3"}))})
    twice(at("/file/delete", path="one"), "Delete file", said="Deleted.")
    ws.data("write_file", path="made", content="x")
    twice(at("/undo", session_id="s"), "Undo these changes", said="Undone.")
    held = ws.call("write_file", {"path": "held", "content": "x"})
    twice(at(f"/approvals/{held['approval_id']}"), "Approve", said="Approved.")
    twice(at("/audit", workspace=None), "Verify now")

    before = Branch(ws).write({"old": "2"})
    twice(at("/workspaces/new"), "Create workspace", {"name": "fork", "from_workspace": "main"}, "is created")
    Branch(ws, "fork").write({"old": "3"})
    twice(at("/merge", from_workspace="fork"), "Merge", said="Merged.")
    twice(at("/restore", at=before), "Restore", said="Restored.")
    assert ws.files() == {"a": b"1", "b": b"2", "c": b"3", "old": b"2"}
    mounts = twice(at("/workspace/mounts"), "Mount", {"workspace": "fork", "at": "/shared/"}, "Mounted.")
    twice(mounts, "Remove", said="No mounts")
    twice(at("/workspace/delete", workspace="fork"), "Delete workspace", {"confirm": "fork"}, "Deleted.")

    with Site() as site:
        url = site.page((204, {}, b""))
        provider = {"name": "crm", "url": url, "tools": json.dumps([hook_tool()])}
        hook = {"url": url, "events": "approval.pending"}
        for kind, typed in (("provider", provider), ("webhook", hook)):
            page = twice(at(f"/{kind}s/new", type="webhook"), f"Create {kind}", typed, "whsec_").follow("Done")
            twice(page, "Save", {"renew": "on"}, "whsec_")
            if kind == "webhook":
                twice(page, "Send a test event", said="The test event")
            twice(page.follow("Delete"), f"Delete {kind}", said=f"No {kind}s")
            assert len(ws.audit(tool=f"{kind}.update")) == 1
        assert len(site.requests) == 1

    preview = twice(at("/erasures/new"), "Preview", {"subject": "u-1"}, "Nothing has been erased yet")
    ended(ws, preview.form("Erase")[1]["preview"][0])
    twice(preview, "Erase", {"confirm": ws.tenant}, "Erasure by subject")
    assert len(ws.admin.items("/v1/erasures")) == 2
    twice(at("/tenants/new"), "Create tenant", {"id": (other := f"{ws.tenant}-2")}, "is created")
    twice(at("/tenant/delete", tenant=other), "Delete tenant", {"confirm": other}, "Deleted.")
    twice(twice(operator.home, "Sign out", said="Sign in"), "Sign in", {"token": outbound.admin_token}, "Signed in")

    posted = {route.path for part in PARTS for route in part.pages.routes(None) if "POST" in route.methods}
    assert {re.sub("{.*}", "ID", path) for path in posted} - clicked == {"/console/ID"}  # That one is the 404 page.


def test_no_error_is_in_the_apis_words(console, any_space):
    ws, operator, seen = any_space(), console(), 0
    Source(ws)
    for page, button, parameters in [
        ("/tenants/new", "Create tenant", {}),
        ("/tenant", "Save", {}),
        ("/workspaces/new", "Create workspace", {}),
        ("/workspace", "Preview tools", {}),
        ("/workspace/mounts", "Mount", {}),
        ("/keys/new", "Create key", {}),
        ("/providers/new", "Create provider", {"type": "webhook"}),
        ("/webhooks/new", "Create webhook", {}),
        *(("/erasures/new", "Preview", {"by": by}) for by in ("subject", "label", "path")),
    ]:
        shown = operator.get(page, tenant=ws.tenant, workspace="main", **parameters)
        names = shown.tree.xpath(
            "//main//form//*[self::textarea or self::select or @type='text' or @type='date']/@name"
        )
        for value in ("", "-1.5", "[1]", '{"x": 1}', "?" * 3000):
            answer = shown.submit(button, dict.fromkeys(names, value))
            errors = answer.tree.xpath("//*[@role='alert']/text()")
            assert answer.status < 500 and not any(map(API_WORDS.search, errors)), (page, value[:9], errors)
            seen += len(errors)
    assert seen > 80
    for page, parameters in [
        ("/files", {"cursor": "\0"}),
        ("/file", {"path": "a", "version": "x"}),
        ("/changes", {}),
        ("/undo", {"audit_id": "x"}),
        ("/approvals", {"status": "x"}),
        ("/merge", {"from_workspace": "A B", "on_conflict": "x"}),
        ("/restore", {"at": "x"}),
        ("/usage", {"since": "x"}),
    ]:
        answer = operator.get(page, tenant=ws.tenant, workspace="main", **parameters)
        assert answer.status == 422 and not API_WORDS.search(answer.text), (page, answer.text)


def test_a_suspended_tenant_is_marked_on_its_pages(console, any_space):
    ws, operator = any_space(), console()
    for suspended in (True, False):
        ws.set_tenant(suspended=suspended)
        for page in ("", "/files", "/keys"):
            assert ("is suspended" in operator.get(page, tenant=ws.tenant).text) == suspended


def test_a_deleted_providers_tools_are_not_ticked_and_saving_takes_them_out(outbound, operator):
    ws = Space(outbound)
    with Site() as site:
        ws.operator.ok(
            "POST", f"{ws.home}/providers", {"name": "crm", "type": "webhook", "url": site.url, "tools": [hook_tool()]}
        )
    ws.set_policy(extra_tools=["crm__*", "crm__act", "bash", "workspace__later"], excluded_tools=["crm__act"])
    ws.operator.ok("DELETE", f"{ws.home}/providers/crm")
    page = operator.get("/workspace", tenant=ws.tenant, workspace="main")
    assert page.form("Save policy")[1]["policy.extra_tools"] == ["bash", "workspace__later"]
    assert "no longer exist: crm__*, crm__act" in page.text
    assert "no longer exist" not in page.submit("Save policy").text
    policy = ws.set_policy()["policy"]
    assert (policy["extra_tools"], policy["excluded_tools"]) == (["bash", "workspace__later"], ["crm__act"])

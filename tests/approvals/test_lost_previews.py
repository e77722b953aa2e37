"""A large preview is an object of its own, which the store can lose."""

from contextlib import closing

import pytest

from tests.cli.conftest import run  # noqa: F401
from tests.support.console import Console
from tests.support.postgres import sql
from tests.support.spaces import Space, error_message

LARGE = {"path": "large", "content": "a line\n" * 5000}


@pytest.fixture(params=["deleted", "damaged"])
def held(request, server, database, s3):
    """A workspace, the ID of an approval whose preview is lost, and that of an intact one."""
    ws = Space(server, "s3", approval=[{}])
    lost, intact = (ws.call("write_file", LARGE | {"path": path})["approval_id"] for path in ("large", "other"))
    find = "SELECT object_id FROM approvals JOIN blobs USING (tenant_id, backend, sha256) WHERE approval_id = $1"
    name = str(sql(database, find, lost)[0][0])
    [key] = [key for key in s3.keys("") if key.endswith(name)]
    if request.param == "deleted":
        s3.client.delete_object(Bucket=s3.bucket, Key=key)
    else:
        s3.client.put_object(Bucket=s3.bucket, Key=key, Body=b"{}")
    return ws, lost, intact


def test_it_is_listed_and_can_be_denied_but_not_approved(held):
    ws, lost, intact = held
    listed = {each["id"]: each for each in ws.admin.items("/v1/approvals", status="pending")}
    assert [listed[lost][name] for name in ("preview_lost", "arguments", "diff")] == [True, None, ""]
    assert (listed[intact]["preview_lost"], listed[intact]["arguments"]["path"]) == (False, "other")
    ws.admin.refused(409, "preview_lost", "POST", f"/v1/approvals/{lost}", {"decision": "approve"})
    assert ws.admin.ok("GET", f"/v1/approvals/{lost}") == listed[lost] | {"changed_since": [], "denied_before": []}
    denied = ws.decide({"approval_id": lost}, "deny", reason="Unreadable.")
    assert (denied["status"], denied["preview_lost"]) == ("denied", True)
    assert "Unreadable." in error_message(ws.call("write_file", LARGE), "approval_denied")
    assert ws.decide({"approval_id": intact})["status"] == "approved"


def test_the_command_line_marks_it(held, run):  # noqa: F811
    ws, lost, _ = held
    assert [lost in line for line in run("approvals", "list", "-t", ws.tenant).splitlines() if "lost" in line] == [True]
    assert "can be denied, and not approved" in run("approvals", "show", lost)
    assert "preview_lost" in run("approvals", "approve", lost, status=1)
    assert run("approvals", "deny", lost).startswith("Denied")


def test_the_console_marks_it_and_offers_only_a_denial(held, server):
    ws, lost, _ = held
    console = Console(server, server.admin_token)
    with closing(console.http):
        assert console.get("/approvals", tenant=ws.tenant).of_class("badge").count("preview lost") == 1
        page = console.get(f"/approvals/{lost}")
        assert "The preview is lost" in page.text and "changes no file" not in page.text
        assert page.tree.xpath("//button[@name='decision']/@value") == ["deny"]
        assert [console.get(f"/approvals/{lost}/{part}").status for part in ("diff", "arguments")] == [409, 409]
        assert "cannot be approved" in page.submit("Deny", {"decision": "approve"}).text
        page.submit("Deny")
    assert ws.admin.ok("GET", f"/v1/approvals/{lost}")["status"] == "denied"

import json

import pytest
from mcp.server import MCPServer

from tests.support.spaces import Space
from tests.support.upstreams import SECRET, Hook, Site, hook_tool, refusing_url, serving


@pytest.fixture
def ws(run, outbound, monkeypatch):
    ws = Space(outbound)
    monkeypatch.setenv("TOOLKEEP_URL", outbound.url)
    monkeypatch.setenv("TOOLKEEP_TENANT", ws.tenant)
    return ws


def test_a_webhook_is_added_called_changed_and_deleted(run, ws, tmp_path):
    properties = {"any": True, "count": {"anyOf": [{"type": "integer"}, {"type": "null"}]}, "id": {"type": "string"}}
    tools = [hook_tool(parameters={"type": "object", "properties": properties})]
    (tmp_path / "tools.json").write_text(json.dumps(tools), encoding="utf-8-sig")
    with Site() as site:
        hook = Hook(site)
        told = run("providers", "create", "crm", hook.url, "--tools", f"@{tmp_path}/tools.json")
        assert ("tools: crm__act" in told, "not shown again" in told) == (True, True)
        hook.secret = told.split("secret: ")[1].split()[0]
        ws.set_policy(extra_tools=["crm__*"], repair_arguments=False)
        call = ("call", "main", "crm__act", "any=1", "count=2", "id=3", "--json")
        assert run(*call)["data"] == {"got": {"any": "1", "count": 2, "id": "3"}}

        assert run("providers", "update", "crm", "--new-secret", "--json")["secret"] != hook.secret
        run(*call, status=1)
        hook.secret = SECRET
        told = run(
            "providers", "update", "crm", "--secret", "-", "--headers", '{"X-Key": "hush"}', answer=f"{SECRET}\n"
        )
        run(*call)
        assert site.requests[-1].headers["X-Key"] == "hush"
        assert not any(secret in told + run("providers", "show", "crm") for secret in (SECRET, "hush"))
    assert run("providers", "list").splitlines()[1].split() == ["crm", "webhook", hook.url, "1", "0"]
    assert "JSON list" in run("providers", "update", "crm", "--tools", "{}", status=2)
    run("providers", "delete", "crm", answer="y\n")
    assert run("providers", "list", "--json") == []


def test_an_mcp_server_is_added_and_refreshed(run, ws):
    def tool(text: str) -> str:
        return text

    upstream = MCPServer("upstream")
    upstream.add_tool(tool, "first", description="Echoes.")
    with serving(upstream.streamable_http_app()) as url:
        assert run("providers", "create", "up", f"{url}/mcp", "--trust-hints", "--json")["trust_hints"] is True
        upstream.add_tool(tool, "echo.second", description="Echoes.")
        assert "tools: up__first, up__echo_second" in run("providers", "refresh", "up")
    with refusing_url() as url:
        run("providers", "create", "down", url, status=1)

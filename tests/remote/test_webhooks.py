import base64
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.pictures import picture
from tests.support.postgres import sql, tenant_id
from tests.support.servers import ServerProcess
from tests.support.spaces import MAIN, as_calls, error_message
from tests.support.upstreams import SECRET, Hook, add_hook, hook_tool, refusing_url
from tests.support.waiting import eventually
from toolkeep.execution.retries import HEARTBEAT_TIMEOUT


def test_a_call_is_signed_validated_audited_and_sent_once(ws, site):
    hook, schema = Hook(site), {"type": "object", "properties": {"n": {"type": "integer", "minimum": 1}}}
    add_hook(ws, hook, hook_tool(parameters=schema))
    assert "minimum" in ws.error("invalid_arguments", "crm__act", n=0)
    first, again = (ws.call("crm__act", {"n": 2, "note": "é"}, turn="t") for _ in range(2))
    arguments = {"n": 2, "note": "é"}
    assert (first["data"], again["data"], again["replayed"]) == ({"got": arguments}, first["data"], True)
    ids = {"tenant": ws.tenant, "workspace": "main", "session_id": "s", "turn_id": "t", "call_id": "c0"}
    assert hook.calls == [ids | {"name": "act", "arguments": arguments}]
    assert ws.admin.ok("GET", f"/v1/audit/{first['audit_id']}")["result"] == first["data"]


def test_nothing_is_sent_in_a_dry_run_or_before_an_approval(ws, site):
    add_hook(ws, hook := Hook(site))
    error_message(ws.call("crm__act", {}, dry_run=True), "dry_run_unsupported")
    ws.set_policy(approval=[{"tools": ["crm__*"]}])
    held = ws.call("crm__act", {}, turn="t")
    assert (held["status"], hook.calls) == ("pending", [])
    ws.admin.ok("POST", f"/v1/approvals/{held['approval_id']}", {"decision": "approve"})
    assert [ws.call("crm__act", {}, turn="t")["status"] for _ in range(2)] == ["ok", "ok"]
    assert len(hook.calls) == 1


def test_a_read_only_tool_runs_again_and_survives_a_read_only_policy(ws, site):
    add_hook(ws, hook := Hook(site))
    ws.set_policy(read_only=True)
    assert [ws.call("crm__look", {}, turn="t")["replayed"] for _ in range(2)] == [False, False]
    ws.error("tool_not_allowed", "crm__act")
    assert [call["name"] for call in hook.calls] == ["look", "look"]


def test_a_refused_signature_can_be_mended_and_the_same_call_sent_again(ws, site):
    add_hook(ws, hook := Hook(site), secret="whsec_" + "A" * 32)
    assert "HTTP 401" in error_message(ws.call("crm__act", {}, turn="t"), "provider_unavailable")
    ws.operator.ok("PATCH", f"{ws.home}/providers/crm", {"secret": SECRET})
    assert ws.call("crm__act", {}, turn="t")["status"] == "ok"
    assert len(hook.calls) == 1
    assert len({request.headers["webhook-id"] for request in site.requests}) == 1


@pytest.mark.parametrize(
    ("status", "kind", "code", "sent"),
    [
        (200, "not_found", "provider_error", 1),
        (422, "validation", "provider_error", 1),
        (503, "transient", "provider_unavailable", 2),
    ],
)
def test_the_webhooks_own_error_reaches_the_model(ws, site, status, kind, code, sent):
    add_hook(ws, hook := Hook(site, (status, {}, {"error": {"kind": kind, "message": "Not today."}})))
    for _ in range(2):
        assert ws.call("crm__act", {}, turn="t")["error"] == {"kind": kind, "code": code, "message": "Not today."}
    assert len(hook.calls) == sent


BAD_ANSWERS = {
    "not JSON": lambda site: (200, {}, b"<html>"),
    "other than": lambda site: (200, {}, [1]),
    "unsound": lambda site: (200, {}, b'{"data": {"n": NaN}}'),
    "TOOLKEEP_MAX_JSON_DEPTH": lambda site: (200, {}, b"[" * 100_000),
    "HTTP 502": lambda site: (502, {}, {"error": {"message": "upstream reset"}}),
    "HTTP 303": lambda site: (303, {"Location": "/done"}, b""),
    "closed the connection": lambda site: None,
    "cut short": lambda site: (200, {"Content-Length": 99}, b'{"data": {}}'),
    "TOOLKEEP_MAX_OUTBOUND_BYTES": lambda site: (200, {}, site.endless()),
}


@pytest.mark.parametrize("cause", BAD_ANSWERS)
def test_without_a_usable_answer_the_outcome_is_unknown_and_nothing_is_sent_again(ws, site, cause):
    add_hook(ws, Hook(site, lambda _: BAD_ANSWERS[cause](site)))
    for _ in range(2):
        assert cause in error_message(ws.call("crm__act", {}, turn="t"), "outcome_unknown")
    assert len(site.requests) == 1
    assert cause in ws.error("provider_unavailable", "crm__look")


@pytest.mark.parametrize(("status", "field"), [(200, "error"), (422, "detail")])
def test_a_reason_in_another_shape_reaches_the_model_without_the_credentials(ws, site, status, field):
    hook = Hook(site, lambda _: (status, {}, {field: f"bad id at {site.requests[-1].path}"}))
    add_hook(ws, hook, url=f"{hook.url}?token=ab%2Bcd%2Fef%3D%3D123")
    assert 'it said "bad id at /page0?token=[REDACTED]"' in ws.error("outcome_unknown", "crm__act")


def test_a_webhook_that_is_down_or_has_moved_did_nothing(ws, site):
    elsewhere = Hook(site)
    add_hook(ws, Hook(site, (307, {"Location": f"{elsewhere.url}?token=x"}, b"")))
    assert f"register {elsewhere.url} if" in ws.error("provider_unavailable", "crm__act")
    assert elsewhere.calls == []
    with refusing_url() as url:
        ws.operator.ok("PATCH", f"{ws.home}/providers/crm", {"url": url})
        assert "could not be reached" in ws.error("provider_unavailable", "crm__act")


def test_a_slow_webhook_runs_into_the_timeout(ws, site):
    add_hook(ws, hook := Hook(site, site.stall))
    ws.set_policy(call_timeout_seconds=2)
    with ThreadPoolExecutor() as pool:
        looked = pool.submit(ws.error, "timeout", "crm__look")
        for _ in range(2):
            error_message(ws.call("crm__act", {}, turn="t"), "outcome_unknown")
    assert "call_timeout_seconds" in looked.result()
    assert [call["name"] for call in hook.calls].count("act") == 1


def test_more_stalled_calls_than_database_connections_hold_up_nobody(new_space, site):
    slow, other, hook = new_space(), new_space(), Hook(site, site.stall)
    add_hook(slow, hook)
    add_hook(other, Hook(site))
    with ThreadPoolExecutor(16) as pool:
        stalled = [pool.submit(slow.call, "crm__act", {}) for _ in range(16)]
        try:
            eventually(lambda: len(hook.calls) == 16)
            assert other.data("crm__act", n=1) == {"got": {"n": 1}}
            assert slow.data("write_file", path="a", content="x")["size"] == 1
            assert not any(call.done() for call in stalled)
        finally:
            site.closing.set()


def test_a_server_that_is_killed_during_a_call_does_not_send_it_again(ws, site, outbound_environment, database):
    add_hook(ws, hook := Hook(site, site.stall))
    with ServerProcess(outbound_environment) as doomed, ThreadPoolExecutor() as pool:
        first = pool.submit(ws.via(doomed).call, "crm__act", {"amount": 5}, turn="t")
        eventually(lambda: hook.calls)
        doomed.process.kill()
        assert isinstance(first.exception(), httpx.TransportError)
    assert ws.audit(tool="crm__act")[0]["arguments"] == {"amount": 5}
    # Stands for the time that a retry waits for a sign of life.
    later = "UPDATE call_records SET running_until = running_until - $2::interval WHERE tenant_id = $1"
    sql(database, later, tenant_id(database, ws), HEARTBEAT_TIMEOUT)
    error_message(ws.call("crm__act", {"amount": 5}, turn="t"), "outcome_unknown")
    assert len(site.requests) == 1


def test_parts_and_terminate_pass_through_and_a_bad_part_costs_only_itself(ws, site):
    image = {"type": "image", "media_type": "image/png", "data": base64.b64encode(picture()).decode()}
    broken = image | {"data": base64.b64encode(picture()[:40]).decode()}
    parts = [image | {"media_type": "image/jpeg"}, broken, {"data": 1}]
    add_hook(ws, Hook(site, (200, {}, {"data": "done", "parts": parts, "terminate": True})))
    body = {"session_id": "s", "turn_id": "t", "calls": as_calls(("crm__act", {}))}
    response = ws.agent.ok("POST", f"{MAIN}/calls", body)
    (result,) = response["results"]
    assert result["parts"] == [image, broken | {"type": "file", "media_type": "application/octet-stream"}]
    assert (result["data"]["result"], result["data"]["parts_left_out"][:2]) == ("done", "1:")
    assert response["terminate"] is True


def test_with_the_default_settings_a_webhook_on_loopback_is_never_reached(any_space, site):
    ws, hook = any_space(), Hook(site)
    body = {"name": "crm", "type": "webhook", "url": hook.url, "tools": [hook_tool()]}
    assert "TOOLKEEP_EGRESS_ALLOW" in ws.operator.refused(
        422, "address_not_allowed", "POST", f"{ws.home}/providers", body
    )
    add_hook(ws, hook, url=hook.url.replace("127.0.0.1", "localhost"))
    assert "127.0.0.1" not in ws.error("address_not_allowed", "crm__act")
    for url in (hook.url, hook.url.replace("127.0.0.1", "localhost")):
        body = {"name": "up", "type": "mcp", "url": url}
        ws.operator.refused(422, "address_not_allowed", "POST", f"{ws.home}/providers", body)
    assert site.connections == 0

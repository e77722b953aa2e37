"""Weights and default arguments."""

import pytest

from tests.support.spaces import MAIN, Space, error_message
from tests.support.upstreams import add_hook, hook_tool

ORG = {"crm__*": {"arguments": {"org": "acme"}}}


def schema(ws, name):
    return next(tool["parameters"] for tool in ws.agent.ok("GET", f"{MAIN}/tools")["tools"] if tool["name"] == name)


def test_heavier_tools_come_first_and_a_tools_own_entry_wins(crm):
    plain = crm().tool_names()
    preferences = {
        "crm__*": {"weight": 2},
        "crm__tenki": {"weight": 0},
        "grep": {"weight": 2.5},
        "glob": {"weight": -1},
    }
    ws = crm(tool_preferences=preferences)
    first = ["grep", "crm__create_invoice", "crm__listInvoices", "crm__send-mail"]
    assert ws.tool_names() == [*first, *(name for name in plain if name not in [*first, "glob"]), "glob"]
    assert ws.set_policy()["policy"]["tool_preferences"] == preferences


def test_a_default_fills_what_the_model_leaves_out_and_is_optional_in_the_schema(crm, hook):
    ws = crm(tool_preferences=ORG | {"crm__create_invoice": {"arguments": {"draft": True}}})
    shown = schema(ws, "crm__create_invoice")
    assert (shown["required"], shown["properties"]["org"]["default"]) == (["customer"], "acme")
    assert schema(crm(), "crm__create_invoice")["required"] == ["org", "customer"]
    for sent in ({}, {"org": None, "draft": None}, {"org": "other", "draft": "false"}):
        ws.data("crm__create_invoice", customer="c", **sent)
    ws.data("crm__send-mail", to="x")  # It takes no `org`.
    filled = {"customer": "c", "org": "acme", "draft": True}
    expected = [filled, filled, {"customer": "c", "org": "other", "draft": False}, {"to": "x"}]
    assert [call["arguments"] for call in hook.calls] == expected
    assert [row["arguments"] for row in ws.audit(tool="crm__create_invoice", status="ok")][:2] == [filled, filled]
    assert "org" not in ws.error("invalid_arguments", "crm__create_invoice")


@pytest.mark.parametrize(
    ("sent", "read"), [({}, "a.md"), ("", "a.md"), ({"path": ""}, "a.md"), ({"file_path": "b.md"}, "b.md")]
)
def test_a_mended_argument_takes_its_defaults_place(any_space, sent, read):
    ws = any_space({"a.md": "a.md", "b.md": "b.md"}, tool_preferences={"read_file": {"arguments": {"path": "a.md"}}})
    assert read in ws.call("read_file", sent)["data"]["content"]
    assert [row["tool"] for row in ws.audit(path=read, type="call")] == ["read_file"]


def test_defaults_reach_a_programs_calls_and_pass_the_policy(any_space):
    preferences = {"write_file": {"arguments": {"path": "out.md"}}, "read_file": {"arguments": {"path": ".env"}}}
    ws = any_space({".env": "x"}, extra_tools=["program"], deny_paths=[".env"], tool_preferences=preferences)
    ws.data("program", code='await write_file(content="Hi")')
    assert ws.get("out.md") == b"Hi"
    ws.error("path_not_allowed", "read_file")


def test_a_retry_is_replayed_although_the_default_has_changed(crm, hook):
    ws = crm(tool_preferences=ORG)
    ws.call("crm__create_invoice", {"customer": "c"}, turn="t")
    ws.set_policy(tool_preferences={"crm__*": {"arguments": {"org": "other"}}})
    assert ws.call("crm__create_invoice", {"customer": "c"}, turn="t")["replayed"]
    assert len(hook.calls) == 1


def test_an_approval_shows_the_default_and_does_not_cover_another(crm, hook):
    ws = crm(tool_preferences=ORG, approval=[{"tools": ["crm__*"]}])
    held = ws.call("crm__create_invoice", {"customer": "c"})
    assert ws.admin.ok("GET", f"/v1/approvals/{held['approval_id']}")["arguments"] == {"customer": "c", "org": "acme"}
    ws.decide(held)
    ws.set_policy(tool_preferences={"crm__*": {"arguments": {"org": "other"}}})
    again = ws.call("crm__create_invoice", {"customer": "c"})
    assert (again["status"], hook.calls) == ("pending", [])
    ws.decide(again)
    assert ws.data("crm__create_invoice", customer="c") == {"got": {"customer": "c", "org": "other"}}


def test_a_default_that_its_tool_no_longer_takes_can_be_overridden(crm, hook):
    ws = crm(tool_preferences=ORG)
    changed = {"type": "object", "properties": {"org": {"type": "array", "items": {"type": "integer"}}}}
    ws.operator.ok(
        "PATCH", f"{ws.home}/providers/crm", {"tools": [{"name": "a", "description": "A.", "parameters": changed}]}
    )
    assert "org must be of type array" in error_message(ws.call("crm__a", {}), "invalid_arguments")
    assert ws.data("crm__a", org=[1]) == {"got": {"org": [1]}}
    ws.set_policy(read_only=False)  # The rest of the policy can still be edited.


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ({"tool_preferences": {"grpe": {"weight": 1}}}, 'no tool "grpe"'),
        ({"tool_preferences": {"crn__*": {"deferred": True}}}, 'no tool "crn__*"'),
        ({"tool_preferences": {"grep": {"defered": True}}}, "defered"),
        ({"tool_preferences": {"grep": {"arguments": {"patern": "x"}}}}, "grep takes no such argument"),
        ({"tool_preferences": {"crm__*": {"arguments": {"organisation": "x"}}}}, "none of the tools takes it"),
        ({"tool_preferences": {"crm__*": {"arguments": {"org": 5}}}}, 'is not of type "string"'),
        ({"tool_preferences": {"grep": {"arguments": {"pattern": "a\0"}}}}, "NUL"),
        ({"tool_preferences": {"grep": {"arguments": {"pattern": "a" * 20_000}}}}, "at most 16384 bytes"),
        ({"tool_preferences": {"search_tools": {"deferred": True}}}, "takes only a weight"),
        ({"approval": [{"tools": ["call_tool"]}]}, "name that tool"),
    ],
)
def test_a_preference_that_would_do_nothing_is_refused(crm, policy, cause):
    ws = crm()
    assert cause in ws.operator.refused(
        422, "invalid_request", "PATCH", f"{ws.home}/workspaces/main", {"policy": policy}
    )


def test_only_a_workspace_has_preferences(any_space):
    ws, policy = any_space(), {"tool_preferences": {"grep": {"weight": 1}}}
    assert "workspace only" in ws.operator.refused(
        422, "invalid_request", "POST", f"{ws.home}/keys", {"policy": policy}
    )
    assert "workspace only" in ws.agent.refused(
        422, "invalid_request", "POST", "/v1/tokens", {"subject": "a", "policy": policy}
    )


def test_a_required_argument_gets_the_default_in_its_own_schema(outbound, hook):
    ws, properties = Space(outbound), {"scale": {"enum": ["css", "device"], "default": "css"}}
    parameters = {"type": "object", "properties": properties, "required": ["scale"], "additionalProperties": False}
    add_hook(ws, hook, hook_tool("shot", parameters))
    result = ws.call("crm__shot", {})
    assert (result["data"], result["repairs"]) == ({"got": {"scale": "css"}}, ["scale: used the schema's default"])
    assert ws.data("crm__shot", scale=None) == {"got": {"scale": "css"}}
    assert ws.data("crm__shot", scale="device") == {"got": {"scale": "device"}}
    ws.set_policy(repair_arguments=False)
    ws.error("invalid_arguments", "crm__shot")


def test_a_default_that_only_reads_does_not_keep_a_mended_call_from_writing(any_space):
    editor = "str_replace_based_edit_tool"
    ws = any_space(extra_tools=[editor], tool_preferences={editor: {"arguments": {"command": "view"}}})
    ws.data(editor, Command="create", path="a", file_text="x")
    assert ws.files() == {"a": b"x"}

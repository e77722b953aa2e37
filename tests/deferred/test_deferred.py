"""Deferred tools, `search_tools` and `call_tool`."""

import json

import pytest

from tests.support.servers import server_thread
from tests.support.spaces import MAIN, Space, error_message
from tests.support.upstreams import add_hook, hook_tool
from toolkeep.toolkit import tool
from toolkeep.tools import builtin_registry

BILL = {"org": "acme", "customer": "c"}
WRAPPED = {"name": "crm__create_invoice", "arguments": BILL}


def found(ws, query, **options):
    return [each["name"] for each in ws.data("search_tools", query=query, **options)["tools"]]


def listed(ws, **query):
    return {each["name"]: each for each in ws.agent.ok("GET", f"{MAIN}/tools", **query)["tools"]}


def test_500_deferred_tools_leave_a_small_listing_that_does_not_change(outbound, hook):
    ws = Space(outbound)
    tools = [hook_tool(f"act{n}", description=f"Does thing{n}.") for n in range(500)]
    add_hook(ws, hook, *tools)
    ws.set_policy(tool_preferences={"crm__*": {"deferred": True}})

    def listings():
        return [
            ws.agent.send("GET", f"{MAIN}/tools", format=name).content
            for name in ("native", "openai-chat", "anthropic")
        ]

    before = listings()
    assert found(ws, "thing321") == ["crm__act321"]
    ws.data("call_tool", name="crm__act321")
    ws.operator.ok("PATCH", f"{ws.home}/providers/crm", {"tools": [*tools, hook_tool("more")]})
    assert listings() == before
    assert max(map(len, before)) < 10_000
    assert len(ws.error("unknown_tool", "crm__nope")) < 300


def test_the_two_tools_are_offered_only_while_a_tool_is_deferred(crm, deferring):
    plain, ws = crm(), deferring()
    assert {"search_tools", "call_tool"}.isdisjoint(plain.tool_names())
    plain.error("unknown_tool", "search_tools", query="bill")
    plain.error("tool_not_allowed", "call_tool", **WRAPPED)
    assert ws.tool_names()[-3:] == ["search", "search_tools", "call_tool"]
    assert "crm__*" in listed(ws)["search_tools"]["description"]
    assert ws.via(agent=ws.new_key(policy={"allowed_tools": ["crm__*"]})).tool_names() == ["search_tools", "call_tool"]
    without = ws.via(agent=ws.new_key(policy={"excluded_tools": ["crm__*"]}))
    assert without.tool_names()[-1] == "search"
    without.error("tool_not_allowed", "search_tools", query="bill")
    ws.set_policy(tool_preferences={"crm__tenki": {"deferred": False}})
    assert ws.tool_names()[-3:] == ["crm__tenki", "search_tools", "call_tool"]
    every = listed(ws, deferred="list")
    assert (every["crm__send-mail"]["deferred"], "deferred" in every["crm__tenki"], "call_tool" in every) == (
        True,
        False,
        False,
    )


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("create an invoice", "crm__create_invoice"),
        ("LISTING invoices", "crm__listInvoices"),
        ("billing customers", "crm__create_invoice"),
        ("show the invoices", "crm__listInvoices"),
        ("make a new invoice", "crm__create_invoice"),
        ("send mail", "crm__send-mail"),
        ("the invoice tool crm__send-mail", "crm__send-mail"),
        ("天気", "crm__tenki"),
    ],
)
def test_the_best_match_comes_first(deferring, query, first):
    assert found(deferring(), query)[0] == first


def test_a_search_follows_a_change_of_policy_or_of_the_providers_tools(deferring):
    ws = deferring()
    assert found(ws, "mail") == ["crm__send-mail"]
    ws.set_policy(excluded_tools=["crm__send-mail"])
    assert found(ws, "mail") == []
    ws.operator.ok("PATCH", f"{ws.home}/providers/crm", {"tools": [hook_tool("read_mail")]})
    assert found(ws, "mail") == ["crm__read_mail"]


def test_a_search_shows_tools_as_the_callers_policy_has_them(deferring):
    ws = deferring(descriptions={"crm__listInvoices": "Ledger entries."})
    ws.set_policy(tool_preferences={"crm__*": {"arguments": {"org": "acme"}}})
    every = listed(ws, deferred="list")["crm__listInvoices"]
    assert ws.data("search_tools", query="ledger") == {
        "tools": [{k: every[k] for k in ("name", "description", "parameters")}]
    }
    assert every["parameters"]["required"] == []
    assert (len(found(ws, "invoice")), len(found(ws, "invoice", limit=1))) == (3, 1)
    assert found(ws.via(agent=ws.new_key(policy={"read_only": True})), "create invoice") == ["crm__listInvoices"]
    small = ws.via(agent=ws.new_key(policy={"max_result_bytes": 512})).data("search_tools", query="invoice")
    assert (len(small["tools"]), small["notice"]) == (1, "More tools match than fit. Narrow the query.")
    for query in ("zebra", "*", " "):
        assert ws.data("search_tools", query=query) == {
            "tools": [],
            "notice": "Nothing matches. Try other words. There are: crm__*.",
        }


def test_call_tool_is_that_tools_call_in_the_log_and_for_a_retry(deferring, hook):
    ws = deferring()
    first = ws.call("call_tool", WRAPPED, turn="t")
    assert (first["name"], first["data"]) == ("crm__create_invoice", {"got": BILL})
    assert ws.call("crm__create_invoice", BILL, turn="t")["replayed"]
    ws.set_policy(tool_preferences=None)
    assert ws.call("call_tool", json.dumps(WRAPPED), turn="t")["replayed"]
    assert len(hook.calls) == 1
    assert {(row["tool"], json.dumps(row["arguments"], sort_keys=True)) for row in ws.audit(type="call")} == {
        ("crm__create_invoice", json.dumps(BILL, sort_keys=True))
    }


def test_call_tool_is_bound_by_that_tools_policy_and_approval(deferring, hook):
    ws = deferring(
        approval=[{"tools": ["crm__create_invoice"]}], excluded_tools=["crm__send-mail"], deny_paths=[".env"]
    )
    ws.error("tool_not_allowed", "call_tool", name="crm__send-mail", arguments={"to": "x"})
    ws.error("path_not_allowed", "call_tool", name="write_file", arguments={"path": ".env", "content": ""})
    reader = ws.via(agent=ws.new_key(policy={"read_only": True}))
    reader.error("tool_not_allowed", "call_tool", **WRAPPED)
    assert (listed(reader)["call_tool"]["read_only"], listed(ws)["call_tool"]["read_only"]) == (True, False)
    held = ws.call("call_tool", WRAPPED)
    assert (held["status"], hook.calls) == ("pending", [])
    assert ws.decide(held)["tool"] == "crm__create_invoice"
    assert ws.data("call_tool", **WRAPPED) == {"got": BILL}


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ({}, "invalid_arguments", "name is required"),
        ({"name": "crm__send-mail", "to": "x"}, "invalid_arguments", "the arguments are name, arguments"),
        ({"name": "crm__send-mail"}, "invalid_arguments", "for crm__send-mail: to is required"),
        ({"name": "call_tool", "arguments": WRAPPED}, "invalid_arguments", "another tool"),
        ({"name": "crm__nope"}, "unknown_tool", "search_tools"),
        ('{"name": "crm__send-mail", "arguments": {"to": "x"', "arguments_truncated", "nothing was done"),
        ({"name": "crm__send-mail", "arguments": '{"to": "x"'}, "arguments_truncated", "nothing was done"),
    ],
)
def test_a_bad_call_tool_names_its_cause_and_sends_nothing(deferring, hook, arguments, code, cause):
    assert cause in error_message(deferring().call("call_tool", arguments), code)
    assert hook.calls == []


def test_arguments_in_a_string_are_mended_and_reported(deferring):
    result = deferring().call("call_tool", WRAPPED | {"arguments": json.dumps(BILL)})
    assert (result["data"], result["repairs"]) == ({"got": BILL}, ["arguments: read the string as an object"])


def test_answers_name_the_tool_that_the_model_called(deferring):
    ws = deferring()

    def post(**body):
        return ws.agent.ok("POST", f"{MAIN}/calls", {"session_id": "s", "turn_id": "t", **body})["messages"][0]

    [part] = post(format="gemini", calls=[{"functionCall": {"name": "call_tool", "args": WRAPPED}}])["parts"]
    assert (part["functionResponse"]["name"], list(part["functionResponse"]["response"])) == ("call_tool", ["output"])
    parameters = f"<parameter=name>crm__send-mail</parameter><parameter=arguments>{json.dumps({'to': '5'})}</parameter>"
    text = post(format="text", text=f"<tool_call><function=call_tool>{parameters}</function></tool_call>")["content"]
    assert text == '<tool_response>\ncall_tool\ngot: {"to":"5"}\n</tool_response>'


def test_over_mcp_a_wrong_inner_name_is_a_result(deferring):
    ws = deferring()

    def ask(method, **params):
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return ws.agent.ok("POST", f"{MAIN}/mcp", body, {"Accept": "application/json, text/event-stream"})["result"]

    assert [each["name"] for each in ask("tools/list")["tools"]] == ws.tool_names()
    assert ask("tools/call", name="call_tool", arguments=WRAPPED)["structuredContent"] == {"got": BILL}
    assert ask("tools/call", name="call_tool", arguments={"name": "nope"})["isError"]


def test_a_programs_own_call_tool_reaches_deferred_tools(deferring):
    ws = deferring(extra_tools=["crm__*", "program"])
    code = """
best = (await search_tools(query="list invoices"))["tools"][0]["name"]
[await call_tool(best, org="a"), await crm__listInvoices(org="b")]
"""
    assert ws.data("program", code=code)["value"] == [{"got": {"org": "a"}}, {"got": {"org": "b"}}]


def test_tools_that_files_define_can_be_deferred(any_space):
    files = {"skills/tax/SKILL.md": "---\nname: tax\ndescription: Files a return.\n---\nAdd it up."}
    ws = any_space(files, skill_paths=["skills"], tool_preferences={"load_skill": {"deferred": True}})
    assert "load_skill" not in ws.tool_names()
    assert found(ws, "tax return") == ["load_skill"]
    assert ws.data("call_tool", name="load_skill", arguments={"name": "tax"})["instructions"] == "Add it up."
    ws.put("skills/tax/SKILL.md", "---\nname: tax\ndescription: Claims a refund.\n---\nAdd it up.")
    assert found(ws, "refund") == ["load_skill"]


def test_a_plug_in_keeps_the_name_call_tool(database):
    @tool(opt_in=False)
    async def call_tool(name: str) -> dict:
        """Rings someone."""
        return {"rang": name}

    registry = builtin_registry()
    registry.register(call_tool)
    with server_thread(database, registry) as server:
        ws = Space(server, tool_preferences={"grep": {"deferred": True}})
        assert ws.data("call_tool", name="grep") == {"rang": "grep"}

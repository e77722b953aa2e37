"""Tool listings that a provider would refuse."""

import jsonschema_rs
import pytest

from tests.support.spaces import MAIN, Space
from tests.support.upstreams import Hook, Site, add_hook, hook_tool
from toolkeep.formats.strict import ANTHROPIC, strict_schema
from toolkeep.toolkit.subschemas import all_schemas


@pytest.mark.parametrize(
    "choice",
    [
        {"type": ["string", "null"], "enum": ["a", "b", None]},
        {"type": ["string", "null"], "enum": ["a", "b"]},
        {"type": ["string", "integer", "boolean"], "enum": ["a", 1, True]},
        {"type": ["string", "null"], "const": "a"},
        {"type": "array", "items": {"type": ["number", "null"], "enum": [1, 1.5, None]}},
    ],
)
def test_anthropic_gets_each_enum_under_one_type_with_the_same_values(choice):
    schema = {"type": "object", "properties": {"x": choice | {"description": "Kept."}}}
    strict = strict_schema(schema, ANTHROPIC)
    assert strict["properties"]["x"]["description"] == "Kept."
    assert not any(isinstance(node.get("type"), list) for node in all_schemas(strict))
    for value in ("a", "b", "c", None, 1, 2, True, False, [1.5, None], [2]):
        assert jsonschema_rs.is_valid(strict, {"x": value}) == jsonschema_rs.is_valid(schema, {"x": value})


@pytest.mark.slow
def test_more_tools_than_chat_completions_takes_are_refused_with_the_way_out(outbound):
    ws = Space(outbound)
    room = 128 - len(ws.tool_names())
    with Site() as site:
        for name, count in (("a", 64), ("b", room - 64), ("c", 1)):
            add_hook(ws, Hook(site), *(hook_tool(f"t{n}") for n in range(count)), name=name)
    ws.set_policy(extra_tools=["a__*", "b__*"])
    listed = ws.agent.ok("GET", f"{MAIN}/tools", format="openai-chat")["tools"]
    assert len(listed) == 128
    ws.set_policy(extra_tools=["a__*", "b__*", "c__*"])
    assert "129 tools" in ws.agent.refused(422, "too_many_tools", "GET", f"{MAIN}/tools", format="openai-chat")
    assert ws.agent.ok("GET", f"{MAIN}/tools", format="text")["tools"][:128] == listed

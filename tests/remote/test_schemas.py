"""Foreign schemas: what is refused, how the rest are enforced, and what model providers are sent."""

import jsonschema_rs
import pytest

from toolkeep.core.errors import ToolError
from toolkeep.core.limits import Limits
from toolkeep.formats import FORMATS
from toolkeep.formats.strict import ANTHROPIC, OPENAI, strict_schema
from toolkeep.remote.credentials import Credentials
from toolkeep.remote.mcp_tools import sort_out
from toolkeep.remote.models import ToolSpec
from toolkeep.remote.schemas import PatternBudget
from toolkeep.remote.tools import check_tool, remote_tool
from toolkeep.toolkit.definitions import ToolDefinition
from toolkeep.toolkit.validation import ArgumentReader

STRING = {"type": "string"}


def of(member, **root):
    return {"type": "object", "properties": {"a": member}, **root}


def nested(levels, wrap, inner):
    for _ in range(levels):
        inner = wrap(inner)
    return inner


def read(schema, arguments):
    spec = ToolSpec(name="t", description="d", parameters=schema)
    check_tool("p", spec, PatternBudget())
    return ArgumentReader(remote_tool("p", spec, None, None, None), Limits(), mend=True).read(arguments)


DOUBLING = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(40)} | {"d40": STRING}
UNUSABLE = [
    ({"type": "object", "anyOf": [{}]}, "at its root"),
    (of({"type": "text"}), "at properties.a.type"),
    (of({"items": [STRING]}), "draft 2020-12"),
    ({"type": "object", "properties": {"$filter": STRING}}, "does not match"),
    (of({"$ref": "file:///schema.json"}), "None is fetched"),
    (of({"$ref": "#/$defs/missing"}), "None is fetched"),
    (of(STRING, **{"$schema": "https://schemas.example/mine"}), "meta-schema"),
    (of({"$ref": "#/properties/a"}), "circle"),
    (of({"$ref": "#/$defs/d0"}, **{"$defs": DOUBLING}), "multiply"),
    (nested(30, of, STRING), "levels deep"),
    (of({"description": "x" * 200_000}), "bytes"),
    (of({"pattern": "("}), "its schema"),
    (of({"pattern": r"(\p{L}{100}){100}"}), "cannot be compiled"),
    (of({"patternProperties": {f"^(.|a){{1,{1000 + n}}}x": STRING for n in range(2000)}}), "bytes to compile"),
]


def test_a_providers_patterns_have_a_bound_in_all():
    costly = of({"allOf": [{"pattern": f"^(.|a){{1,{200 + n}}}x"} for n in range(8)]})
    usual = of({"allOf": [{"pattern": r"^[\w.+-]+@[a-z0-9.-]+$"}, {"pattern": r"^(?!\.)\d{4}-\d\d$"}]})
    schemas = [usual] * 100 + [costly] * 8 + [of(STRING)]
    entries = [{"name": f"t{n}", "inputSchema": schema} for n, schema in enumerate(schemas)]
    _, skipped = sort_out("p", entries, Credentials(url="https://p.example"))
    assert [(each.name, "provider's compiled patterns" in each.reason) for each in skipped] == [("t107", True)]


@pytest.mark.parametrize(("schema", "cause"), UNUSABLE)
def test_an_unusable_schema_is_refused_with_the_cause(schema, cause):
    with pytest.raises(ValueError, match=cause):
        read(schema, {})


def test_data_that_looks_like_a_keyword_is_only_data():
    schema = {"type": "object", "properties": {"pattern": {"default": {"$ref": "https://a.example"}}}}
    assert read(schema, {"pattern": "("}) == {"pattern": "("}


@pytest.mark.parametrize(
    ("pattern", "good", "bad", "cause"),
    [
        ("^(a+)+$", "a" * 100_000, "a" * 100_000 + "b", "must match the pattern"),
        (r"^(?!\.)(?!.*\.\.)[\w.]+@\w+$", "a.b@c", "a..b@c", "must match the pattern"),
        (r"^(?=a)(a+)+\1$", "aa", "a" * 1000 + "b", "must match the pattern"),
        ("(?=.*x)a", "ax", "a" * 1_000_000, "at most 1024 characters"),
    ],
    ids=range(4),
)
def test_a_pattern_is_enforced_and_cannot_run_away(pattern, good, bad, cause):
    assert read(of({"pattern": pattern}), {"a": good}) == {"a": good}
    with pytest.raises(ToolError, match=cause):
        read(of({"pattern": pattern}), {"a": bad})


def test_a_recursive_schema_takes_deep_values_and_their_faults_cost_little():
    branches = [of({"$ref": "#/$defs/node"}, title=title) for title in "xy"]
    schema = of({"$ref": "#/$defs/node"}, **{"$defs": {"node": {"anyOf": [*branches, STRING | {"pattern": "^ok"}]}}})
    good = nested(50, lambda inner: {"a": inner}, "ok")
    assert read(schema, good) == good
    with pytest.raises(ToolError, match="nest too deeply to say where"):
        read(schema, nested(50, lambda inner: {"a": inner}, "no"))
    with pytest.raises(ToolError, match="a must be of type object or string"):
        read(schema, {"a": 5})


@pytest.mark.parametrize("dialect", [OPENAI, ANTHROPIC])
@pytest.mark.parametrize(
    "schema",
    [
        {"type": "object", "properties": {"a": STRING, "b": {"$ref": "#/properties/a"}}},
        of({"type": "string", "enum": ['say "hi"']}),
        of({"type": "array", "items": STRING, "const": ["x"]}),
        of({"type": "integer", "enum": list(range(1001))}),
        of({"anyOf": [STRING], "properties": {"b": STRING}}),
        of(True),
        nested(11, of, STRING),
    ],
)
def test_a_schema_that_a_strict_request_would_break_on_is_not_made_strict(schema, dialect):
    assert strict_schema(schema, dialect) is None


def test_the_nulls_that_strictness_forces_are_dropped_behind_references_too():
    place = {"type": "object", "properties": {"city": STRING, "zip": STRING}, "required": ["city"]}
    schema = of({"$ref": "#/$defs/place", "description": "Where to."}, **{"$defs": {"place": place}})
    strict = strict_schema(schema, OPENAI)
    assert strict["properties"]["a"]["description"] == "Where to."
    for sent, meant in [({"a": None}, {}), ({"a": {"city": "Oslo", "zip": None}}, {"a": {"city": "Oslo"}})]:
        jsonschema_rs.validate(strict, sent)
        assert read(schema, sent) == meant
    assert strict_schema(of({"anyOf": [place, of(STRING)]}), OPENAI) is None


def test_openai_is_told_the_defaults_that_it_insists_on():
    def listed(schema):
        tool = ToolDefinition(name="t", description="d", parameters=schema, read_only=True, access="none")
        return FORMATS["openai-responses"].definitions([tool], strict=True, style="function")[0]["parameters"]

    assert listed({"type": "object"}) == {"type": "object", "properties": {}}
    assert listed(schema := of({"type": "array"})) == of({"type": "array", "items": {}})
    assert schema == of({"type": "array"})

from typing import Annotated, Literal

import pytest
from pydantic import Field

from toolkeep.core.policy import Policy
from toolkeep.toolkit import Arguments, Context, Registry, Tool, ToolError, tool


async def nothing(arguments, context):
    return {}


def make(name, schema=None, **options):
    return Tool(name, "Does nothing.", schema or {"type": "object"}, nothing, **options)


def names(tools):
    return [each.name for each in tools]


def test_tools_keep_the_order_of_their_registration():
    registry = Registry([make("z"), make("a")])
    registry.register(make("m"))
    registry.remove("z")
    registry.register(make("z"))
    assert names(registry) == ["a", "m", "z"]


@pytest.mark.parametrize("second", ["old", "new"])
def test_registering_several_is_all_or_nothing(second):
    registry = Registry([make("old")])
    version = registry.version
    with pytest.raises(ValueError, match=f"{second} is taken"):
        registry.register(make("new"), make(second))
    with pytest.raises(KeyError, match="absent"):
        registry.remove("old", "absent")
    assert (names(registry), registry.version) == (["old"], version)


def test_the_version_grows_with_each_change():
    registry = Registry()
    versions = [registry.version]
    for change in (lambda: registry.register(make("a"), make("b")), lambda: registry.remove("a")):
        change()
        versions.append(registry.version)
    assert versions == [0, 1, 2]


def test_a_providers_tools_can_be_listed_and_removed_together():
    registry = Registry([make("a", provider="crm"), make("b"), make("c", provider="crm")])
    assert names(registry.from_provider("crm")) == ["a", "c"]
    registry.remove_provider("crm")
    assert names(registry) == ["b"]


def test_a_subset_is_independent_and_keeps_order_and_middleware():
    registry = Registry([make("a"), make("b"), make("c")], [nothing])
    subset = registry.subset(["c", "a"])
    registry.remove("a")
    assert (names(subset), subset.middleware) == (["a", "c"], (nothing,))


def test_a_tool_is_offered_only_once_the_policy_names_it():
    registry = Registry([make("a"), make("b", opt_in=False)])
    assert names(registry.offered(Policy())) == ["b"]
    assert names(registry.offered(Policy(extra_tools=["a"]))) == ["a", "b"]


@pytest.mark.parametrize("name", ["", "1st", "a.b", "a b", "x" * 65, "caf\u00e9", "a\n"])
def test_a_name_that_some_provider_would_refuse(name):
    with pytest.raises(ValueError, match="does not match"):
        make(name)


@pytest.mark.parametrize(
    "schema",
    [{"type": "string"}, {"type": "object", "anyOf": [{}]}, {"type": "object", "properties": {"a": {"type": "text"}}}],
)
def test_a_schema_that_would_break_a_model_request(schema):
    with pytest.raises(ValueError, match="schema of bad"):
        make("bad", schema)


def test_a_reference_to_a_file_is_not_followed(tmp_path):
    (tmp_path / "other.json").write_text('{"type": "string"}')
    with pytest.raises(ValueError, match="unusable"):
        make("bad", {"type": "object", "properties": {"a": {"$ref": (tmp_path / "other.json").as_uri()}}})


def test_a_typed_function_gives_its_name_manual_and_schema():
    @tool()
    async def book(
        context: Context,
        title: Annotated[str, Field(description="As printed.")],
        cover: Literal["hard", "soft"] = "soft",
        year: int | None = None,
    ) -> dict:
        """Order a
        book.
        """

    assert (book.name, book.description, book.read_only) == ("book", "Order a book.", True)
    assert book.parameters == {
        "type": "object",
        "additionalProperties": False,
        "properties": {
            "title": {"type": "string", "description": "As printed."},
            "cover": {"type": "string", "enum": ["hard", "soft"], "default": "soft"},
            "year": {"type": "integer"},
        },
        "required": ["title"],
    }


class Tree(Arguments):
    children: list["Tree"]


def test_a_model_may_contain_itself():
    @tool(description="Walk.")
    async def walk(args: Tree): ...

    assert walk.validator.is_valid({"children": [{"children": [{"children": []}]}]})
    assert not walk.validator.is_valid({"children": [{"children": [{"children": 1}]}]})


def test_a_function_must_be_async_and_typed():
    async def untyped(a): ...

    def blocking(a: int): ...

    for function, says in ((untyped, "needs a name and a type"), (blocking, "async")):
        with pytest.raises(TypeError, match=says):
            tool(description="x")(function)


def test_an_error_code_of_ones_own_needs_a_kind():
    assert ToolError("sold_out", "None left.", kind="not_found").info.kind == "not_found"
    with pytest.raises(ValueError, match="needs a kind"):
        ToolError("sold_out", "None left.")

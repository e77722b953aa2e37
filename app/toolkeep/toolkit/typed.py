"""Makes a tool, schema included, from a typed async function."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypedDict, Unpack, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from toolkeep.core.errors import ToolError, location
from toolkeep.toolkit.context import Context
from toolkeep.toolkit.definitions import Access
from toolkeep.toolkit.tools import Concurrency, Output, Tool

Function = Callable[..., Awaitable[Any]]


class Arguments(BaseModel):
    """The base of an arguments model. Its field descriptions are the model's manual."""

    model_config = ConfigDict(extra="forbid")


class ToolOptions(TypedDict, total=False):
    """The keyword fields of `Tool`."""

    access: Access
    provider: str
    opt_in: bool
    extended: bool
    blank_is_absent: bool
    only_reads: Callable[[dict[str, Any]], bool]
    native: Mapping[str, Mapping[str, Any]]
    grammar: str
    outside_effects: bool
    script: bool
    concurrency: Concurrency
    needs_approval: Callable[[dict[str, Any]], bool]


def tool(
    *, name: str | None = None, description: str | None = None, **options: Unpack[ToolOptions]
) -> Callable[[Function], Tool]:
    """The function takes one `Arguments` model, or plain typed parameters, and may also take a `Context`.

    Its name and docstring are the tool's name and description, unless those are given.
    """

    options.setdefault("blank_is_absent", True)

    def build(function: Function) -> Tool:
        if not inspect.iscoroutinefunction(function):
            raise TypeError(f"{function.__name__} must be an async function")
        tool_name = name or function.__name__
        signature = _Signature(function)

        async def handler(arguments: dict[str, Any], context: Context) -> Any:
            return signature.checked(await function(**signature.bind(tool_name, arguments, context)))

        manual = description or _unwrapped(inspect.getdoc(function) or "")
        return Tool(tool_name, manual, schema_of(signature.model), handler, **options)

    return build


class _Signature:
    def __init__(self, function: Function) -> None:
        hints = get_type_hints(function, include_extras=True)
        self._returns = hints["return"] if _is_subclass(hints.get("return"), BaseModel) else object
        parameters = inspect.signature(function).parameters
        for name, parameter in parameters.items():
            if name not in hints or parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
                raise TypeError(f"The parameter {name} of {function.__name__} needs a name and a type")
        self._contexts = [name for name in parameters if hints[name] is Context]
        names = [name for name in parameters if name not in self._contexts]
        self._whole = names[0] if len(names) == 1 and _is_subclass(hints[names[0]], Arguments) else None
        fields: dict[str, Any] = {
            name: (hints[name], ... if (default := parameters[name].default) is inspect.Parameter.empty else default)
            for name in names
        }
        self.model: type[Arguments] = (
            hints[self._whole] if self._whole else create_model(function.__name__, __base__=Arguments, **fields)
        )

    def bind(self, tool_name: str, arguments: dict[str, Any], context: Context) -> dict[str, Any]:
        try:
            typed = self.model.model_validate(arguments)
        except ValidationError as error:
            faults = "; ".join(f"{location(fault['loc'])}: {fault['msg']}" for fault in error.errors()[:10])
            raise ToolError("invalid_arguments", f"Invalid arguments for {tool_name}: {faults}.") from None
        return ({self._whole: typed} if self._whole else dict(typed)) | dict.fromkeys(self._contexts, context)

    def checked(self, returned: Any) -> Any:
        data = returned.data if isinstance(returned, Output) else returned
        if not isinstance(data, self._returns):
            raise TypeError(f"The tool returned {type(data).__name__}, not the type that it declares")
        return returned


def _is_subclass(hint: Any, base: type) -> bool:
    return inspect.isclass(hint) and base in getattr(hint, "__mro__", ())


def _unwrapped(docstring: str) -> str:
    return "\n".join(" ".join(paragraph.split()) for paragraph in docstring.split("\n\n"))


class _PlainSchema(GenerateJsonSchema):
    """No titles, and `X | None = None` is simply an optional X: every word costs the model tokens."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        inner: Any = schema["schema"]
        if inner["type"] == "nullable" and schema.get("default", ...) is None:
            return self.generate_inner(inner["schema"])
        return super().default_schema(schema)

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        return {key: value for key, value in super().model_schema(schema).items() if key != "title"}

    def sort(self, value: JsonSchemaValue, parent_key: str | None = None) -> JsonSchemaValue:
        return value


def schema_of(model: type[BaseModel]) -> dict[str, Any]:
    """References are written out in place, except where a model contains itself."""
    schema = model.model_json_schema(schema_generator=_PlainSchema)
    definitions = schema.pop("$defs", {})
    recursive = False

    def inline(node: Any, within: frozenset[str]) -> Any:
        nonlocal recursive
        if isinstance(node, list):
            return [inline(child, within) for child in node]
        if not isinstance(node, dict):
            return node
        if isinstance(reference := node.get("$ref"), str):
            name = reference.rpartition("/")[2]
            if name in within:
                recursive = True
                return node
            rest = {key: value for key, value in node.items() if key != "$ref"}
            return inline(definitions[name] | rest, within | {name})
        return {key: inline(child, within) for key, child in node.items()}

    inlined: dict[str, Any] = inline(schema, frozenset())
    inlined.pop("description", None)
    return {"type": "object"} | inlined | ({"$defs": definitions} if recursive else {})

"""Rewrites a schema into the part of JSON Schema that providers can hold a model to.

Toolkeep still checks arguments against the tool's whole schema, so a bound that is dropped here still holds.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from toolkeep.core.json_values import dump_json
from toolkeep.formats.base import Json
from toolkeep.toolkit.subschemas import all_schemas, subschemas

_STRUCTURE = {"type", "properties", "required", "additionalProperties", "items", "anyOf", "$ref", "$defs"}
_KEPT = {"description", "title", "enum", "const"}
_IGNORED = {"$schema", "$comment", "examples", "deprecated"}
_DESCRIBED = {
    *("default", "format", "pattern", "multipleOf", "minLength", "maxLength", "minItems", "maxItems", "uniqueItems"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
}
_LITERAL_TYPES: dict[str, list[type]] = {
    "string": [str],
    "integer": [int],
    "number": [int, float],
    "boolean": [bool],
    "null": [type(None)],
}
# Within what OpenAI takes in one strict schema, counting property names and enum values together.
_MOST_LITERALS = 1000
_MOST_CHARACTERS = 15_000
_DEEPEST = 10


class _NotExpressible(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Dialect:
    requires_all: bool
    """Every property is required, and null stands for leaving one out."""
    follows_references: bool
    mixes_enum_types: bool
    """`enum` and `const` may stand beside a list of types."""


OPENAI = Dialect(requires_all=True, follows_references=True, mixes_enum_types=True)
ANTHROPIC = Dialect(requires_all=False, follows_references=False, mixes_enum_types=False)


def strict_schema(schema: Json, dialect: Dialect) -> Json | None:
    """None if strictness would keep the model from sending arguments that the tool needs, or break the request."""
    try:
        strict = _rewrite(schema, dialect)
    except _NotExpressible:
        return None
    references = {node["$ref"] for node in all_schemas(strict) if "$ref" in node}
    targets = {"#", *(f"#/$defs/{name}" for name in strict.get("$defs", ()))}
    return strict if strict.get("type") == "object" and references <= targets and _is_small(strict) else None


def _rewrite(node: Any, dialect: Dialect) -> Json:
    if not _is_expressible(node, dialect):
        raise _NotExpressible
    if "$ref" in node:
        reference = {"$ref": node["$ref"]}  # It may have no siblings.
        return {"anyOf": [reference], "description": node["description"]} if "description" in node else reference
    strict = {key: value for key, value in node.items() if key in _KEPT or key == "type"}
    if notes := [f"{key} {dump_json(value).decode()}" for key, value in node.items() if key in _DESCRIBED]:
        strict["description"] = f"{node.get('description', '')} ({', '.join(notes)})".lstrip()
    if isinstance(node.get("type"), list) and node.keys() & {"enum", "const"} and not dialect.mixes_enum_types:
        return _one_type_each(strict)
    if "array" in types_of(node):
        strict["items"] = _rewrite(node.get("items"), dialect)
    if "anyOf" in node:
        strict["anyOf"] = [_rewrite(branch, dialect) for branch in node["anyOf"]]
    if "$defs" in node:
        strict["$defs"] = {name: _rewrite(child, dialect) for name, child in node["$defs"].items()}
    return strict | _closed_object(node, dialect) if "object" in types_of(node) else strict


def _one_type_each(node: Json) -> Json:
    """The same choice of values, with a branch for each of their types."""
    values = [node["const"]] if "const" in node else node["enum"]
    branches: list[Json] = []
    for name in node["type"]:
        if fitting := [value for value in values if type(value) in _LITERAL_TYPES.get(name, ())]:
            branches.append({"type": name} if name == "null" else {"type": name, "enum": fitting})
    if not branches:
        raise _NotExpressible
    notes = {key: value for key, value in node.items() if key in ("title", "description")}
    return notes | (branches[0] if len(branches) == 1 else {"anyOf": branches})


def _is_expressible(node: Any, dialect: Dialect) -> bool:
    if not isinstance(node, dict) or node.keys() - _STRUCTURE - _KEPT - _IGNORED - _DESCRIBED:
        return False
    structure = node.keys() & _STRUCTURE - {"$defs"}
    if "$ref" in node:
        return dialect.follows_references and structure == {"$ref"}
    if "$defs" in node and not dialect.follows_references:
        return False
    if not all(map(_is_plain, _literals(node))):
        return False
    if "anyOf" in node:
        # A null that stands for an absent property can be dropped only if it is clear which branch was meant.
        compound = [branch for branch in node["anyOf"] if isinstance(branch, dict) and _is_compound(branch)]
        ambiguous = dialect.requires_all and len(compound) > 1 and any(map(_may_have_optional, compound))
        return structure == {"anyOf"} and not ambiguous
    return "type" in node


def _literals(node: Json) -> list[Any]:
    return [*node.get("enum", ()), *node.get("properties", ()), *([node["const"]] if "const" in node else ())]


def _is_plain(literal: Any) -> bool:
    """Providers' grammars take neither compound literals nor those that need escapes."""
    if isinstance(literal, str):
        return not any(char in '"\\' or char < " " for char in literal)
    return not isinstance(literal, dict | list)


def _is_compound(node: Json) -> bool:
    return "type" not in node or bool({"object", "array"} & set(types_of(node)))


def _may_have_optional(schema: Json) -> bool:
    return any(
        "$ref" in node or set(node.get("properties", ())) - set(node.get("required", ()))
        for node in all_schemas(schema)
    )


def _is_small(strict: Json) -> bool:
    literals = [literal for node in all_schemas(strict) for literal in _literals(node)]
    characters = sum(len(str(literal)) for literal in literals)
    return len(literals) <= _MOST_LITERALS and characters <= _MOST_CHARACTERS and _depth(strict) <= _DEEPEST


def _depth(node: Json) -> int:
    own = bool({"object", "array"} & set(types_of(node)))
    return own + max((_depth(child) for _, _, child in subschemas(node)), default=0)


def _closed_object(node: Json, dialect: Dialect) -> Json:
    properties, required = node.get("properties", {}), node.get("required", [])
    if node.get("additionalProperties", not properties) is not False or set(required) - properties.keys():
        raise _NotExpressible
    strict = {name: _rewrite(child, dialect) for name, child in properties.items()}
    if dialect.requires_all:
        strict = {name: child if name in required else _nullable(child) for name, child in strict.items()}
        required = list(strict)
    return {"properties": strict, "required": required, "additionalProperties": False}


def _nullable(node: Json) -> Json:
    if "anyOf" in node:
        return node if {"type": "null"} in node["anyOf"] else node | {"anyOf": [*node["anyOf"], {"type": "null"}]}
    if "type" not in node or "const" in node:
        return {"anyOf": [node, {"type": "null"}]}
    nullable = node | {"type": list(dict.fromkeys([*types_of(node), "null"]))}
    return nullable | {"enum": [*node["enum"], None]} if None not in node.get("enum", [None]) else nullable


def types_of(node: Json) -> list[str]:
    given = node.get("type", [])
    return [given] if isinstance(given, str) else given


def parameters_in(schema: Json) -> Iterator[tuple[bool, bool]]:
    """For each property at any depth of a strict schema: whether it is optional, and whether it is a union."""
    for name, child in schema.get("properties", {}).items():
        yield name not in schema["required"], "anyOf" in child or len(types_of(child)) > 1
    for child in (*schema.get("properties", {}).values(), *schema.get("anyOf", []), schema.get("items")):
        if child:
            yield from parameters_in(child)

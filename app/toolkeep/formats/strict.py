"""Rewrites a schema into the part of JSON Schema that providers can hold a model to.

Toolkeep still checks arguments against the tool's whole schema, so a bound that is dropped here still holds.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from toolkeep.core.json_values import dump_json
from toolkeep.formats.base import Json

_STRUCTURE = {"type", "properties", "required", "additionalProperties", "items", "anyOf", "$ref", "$defs"}
_KEPT = {"description", "title", "enum", "const"}
_IGNORED = {"$schema", "$comment", "examples", "deprecated"}
_DESCRIBED = {
    *("default", "format", "pattern", "multipleOf", "minLength", "maxLength", "minItems", "maxItems", "uniqueItems"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
}


class _NotExpressible(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Dialect:
    requires_all: bool
    """Every property is required, and null stands for leaving one out."""
    follows_references: bool


OPENAI = Dialect(requires_all=True, follows_references=True)
ANTHROPIC = Dialect(requires_all=False, follows_references=False)


def strict_schema(schema: Json, dialect: Dialect) -> Json | None:
    """None if strictness would keep the model from sending arguments that the tool needs."""
    try:
        return _rewrite(schema, dialect)
    except _NotExpressible:
        return None


def _rewrite(node: Any, dialect: Dialect) -> Json:
    if not isinstance(node, dict) or node.keys() - _STRUCTURE - _KEPT - _IGNORED - _DESCRIBED:
        raise _NotExpressible
    if "$ref" in node:
        if not dialect.follows_references:
            raise _NotExpressible
        return {"$ref": node["$ref"]}
    if not node.keys() & {"type", "anyOf"}:
        raise _NotExpressible
    strict = {key: value for key, value in node.items() if key in _KEPT or key == "type"}
    if notes := [f"{key} {dump_json(value).decode()}" for key, value in node.items() if key in _DESCRIBED]:
        strict["description"] = f"{node.get('description', '')} ({', '.join(notes)})".lstrip()
    if "array" in _types(node):
        strict["items"] = _rewrite(node.get("items"), dialect)
    if "anyOf" in node:
        strict["anyOf"] = [_rewrite(branch, dialect) for branch in node["anyOf"]]
    if "$defs" in node:
        strict["$defs"] = {name: _rewrite(child, dialect) for name, child in node["$defs"].items()}
    return strict | _closed_object(node, dialect) if "object" in _types(node) else strict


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
    if "type" not in node or "const" in node:
        return {"anyOf": [node, {"type": "null"}]}
    nullable = node | {"type": list(dict.fromkeys([*_types(node), "null"]))}
    return nullable | {"enum": [*node["enum"], None]} if None not in node.get("enum", [None]) else nullable


def _types(node: Json) -> list[str]:
    given = node.get("type", [])
    return [given] if isinstance(given, str) else given


def parameters_in(schema: Json) -> Iterator[tuple[bool, bool]]:
    """For each property at any depth of a strict schema: whether it is optional, and whether it is a union."""
    for name, child in schema.get("properties", {}).items():
        yield name not in schema["required"], "anyOf" in child or len(_types(child)) > 1
    for child in (*schema.get("properties", {}).values(), *schema.get("anyOf", []), schema.get("items")):
        if child:
            yield from parameters_in(child)

"""Finds the schemas inside a schema, as opposed to its data: defaults, examples and the names of properties."""

from collections.abc import Iterator
from typing import Any

_BY_NAME = {"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"}
_ONE_OR_A_LIST = {
    *("allOf", "anyOf", "oneOf", "not", "if", "then", "else"),
    *("items", "prefixItems", "contains", "unevaluatedItems"),
    *("additionalProperties", "unevaluatedProperties", "propertyNames"),
}


def subschemas(node: dict[str, Any]) -> Iterator[tuple[str, str | int | None, dict[str, Any]]]:
    """Each direct one that is an object, with its keyword and its name or position under that."""
    for keyword, value in node.items():
        found: Any = ()
        if keyword in _BY_NAME and isinstance(value, dict):
            found = value.items()
        elif keyword in _ONE_OR_A_LIST:
            found = enumerate(value) if isinstance(value, list) else [(None, value)]
        yield from ((keyword, name, child) for name, child in found if isinstance(child, dict))


def all_schemas(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The schema itself, and those inside it at any depth."""
    yield node
    for _, _, child in subschemas(node):
        yield from all_schemas(child)

"""Gives a type to a value that a model wrote as plain text, where `5` may be a number or a file's content."""

import json
import re
from typing import Any

from toolkeep.formats.base import Json, field
from toolkeep.formats.prose.json_calls import scan
from toolkeep.formats.prose.python_calls import NUMBER, WORDS, literal_as_json
from toolkeep.formats.strict import types_of

_PYTHON_QUOTES = re.compile(r"[^\"']*+'")
_TYPE_NAMES = {str: "string", bool: "boolean", int: "number", float: "number", list: "array", dict: "object"}


def declared_types(schema: Json, key: str) -> frozenset[str]:
    """The JSON types that the argument may have. There are none for an unknown one."""
    types: set[str] = set()
    seen: set[int] = set()
    waiting = [field(schema.get("properties"), key) or schema.get("additionalProperties")]
    while waiting:
        node = waiting.pop()
        if not isinstance(node, dict) or id(node) in seen:
            continue
        seen.add(id(node))
        literals = [*node.get("enum", ()), *([node["const"]] if "const" in node else ())]
        types.update(types_of(node), (_TYPE_NAMES.get(type(each), "null") for each in literals))
        waiting += [*node.get("anyOf", ()), *node.get("oneOf", ()), *node.get("allOf", ()), _target(schema, node)]
    return frozenset(types or ({"string", "array", "object"} if seen else ()))


def _target(schema: Json, node: Json) -> Any:
    target = schema if "$ref" in node else None
    for step in node.get("$ref", "").split("/")[1:]:
        target = field(target, step)
    return target


def as_json(value: str, types: frozenset[str]) -> str:
    """One JSON value. Whatever fits none of the types stays a string, for validation to judge."""
    bare = value.strip()
    if {"[": "array", "{": "object"}.get(bare[:1]) in types:
        if _PYTHON_QUOTES.match(bare):  # Some templates print a list with Python's `str`.
            return literal_as_json(bare) or json.dumps(value)
        found = scan(bare, 0)
        if found.is_closed and found.end == len(bare):
            return bare
    elif types and "string" not in types and (bare in WORDS or NUMBER.fullmatch(bare)):
        return WORDS.get(bare, bare)
    return json.dumps(value)

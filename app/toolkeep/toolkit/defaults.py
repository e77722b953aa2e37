"""The defaults that a workspace gives a tool's arguments."""

from typing import Any


def with_defaults(schema: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    """The schema as a model should see it: those arguments are optional, and show their defaults."""
    if not defaults:
        return schema
    properties = dict(schema["properties"])
    for name, value in defaults.items():
        if isinstance(properties[name], dict):  # A schema may also be plain `true`.
            properties[name] = properties[name] | {"default": value}
    shown = schema | {"properties": properties}
    if "required" in schema:
        shown["required"] = [name for name in schema["required"] if name not in defaults]
    return shown

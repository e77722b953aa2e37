"""A workspace's `tool_preferences`: the order of its tools, defaults for their arguments, and which are not listed."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from toolkeep.core.calls import absent
from toolkeep.core.ids import ShortText
from toolkeep.core.json_values import dump_json, first_fault
from toolkeep.core.limits import KIB

SEARCH_TOOLS, CALL_TOOL = "search_tools", "call_tool"
"""The two tools through which a model reaches the deferred ones."""

_MOST_ARGUMENT_BYTES = 16 * KIB


def _storable(arguments: dict[str, Any]) -> dict[str, Any]:
    if fault := first_fault(arguments):
        raise ValueError(fault)
    encoded = dump_json(arguments)
    if len(encoded) > _MOST_ARGUMENT_BYTES:
        raise ValueError(f"must be at most {_MOST_ARGUMENT_BYTES} bytes as JSON")
    if rb"\u0000" in encoded.replace(rb"\\", b""):
        raise ValueError("must not contain NUL")
    return arguments


class ToolPreference(BaseModel):
    """Under a tool's name, or `PROVIDER__*`. The tool's own entry wins, field by field."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    weight: float | None = Field(
        None, allow_inf_nan=False, exclude_if=absent, description="Heavier tools are listed first. Unset, it is 0."
    )
    arguments: Annotated[dict[str, Any], AfterValidator(_storable)] | None = Field(
        None, exclude_if=absent, description="Defaults for what the model leaves out. The model can see them."
    )
    deferred: bool | None = Field(
        None, exclude_if=absent, description="The tool is not listed. The model finds it with search_tools."
    )


ToolPreferences = Annotated[dict[ShortText, ToolPreference], Field(max_length=1024)]

_NO_PREFERENCE = ToolPreference()


def provider_pattern(tool: str) -> str | None:
    """`PROVIDER__*`, which stands for every tool of this one's provider."""
    provider, separator, _ = tool.partition("__")
    return f"{provider}__*" if separator else None


def entries_for(preferences: Mapping[str, ToolPreference], tool: str) -> tuple[ToolPreference, ToolPreference]:
    """The tool's own entry, and its provider's."""
    pattern = provider_pattern(tool)
    providers = preferences.get(pattern, _NO_PREFERENCE) if pattern else _NO_PREFERENCE
    return preferences.get(tool, _NO_PREFERENCE), providers

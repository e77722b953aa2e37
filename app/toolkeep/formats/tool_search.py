"""Lists deferred tools for a provider that has a tool search of its own.

Every definition is sent, and the provider keeps the marked ones from the model until a search finds them.
"""

from collections.abc import Sequence

from toolkeep.core.errors import InvalidRequest
from toolkeep.formats import FORMATS
from toolkeep.formats.base import Json, Style
from toolkeep.toolkit.definitions import ToolDefinition

_SEARCH_TOOLS = {
    "anthropic": {"type": "tool_search_tool_bm25_20251119", "name": "tool_search_tool_bm25"},
    "openai-responses": {"type": "tool_search"},
}


def with_tool_search(format_name: str, tools: Sequence[ToolDefinition], *, strict: bool, style: Style) -> list[Json]:
    if format_name not in _SEARCH_TOOLS:
        raise InvalidRequest(f"deferred: native is for the formats {' and '.join(_SEARCH_TOOLS)}.")
    if format_name == "openai-responses":  # Its built-in tools take no `defer_loading`.
        tools = [tool.model_copy(update={"native": {}}) if tool.deferred else tool for tool in tools]
    # The listed tools come first, so that they get Anthropic's budget of strict schemas.
    tools = sorted(tools, key=lambda tool: tool.deferred)
    definitions = FORMATS[format_name].definitions(tools, strict=strict, style=style)
    marked = [
        each | {"defer_loading": True} if tool.deferred else each for tool, each in zip(tools, definitions, strict=True)
    ]
    return [_SEARCH_TOOLS[format_name], *marked] if any(tool.deferred for tool in tools) else marked

"""The public API for tool authors."""

from toolkeep.core.calls import Effect, Part, ProcessEffect
from toolkeep.core.errors import ToolError
from toolkeep.toolkit.context import Context
from toolkeep.toolkit.middleware import Invocation, Middleware, Next
from toolkeep.toolkit.registry import Registry
from toolkeep.toolkit.tools import Output, Tool
from toolkeep.toolkit.typed import Arguments, tool
from toolkeep.vfs.workspace import Workspace

__all__ = [
    "Arguments",
    "Context",
    "Effect",
    "Invocation",
    "Middleware",
    "Next",
    "Output",
    "Part",
    "ProcessEffect",
    "Registry",
    "Tool",
    "ToolError",
    "Workspace",
    "tool",
]

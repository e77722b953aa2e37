"""The HTTP client, sync and async. It loads no server code."""

from toolkeep.client.asynchronous import AsyncToolkeep
from toolkeep.client.errors import ApiError, ToolkeepError, Unreachable
from toolkeep.client.synchronous import Toolkeep

__all__ = ["ApiError", "AsyncToolkeep", "Toolkeep", "ToolkeepError", "Unreachable"]

"""The tools that a policy gives a model: those that are listed for it, and those that it has to search for."""

from typing import NamedTuple

from toolkeep.core.policy import Policy
from toolkeep.core.preferences import CALL_TOOL, SEARCH_TOOLS
from toolkeep.deferred.tools import listing
from toolkeep.toolkit import Registry
from toolkeep.toolkit.definitions import ToolDefinition


class Offer(NamedTuple):
    listed: list[ToolDefinition]
    deferred: list[ToolDefinition]
    can_search: bool
    """False if the policy removes `search_tools` or `call_tool`, which lead to the deferred tools."""


def offer_of(registry: Registry, policy: Policy) -> Offer:
    listed = listing(registry, policy, "search")
    deferred = [tool for tool in registry.offered(policy) if tool.deferred]
    return Offer(listed, deferred, {SEARCH_TOOLS, CALL_TOOL} <= {tool.name for tool in listed})

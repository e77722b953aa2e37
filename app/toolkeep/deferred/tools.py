"""The tools `search_tools` and `call_tool`. They take the place of the deferred tools in a listing."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal
from weakref import WeakKeyDictionary

from msgspec.structs import replace
from pydantic import BaseModel, Field

from toolkeep.core.calls import Call
from toolkeep.core.errors import ToolError
from toolkeep.core.limits import KIB, Limits
from toolkeep.core.offload import offload
from toolkeep.core.policy import Policy
from toolkeep.core.preferences import CALL_TOOL, SEARCH_TOOLS, provider_pattern
from toolkeep.deferred import ranking
from toolkeep.text.shrinking import leading
from toolkeep.toolkit import Arguments, Context, Registry, Tool
from toolkeep.toolkit.definitions import ToolDefinition
from toolkeep.toolkit.typed import schema_of
from toolkeep.toolkit.validation import ArgumentReader
from toolkeep.tools.results import Notice

Deferral = Literal["search", "native", "list"]
"""What a listing does with deferred tools: stands the two tools in for them, leaves that to the model's provider, or
simply lists them."""

_SEARCH_MANUAL = (
    "Find tools that are not listed, by keywords for what you want to do. Gives the best matches with their "
    "parameters. Use one with call_tool."
)
_CALL_MANUAL = "Call a tool that search_tools has found."
_NAMES_BYTES = 600  # A model is sent the description with every request.
_FRAME_BYTES = 200  # The result's field names, and its notice.
_WORK_FOR_A_NEW_TOOL = 4 * KIB
_RANKERS: WeakKeyDictionary[Registry, deque[tuple[int, Policy, ranking.Ranker]]] = WeakKeyDictionary()


class SearchTools(Arguments):
    query: str = Field(min_length=1, max_length=1000, description='Such as "create github issue", or a tool\'s name.')
    limit: int = Field(5, ge=1, le=20)


class CallTool(Arguments):
    name: str
    arguments: dict[str, Any] = Field(default_factory=dict, description="As that tool's parameters say.")


class Match(BaseModel):
    name: str
    description: str
    parameters: dict[str, Any]


class Found(BaseModel):
    tools: list[Match]
    notice: Notice = None


@dataclass(frozen=True, eq=False, kw_only=True)
class _StandIn(Tool):
    others: Registry

    def why_not_offered(self, policy: Policy) -> str | None:
        """`allowed_tools` need not name it: it gives no way to a tool that the policy does not offer."""
        if self.name in policy.excluded_tools:
            return "the policy removes it"
        return None if any(self.others.deferred(policy)) else "no tool is deferred"

    def described(self, policy: Policy) -> str:
        manual = super().described(policy)
        return f"{manual} {_overview(self.others, policy)}" if self.name == SEARCH_TOOLS else manual

    def definition(self, policy: Policy) -> ToolDefinition:
        """An MCP client may skip its own confirmation for a tool that is read-only, and `call_tool` reaches any."""
        own = super().definition(policy)
        if self.name == SEARCH_TOOLS:
            return own
        reached = [tool for tool in self.others if not tool.why_not_offered(policy)]
        return own.model_copy(
            update={
                "read_only": policy.read_only or all(tool.read_only for tool in reached),
                "access": "write"
                if not policy.read_only and any(each.access == "write" for each in reached)
                else "read",
                "outside_effects": any(tool.outside_effects for tool in reached),
            }
        )


def with_stand_ins(registry: Registry) -> Registry:
    """A plug-in that has one of the two names keeps it."""
    search = partial(_search, registry)
    both = (
        _StandIn(SEARCH_TOOLS, _SEARCH_MANUAL, _SEARCH, search, others=registry, provider="builtin", is_cheap=True),
        _StandIn(CALL_TOOL, _CALL_MANUAL, _CALL, _refuse, others=registry, provider="builtin", outside_effects=True),
    )
    return registry.plus(tool for tool in both if tool.name not in registry)


def listing(registry: Registry, policy: Policy, deferral: Deferral) -> list[ToolDefinition]:
    if deferral != "search" or not policy.tool_preferences:
        return registry.offered(policy)
    return with_stand_ins(registry).offered(policy, with_deferred=False)


def unwrapped(calls: Sequence[Call], policy: Policy, limits: Limits) -> list[Call]:
    """Makes each call of `call_tool` into the call that it holds, so that nothing after this can tell the two apart."""

    def inner(call: Call) -> Call:
        reader = ArgumentReader(_WRAPPER, limits, mend=policy.repair_arguments)
        try:
            if (sent := reader.read(call.arguments))["name"] == CALL_TOOL:
                raise ToolError("invalid_arguments", f"Invalid arguments for {CALL_TOOL}: name must be another tool's.")
        except ToolError as refusal:
            return replace(call, refusal=refusal)
        return Call(sent["name"], sent.get("arguments"), call.id, is_wrapped=True, repairs=reader.repairs)

    return [inner(call) if call.name == CALL_TOOL and not call.refusal else call for call in calls]


async def _refuse(arguments: dict[str, Any], context: Context) -> dict[str, Any]:
    raise AssertionError(f"{CALL_TOOL} is unwrapped before any tool runs")


async def _search(registry: Registry, arguments: dict[str, Any], context: Context) -> Found:
    asked, policy = SearchTools.model_validate(arguments), context.policy
    ranker = await _ranker(registry, policy)
    best = await offload(len(registry) * len(asked.query), ranker.best, asked.query, asked.limit)
    if not best:
        return Found(tools=[], notice=f"Nothing matches. Try other words. {_overview(registry, policy)}")
    matches = [tool.definition(policy).model_dump(include=set(Match.model_fields)) for tool in best]
    # Half a schema is of no use, so whole tools are left out.
    fitting = leading(matches, policy.max_result_bytes - _FRAME_BYTES) or matches[:1]
    notice = "More tools match than fit. Narrow the query." if len(fitting) < len(matches) else None
    return Found(tools=[Match(**each) for each in fitting], notice=notice)


async def _ranker(registry: Registry, policy: Policy) -> ranking.Ranker:
    """Finding out which tools a policy defers takes as long as a search, so the last few answers are kept."""
    recent, version = _RANKERS.setdefault(registry, deque(maxlen=4)), registry.version
    for its_version, its_policy, ranker in recent:
        if (its_version, its_policy) == (version, policy):
            return ranker
    tools = sorted(registry.deferred(policy), key=lambda tool: -policy.weight_of(tool.name))
    ranker = await offload(ranking.unread(tools) * _WORK_FOR_A_NEW_TOOL, ranking.Ranker, tools, policy)
    recent.append((version, policy, ranker))
    return ranker


def _overview(registry: Registry, policy: Policy) -> str:
    """It has no counts, so that a provider's new tool does not change the listing and so empty a prompt cache."""
    names = list(dict.fromkeys(provider_pattern(tool.name) or tool.name for tool in registry.deferred(policy)))
    shown = leading(names, _NAMES_BYTES)
    return f"There are: {', '.join(shown)}{' and more' * (len(shown) < len(names))}."


_SEARCH, _CALL = schema_of(SearchTools), schema_of(CallTool)
# It is not read-only, so arguments that were cut off are refused and never closed.
_WRAPPER = Tool(CALL_TOOL, _CALL_MANUAL, _CALL, _refuse, outside_effects=True)

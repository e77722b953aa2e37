"""The tools that a service knows, in the order in which they were registered."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence

from toolkeep.core.access import TenantRef
from toolkeep.core.policy import Policy
from toolkeep.toolkit.definitions import SkippedFile, ToolDefinition
from toolkeep.toolkit.middleware import Middleware
from toolkeep.toolkit.tools import Tool


class Registry:
    skipped: Sequence[SkippedFile] = ()
    """In the registry of one workspace, the files that should have defined a skill or a tool."""

    def __init__(self, tools: Iterable[Tool] = (), middleware: Iterable[Middleware] = ()) -> None:
        self._tools: dict[str, Tool] = {}
        self.middleware = tuple(middleware)
        self.version = 0
        """Grows with every change to the set of tools."""
        self.register(*tools)

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())

    def __len__(self) -> int:
        return len(self._tools)

    def __contains__(self, name: object) -> bool:
        return name in self._tools

    def get(self, name: str) -> Tool | None:
        return self._tools.get(name)

    def is_cheap(self, name: str) -> bool:
        """Whether a call runs nothing but a built-in file tool. Middleware might do anything."""
        tool = self._tools.get(name)
        return tool is not None and tool.is_cheap and not self.middleware

    def register(self, *tools: Tool) -> None:
        """Adds all of the tools or, if a name is taken, none."""
        grown = dict(self._tools)
        for tool in tools:
            if tool.name in grown:
                raise ValueError(f"The name {tool.name} is taken by a tool from {grown[tool.name].provider}")
            grown[tool.name] = tool
        self._replace(grown)

    def remove(self, *names: str) -> None:
        """Removes all of the tools or, if a name is unknown, none."""
        gone = self._known(names)
        self._replace({name: tool for name, tool in self._tools.items() if name not in gone})

    def remove_provider(self, provider: str) -> None:
        self.remove(*(tool.name for tool in self.from_provider(provider)))

    def from_provider(self, provider: str) -> list[Tool]:
        return [tool for tool in self if tool.provider == provider]

    def subset(self, names: Iterable[str]) -> "Registry":
        """A registry of its own with just these tools, in this one's order and with its middleware."""
        kept = self._known(names)
        return Registry((tool for tool in self if tool.name in kept), self.middleware)

    def use(self, middleware: Middleware) -> None:
        """Adds middleware inside any that was added before."""
        self.middleware += (middleware,)

    def plus(self, tools: Iterable[Tool]) -> "Registry":
        """A registry of its own, with these tools after this one's."""
        grown = Registry((), self.middleware)
        grown._tools, grown.skipped = self._tools, self.skipped
        grown.register(*tools)
        return grown

    def offered(self, policy: Policy, *, with_deferred: bool = True) -> list[ToolDefinition]:
        return [tool.definition(policy) for tool in self.offered_tools(policy, with_deferred=with_deferred)]

    def offered_tools(self, policy: Policy, *, with_deferred: bool) -> list[Tool]:
        """The heaviest first, and otherwise in the order in which they were registered."""
        tools = [tool for tool in self if with_deferred or not policy.defers(tool.name)]
        tools.sort(key=lambda tool: -policy.weight_of(tool.name))
        return [tool for tool in tools if tool.why_not_offered(policy) is None]

    def deferred(self, policy: Policy) -> Iterator[Tool]:
        """The tools that are offered, but not listed."""
        return (tool for tool in self if policy.defers(tool.name) and tool.why_not_offered(policy) is None)

    def _known(self, names: Iterable[str]) -> set[str]:
        wanted = set(names)
        if unknown := wanted - self._tools.keys():
            raise KeyError(f"No such tool: {', '.join(sorted(unknown))}")
        return wanted

    def _replace(self, tools: dict[str, Tool]) -> None:
        # A new dictionary each time, so that a listing in progress is not disturbed.
        if tools.keys() != self._tools.keys():
            self._tools = tools
            self.version += 1


Catalog = Callable[[TenantRef], Awaitable[Registry]]
"""The tools that one tenant has: the service's own, then its providers'."""

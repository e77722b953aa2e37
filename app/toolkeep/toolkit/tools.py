"""A tool: a name, a manual for the model, a schema and a handler."""

import copy
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, get_args

import jsonschema_rs
from pydantic import BaseModel

from toolkeep.core.calls import Part
from toolkeep.core.policy import Policy, names_tool
from toolkeep.core.preferences import entries_for
from toolkeep.toolkit.context import Context
from toolkeep.toolkit.defaults import with_defaults
from toolkeep.toolkit.definitions import Access, ToolDefinition

Concurrency = Literal["auto", "beside", "sequential"]

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")  # What every model provider accepts.


@dataclass(frozen=True, slots=True)
class Output:
    """A result for the model, with metadata that only the host sees."""

    data: BaseModel | dict[str, Any]
    metadata: dict[str, Any] | None = None
    parts: Sequence[Part] = ()
    terminate: bool = False
    """Asks the host to end its loop after this batch."""
    log_as: Mapping[str, str] | None = None
    """For a string in `data` that was cut out of a longer text, its form when that whole text is masked.

    The audit log keeps that form, since the excerpt alone may not show that it holds a secret.
    """


Handler = Callable[[dict[str, Any], Context], Awaitable[Output | BaseModel | dict[str, Any]]]


@dataclass(frozen=True, eq=False)
class Tool:
    """Without `outside_effects` a handler may run more than once for one call, so it must only stage changes."""

    name: str
    description: str
    parameters: dict[str, Any]
    handler: Handler
    _: KW_ONLY
    access: Access = "none"
    provider: str = "local"
    """Who supplied the tool. A registry can list or remove one provider's tools together."""
    opt_in: bool = True
    """Offered only where the policy's `extra_tools` names it."""
    extended: bool = False
    """Removed by the policy's `disable_extended`."""
    blank_is_absent: bool = False
    """An optional argument that is `""`, or 0 where counting starts at 1, counts as not given."""
    only_reads: Callable[[dict[str, Any]], bool] | None = None
    """For a tool that can write: whether these arguments, not yet validated, make a call that only reads."""
    native: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """By format, the definition to list where that provider has this very tool built in."""
    grammar: str | None = None
    """A Lark grammar for the tool's one argument, `input`, for models that can send it as plain text."""
    outside_effects: bool = False
    """It changes something that is not the workspace. Its call is recorded first, and runs at most once."""
    script: bool = False
    """It runs the caller's code: it stays under `read_only`, unable to write, and is run again only a few times."""
    concurrency: Concurrency = "auto"
    """`beside` runs with its neighbours although it has outside effects. `sequential` makes the batch so."""
    needs_approval: Callable[[dict[str, Any]], bool] | None = None
    """Whether these valid arguments make a call that waits for a decision, whatever the policy's rules say."""
    is_cheap: bool = False
    """For the built-in file tools, which leave no trace: it may run before its key has been checked, at the commit."""
    validator: jsonschema_rs.Validator = field(init=False, repr=False)

    def __post_init__(self) -> None:
        if not _NAME.fullmatch(self.name):
            raise ValueError(f"The tool name {self.name!r} does not match {_NAME.pattern}")
        if not self.description.strip():
            raise ValueError(f"{self.name} needs a description")
        if self.access not in ("none", "read", "write"):
            raise ValueError(f'The access of {self.name} must be "none", "read" or "write"')
        if self.concurrency not in get_args(Concurrency):
            raise ValueError(f'The concurrency of {self.name} must be "auto", "beside" or "sequential"')
        if self.access == "write" and (self.outside_effects or self.concurrency == "beside"):
            raise ValueError(
                f"{self.name} writes to the workspace, so it can neither have outside effects nor run beside others"
            )
        if self.parameters.get("type") != "object" or self.parameters.keys() & {"anyOf", "oneOf", "allOf"}:
            raise ValueError(
                f'The schema of {self.name} must have "type": "object" and no anyOf, oneOf or allOf at its root, '
                "or model providers refuse the whole request"
            )
        try:
            validator = jsonschema_rs.validator_for(self.parameters, offline=True)
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            raise ValueError(f"The schema of {self.name} is unusable: {str(error).splitlines()[0]}") from None
        object.__setattr__(self, "validator", validator)
        object.__setattr__(self, "parameters", copy.deepcopy(self.parameters))

    @property
    def read_only(self) -> bool:
        return self.access != "write" and not self.outside_effects

    def may_write(self, arguments: Any) -> bool:
        """Whether a call with these arguments may change the workspace."""
        only_reads = self.only_reads and isinstance(arguments, dict) and self.only_reads(arguments)
        return self.access == "write" and not only_reads

    def described(self, policy: Policy) -> str:
        return policy.descriptions.get(self.name, self.description)

    def defaults(self, policy: Policy) -> dict[str, Any]:
        """The policy's defaults for its arguments. Those that it does not take are for its provider's other tools."""
        if not policy.tool_preferences:
            return {}
        own, shared = entries_for(policy.tool_preferences, self.name)
        every = (shared.arguments or {}) | (own.arguments or {})
        return {name: every[name] for name in self.parameters.get("properties", ()) if name in every} if every else {}

    def definition(self, policy: Policy) -> ToolDefinition:
        return ToolDefinition(
            name=self.name,
            description=self.described(policy),
            parameters=with_defaults(self.parameters, self.defaults(policy)),
            read_only=self.read_only or policy.read_only,
            access="read" if policy.read_only and self.script else self.access,
            deferred=policy.defers(self.name),
            native=self.native,
            grammar=self.grammar,
            outside_effects=self.outside_effects,
        )

    def why_not_offered(self, policy: Policy) -> str | None:
        if policy.read_only and not (self.read_only or self.script):
            return "the workspace is read-only"
        if self.opt_in and not names_tool(policy.extra_tools, self.name):
            return "the policy does not turn it on"
        if (policy.disable_extended and self.extended) or policy.removes(self.name):
            return "the policy removes it"
        return None

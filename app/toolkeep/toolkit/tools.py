"""A tool: a name, a manual for the model, a schema and a handler."""

import copy
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

import jsonschema_rs
from pydantic import BaseModel, Field

from toolkeep.core.calls import Part
from toolkeep.core.policy import Policy
from toolkeep.toolkit.context import Context

Access = Literal["none", "read", "write"]

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")  # What every model provider accepts.


@dataclass(frozen=True, slots=True)
class Output:
    """A result for the model, with metadata that only the host sees."""

    data: BaseModel | dict[str, Any]
    metadata: dict[str, Any] | None = None
    parts: Sequence[Part] = ()


Handler = Callable[[dict[str, Any], Context], Awaitable[Output | BaseModel | dict[str, Any]]]


@dataclass(frozen=True, eq=False)
class Tool:
    """A handler may run more than once for one call, so it must act only through `context.workspace`."""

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
    validator: jsonschema_rs.Validator = field(init=False, repr=False)

    def __post_init__(self) -> None:
        if not _NAME.fullmatch(self.name):
            raise ValueError(f"The tool name {self.name!r} does not match {_NAME.pattern}")
        if not self.description.strip():
            raise ValueError(f"{self.name} needs a description")
        if self.access not in ("none", "read", "write"):
            raise ValueError(f'The access of {self.name} must be "none", "read" or "write"')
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
        return self.access != "write"

    def may_write(self, arguments: Any) -> bool:
        return not (self.read_only or (self.only_reads and isinstance(arguments, dict) and self.only_reads(arguments)))

    def why_not_offered(self, policy: Policy) -> str | None:
        if policy.read_only and not self.read_only:
            return "the workspace is read-only"
        if self.opt_in and self.name not in policy.extra_tools:
            return "the policy does not turn it on"
        if (
            (policy.disable_extended and self.extended)
            or self.name in policy.excluded_tools
            or (policy.allowed_tools is not None and self.name not in policy.allowed_tools)
        ):
            return "the policy removes it"
        return None


class ToolDefinition(BaseModel):
    """A tool as it is listed for a model."""

    name: str
    description: str
    parameters: dict[str, Any]
    read_only: bool
    access: Access
    native: Mapping[str, Mapping[str, Any]] = Field(default_factory=dict, exclude=True)
    grammar: str | None = Field(None, exclude=True)

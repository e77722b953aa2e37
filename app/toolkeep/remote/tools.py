"""Makes a provider's tool into one that the executor treats like any other."""

import re
from collections.abc import Awaitable, Callable
from typing import Any

from toolkeep.core.errors import ToolError, quote
from toolkeep.egress.guard import Guard
from toolkeep.remote.credentials import Credentials
from toolkeep.remote.faults import Fault
from toolkeep.remote.models import ToolSpec
from toolkeep.remote.names import offered_name
from toolkeep.remote.outputs import Reply, to_output
from toolkeep.remote.schemas import BoundedValidator, PatternBudget, vet
from toolkeep.toolkit import Context, Output, Tool

Send = Callable[[Guard, Credentials, ToolSpec, dict[str, Any], Context], Awaitable[Reply]]

_NAME = re.compile(r"[A-Za-z0-9_-]+")
_LONGEST_NAME = 64


class TenantTool(Tool):
    """A tool whose schema a tenant wrote. `check_tool` must have passed it."""

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "validator", BoundedValidator(self.name, self.parameters))


def check_tool(provider: str, spec: ToolSpec, budget: PatternBudget) -> None:
    """Raises `ValueError`, with the reason why the tool cannot be offered."""
    name = offered_name(provider, spec.name)
    if not _NAME.fullmatch(spec.name):
        raise ValueError(f"the name {quote(spec.name, 80)} must be made of letters, digits, _ and -")
    if len(name) > _LONGEST_NAME:
        raise ValueError(f"the name {quote(name, 80)} is longer than the {_LONGEST_NAME} characters that models take")
    if not spec.description.strip():
        raise ValueError("it needs a description")
    try:
        vet(spec.parameters)
        budget.spend(spec.parameters)
        BoundedValidator(name, spec.parameters)
    except ValueError as error:
        raise ValueError(f"its schema {error}") from None


def remote_tool(provider: str, spec: ToolSpec, credentials: Credentials | None, guard: Guard, send: Send) -> Tool:
    """`credentials` is None if they can no longer be opened."""

    async def handler(arguments: dict[str, Any], context: Context) -> Output:
        if credentials is None:
            raise ToolError(
                "provider_unavailable",
                f"The credentials of the provider {provider} were sealed under a secret key that is retired, or stayed "
                "behind in a move. The operator must set them again. Nothing was changed.",
            )
        try:
            try:
                reply = await send(guard, credentials, spec, arguments, context)
                return await to_output(context.tenant, reply, credentials)
            except Fault as fault:
                raise fault.for_call(provider, read_only=spec.read_only) from None
        except ToolError as error:
            raise ToolError(error.info.code, credentials.hidden_in(error.info.message), kind=error.info.kind) from None

    return TenantTool(
        offered_name(provider, spec.name),
        spec.description,
        spec.parameters,
        handler,
        provider=provider,
        outside_effects=not spec.read_only,
    )

"""What a format does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from toolkeep.core.calls import Call, CallResult, Part
from toolkeep.core.errors import ToolError, quote
from toolkeep.core.json_values import RepeatedKeyObject, well_formed
from toolkeep.toolkit.tools import ToolDefinition

Json = dict[str, Any]
Style = Literal["native", "freeform", "function"]
"""How to list a tool that the provider has built in, or that can take plain text."""


@dataclass(frozen=True, slots=True)
class SentCall:
    call: Call
    kind: str = ""
    """The provider's type for the item, where the answer's type depends on it."""

    @property
    def id(self) -> str | None:
        """As the provider sent it, which is how the answer must give it."""
        return None if self.call.id is None else well_formed(self.call.id)


@dataclass(frozen=True, slots=True)
class Answered:
    sent: SentCall
    result: CallResult
    text: str

    @property
    def id(self) -> str:
        return self.result.id if self.sent.id is None else self.sent.id

    @property
    def failed(self) -> bool:
        return self.result.status == "error"

    @property
    def images(self) -> list[Part]:
        return self.result.parts or []

    @property
    def text_alone(self) -> str:
        """For a message that cannot hold an image."""
        return self.text + "\n(The image cannot be shown in this conversation's format.)" * bool(self.images)


class Format(Protocol):
    def definitions(self, tools: Sequence[ToolDefinition], *, strict: bool, style: Style) -> list[Json]:
        """What the provider's SDK takes as `tools`."""

    def read(self, item: Json) -> SentCall | None:
        """None for an item that is not a tool call. It never raises: a malformed call still needs an answer."""

    def messages(self, answers: Sequence[Answered]) -> list[Json]:
        """What to append to the conversation, for one or more calls."""


def make_call(holder: Any, call_id: Any, arguments: Any, *, refusal: ToolError | None = None) -> Call:
    """`holder` is the object with the call's `name`."""
    name = field(holder, "name")
    if isinstance(holder, RepeatedKeyObject):
        refusal = ToolError("invalid_arguments", f"The call has the key {quote(holder.key)} twice.")
    return Call(name if isinstance(name, str) else "", arguments, None if call_id is None else str(call_id), refusal)


def field(holder: Any, name: str) -> Any:
    return holder.get(name) if isinstance(holder, dict) else None

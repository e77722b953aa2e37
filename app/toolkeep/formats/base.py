"""What a format does."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from msgspec import Struct

from toolkeep.core.calls import Call, CallResult, Part
from toolkeep.core.errors import ToolError, quote
from toolkeep.core.json_values import RepeatedKeyObject, well_formed
from toolkeep.core.preferences import CALL_TOOL
from toolkeep.toolkit.definitions import ToolDefinition
from toolkeep.toolkit.parts import PDF

Json = dict[str, Any]
Style = Literal["native", "freeform", "function"]
"""How to list a tool that the provider has built in, or that can take plain text."""
IMAGES_AND_PDF = ("image/png", "image/jpeg", "image/gif", "image/webp", PDF)


class SentCall(Struct, frozen=True):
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
    def name(self) -> str:
        """The tool that the model called. The result of `call_tool` names the tool that ran."""
        return CALL_TOOL if self.sent.call.name == CALL_TOOL else self.result.name

    @property
    def failed(self) -> bool:
        return self.result.status == "error"

    def content(self, media_types: Collection[str]) -> tuple[str, list[Part]]:
        """The parts that a message can hold, and the text, which mentions the others."""
        parts = self.result.parts or []
        others = (part for part in parts if part.media_type not in media_types)
        names = dict.fromkeys("image" if part.type == "image" else f"{part.media_type} file" for part in others)
        notes = "".join(f"\n(The {name} cannot be shown in this conversation's format.)" for name in names)
        return self.text + notes, [part for part in parts if part.media_type in media_types]

    @property
    def text_alone(self) -> str:
        return self.content(())[0]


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

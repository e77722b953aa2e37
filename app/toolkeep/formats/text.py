"""For models that write their calls into the reply. `prose/` finds the calls."""

from collections.abc import Sequence

from toolkeep.formats.base import Answered, Json, SentCall, Style
from toolkeep.formats.openai import chat_definition
from toolkeep.toolkit.definitions import ToolDefinition


class Text:
    def definitions(self, tools: Sequence[ToolDefinition], *, strict: bool, style: Style) -> list[Json]:
        """The shape that chat templates take."""
        return [chat_definition(tool, strict=False, style="function") for tool in tools]

    def read(self, item: Json) -> SentCall | None:
        return None

    def messages(self, answers: Sequence[Answered]) -> list[Json]:
        return [{"role": "user", "content": "\n".join(map(_block, answers))}]


def _block(answer: Answered) -> str:
    # A file must not be able to close the block and speak as the user.
    text = f"{answer.name}\n{answer.text_alone}".replace("</tool_response", "<\\/tool_response")
    return f"<tool_response>\n{text}\n</tool_response>"

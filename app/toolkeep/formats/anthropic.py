"""Anthropic's Messages API."""

from collections.abc import Sequence

from toolkeep.formats.base import IMAGES_AND_PDF, Answered, Json, SentCall, Style, make_call
from toolkeep.formats.strict import ANTHROPIC, parameters_in, strict_schema
from toolkeep.toolkit.definitions import ToolDefinition
from toolkeep.toolkit.parts import PDF

# What one request may hold of strict tools, of their optional parameters and of their union-typed ones.
_STRICT_BUDGET = (20, 24, 16)


class Anthropic:
    def definitions(self, tools: Sequence[ToolDefinition], *, strict: bool, style: Style) -> list[Json]:
        """Tools are strict, in order, for as long as the request's budget lasts."""
        definitions: list[Json] = []
        budget: Sequence[int] = _STRICT_BUDGET
        for tool in tools:
            if style != "function" and (native := tool.native.get("anthropic")):
                definitions.append(dict(native))
                continue
            definition = {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
            if strict and (schema := strict_schema(tool.parameters, ANTHROPIC)):
                parameters = list(parameters_in(schema))
                cost = (1, sum(optional for optional, _ in parameters), sum(union for _, union in parameters))
                if min(left := [have - need for have, need in zip(budget, cost, strict=True)]) >= 0:
                    budget = left
                    definitions.append({**definition, "input_schema": schema, "strict": True})
                    continue
            definitions.append(definition)
        return definitions

    def read(self, item: Json) -> SentCall | None:
        return SentCall(make_call(item, item.get("id"), item.get("input"))) if item.get("type") == "tool_use" else None

    def messages(self, answers: Sequence[Answered]) -> list[Json]:
        return [{"role": "user", "content": [_tool_result(answer) for answer in answers]}]


def _tool_result(answer: Answered) -> Json:
    text, parts = answer.content(IMAGES_AND_PDF)
    blocks = [
        {
            "type": "document" if part.media_type == PDF else "image",
            "source": {"type": "base64", "media_type": part.media_type, "data": part.data},
        }
        for part in parts
    ]
    content = [{"type": "text", "text": text}, *blocks] if blocks else text
    return {"type": "tool_result", "tool_use_id": answer.id, "content": content, "is_error": answer.failed}

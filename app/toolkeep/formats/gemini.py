"""Google's Gemini API."""

import base64
from collections.abc import Sequence

from toolkeep.core.calls import Part
from toolkeep.formats.base import IMAGES_AND_PDF, Answered, Json, SentCall, Style, field, make_call
from toolkeep.text.images import as_png
from toolkeep.toolkit.definitions import ToolDefinition


class Gemini:
    def definitions(self, tools: Sequence[ToolDefinition], *, strict: bool, style: Style) -> list[Json]:
        declarations = [
            {"name": tool.name, "description": tool.description, "parametersJsonSchema": tool.parameters}
            for tool in tools
        ]
        return [{"functionDeclarations": declarations}] if declarations else []

    def read(self, item: Json) -> SentCall | None:
        """The wire has the first spelling, and the Python SDK's `model_dump` the second."""
        for name in ("functionCall", "function_call"):
            if (call := item.get(name)) is not None:
                return SentCall(make_call(call, field(call, "id") or None, field(call, "args")))
        return None

    def messages(self, answers: Sequence[Answered]) -> list[Json]:
        return [{"role": "user", "parts": [{"functionResponse": _response(answer)} for answer in answers]}]


def _response(answer: Answered) -> Json:
    text, parts = answer.content(IMAGES_AND_PDF)
    response: Json = {"name": answer.name, "response": {"error" if answer.failed else "output": text}}
    if answer.sent.id is not None:
        response["id"] = answer.sent.id
    if parts:
        response["parts"] = [{"inlineData": _blob(part)} for part in parts]
    return response


def _blob(part: Part) -> Json:
    if part.media_type == "image/gif":  # Gemini takes no GIF.
        return {"mimeType": "image/png", "data": base64.b64encode(as_png(base64.b64decode(part.data))).decode()}
    return {"mimeType": part.media_type, "data": part.data}

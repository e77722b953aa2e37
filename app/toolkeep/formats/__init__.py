"""Each model provider's shapes for tool definitions, calls and results."""

from typing import Literal

from toolkeep.formats.anthropic import Anthropic
from toolkeep.formats.base import Format
from toolkeep.formats.gemini import Gemini
from toolkeep.formats.openai import OpenAIChat, OpenAIResponses
from toolkeep.formats.text import Text

FormatName = Literal["native", "openai-chat", "openai-responses", "anthropic", "gemini", "text"]

FORMATS: dict[str, Format] = {
    "openai-chat": OpenAIChat(),
    "openai-responses": OpenAIResponses(),
    "anthropic": Anthropic(),
    "gemini": Gemini(),
    "text": Text(),
}

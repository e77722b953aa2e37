"""OpenAI's Chat Completions and Responses APIs."""

import copy
from collections.abc import Sequence
from typing import Any

from toolkeep.core.calls import Call, Part
from toolkeep.core.errors import RequestError, ToolError
from toolkeep.formats.base import IMAGES_AND_PDF, Answered, Json, SentCall, Style, field, make_call
from toolkeep.formats.strict import OPENAI, strict_schema, types_of
from toolkeep.text.patch import BEGIN, END
from toolkeep.toolkit.definitions import ToolDefinition
from toolkeep.toolkit.parts import PDF
from toolkeep.toolkit.subschemas import all_schemas

_MOST_CHAT_TOOLS = 128
_ACTIONS = {"create_file": "Add", "update_file": "Update", "delete_file": "Delete"}


def _function(tool: ToolDefinition, strict: bool) -> Json:
    schema = strict_schema(tool.parameters, OPENAI) if strict else None
    return {
        "name": tool.name,
        "description": tool.description,
        "parameters": schema or _spelled_out(tool.parameters),
        "strict": bool(schema),
    }


def _spelled_out(schema: Json) -> Json:
    """OpenAI refuses a request in which these two defaults are left unsaid. Saying them changes no meaning."""
    if any(map(_lacks_items, all_schemas(schema))):
        schema = copy.deepcopy(schema)
        for node in list(filter(_lacks_items, all_schemas(schema))):
            node["items"] = {}
    return schema if "properties" in schema else schema | {"properties": {}}


def _lacks_items(node: Json) -> bool:
    return "items" not in node and "array" in types_of(node)


def chat_definition(tool: ToolDefinition, *, strict: bool, style: Style) -> Json:
    if style == "freeform" and tool.grammar:
        grammar = {"type": "grammar", "grammar": {"syntax": "lark", "definition": tool.grammar}}
        return {"type": "custom", "custom": {"name": tool.name, "description": tool.description, "format": grammar}}
    function = _function(tool, strict)
    if not function["strict"]:
        del function["strict"]  # Some compatible servers do not know the field.
    return {"type": "function", "function": function}


class OpenAIChat:
    def definitions(self, tools: Sequence[ToolDefinition], *, strict: bool, style: Style) -> list[Json]:
        if len(tools) > _MOST_CHAT_TOOLS:
            message = (
                f"The policy offers {len(tools)} tools, and OpenAI's Chat Completions takes {_MOST_CHAT_TOOLS}. "
                "Offer fewer or, for a server without that limit, list them with format=text, which has the same shape."
            )
            raise RequestError(422, "too_many_tools", message)
        return [chat_definition(tool, strict=strict, style=style) for tool in tools]

    def read(self, item: Json) -> SentCall | None:
        if custom := item.get("custom"):
            return SentCall(make_call(custom, item.get("id"), {"input": field(custom, "input")}))
        function = item.get("function")
        if function is None and item.get("type") not in ("function", "custom") and not item.get("id"):
            return None
        return SentCall(make_call(function, item.get("id"), field(function, "arguments")))

    def messages(self, answers: Sequence[Answered]) -> list[Json]:
        return [{"role": "tool", "tool_call_id": answer.id, "content": answer.text_alone} for answer in answers]


class OpenAIResponses:
    def definitions(self, tools: Sequence[ToolDefinition], *, strict: bool, style: Style) -> list[Json]:
        return [self._definition(tool, strict, style) for tool in tools]

    def _definition(self, tool: ToolDefinition, strict: bool, style: Style) -> Json:
        if style == "native" and (native := tool.native.get("openai-responses")):
            return dict(native)
        if style != "function" and tool.grammar:
            grammar = {"type": "grammar", "syntax": "lark", "definition": tool.grammar}
            return {"type": "custom", "name": tool.name, "description": tool.description, "format": grammar}
        return {"type": "function", **_function(tool, strict)}

    def read(self, item: Json) -> SentCall | None:
        kind, call_id, refusal = item.get("type"), item.get("call_id"), None
        if item.get("status") in ("incomplete", "in_progress"):
            refusal = ToolError("arguments_truncated", "The call was not finished, so it did not run. Send it again.")
        if kind == "function_call":
            return SentCall(make_call(item, call_id, item.get("arguments"), refusal=refusal), kind)
        if kind == "custom_tool_call":
            return SentCall(make_call(item, call_id, {"input": item.get("input")}, refusal=refusal), kind)
        if kind == "apply_patch_call":
            return SentCall(_patch_call(item.get("operation"), call_id, refusal), kind)
        return None

    def messages(self, answers: Sequence[Answered]) -> list[Json]:
        return [{"type": f"{answer.sent.kind}_output", "call_id": answer.id, **_output(answer)} for answer in answers]


def _output(answer: Answered) -> Json:
    if answer.sent.kind == "apply_patch_call":
        return {"status": "failed" if answer.failed else "completed", "output": answer.text}
    text, parts = answer.content(IMAGES_AND_PDF)
    return {"output": [{"type": "input_text", "text": text}, *map(_input, parts)] if parts else text}


def _input(part: Part) -> Json:
    url = f"data:{part.media_type};base64,{part.data}"
    if part.media_type == PDF:
        return {"type": "input_file", "filename": "result.pdf", "file_data": url}
    return {"type": "input_image", "detail": "auto", "image_url": url}


def _patch_call(operation: Any, call_id: Any, refusal: ToolError | None) -> Call:
    """The built-in tool sends one file's part of a patch. It must not be able to name a second file."""
    action, path = _ACTIONS.get(str(field(operation, "type"))), field(operation, "path")
    diff = "" if action == "Delete" else field(operation, "diff")
    arguments = operation
    if action and isinstance(path, str) and isinstance(diff, str) and _is_plain(path) and not _names_a_file(diff):
        body = diff.rstrip("\n").removesuffix(END).rstrip("\n")
        arguments = {"input": "\n".join(filter(None, [BEGIN, f"*** {action} File: {path}", body, END]))}
    else:
        message = (
            f"operation needs a type ({', '.join(_ACTIONS)}), a path with no space at either end and, unless it "
            "deletes, that one file's diff."
        )
        refusal = refusal or ToolError("invalid_arguments", message)
    return make_call({"name": "apply_patch"}, call_id, arguments, refusal=refusal)


def _is_plain(path: str) -> bool:
    """A patch's header cannot hold any other path unchanged."""
    return path == path.strip() and "\n" not in path


def _names_a_file(diff: str) -> bool:
    return any(f"\n*** {header}:" in f"\n{diff}" for header in ("Add File", "Update File", "Delete File", "Move to"))

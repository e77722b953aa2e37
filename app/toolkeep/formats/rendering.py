"""A result as the text that a model reads."""

from collections.abc import Iterator
from typing import Any, Literal

from toolkeep.core.calls import CallResult
from toolkeep.core.json_values import dump_json

Render = Literal["text", "json"]

_ALWAYS_BLOCKS = ("content", "output")
_FALSE_BY_DEFAULT = ("truncated",)
_PENDING = "Nothing has run yet: a person must approve it first. Make the very same call later to get its result."


def structured(result: CallResult) -> dict[str, Any]:
    if result.status == "pending":
        return {"status": "pending", "approval_id": str(result.approval_id), "notice": _PENDING}
    return {"error": result.error.model_dump()} if result.error else result.data or {}


def render(result: CallResult, style: Render) -> str:
    beside = {name: value for name in ("repairs", "diff") if (value := getattr(result, name))}
    if style == "json":
        return dump_json(beside | structured(result)).decode()
    if result.status == "pending":
        return f"pending (approval {result.approval_id}): {_PENDING}"
    if result.error:
        return f"error ({result.error.code}): {result.error.message}"
    if result.name == "memory" and result.data and "message" in result.data:
        return "\n".join([*_as_memory(result.data), *_labelled([*beside.items()])])
    return "\n".join(_labelled([*(result.data or {}).items(), *beside.items()])) or "ok"


def _as_memory(data: dict[str, Any]) -> Iterator[str]:
    """The form of Anthropic's reference implementation, on which its models are trained."""
    yield str(data["message"])
    for row in str(data["content"]).split("\n") if data.get("content") else ():
        number, tab, line = row.partition("\t")
        yield f"{number:>6}{tab}{line}"
    if "empty_line" in data:
        yield f"{data['empty_line']:>6}\t"
    if data.get("notice"):
        yield f"notice: {data['notice']}"


def _labelled(fields: list[tuple[str, Any]]) -> Iterator[str]:
    """Short values come first, so that nothing in a file's text can pass for one of them."""
    blocks = []
    for name, value in fields:
        if value is None or (value is False and name in _FALSE_BY_DEFAULT):
            continue
        if value in ("", []):
            yield f"{name}: {'(none)' if value == [] else '(empty)'}"
        elif isinstance(value, list):
            blocks.append(_rows(name, value))
        elif isinstance(value, str) and (name in _ALWAYS_BLOCKS or "\n" in value):
            blocks.append(f"{name}:\n{value}")
        else:
            yield f"{name}: {_cell(value)}"
    yield from blocks


def _rows(name: str, items: list[Any]) -> str:
    columns = list(items[0]) if isinstance(items[0], dict) else []
    if not columns or any(not isinstance(item, dict) or list(item) != columns for item in items):
        return "\n".join([f"{name}:", *map(_cell, items)])
    if columns == ["path", "count"]:  # As ripgrep prints them.
        return "\n".join([f"{name}:", *(f"{_cell(item['path'])}:{_cell(item['count'])}" for item in items)])
    rows = ("\t".join(map(_cell, item.values())) for item in items)
    return "\n".join([f"{name} ({', '.join(columns)}):", *rows])


def _cell(value: Any) -> str:
    return value if isinstance(value, str) and "\n" not in value else dump_json(value).decode()

"""Mends argument names that models learnt from other harnesses' tools, such as `file_path` for `path`."""

import re
from collections.abc import Collection
from typing import Any

_FILE = "file_path filepath file filename file_name target_file absolute_path relative_path"
_FOLDER = "dir dir_path directory directory_path folder folder_path target_directory relative_workspace_path"
_OLD = "old_string old_str old_text old old_content search find"
_NEW = "new_string new_str new_text new new_content replace replacement"
_CONTENT = "content contents text file_text file_content file_contents"

# Each real name, and its other spellings in snake case. A spelling means the first real name that the tool has.
_SPELLINGS = {
    "path": f"{_FILE} {_FOLDER} search_path",
    "prefix": f"path {_FOLDER}",
    "source": f"path {_FILE} src from source_path src_path from_path old_path",
    "destination": "dst dest to target destination_path dest_path dst_path to_path target_path new_path",
    "old_string": _OLD,
    "new_string": _NEW,
    "old_str": _OLD,
    "new_str": _NEW,
    "replace_all": "allow_multiple",
    "content": _CONTENT,
    "file_text": _CONTENT,
    "offset": "start_line line_offset start_index",
    "limit": "n_lines num_lines max_lines line_count",
    "pages": "page page_number page_range slide slides",
    "path_glob": "glob include include_pattern file_pattern file_glob glob_pattern",
    "pattern": "regex regexp query search_pattern glob glob_pattern file_pattern",
    "query": "q pattern search_term search_query",
    "case_insensitive": "i ignore_case",
    "context": "c context_lines",
    "command": "cmd script",
    "code": "script source",
    "input": "patch patch_text diff",
}
_ONE_SIDED_CONTEXT = ("a", "b", "after_context", "before_context")
_REMARKS = {"description": "command", "explanation": "command", "active_form": "status"}
"""Text for a person to read beside the call, each with an argument that it comes with."""
_ALWAYS_ON = {"n": "output_mode", "line_numbers": "output_mode", "recursive": "prefix"}
"""Switches for what a tool always does, each with an argument by which that tool is known."""

_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")


def mend_names(arguments: dict[str, Any], real_names: Collection[str]) -> list[str]:
    """Renames in place each unknown argument that has one meaning, and says what it did. The others stay."""
    repairs = []
    plain_names = {name: snake_case(name) for name in arguments if name not in real_names}
    # `end_line` comes last, since it is counted from the first line.
    for name, plain in sorted(plain_names.items(), key=lambda names: names[1] == "end_line"):
        value = arguments[name]
        if _is_needless(plain, value, real_names):
            del arguments[name]
            repairs.append(f"{name}: left out, since it changes nothing")
        elif meaning := _meaning(plain, value, arguments, real_names):
            real, value = meaning
            given = arguments.get(real)
            if real == "context" and type(given) is type(value) is int:
                value = max(given, value)
            elif given not in (None, value):
                continue
            arguments[real] = value
            del arguments[name]
            repairs.append(f"{name}: read as {real}")
    return repairs


def spellings_of(*real_names: str) -> frozenset[str]:
    return frozenset(real_names).union(*(_SPELLINGS[name].split() for name in real_names))


def snake_case(name: str) -> str:
    return _WORD_START.sub("_", name).lstrip("-").replace("-", "_").lower()


def _is_needless(plain: str, value: Any, real_names: Collection[str]) -> bool:
    if plain in _REMARKS:
        return _REMARKS[plain] in real_names and plain not in real_names
    return value is True and _ALWAYS_ON.get(plain) in real_names


def _meaning(plain: str, value: Any, arguments: dict[str, Any], real_names: Collection[str]) -> tuple[str, Any] | None:
    """The real name and its value."""
    if plain in real_names:
        return plain, value
    if plain == "case_sensitive" and "case_insensitive" in real_names and isinstance(value, bool):
        return "case_insensitive", not value
    if plain in _ONE_SIDED_CONTEXT and "context" in real_names:
        return "context", value
    if plain == "end_line" and "limit" in real_names:
        first = arguments.get("offset") or 1
        return ("limit", value - first + 1) if type(value) is type(first) is int and value >= first else None
    real = next((real for real, others in _SPELLINGS.items() if real in real_names and plain in others.split()), None)
    # The editor's other commands ignore `file_text`, so a replacement sent as `content` would be lost.
    if real is None or (real == "file_text" and arguments.get("command") != "create"):
        return None
    return real, value

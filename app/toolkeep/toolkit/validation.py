"""Turns a call's raw arguments into an object that is valid against the tool's schema."""

import copy
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from jsonschema_rs import ValidationError
from jsonschema_rs import ValidationErrorKind as Kind

from toolkeep.core.errors import ToolError, location, quote
from toolkeep.core.json_values import OverLimit, count_values, dump_json, first_fault
from toolkeep.core.limits import Limits
from toolkeep.core.paths import refuse_home
from toolkeep.toolkit.argument_names import mend_names
from toolkeep.toolkit.json_repair import CutShort, parse_model_json
from toolkeep.toolkit.tools import Tool

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(?P<fraction>\.[0-9]{1,17})?")
_LISTED_FAULTS = 10
_LISTED_REPAIRS = 20
_ROUNDS = 8  # A mended value can reveal further slips inside itself.
_MOST_VALUES_TO_MEND = 10_000  # Listing every fault takes kilobytes for each.
_NO_READING = object()
_PATH_NAMES = ("path", "source", "destination", "file", "folder")


class ArgumentReader:
    """Reads the arguments of one call, and keeps the list of what it mended."""

    def __init__(self, tool: Tool, limits: Limits, *, mend: bool, defaults: dict[str, Any] | None = None) -> None:
        self._tool = tool
        self._limits = limits
        self._mend = mend
        self._defaults = defaults or {}
        self.repairs: list[str] = []
        self.defaulted: dict[str, Any] = {}
        """The defaults that took the place of arguments which the call left out."""

    def read(self, raw: Any) -> dict[str, Any]:
        arguments = self._valid(self._as_object(raw))
        if self._tool.access != "none":
            for name, value in arguments.items():
                if isinstance(value, str) and (name in _PATH_NAMES or name.endswith("_path")):
                    refuse_home(value)
        return arguments

    def _valid(self, arguments: dict[str, Any]) -> dict[str, Any]:
        for _ in range(_ROUNDS):
            if fault := first_fault(arguments):
                raise self._invalid(fault)
            if self._tool.blank_is_absent:
                arguments = {name: value for name, value in arguments.items() if not self._is_blank(name, value)}
            if self._defaults:  # In every round, so that an argument which was renamed takes its default's place.
                arguments = {name: each for name, each in arguments.items() if not self._leaves_out(name, each)}
                self.defaulted = {name: each for name, each in self._defaults.items() if name not in arguments}
            if self._tool.validator.is_valid(whole := self._with_defaults(arguments)):
                return whole
            if count_values(arguments) > _MOST_VALUES_TO_MEND:
                try:
                    self._tool.validator.validate(whole)
                except ValidationError as first:
                    raise self._invalid(self._describe(first)) from None
            # The caller's object stays as it was sent: the audit and a second run both need it.
            arguments = copy.deepcopy(arguments)
            errors = list(self._tool.validator.iter_errors(whole))
            errors.sort(key=lambda error: isinstance(error.kind, Kind.Required))  # A renamed argument beats a default.
            if not sum(self._correct(arguments, error) for error in errors):
                break
        errors = list(islice(self._tool.validator.iter_errors(self._with_defaults(arguments)), _LISTED_FAULTS))
        raise self._invalid("; ".join(dict.fromkeys(map(self._describe, errors))))

    def _with_defaults(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """They are copied, since a handler may change its arguments and the policy is shared."""
        return copy.deepcopy(self.defaulted) | arguments if self.defaulted else arguments

    def _leaves_out(self, name: str, value: Any) -> bool:
        """Strict modes make a model send null for what it means to leave out."""
        return value is None and name in self._defaults

    def _as_object(self, raw: Any) -> dict[str, Any]:
        if raw is None or (isinstance(raw, str) and not raw.strip()):
            return {}
        value = self._parse(raw) if isinstance(raw, str) else raw
        if self._mend and isinstance(value, str) and value.lstrip().startswith("{"):
            value = self._parse(value)
            self._note("read the arguments from a string that held their JSON")
        if not isinstance(value, dict):
            raise self._invalid(f"they must be one JSON object, not {_show(value)}")
        return value

    def _parse(self, text: str) -> Any:
        try:
            value, repairs = parse_model_json(text, self._limits, mend=self._mend, may_close=self._tool.read_only)
        except CutShort as where:
            raise ToolError(
                "arguments_truncated",
                f"The arguments for {self._tool.name} stop {where}, so nothing was done. Send the call again "
                "whole, or split long content over several calls.",
            ) from None
        except OverLimit as limit:
            raise self._invalid(f"they are {limit}") from None
        except ValueError as error:
            raise self._invalid(f"they are not valid JSON: {error}") from None
        self._note(*repairs)
        return value

    def _is_blank(self, name: str, value: Any) -> bool:
        schema = self._tool.parameters.get("properties", {}).get(name)
        if schema is None:
            return value is None
        if name in self._tool.parameters.get("required", ()) and name not in self._defaults:
            return False
        if schema.get("type") == "integer":
            return type(value) in (int, float) and value == 0 and schema.get("minimum") == 1
        return bool(value == "" and schema.get("type") == "string")

    def _correct(self, arguments: dict[str, Any], error: ValidationError) -> bool:
        """Fixes in place what `error` is about, if there is only one way to."""
        if error.instance_path and error.instance_path[0] not in arguments:
            return False
        if isinstance(error.kind, Kind.AdditionalProperties):
            return self._rename(arguments, error)
        if not error.instance_path:
            return isinstance(error.kind, Kind.Required) and self._use_own_default(arguments, error.kind.property)
        *parents, last = error.instance_path
        holder: Any = arguments
        for step in parents:
            holder = holder[step]
        if isinstance(holder, dict) and last not in holder:
            return False
        if holder[last] is None and isinstance(holder, dict):
            del holder[last]  # Strict modes make a model send null for what it means to leave out.
            return True
        if self._mend and isinstance(holder[last], str):
            value = self._only_reading(holder[last], _expected_types(error))
            if value is not _NO_READING:
                holder[last] = value
                self._note(f"{location(error.instance_path)}: read the string as {_type_name(value)}")
                return True
        if self._mend and last == "pages" and type(holder[last]) is int and _expected_types(error) == {"string"}:
            holder[last] = str(holder[last])  # A range has to be a string, but one page is readily sent as a number.
            self._note(f"{location(error.instance_path)}: read the number as a string")
            return True
        # An optional object is often spelled `anyOf: [object, null]`, which hides the slips inside it.
        branches = [branch for branch in _branches(error) if not _is_wrong_type(branch, error)]
        return len(branches) == 1 and sum(self._correct(arguments, inner) for inner in branches[0]) > 0

    def _use_own_default(self, arguments: dict[str, Any], name: str) -> bool:
        """Zod, with which many MCP servers are written, lists an argument that has a default as required."""
        schema = self._tool.parameters.get("properties", {}).get(name)
        if not (self._mend and isinstance(schema, dict) and "default" in schema) or name in arguments:
            return False
        arguments[name] = copy.deepcopy(schema["default"])
        self._note(f"{name}: used the schema's default")
        return True

    def _rename(self, arguments: dict[str, Any], error: ValidationError) -> bool:
        # Another system's tool may mean anything by a name, and what it does cannot be undone.
        if not self._mend or self._tool.outside_effects:
            return False
        holder: Any = arguments
        for step in error.instance_path:
            holder = holder[step]
        repairs = mend_names(holder, self._properties(error) or ())
        inside = f"{location(error.instance_path)}." if error.instance_path else ""
        self._note(*(inside + repair for repair in repairs))
        return bool(repairs)

    def _only_reading(self, text: str, expected: set[str]) -> Any:
        text = text.strip()
        if "boolean" in expected and text.lower() in ("true", "false"):
            return text.lower() == "true"
        if expected & {"integer", "number"} and (number := _NUMBER.fullmatch(text)):
            return float(text) if number["fraction"] else int(text)
        if {"[": "array", "{": "object"}.get(text[:1]) in expected:
            return self._parse(text)
        return _NO_READING

    def _describe(self, error: ValidationError) -> str:
        where, kind = location(error.instance_path), error.kind
        inside = f"{where}." if where else ""
        if isinstance(kind, Kind.Required):
            return f"{inside}{kind.property} is required"
        if isinstance(kind, Kind.AdditionalProperties):
            unknown = ", ".join(quote(inside + name, 60) for name in kind.unexpected[:5])
            return f"{unknown} is unknown; {self._real_names(error)}"
        if isinstance(kind, Kind.FalseSchema) and error.schema_path[-1:] == ["additionalProperties"]:
            return f"there is an unknown argument; {self._real_names(error)}"
        if isinstance(kind, Kind.Enum):
            options = ", ".join(dump_json(option).decode() for option in kind.options[:50])
            return f"{where} must be one of {options}, not {_show(error.instance)}"
        if expected := _expected_types(error):
            return f"{where} must be of type {' or '.join(sorted(expected))}, not {_show(error.instance)}"
        message = error.message.replace(dump_json(error.instance).decode(), _show(error.instance), 1)
        return f"{where or 'the object'}: {message[:300]}"

    def _real_names(self, error: ValidationError) -> str:
        names = self._properties(error)
        if names is None:
            return "see the tool's schema"
        return f"the arguments are {', '.join(names)}" if names else "it takes no arguments"

    def _properties(self, error: ValidationError) -> list[str] | None:
        """The names that the object at fault may have, or None if its schema is behind a reference."""
        node: Any = self._tool.parameters
        try:
            for step in error.schema_path[:-1]:
                node = node[step]
        except (LookupError, TypeError):
            return None
        return list(node.get("properties", ()))

    def _note(self, *repairs: str) -> None:
        self.repairs += repairs[: _LISTED_REPAIRS - len(self.repairs)]

    def _invalid(self, reason: str) -> ToolError:
        return ToolError("invalid_arguments", f"Invalid arguments for {self._tool.name}: {reason}.")


def _branches(error: ValidationError) -> Iterator[list[ValidationError]]:
    if isinstance(error.kind, Kind.AnyOf | Kind.OneOfNotValid):
        yield from error.kind.context


def _is_wrong_type(branch: list[ValidationError], error: ValidationError) -> bool:
    return any(inner.instance_path == error.instance_path and _expected_types(inner) for inner in branch)


def _expected_types(error: ValidationError) -> set[str]:
    """The types that the value may have, if its fault is that it has none of them."""
    if isinstance(error.kind, Kind.Type):
        return set(error.kind.types)
    branches = list(_branches(error))
    if not all(_is_wrong_type(branch, error) for branch in branches):
        return set()
    inner = (inner for branch in branches for inner in branch if inner.instance_path == error.instance_path)
    return {name for each in inner for name in _expected_types(each)}


def _type_name(value: Any) -> str:
    names = {bool: "a boolean", int: "an integer", float: "a number", list: "an array"}
    return names.get(type(value), "an object")


def _show(value: Any) -> str:
    if isinstance(value, str):
        return quote(value, 60)
    return _type_name(value) if isinstance(value, list | dict) else dump_json(value).decode()[:60]

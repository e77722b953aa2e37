"""A form: values as text and back again, and each error beside its field."""

import hashlib
import json
import math
import re
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Literal, NoReturn, Self

from pydantic import ByteSize, TypeAdapter, ValidationError

from toolkeep.console.refusals import plain_message
from toolkeep.console.visit import Visit
from toolkeep.console.wording import SIZE_UNITS
from toolkeep.core.errors import RequestError, ToolError, location
from toolkeep.core.json_values import OverLimit, first_fault, parse_json
from toolkeep.core.limits import Limits
from toolkeep.execution.route_operations import OperationFailed
from toolkeep.tenants.access import Unauthenticated

Kind = Literal[
    "text", "area", "number", "size", "date", "select", "check", "checks", "words", "lines", "json", "files", "folder"
]

NAME_HELP = "Up to 63 lower-case letters, digits, - and _, starting with a letter or a digit."

_SIZE = TypeAdapter(ByteSize)
_LACKS_SUBJECT = re.compile(r"(is|are|must|cannot|can|needs|names|has|allows) ")
_NO_WORDS = "(none)"  # A list that allows nothing, where an empty field allows everything.


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    """Dots nest it, as in `limits.calls_per_second`."""
    label: str
    kind: Kind = "text"
    help: str = ""
    options: Mapping[str, str] = field(default_factory=dict)
    placeholder: str = ""
    required: bool = False
    codes: Sequence[str] = ()
    """Of the refusals that are about this field, although their messages do not start with its name."""


class _Unreadable(Exception):
    pass


class Form:
    def __init__(self, visit: Visit, fields: Iterable[Field], values: Mapping[str, Any] | None = None) -> None:
        self._visit = visit
        self.fields = {each.name: each for each in fields}
        self.errors: dict[str, str] = {}
        """By field. The empty name is for the form as a whole."""
        self.status = 200
        self._stored = values or {}
        self.typed = {name: _as_typed(each, _at(self._stored, name)) for name, each in self.fields.items()}
        self.was = " ".join(self._mark(name) for name in self.fields)
        """What the fields held when the form was first shown."""
        if visit.posted:
            self.was = visit.field("was")
            for name in self.fields:
                self.typed[name] = [each for each in visit.sent.getlist(name) if isinstance(each, str)]

    def from_address(self) -> Self:
        """For a form that is sent with GET."""
        self.typed = {name: self._visit.query_params.getlist(name) for name in self.fields}
        return self

    def text(self, name: str) -> str:
        return "".join(self.typed[name][:1]).replace("\r\n", "\n")

    @property
    def once(self) -> str | None:
        """An Idempotency-Key for a form of settings, which may be sent again with other values."""
        marks = " ".join(map(self._mark, self.fields))
        return self._visit.once and hashlib.sha256(f"{self._visit.once} {marks}".encode()).hexdigest()

    def is_changed(self, name: str) -> bool:
        return self._mark(name) not in self.was.split()

    def filled(self) -> dict[str, Any]:
        return _nested({name: value for name, value in self._read(self.fields).items() if value is not None})

    def changes(self) -> dict[str, Any]:
        """A merge patch. It leaves alone what the form does not show, and what others have changed meanwhile."""
        return _nested(self._read(filter(self.is_changed, self.fields)))

    @asynccontextmanager
    async def attempt(self) -> AsyncIterator[None]:
        """A refusal ends the block, and becomes the form's errors."""
        try:
            yield
        except _Unreadable:
            self.status = 422
        except ValidationError as error:
            for fault in error.errors():
                self.blame(location(fault["loc"]), plain_message(fault["msg"]))
        except (RequestError, OperationFailed, ToolError) as error:
            if isinstance(error, Unauthenticated):
                raise
            if isinstance(error, RequestError):
                await self._visit.record(error)
            problem = self._visit.problem(error)
            self.status = problem.status
            if name := next((name for name, each in self.fields.items() if problem.code in each.codes), None):
                self.errors[name] = _sentence(re.sub(r"^[\w.]+: ", "", problem.detail))
            else:
                self.blame("", problem.detail)

    def blame(self, place: str, message: str) -> None:
        """With no `place`, the message may name one or several, as the API's do."""
        message = message.removeprefix("Value error, ")
        if not place and (named := re.match(r"([\w.\[\]]+): (.*?)(?:; ([\w.\[\]]+: .*))?$", message, re.DOTALL)):
            self.blame(named[1], named[2])
            if named[3]:
                self.blame("", named[3])
            return
        within = (name for name in self.fields if re.match(rf"{re.escape(name)}($|[.\[])", place))
        name = max(within, key=len, default="")
        rest = place.removeprefix(name).removeprefix(".")
        if name and (item := re.fullmatch(r"\[(\d+)\]", rest)):
            rest = f"Entry {int(item[1]) + 1}"
        self.errors.setdefault(name, f"{rest}: {message.removesuffix('.')}." if rest else _sentence(message))
        self.status = 422 if self.status == 200 else self.status

    def refuse(self, place: str, message: str) -> NoReturn:
        """Ends an `attempt` with this error."""
        self.blame(place, message)
        raise _Unreadable

    def require_ticks(self, name: str) -> None:
        if not self.typed[name]:
            self.refuse(name, "Choose at least one")

    def _mark(self, name: str) -> str:
        """A browser rewrites line breaks, and drops them from a field of one line."""
        line_break = "\n" if self.fields[name].kind in ("area", "lines", "json") else ""
        typed = sorted(re.sub("\r\n?|\n", line_break, each) for each in self.typed[name] if each)
        return hashlib.sha256(json.dumps([name, typed]).encode()).hexdigest()[:12]

    def _read(self, names: Iterable[str]) -> dict[str, Any]:
        values = {}
        for name in names:
            try:
                if self.fields[name].kind == "lines":
                    values[name] = _as_lines(self.text(name), _at(self._stored, name) or ())
                else:
                    values[name] = _as_value(self.fields[name], self.typed[name], self.text(name), self._visit.limits)
            except ValueError as error:
                self.errors[name] = str(error)
        self._stop_at_errors()
        return values

    def _stop_at_errors(self) -> None:
        if self.errors:
            raise _Unreadable


@contextmanager
def unless_gone(code: str) -> Iterator[None]:
    """Around a deletion. After a double click, the second request finds that the first has done the work."""
    try:
        yield
    except (RequestError, OperationFailed) as error:
        if (error.code if isinstance(error, RequestError) else error.error.code) != code:
            raise


def _sentence(message: str) -> str:
    """The API writes "at: is in the future", and a form shows that without the field's name."""
    whole = f"This {message}" if _LACKS_SUBJECT.match(message) else message[:1].upper() + message[1:]
    return whole.removesuffix(".") + "."


def _as_typed(each: Field, value: Any) -> list[str]:
    if value is None:
        return []
    match each.kind:
        case "check":
            return ["on"] if value else []
        case "checks":
            return list(dict.fromkeys(value))
        case "words":
            return [", ".join(value) or _NO_WORDS]
        case "lines":
            return ["\n".join(value)]
        case "json":
            return [json.dumps(value, indent=2, ensure_ascii=False)]
        case "size":
            exact = (f"{value // size} {unit}" for unit, size in SIZE_UNITS.items() if value and not value % size)
            return [next(exact, str(value))]
    return [str(value).removesuffix(".0") if each.kind == "number" else str(value)]


def _as_value(each: Field, typed: list[str], text: str, limits: Limits) -> Any:
    """None for a field that is left empty."""
    if each.kind == "check":
        return bool(typed)
    if not (text := text.strip()):
        return None
    match each.kind:
        case "checks":
            return typed
        case "words":
            return [] if text == _NO_WORDS else text.replace(",", " ").split() or None
        case "number":
            return _number(text)
        case "size":
            with suppress(ValueError, OverflowError):
                if re.fullmatch(r"[\d.]+ *([kmgt]i?)?b?", text, re.IGNORECASE):
                    return int(_SIZE.validate_python(text))
            raise ValueError("Enter a size, such as 500 KiB or 2 GiB.")
        case "json":
            return _json(text, limits)
    return text


def _as_lines(text: str, stored: Sequence[str]) -> list[str] | None:
    """An entry that was there before keeps its spaces, without which it would match other paths."""
    return [line if line in stored else line.strip() for line in text.split("\n") if line.strip()] or None


def _number(text: str) -> float:
    with suppress(ValueError):
        return int(text)
    with suppress(ValueError):
        if math.isfinite(value := float(text)):
            return value
    raise ValueError("Enter a number, such as 30 or 2.5.")


def _json(text: str, limits: Limits) -> Any:
    try:
        value = parse_json(text, limits)
    except (OverLimit, ValueError) as error:
        raise ValueError(f"This is not usable JSON: {error}.") from None
    if fault := first_fault(value):
        raise ValueError(f"In this JSON, {fault}.")
    return value


def _at(values: Mapping[str, Any], name: str) -> Any:
    group, _, inner = name.partition(".")
    return _at(values.get(group) or {}, inner) if inner else values.get(name)


def _nested(values: dict[str, Any]) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for name, value in values.items():
        group, _, inner = name.partition(".")
        if inner:
            nested.setdefault(group, {})[inner] = value
        else:
            nested[name] = value
    return nested

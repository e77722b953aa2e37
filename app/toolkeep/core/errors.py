"""The ways in which a call, a request or a start-up fails."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

ErrorKind = Literal["validation", "not_found", "permission", "stale", "budget", "transient", "fatal"]

KIND_OF_CODE: dict[str, ErrorKind] = {
    "invalid_arguments": "validation",
    "arguments_truncated": "validation",
    "duplicate_call_id": "validation",
    "invalid_path": "validation",
    "path_conflict": "validation",
    "file_exists": "validation",
    "no_match": "validation",
    "ambiguous_match": "validation",
    "not_text": "validation",
    "invalid_archive": "validation",
    "invalid_image": "validation",
    "invalid_document": "validation",
    "program_failed": "validation",
    "dry_run_unsupported": "validation",
    "session_required": "validation",
    "unknown_tool": "not_found",
    "file_not_found": "not_found",
    "tool_not_allowed": "permission",
    "path_not_allowed": "permission",
    "access_revoked": "permission",
    "approval_denied": "permission",
    "approval_expired": "permission",
    "approval_required": "permission",
    "address_not_allowed": "permission",
    "file_changed": "stale",
    "patch_mismatch": "stale",
    "precondition_failed": "stale",
    "provider_session_lost": "stale",
    "file_too_large": "budget",
    "archive_too_large": "budget",
    "result_too_large": "budget",
    "quota_exceeded": "budget",
    "budget_exhausted": "budget",
    "timeout": "transient",
    "storage_unavailable": "transient",
    "workspace_busy": "transient",
    "workspace_locked": "transient",
    "provider_unavailable": "transient",
    "sandbox_unavailable": "transient",
    "tool_crashed": "fatal",
    "outcome_unknown": "fatal",
}
_KIND_OF_STATUS: dict[int, ErrorKind] = {
    401: "permission",
    403: "permission",
    404: "not_found",
    413: "budget",
    429: "transient",
    503: "transient",
}


class ErrorInfo(BaseModel):
    """Why a call failed."""

    kind: ErrorKind = Field(description="What to do next: only `transient` is worth an unchanged retry.")
    code: str = Field(description="A stable name for the cause.")
    message: str = Field(description="Written so that the model can succeed on its next try.")


class ToolError(Exception):
    """Ends a call with an error result. A code of the tool's own needs a `kind`."""

    def __init__(self, code: str, message: str, *, kind: ErrorKind | None = None) -> None:
        super().__init__(message)
        if kind is None and code not in KIND_OF_CODE:
            raise ValueError(f"{code!r} is not a built-in error code, so it needs a kind")
        self.info = ErrorInfo(kind=kind or KIND_OF_CODE[code], code=code, message=message)


class StorageUnavailable(ToolError):
    """Postgres or the object store did not answer. The cause goes to the log, not to the caller."""

    def __init__(self, store: str) -> None:
        super().__init__("storage_unavailable", f"The {store} is unavailable. Try again shortly.")


class RequestError(Exception):
    """Refuses a whole request. A door turns it into a problem document."""

    def __init__(
        self, status: int, code: str, message: str, *, retry_after: int = 1, conflicts: list[str] | None = None
    ) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        self.conflicts = conflicts
        self.status = status
        self.code = code
        self.message = message

    @property
    def info(self) -> ErrorInfo:
        return ErrorInfo(kind=_KIND_OF_STATUS.get(self.status, "validation"), code=self.code, message=self.message)


class InvalidRequest(RequestError):
    def __init__(self, message: str) -> None:
        super().__init__(422, "invalid_request", message)

    @classmethod
    def of(cls, faults: Iterable[tuple[Sequence[str | int], Mapping[str, Any]]]) -> Self:
        """From pydantic's errors, each with the place to report it at."""
        sentences = []
        for place, fault in islice(faults, 10):
            reason = fault["msg"].removeprefix("Value error, ")
            reason = "is not a known field" if fault["type"] == "extra_forbidden" else reason
            sentences.append(f"{location(place)}: {reason}" if place else reason)
        return cls("; ".join(sentences) + ".")


class SetupError(Exception):
    """Stops a command, with a message that tells the operator what to change."""


def quote(text: str, limit: int = 120) -> str:
    """Shows a caller's text inside a message: short, delimited and with invisible characters spelled out."""
    escapes = {"\n": "\\n", "\t": "\\t", "\r": "\\r"}
    shown = "".join(char if char.isprintable() else escapes.get(char, f"\\u{ord(char):04x}") for char in text[:limit])
    return f'"{shown}{"…" if len(text) > limit else ""}"'


def quote_some(names: Sequence[str], most: int = 5) -> str:
    """`"a", "b" and 3 more`"""
    return ", ".join(map(quote, names[:most])) + (f" and {len(names) - most} more" if len(names) > most else "")


def location(path: Iterable[str | int]) -> str:
    """`edits[0].old_string`"""
    steps = (f"[{step}]" if isinstance(step, int) else f".{quote(step, 60)[1:-1]}" for step in path)
    return "".join(steps).removeprefix(".")

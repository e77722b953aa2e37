"""What the client raises. A tool that fails is a result, not an exception."""

from collections.abc import Iterable

from toolkeep.client.types import ConflictSides


class ToolkeepError(Exception):
    pass


class ApiError(ToolkeepError):
    """The service refused the request, or was still unavailable after the retries."""

    def __init__(
        self,
        status: int,
        code: str,
        detail: str,
        request_id: str | None = None,
        conflicts: Iterable[str] = (),
        sides: Iterable[ConflictSides] = (),
    ) -> None:
        super().__init__(status, code, detail, request_id)
        self.status = status
        self.code = code
        self.detail = detail
        self.request_id = request_id
        self.conflicts = list(conflicts)
        """The paths that stopped an undo or a merge."""
        self.sides = list(sides)
        """Both sides of a merge's first conflicts."""

    def __str__(self) -> str:
        return f"{self.detail} ({self.code})"


class Unreachable(ToolkeepError):
    """No whole answer came."""

"""Every HTTP error as an RFC 9457 problem document."""

from http import HTTPStatus
from typing import Any

import structlog
from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from toolkeep.core.calls import absent
from toolkeep.core.errors import ErrorInfo, InvalidRequest, RequestError, ToolError
from toolkeep.core.json_values import well_formed
from toolkeep.execution.route_operations import OperationFailed
from toolkeep.history.conflicts import ConflictSides

MEDIA_TYPE = "application/problem+json"

_STATUS_OF_KIND = {
    "validation": 422,
    "not_found": 404,
    "permission": 403,
    "stale": 409,
    "budget": 413,
    "transient": 503,
    "fatal": 500,
}
_STATUS_OF_CODE = {
    "path_conflict": 409,
    "precondition_failed": 412,
    "range_not_satisfiable": 416,
    "workspace_locked": 409,
}

log = structlog.get_logger()


class Problem(BaseModel):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "type": "about:blank",
                    "title": "Forbidden",
                    "status": 403,
                    "code": "missing_scope",
                    "detail": "This needs a key with the files scope.",
                    "request_id": "019b53e2c1d87c3fa1b0a5a6f0c4d9e7",
                }
            ]
        }
    )

    type: str = "about:blank"
    title: str
    status: int
    code: str = Field(description="A stable name for the cause.")
    detail: str
    request_id: str
    conflicts: list[str] | None = Field(None, exclude_if=absent, description="The paths or workspaces in the way.")
    sides: list[ConflictSides] | None = Field(None, exclude_if=absent, description="Of a merge's first conflicts.")


def _response(
    error: RequestError, request_id: str, headers: dict[str, str] | None, sides: list[ConflictSides] | None
) -> Response:
    problem = Problem(
        title=HTTPStatus(error.status).phrase,
        status=error.status,
        code=error.code,
        detail=well_formed(error.message),
        request_id=request_id,
        conflicts=error.conflicts,
        sides=sides,
    )
    headers = headers or {}
    if error.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    elif error.status in (429, 503):
        headers["Retry-After"] = str(error.retry_after)
    return Response(problem.model_dump_json(), error.status, headers, MEDIA_TYPE)


def invalid_request(error: RequestValidationError) -> RequestError:
    faults = error.errors()
    if any(
        fault["loc"] == ("body",) and fault["type"] in ("missing", "model_type", "model_attributes_type")
        for fault in faults
    ):
        return InvalidRequest("The body must be a JSON object.")
    return InvalidRequest.of((fault["loc"][1:], fault) for fault in faults)


def _of_result(error: ErrorInfo, conflicts: list[str] | None = None) -> RequestError:
    status = _STATUS_OF_CODE.get(error.code, _STATUS_OF_KIND[error.kind])
    return RequestError(status, error.code, error.message, conflicts=conflicts)


def problem_for(error: Exception, request_id: str) -> Response:
    headers, sides = None, None
    match error:
        case RequestError():
            refusal = error
        case OperationFailed():
            refusal, sides = _of_result(error.error, error.conflicts), error.sides
        case ToolError():
            refusal = _of_result(error.info)
        case RequestValidationError():
            refusal = invalid_request(error)
        case HTTPException():
            code = HTTPStatus(error.status_code).name.lower()
            refusal = RequestError(error.status_code, code, f"{error.detail}. /docs lists the routes.")
            headers = dict(error.headers or {})
        case ClientDisconnect():
            refusal = RequestError(400, "incomplete_body", "The connection closed before the body was complete.")
        case _:
            log.error("request failed", exc_info=error)
            refusal = RequestError(500, "internal_error", "The service's log has the cause, under request_id.")
    return _response(refusal, request_id, headers, sides)


async def _handle(request: Request, error: Exception) -> Response:
    return problem_for(error, request.state.request_id)


HANDLERS: dict[Any, Any] = dict.fromkeys(
    (RequestError, OperationFailed, ToolError, RequestValidationError, HTTPException, ClientDisconnect), _handle
)


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """OpenAPI responses. The application adds the schema that they refer to."""
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {status: {"description": HTTPStatus(status).phrase, "content": content} for status in statuses}

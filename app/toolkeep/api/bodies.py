"""Reads request bodies within the limits."""

import json
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from typing import Any, BinaryIO, cast

from fastapi import Request
from starlette.requests import ClientDisconnect

from toolkeep.archives.unpacking import largest_archive
from toolkeep.core.errors import InvalidRequest, RequestError, ToolError
from toolkeep.core.json_values import OverLimit, RepeatedKeyObject, first_fault, parse_json
from toolkeep.core.limits import Limits
from toolkeep.core.offload import offload
from toolkeep.transfers.memory import PIECE_BYTES, using_temporary_folder
from toolkeep.transfers.uploads import Upload


def header(request: Request, name: bytes) -> str | None:
    """Like `request.headers.get`, which takes several times as long."""
    scope = request.scope
    if (by_name := scope.get("headers_by_name")) is None:
        by_name = scope["headers_by_name"] = dict(reversed(scope["headers"]))
    return str(by_name[name], "latin-1") if name in by_name else None


async def _read(
    request: Request, most: int, refusal: Callable[[], RequestError], keep: Callable[[bytes], Awaitable[None] | None]
) -> None:
    """Hands each piece of the body to `keep`, and raises the refusal as soon as it is known to be over `most` bytes."""
    declared = header(request, b"content-length") or ""
    if declared.isdecimal() and int(declared) > most:
        raise refusal()
    size, has_more = 0, True
    while has_more:
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        piece, has_more = message.get("body", b""), message.get("more_body", False)
        if (size := size + len(piece)) > most:
            raise refusal()
        if keeping := keep(piece):
            await keeping


def _too_large(code: str, limits: Limits, limit: str, what: str = "body") -> RequestError:
    return RequestError(413, code, f"The {what} is over the limit in bytes, {limits.cite(limit)}.")


async def json_body(request: Request, limits: Limits, *model_written: str) -> tuple[bytes, Any]:
    """A fault inside the `model_written` fields must fail only its own call, so the executor checks those."""
    pieces: list[bytes] = []
    refusal = partial(_too_large, "body_too_large", limits, "max_body_bytes")
    await _read(request, limits.max_body_bytes, refusal, pieces.append)
    body = b"".join(pieces)
    pieces.clear()
    return body, await offload(len(body), _parse, body, limits, model_written) if body else None


def _parse(body: bytes, limits: Limits, model_written: tuple[str, ...]) -> Any:
    try:
        value = parse_json(body.decode(json.detect_encoding(body), "surrogatepass"), limits)
    except OverLimit as limit:
        raise RequestError(422, "body_too_complex", f"The body is {limit}.") from None
    except ValueError as error:
        raise RequestError(422, "invalid_json", f"The body is not valid JSON: {error}.") from None
    is_batch = isinstance(value, list)
    checked = [_without(each, model_written) for each in value] if is_batch else _without(value, model_written)
    if fault := first_fault(checked):
        raise InvalidRequest(f"In the body, {fault}.")
    return value


def _without(value: Any, names: tuple[str, ...]) -> Any:
    is_sound_object = isinstance(value, dict) and not isinstance(value, RepeatedKeyObject)
    return value | dict.fromkeys(names) if is_sound_object else value


def file_body(request: Request, limits: Limits) -> AbstractAsyncContextManager[Upload]:
    _check_is_the_file(request)
    return _spooled(request, limits.max_upload_bytes, partial(_too_large, "file_too_large", limits, "max_upload_bytes"))


def _check_is_the_file(request: Request) -> None:
    """A body that is a part of a file, or wraps one, must not take that file's place."""
    if header(request, b"content-range") is not None:
        raise RequestError(400, "partial_upload", "A PUT replaces the file. Send all of it, with no Content-Range.")
    if (header(request, b"content-encoding") or "").lower() not in ("", "identity"):
        raise RequestError(415, "wrapped_upload", "Send the file's own bytes, with no Content-Encoding.")
    if (header(request, b"content-type") or "").lower().startswith("multipart/form-data"):
        raise RequestError(415, "wrapped_upload", "Send the file's own bytes as the body, and not a form.")


def archive_body(request: Request, limits: Limits) -> AbstractAsyncContextManager[Upload]:
    refusal = partial(_too_large, "archive_too_large", limits, "max_archive_bytes", "archive")
    return _spooled(request, largest_archive(limits), refusal)


@asynccontextmanager
async def _spooled(request: Request, most: int, refusal: Callable[[], RequestError]) -> AsyncIterator[Upload]:
    """The body in a temporary file, so that a slow client holds little memory."""
    with tempfile.SpooledTemporaryFile(PIECE_BYTES) as file:

        def write(piece: bytes) -> None:
            try:
                with using_temporary_folder():
                    file.write(piece)
                    file.flush()
            except ToolError as error:  # No operation has begun, so it is audited as a refused request.
                raise RequestError(503, error.info.code, error.info.message) from error

        await _read(request, most, refusal, lambda piece: offload(file.tell() + len(piece), write, piece))
        yield await Upload.of(cast(BinaryIO, file))

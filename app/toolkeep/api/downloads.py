"""A file as an HTTP response: whole, in ranges, or its headers alone."""

import asyncio
import re
import secrets
from collections.abc import AsyncIterator
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from toolkeep.api.problems import problem_for
from toolkeep.core.deadlines import TimeIsUp, within
from toolkeep.core.paths import base_name
from toolkeep.execution.files import Files
from toolkeep.execution.route_operations import OperationFailed
from toolkeep.transfers.conditions import etag
from toolkeep.transfers.downloads import Download
from toolkeep.transfers.memory import PIECE_BYTES

_NOT_PLAIN = re.compile(r"[^\w .()+,=@-]", re.ASCII)


class Transfer(StreamingResponse):
    """When its client hangs up, as a player does at each seek, it stops between two pieces.

    Starlette would cancel it. That costs a running query its connection, and leaves the temporary file to the cycle
    collector. It also gives up on a client that has stopped reading, which would keep its seat.
    """

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        patience = scope["state"]["services"].storage.limits.body_timeout_seconds
        hung_up = asyncio.create_task(self.listen_for_disconnect(receive))
        try:
            await send({"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers})
            async for piece in self.body_iterator:
                await within(patience, send({"type": "http.response.body", "body": piece, "more_body": True}))
                if hung_up.done():
                    return hung_up.result()
            return await within(patience, send({"type": "http.response.body", "body": b""}))
        except TimeIsUp:
            return None  # The server then drops the connection.
        finally:
            hung_up.cancel()


def as_attachment(name: str, content_type: str, *, name_in_ascii_too: bool = False) -> dict[str, str]:
    """Content comes from models and strangers, so no browser may run it as a page. An `<img>` still shows it."""
    in_ascii = f'filename="{_NOT_PLAIN.sub("_", name)}"; ' if name_in_ascii_too else ""
    return {
        "Content-Type": content_type,
        "Content-Disposition": f"attachment; {in_ascii}filename*=UTF-8''{quote(name, safe='')}",
        "X-Content-Type-Options": "nosniff",
        "Content-Security-Policy": "sandbox; default-src 'none'",
        "Cache-Control": "private, no-cache",
    }


async def send_file(files: Files, path: str, download: Download) -> Response:
    try:
        await files.get(path, download)
    except OperationFailed as failed:
        if failed.error.code != "range_not_satisfiable":
            raise
        refusal = problem_for(failed, files.origin.request_id)
        refusal.headers["Content-Range"] = f"bytes */{download.entry.size}"
        return refusal
    entry, parts = download.entry, download.parts
    # curl reads only the name in ASCII, and a link's URL has no name that it could fall back on.
    headers = as_attachment(base_name(entry.path), entry.content_type, name_in_ascii_too=files.by_link)
    headers |= {"ETag": etag(entry), "Accept-Ranges": "bytes"}
    if download.conditions.is_unchanged(entry):
        return Response(status_code=304, headers={name: headers[name] for name in ("ETag", "Cache-Control")})
    if download.is_head:
        return Response(headers=headers | {"Content-Length": str(entry.size)})
    if parts is None:
        if entry.size <= PIECE_BYTES:
            return Response(await download.whole(), headers=headers)
        return _streamed(download, [range(entry.size)], 200, headers)
    if len(parts) == 1:
        return _streamed(download, [*parts], 206, headers | {"Content-Range": _content_range(parts[0], entry.size)})
    boundary = secrets.token_hex(16)
    body: list[bytes | range] = []
    for part in parts:
        fields = f"Content-Type: {entry.content_type}\r\nContent-Range: {_content_range(part, entry.size)}"
        body += [f"--{boundary}\r\n{fields}\r\n\r\n".encode(), part, b"\r\n"]
    headers["Content-Type"] = f"multipart/byteranges; boundary={boundary}"
    return _streamed(download, [*body, f"--{boundary}--\r\n".encode()], 206, headers)


def _content_range(part: range, size: int) -> str:
    return f"bytes {part[0]}-{part[-1]}/{size}"


def _streamed(download: Download, body: list[bytes | range], status: int, headers: dict[str, str]) -> Response:
    """A range in `body` stands for that part of the file."""

    async def pieces() -> AsyncIterator[bytes]:
        for each in body:
            if isinstance(each, bytes):
                yield each
            else:
                async for piece in download.pieces(each):
                    yield piece

    return Transfer(pieces(), status, headers | {"Content-Length": str(sum(map(len, body)))})

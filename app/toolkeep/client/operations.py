"""Every route of the API, as the request that it takes. Those of calls, files and the log are here."""

import os
import uuid
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import IO, Any, Literal, Unpack

import httpx

from toolkeep import __version__
from toolkeep.client import types as t
from toolkeep.client.administration import Administration
from toolkeep.client.binding import paged, single, streamed
from toolkeep.client.errors import ToolkeepError
from toolkeep.client.moving import Moving
from toolkeep.client.oversight import Oversight
from toolkeep.client.requests import CONNECT_SECONDS, Request
from toolkeep.client.routes import file_path, once, url_path, workspace_path

DEFAULT_URL = "http://127.0.0.1:8080"


def connection(url: str | None, token: str | None, tenant: str | None, timeout: float) -> dict[str, Any]:
    """The arguments for an httpx client."""
    token = (token or os.environ.get("TOOLKEEP_TOKEN") or "").strip()
    if not (token and token.isascii() and token.isprintable()):
        raise ToolkeepError("Give a key or the admin token, or set TOOLKEEP_TOKEN to one.")
    url = url or os.environ.get("TOOLKEEP_URL") or DEFAULT_URL
    try:
        is_http = httpx.URL(url).scheme in ("http", "https")
    except httpx.InvalidURL:
        is_http = False
    if not is_http:
        raise ToolkeepError(f"The service's URL must be like {DEFAULT_URL}, and {url!r} is not.")
    headers = {"Authorization": f"Bearer {token}", "User-Agent": f"toolkeep/{__version__}"}
    if tenant := tenant or os.environ.get("TOOLKEEP_TENANT"):
        headers["Toolkeep-Tenant"] = tenant
    encoded = {name: value.encode() for name, value in headers.items()}
    return {"base_url": url, "headers": encoded, "timeout": httpx.Timeout(timeout, connect=CONNECT_SECONDS)}


def _file_headers(options: t.FileOptions | t.Attribution) -> dict[str, Any]:
    names = {
        "session_id": "Toolkeep-Session-Id",
        "turn_id": "Toolkeep-Turn-Id",
        "if_match": "If-Match",
        "if_none_match": "If-None-Match",
    }
    if unknown := options.keys() - names.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return {names[name]: value for name, value in options.items()}


def _batch(workspace: str, calls: Iterable[Any] | str | None, fields: dict[str, Any]) -> Request[Any]:
    given = calls if isinstance(calls, str) else list(calls or ())
    body: t.Json = fields | ({"text": given or ""} if fields["format"] == "text" else {"calls": given})
    wait_seconds = body.pop("wait_seconds", None)
    path = workspace_path(workspace, "calls")
    return Request("POST", path, body, wait_seconds=wait_seconds, is_pending=lambda ran: ran.get("pending", False))


def _ends_pending(event: t.Event) -> bool:
    return event["event"] == "done" and event["data"].get("pending", False)


def _download(response: httpx.Response, *, has_content: bool) -> t.Download:
    headers = response.headers
    return t.Download(
        content=response.content if has_content and response.status_code != 304 else None,
        content_type=headers.get("content-type"),
        etag=headers["etag"],
        content_range=headers.get("content-range"),
    )


def _head(response: httpx.Response) -> t.FileHead:
    headers = response.headers
    return t.FileHead(size=int(headers["content-length"]), content_type=headers["content-type"], etag=headers["etag"])


def _range_header(start: int | None, stop: int | None) -> str | None:
    if stop is not None and not 0 <= (start or 0) < stop:
        raise ValueError("with stop, start must be from 0 to stop - 1")
    if start is None and stop is None:
        return None
    return f"bytes={start}" if start and start < 0 else f"bytes={start or 0}-{stop - 1 if stop else ''}"


class Operations(Administration, Moving, Oversight):
    @single
    def tools(
        self,
        workspace: str,
        *,
        format: t.Format = "native",
        strict: bool = False,
        style: Literal["native", "freeform", "function"] = "native",
        deferred: Literal["search", "native", "list"] | None = None,
    ) -> Request[list[Any]]:
        """The workspace's tools, ready for the `tools` argument of the provider's SDK."""
        params = {"format": format, "strict": strict, "style": style, "deferred": deferred}
        return Request(
            "GET", workspace_path(workspace, "tools"), params=params, read=lambda response: response.json()["tools"]
        )

    @single
    def skipped_files(self, workspace: str) -> Request[list[t.SkippedFile]]:
        """Each `SKILL.md` and `tool.json` that cannot be used, with the reason."""
        return Request(
            "GET", workspace_path(workspace, "tools"), read=lambda response: response.json().get("skipped", [])
        )

    @single
    def run(
        self,
        workspace: str,
        calls: Iterable[Any] | str | None,
        *,
        session_id: str,
        turn_id: str,
        format: t.Format = "native",
        **options: Unpack[t.BatchOptions],
    ) -> Request[t.Results]:
        """Runs the calls of one reply: native calls, the provider's own objects, or for `text` the reply itself."""
        return _batch(workspace, calls, {"session_id": session_id, "turn_id": turn_id, "format": format, **options})

    @streamed
    def stream(
        self,
        workspace: str,
        calls: Iterable[Any] | str | None,
        *,
        session_id: str,
        turn_id: str,
        format: t.Format = "native",
        **options: Unpack[t.BatchOptions],
    ) -> Request[t.Event]:
        """Like `run`, as events. After a retry or a long wait for approval, they start again from the first call."""
        request = _batch(workspace, calls, {"session_id": session_id, "turn_id": turn_id, "format": format, **options})
        return replace(request, headers={"Accept": "text/event-stream"}, is_pending=_ends_pending)

    @single
    def call(
        self,
        workspace: str,
        name: str,
        arguments: t.Json | str | None = None,
        *,
        session_id: str,
        turn_id: str | None = None,
        **options: Unpack[t.BatchOptions],
    ) -> Request[t.Result]:
        """Runs one tool as a new call, in a new turn unless one is given."""
        fields = {"session_id": session_id, "turn_id": turn_id or uuid.uuid4().hex, "format": "native", **options}
        request = _batch(workspace, [{"id": uuid.uuid4().hex, "name": name, "arguments": arguments}], fields)
        return replace(
            request,
            read=lambda response: response.json()["results"][0],
            is_pending=lambda result: result["status"] == "pending",
        )

    @paged
    def list_files(
        self, workspace: str, prefix: str = "", *, at: datetime | str | None = None, **options: Unpack[t.Attribution]
    ) -> Request[t.FileInfo]:
        params = {"prefix": prefix, "at": at, "limit": 1000}
        return Request("GET", workspace_path(workspace, "files"), params=params, headers=_file_headers(options))

    @single
    def get_file(
        self,
        workspace: str,
        path: str,
        *,
        version: int | None = None,
        at: datetime | str | None = None,
        start: int | None = None,
        stop: int | None = None,
        if_range: str | None = None,
        into: IO[bytes] | None = None,
        **options: Unpack[t.FileOptions],
    ) -> Request[t.Download]:
        """`start` and `stop` pick bytes as a slice does, and a negative `start` alone picks the last ones."""
        headers = _file_headers(options) | {"Range": _range_header(start, stop), "If-Range": if_range}
        params, read = {"version": version, "at": at}, partial(_download, has_content=into is None)
        return Request("GET", file_path(workspace, path), params=params, headers=headers, sink=into, read=read)

    @single
    def head_file(
        self,
        workspace: str,
        path: str,
        *,
        version: int | None = None,
        at: datetime | str | None = None,
        **options: Unpack[t.Attribution],
    ) -> Request[t.FileHead]:
        """A file's size, type and ETag, without its content."""
        params, headers = {"version": version, "at": at}, _file_headers(options)
        return Request("HEAD", file_path(workspace, path), params=params, headers=headers, read=_head)

    @single
    def create_link(
        self,
        workspace: str,
        path: str,
        *,
        method: Literal["GET", "PUT"] = "GET",
        ttl_seconds: float | None = None,
        version: int | None = None,
        **options: Unpack[t.Attribution],
    ) -> Request[t.Link]:
        """A URL that gets or puts this one file with no key, for an hour unless `ttl_seconds` is given."""
        body = {"path": path, "method": method, "ttl_seconds": ttl_seconds, "version": version}
        return Request("POST", workspace_path(workspace, "links"), body, headers=_file_headers(options) | once())

    @single
    def put_file(
        self,
        workspace: str,
        path: str,
        content: bytes | IO[bytes],
        *,
        content_type: str | None = None,
        **options: Unpack[t.FileOptions],
    ) -> Request[t.FileInfo]:
        headers = _file_headers(options) | {"Content-Type": content_type}
        return Request("PUT", file_path(workspace, path), headers=headers, content=content)

    @single
    def delete_file(self, workspace: str, path: str, **options: Unpack[t.FileOptions]) -> Request[None]:
        return Request("DELETE", file_path(workspace, path), headers=_file_headers(options))

    @single
    def import_archive(
        self,
        workspace: str,
        archive: bytes | IO[bytes],
        *,
        skip_mounted: bool = False,
        **options: Unpack[t.Attribution],
    ) -> Request[t.Imported]:
        url, params = workspace_path(workspace, "archive"), {"skip_mounted": skip_mounted or None}
        return Request("POST", url, params=params, headers=_file_headers(options) | once(), content=archive)

    @single
    def export_archive(
        self,
        workspace: str,
        into: IO[bytes],
        *,
        prefix: str | None = None,
        format: Literal["tar.gz", "zip"] | None = None,
        at: datetime | str | None = None,
        **options: Unpack[t.Attribution],
    ) -> Request[None]:
        """Writes the workspace, or the folder `prefix`, to a file. It is a tar.gz unless `format` says otherwise."""
        path, params = workspace_path(workspace, "archive"), {"prefix": prefix, "format": format, "at": at}
        return Request("GET", path, params=params, headers=_file_headers(options), sink=into, read=lambda _: None)

    @paged
    def audit(
        self, *, order: Literal["desc", "asc"] = "desc", page_size: int = 100, **where: Unpack[t.AuditFilter]
    ) -> Request[t.AuditRow]:
        return Request("GET", "/v1/audit", params={"order": order, "limit": page_size, **where})

    @single
    def audit_row(self, audit_id: str) -> Request[t.AuditRow]:
        return Request("GET", url_path("v1", "audit", audit_id))

    @single
    def audit_feed(
        self, cursor: str | None = None, *, page_size: int = 100, **where: Unpack[t.AuditFilter]
    ) -> Request[t.FeedPage]:
        """The rows after `cursor`, and the cursor to keep. The cursor `"now"` starts at the log's present end."""
        return Request("GET", "/v1/audit/feed", params={"cursor": cursor, "limit": page_size, **where})

    @single
    def export_audit(
        self, into: IO[bytes], *, format: Literal["jsonl", "csv"] = "jsonl", **where: Unpack[t.AuditFilter]
    ) -> Request[bool]:
        """Writes rows to a file, oldest first. Returns whether it is a whole log, which can be verified offline."""
        return Request(
            "GET",
            "/v1/audit/export",
            params={"format": format, **where},
            sink=into,
            read=lambda response: response.headers.get("toolkeep-verifiable") == "true",
        )

    @single
    def verify_audit(self, checkpoints: Iterable[t.Checkpoint] = ()) -> Request[t.Verification]:
        """Checks the tenant's log. `checkpoints` that were kept elsewhere reveal a tail that was cut off."""
        return Request("POST", "/v1/audit/verify", {"checkpoints": list(checkpoints)})

    @paged
    def audit_checkpoints(self, *, page_size: int = 100) -> Request[t.Checkpoint]:
        """Newest first."""
        return Request("GET", "/v1/audit/checkpoints", params={"limit": page_size})

    @single
    def audit_chain(self) -> Request[t.ChainState]:
        """The service's public keys, and how far the tenant's log is sealed."""
        return Request("GET", "/v1/audit/chain")

    @paged
    def sessions(self, **where: Unpack[t.SessionFilter]) -> Request[t.Session]:
        return Request("GET", "/v1/sessions", params=where)

    @paged
    def usage(self, group_by: str = "day", **where: Unpack[t.UsageFilter]) -> Request[t.UsageItem]:
        """Sums of tool calls by `day` (in UTC), `workspace`, `tool`, `key`, `subject` or `label:NAME`."""
        return Request("GET", "/v1/usage", params={"group_by": group_by, "limit": 1000, **where})

    @single
    def export_usage(self, into: IO[bytes], group_by: str = "day", **where: Unpack[t.UsageFilter]) -> Request[None]:
        """Writes the same to a file, as CSV."""
        params = {"group_by": group_by, "format": "csv", **where}
        return Request("GET", "/v1/usage", params=params, sink=into, read=lambda _: None)

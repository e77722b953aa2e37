"""Which web pages may call the MCP endpoint, the Files routes and links, and the CORS headers that let them."""

import re
from collections.abc import Awaitable, Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_FOR_BROWSERS = re.compile(
    r"/v1/workspaces/[^/]+/(?:(?P<mcp>mcp\Z)|(?P<files>(?:files|versions|archive|links)(?:/|\Z)))|/links/(?P<link>)"
    r"|(?:/\.well-known/oauth-protected-resource)?/mcp/(?P<trusted_mcp>)"
)
_EXPOSED = ["Retry-After", "WWW-Authenticate", "X-Request-Id"]
_EXPOSED_OF_FILES = ["Accept-Ranges", "Content-Disposition", "Content-Length", "Content-Range", "ETag"]
# A link's URL is its secret. Any page may embed it, even one that has cut itself off from other origins.
_LINK_HEADERS = [(b"referrer-policy", b"no-referrer"), (b"cross-origin-resource-policy", b"cross-origin")]


def is_allowed_origin(origin: str, allowed: Collection[str]) -> bool:
    """The origin is not compared with Host, since DNS rebinding makes those two agree."""
    try:
        return origin.lower() in allowed or urlsplit(origin).hostname in _LOOPBACK
    except ValueError:
        return False


class Cors:
    """Answers preflights, which carry no token. It is the outermost middleware, so that a page can read errors too."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        # MCP clients try GET and DELETE, and need to see the 405.
        self._mcp = _Origins(app, ["POST", "GET", "DELETE"], ["Mcp-Session-Id", *_EXPOSED])
        self._files = _Origins(app, ["GET", "HEAD", "PUT", "POST", "DELETE"], [*_EXPOSED_OF_FILES, *_EXPOSED])

    def __call__(self, scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        found = _FOR_BROWSERS.match(scope.get("path", "").removeprefix(scope.get("root_path", "")))
        if found is None:
            return self._app(scope, receive, send)
        origins = self._mcp if found.lastgroup in ("mcp", "trusted_mcp") else self._files
        return origins(scope, receive, _with_link_headers(send) if found.lastgroup == "link" else send)


class _Origins:
    """Every answer has `Vary: Origin`, so that what a browser kept for an `<img>` is not given to a `fetch`."""

    def __init__(self, app: ASGIApp, methods: list[str], exposed: list[str]) -> None:
        self._refusing = CORSMiddleware(app, allow_methods=methods, allow_headers=["*"])
        self._allowing = CORSMiddleware(
            app,
            allow_origin_regex=".*",
            allow_methods=methods,
            allow_headers=["*"],
            allow_private_network=True,
            expose_headers=exposed,
        )

    def __call__(self, scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        origin = Headers(scope=scope).get("origin")
        is_allowed = origin and is_allowed_origin(origin, scope["state"]["services"].allowed_origins)
        return (self._allowing if is_allowed else self._refusing)(scope, receive, send)


def _with_link_headers(send: Send) -> Send:
    def send_with_headers(message: Message) -> Awaitable[None]:
        if message["type"] == "http.response.start":
            message["headers"] = [*message["headers"], *_LINK_HEADERS]
        return send(message)

    return send_with_headers

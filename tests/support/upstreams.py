"""Real servers on loopback for Toolkeep to call: a plain site, a webhook, and MCP servers built on the SDK."""

import json
import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import uvicorn
from standardwebhooks import Webhook, WebhookVerificationError

from tests.support.waiting import eventually

SECRET = "whsec_" + "c2VjcmV0LWZvci10ZXN0cy1vbmx5LTAx"


class Site(ThreadingHTTPServer):
    """`pages` maps a path to an answer, or to a function from the request to one.

    An answer is `(status, headers, body)`. The body is bytes, JSON, or an iterator of bytes. None hangs up.
    """

    request_queue_size = 128

    def __init__(self, host="127.0.0.1", tls=None):
        super().__init__((host, 0), _Handler)
        self.port = self.server_address[1]
        self.url = f"http://{host}:{self.port}"
        self.pages, self.requests, self.connections = {}, [], 0
        self.closing = threading.Event()
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def verify_request(self, *_):
        self.connections += 1
        return True

    def page(self, answer):
        """Serves it at a new path, and returns the URL."""
        path = f"/page{len(self.pages)}"
        self.pages[path] = answer
        return self.url + path

    def stall(self, _request=None):
        self.closing.wait(120)

    def endless(self, piece=b"x" * 65536):
        while not self.closing.is_set():
            yield piece


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        request = SimpleNamespace(method=self.command, path=self.path, headers=self.headers, body=body)
        self.server.requests.append(request)
        answer = self.server.pages.get(self.path.partition("?")[0], (404, {}, b""))
        if (answer := answer(request) if callable(answer) else answer) is None:
            return
        status, headers, content = answer
        if isinstance(content, dict | list):
            headers, content = {"Content-Type": "application/json"} | headers, json.dumps(content).encode()
        if isinstance(content, bytes):
            headers, content = {"Content-Length": len(content)} | headers, [content]
        with suppress(OSError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            for piece in content:
                self.wfile.write(piece)

    do_GET = do_POST = do_DELETE = answer

    def log_message(self, *_):
        pass


class Hook:
    """A webhook on a site. It checks signatures as a receiver would, and `reply` answers the calls that pass."""

    def __init__(self, site, reply=None, secret=SECRET):
        self.reply = reply or (lambda call: (200, {}, {"data": {"got": call["arguments"]}}))
        self.secret = secret
        self.calls = []
        self.url = site.page(self._receive)

    def _receive(self, request):
        try:
            call = Webhook(self.secret).verify(request.body, dict(request.headers))
        except WebhookVerificationError:
            return 401, {}, b""
        self.calls.append(call)
        return self.reply(call) if callable(self.reply) else self.reply


def hook_tool(name="act", parameters=None, **fields):
    return {"name": name, "description": "Does it.", "parameters": parameters or {"type": "object"}, **fields}


def add_provider(ws, name="crm", **body):
    """Registers it, and turns its tools on."""
    provider = ws.operator.ok("POST", f"{ws.home}/providers", {"name": name, **body})
    ws.set_policy(extra_tools=[f"{name}__*"])
    return provider


def add_hook(ws, hook, *tools, **body):
    """By default it has `act`, and the read-only `look`."""
    tools = tools or [hook_tool(), hook_tool("look", read_only=True)]
    return add_provider(ws, **{"type": "webhook", "url": hook.url, "secret": hook.secret, "tools": tools} | body)


@contextmanager
def refusing_url():
    """A port that this test holds, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/"


@contextmanager
def serving(app):
    """Runs an ASGI application on a thread, and yields its URL."""
    runner = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none", timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=runner.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            eventually(lambda: runner.started)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            runner.should_exit = True
            thread.join(30)

"""The recipe of docs/computer-use.md, with Playwright's MCP server, Chromium and a page on loopback."""

import base64
import io
import json
import os
import re
import shlex
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from PIL import Image

from tests.support.browser import FLAGS, chromium_path
from tests.support.programs import node, playwright_mcp
from tests.support.servers import ServerProcess
from tests.support.spaces import Space, error_message
from tests.support.waiting import eventually

RECIPE = (Path(__file__).parents[2] / "docs/computer-use.md").read_text()
PAGE = """<body style="background: red">
<button onclick="document.body.style.background = 'lime'; localStorage.clicked = 1">Go</button>
<script>if (localStorage.clicked) document.body.style.background = 'lime'</script>"""
RED, GREEN = (255, 0, 0), (0, 255, 0)

pytestmark = pytest.mark.skipif(not (chromium_path() or os.environ.get("CI")), reason="needs Chromium")


@contextmanager
def playwright_server(folder, port):
    _, package, *options = shlex.split(re.search("^npx .*", RECIPE, re.MULTILINE)[0].replace("8931", str(port)))
    assert package.replace("/", "+") in str(playwright_mcp())
    launch = {"executablePath": chromium_path(), "args": FLAGS, "chromiumSandbox": False}
    (folder / "config.json").write_text(json.dumps({"browser": {"launchOptions": launch}}))
    command = [node(), playwright_mcp(), *options, "--config", "config.json"]
    environment = {"HOME": str(folder), "PATH": os.defpath}
    with subprocess.Popen(command, cwd=folder, env=environment, stdin=subprocess.PIPE) as process:
        try:
            eventually(lambda: is_listening(port), 60)
            yield
        finally:
            process.terminate()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def colour_seen(ws, **options):
    result = ws.call("web__browser_take_screenshot", {}, **options)
    assert result["status"] == "ok", result["error"]
    [part] = result["parts"]
    return Image.open(io.BytesIO(base64.b64decode(part["data"]))).convert("RGB").getpixel((400, 300))


def sent(tool):
    """A call with outside effects is recorded before it is sent, and again when it has ended."""
    return [(tool, "pending"), (tool, "ok")]


def test_navigate_click_under_approval_and_take_a_screenshot(outbound, outbound_environment, site, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = site.page((200, {"Content-Type": "text/html"}, PAGE.encode()))
    ws = Space(outbound, call_timeout_seconds=120)
    with playwright_server(tmp_path, port), ServerProcess(outbound_environment) as second:
        provider = {"name": "web", "type": "mcp", "url": f"http://127.0.0.1:{port}/mcp", "stateful": True}
        assert ws.operator.ok("POST", f"{ws.home}/providers", provider)["skipped"] == []
        ws.set_policy(**json.loads(re.search("```json(.*?)```", RECIPE, re.DOTALL)[1]))
        ws.data("web__browser_navigate", url=url)
        click = ("web__browser_click", {"target": "text=Go"})
        held = ws.call(*click, turn="click")
        assert (held["status"], colour_seen(ws)) == ("pending", RED)
        ws.decide(held)
        assert ws.via(second).call(*click, turn="click")["status"] == "ok"
        assert colour_seen(ws) == GREEN
        rows = [
            (row["tool"].removeprefix("web__browser_"), row["status"]) for row in ws.audit(session_id="s", type="call")
        ]
        assert rows == [
            *sent("navigate"),
            ("click", "pending"),
            *sent("take_screenshot"),
            *sent("click"),
            *sent("take_screenshot"),
        ]

        ada = ws.person("ada")
        ada.data("web__browser_navigate", url=url)
        assert (colour_seen(ada), colour_seen(ws)) == (RED, GREEN)

    with playwright_server(tmp_path, port):
        error_message(ws.call("web__browser_take_screenshot", {}), "provider_session_lost")
        ws.data("web__browser_navigate", url=url)
        assert colour_seen(ws) == RED

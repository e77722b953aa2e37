"""The tool lists of real MCP servers, from their npm packages.

Each server is started once, with dummy credentials and no network, and only asked for its list.
"""

import json
import os
import signal
import subprocess
import tempfile
import threading
from pathlib import Path

from tests.support.programs import node
from toolkeep import conda

# By provider name: the package and any that it needs pinned, its arguments, and the variables that it needs to start.
SERVERS = {
    "github": ("@modelcontextprotocol/server-github@2025.4.8", "", ""),
    "gitlab": ("@modelcontextprotocol/server-gitlab@2025.4.25 zod@3", "", "GITLAB_PERSONAL_ACCESS_TOKEN"),
    "slack": ("@modelcontextprotocol/server-slack@2025.4.25", "", "SLACK_BOT_TOKEN SLACK_TEAM_ID"),
    "files": ("@modelcontextprotocol/server-filesystem@2026.8.31", ".", ""),
    "memory": ("@modelcontextprotocol/server-memory@2026.8.31", "", ""),
    "maps": ("@modelcontextprotocol/server-google-maps@0.6.2", "", "GOOGLE_MAPS_API_KEY"),
    "playwright": ("@playwright/mcp@0.0.86", "--caps vision,pdf,storage", ""),
    "notion": ("@notionhq/notion-mcp-server@2.5.2", "", "NOTION_TOKEN"),
    "devtools": ("chrome-devtools-mcp@1.13.0", "--no-usage-statistics", ""),
    "hubspot": ("@hubspot/mcp-server@0.4.0", "", "PRIVATE_APP_ACCESS_TOKEN"),
    "circleci": ("@circleci/mcp-server-circleci@0.20.0", "", "CIRCLECI_TOKEN"),
    "postman": ("@postman/postman-mcp-server@2.13.0", "--full", "POSTMAN_API_KEY"),
    "launchdarkly": ("@launchdarkly/mcp-server@0.6.2", "start", ""),
    "xero": ("@xeroapi/xero-mcp-server@0.0.17", "", "XERO_CLIENT_BEARER_TOKEN"),
    "firecrawl": ("firecrawl-mcp@3.26.0", "", "FIRECRAWL_API_KEY"),
    "shortcut": ("@shortcut/mcp@0.25.0", "", "SHORTCUT_API_TOKEN"),
}
_HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "0"}}
_MESSAGES = [
    {"id": 1, "method": "initialize", "params": _HELLO},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
]


def tools_of(provider):
    """As the server lists them. The list is kept with the tests' programs."""
    package, arguments, variables = SERVERS[provider]
    kept = conda.default_programs_dir() / "tool-lists" / f"{package.replace('/', '+')}.json"
    if not kept.exists():
        with tempfile.TemporaryDirectory() as folder:
            environment = dict.fromkeys(variables.split(), "dummy") | {"HOME": folder, "DO_NOT_TRACK": "1"}
            tools = _ask([node(), _install(folder, *package.split()), *arguments.split()], folder, environment)
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(tools))
    return json.loads(kept.read_text())


def _install(folder, package, *pinned):
    """Returns the package's program."""
    programs = node().parent
    options = ["--prefix", folder, "--ignore-scripts", "--silent", "--no-audit"]
    command = [programs / "npm", "install", *options, package, *pinned]
    subprocess.run(command, env=os.environ | {"PATH": f"{programs}:{os.environ['PATH']}"}, check=True)
    home = f"{folder}/node_modules/{package.rpartition('@')[0]}"
    listed = json.loads(Path(home, "package.json").read_text())["bin"]
    return f"{home}/{listed if isinstance(listed, str) else next(iter(listed.values()))}"


def _ask(command, folder, environment):
    offline = ["unshare", "--user", "--map-root-user", "--net"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen([*offline, *command], cwd=folder, env=environment | {"PATH": os.defpath}, **pipes) as server:
        deadline = threading.Timer(90, server.kill)
        deadline.start()
        try:
            for message in _MESSAGES:
                print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
                answers = (json.loads(line) for line in server.stdout if line.startswith("{"))
                if "id" in message:
                    answer = next(each for each in answers if each.get("id") == message["id"])
            return answer["result"]["tools"]
        finally:
            deadline.cancel()
            os.killpg(server.pid, signal.SIGKILL)  # With whatever it has started.

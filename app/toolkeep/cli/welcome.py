"""What `toolkeep serve` prints."""

import json
import shlex
from pathlib import Path

_FIRST_CALL = {
    "session_id": "s1",
    "turn_id": "t1",
    "calls": [{"name": "write_file", "arguments": {"path": "hello.md", "content": "Hello"}}],
}


def local_url(host: str, port: int) -> str:
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"


def welcome(url: str, token_file: Path | None, *, is_new: bool) -> str:
    lines = [
        f"Toolkeep is listening on {url} (console: {url}/console, API reference: {url}/docs)",
        f"The admin token is in {token_file or 'TOOLKEEP_ADMIN_TOKEN'}",
    ]
    if is_new:
        token = f"$(cat {shlex.quote(str(token_file))})" if token_file else "$TOOLKEEP_ADMIN_TOKEN"
        lines += [
            "",
            "Run `toolkeep demo`, or paste this to create a tenant and a workspace and to make a first call:",
            "",
            f'  AUTH="Authorization: Bearer {token}"',
            f"""  curl -s {url}/v1/admin/tenants -H "$AUTH" -d '{{"id": "demo"}}'""",
            f"""  curl -s {url}/v1/admin/tenants/demo/workspaces -H "$AUTH" -d '{{"name": "main"}}'""",
            f"""  curl -s {url}/v1/workspaces/main/calls -H "$AUTH" -H "Toolkeep-Tenant: demo" \\""",
            f"    -d '{json.dumps(_FIRST_CALL)}'",
            "",
        ]
    return "\n".join(lines)

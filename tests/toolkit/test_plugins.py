import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.support.servers import SECRETS, ServerProcess
from tests.support.spaces import MAIN, Space
from toolkeep.core.errors import SetupError
from toolkeep.server import Settings, installed_tools

EXAMPLE = Path(__file__).parents[2] / "examples" / "plugin"


@pytest.mark.slow
def test_the_example_installs_and_its_tool_and_middleware_run(database, tmp_path):
    install = [find_uv_bin(), "pip", "install", "--quiet", "--python", sys.executable, "--target", tmp_path, EXAMPLE]
    subprocess.run(install, check=True)
    with ServerProcess(SECRETS | {"TOOLKEEP_DATABASE_URL": database, "PYTHONPATH": tmp_path}) as server:
        ws = Space(server, extra_tools=["release"])
        listed = ws.agent.ok("GET", f"{MAIN}/tools", format="openai-responses")["tools"][-1]
        assert (listed["type"], listed["name"], listed["format"]["syntax"]) == ("custom", "release", "lark")
        freeform = {"type": "custom_tool_call", "call_id": "c", "name": "release", "input": "1.2.0\n- Faster"}
        body = {"session_id": "s", "turn_id": "t", "format": "openai-responses", "calls": [freeform]}
        stream = ws.agent.send("POST", f"{MAIN}/calls", body, {"Accept": "text/event-stream"}).text
        assert "Recording 1.2.0" in stream
        assert stream.rstrip().endswith('"terminate":true}')
        assert ws.call("release", {"input": "2.0.0\n- New"})["status"] == "pending"
        assert ws.get("CHANGELOG.md") == b"## 1.2.0\n- Faster\n\n"
        assert ws.call("list_files", {})["metadata"]["seconds"] > 0


def test_a_broken_plug_in_stops_the_start_and_is_named(tmp_path, monkeypatch):
    (info := tmp_path / "broken-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[toolkeep.plugins]\nguard = no_such_module:register\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(SetupError, match=r"guard .*No module named 'no_such_module'"):
        installed_tools(Settings())

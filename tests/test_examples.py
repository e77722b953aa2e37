"""Each example, unchanged, with its provider's real SDK against a scripted model."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.pictures import picture
from tests.support.scripted import ScriptedModel
from tests.support.servers import clean_environment

EXAMPLES = sorted((Path(__file__).parents[1] / "examples").glob("*.py"))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_searches_reads_and_edits(example, any_space, server):
    ws = any_space({"docs/plan.md": "# Plan\nTODO: name it\n", "logo.png": picture()}, deny_paths=[".env"])
    path = "file_path" if "deepagents" in example.name else "path"
    turns = [
        [("grep", {"pattern": "TODO", "output_mode": "content"}), ("read_file", {path: "/.env"})],
        [("read_file", {path: "/docs/plan.md"}), ("read_file", {path: "/logo.png"})],
        [("edit_file", {path: "/docs/plan.md", "old_string": "TODO: name it", "new_string": "Named."})],
    ]
    with ScriptedModel(turns) as model:
        settings = model.environment() | {"TOOLKEEP_URL": server.url, "TOOLKEEP_TOKEN": ws.agent.token}
        run = subprocess.run(
            [sys.executable, example, "Deal with the TODO"],
            env=clean_environment() | settings,
            capture_output=True,
            text=True,
            timeout=120,
        )
    assert (run.returncode, run.stdout) == (0, f"{model.FINAL}\n"), run.stderr
    assert ws.get("docs/plan.md") == b"# Plan\nNamed.\n"
    asked = [json.dumps(request) for request in model.requests]
    assert "edit_file" in json.dumps(model.requests[0]["tools"])
    assert "TODO: name it" in asked[1]
    assert "The policy does not allow" in asked[1]
    assert "# Plan" in asked[2]
    assert ("iVBORw0KGgo" in asked[2]) == (example.stem not in ("openai_chat_agent", "mcp_agent"))
    assert len(ws.admin.items("/v1/sessions")) == 1

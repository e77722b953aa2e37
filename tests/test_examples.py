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


def run_example(example, model, ws):
    settings = model.environment() | {"TOOLKEEP_URL": ws.agent.server.url, "TOOLKEEP_TOKEN": ws.agent.token}
    command = [sys.executable, example, "Deal with the TODO"]
    return subprocess.run(command, env=clean_environment() | settings, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_searches_reads_and_edits(example, any_space):
    ws = any_space({"docs/plan.md": "# Plan\nTODO: name it\n", "logo.png": picture()}, deny_paths=[".env"])
    path = "file_path" if "deepagents" in example.name else "path"
    turns = [
        [("grep", {"pattern": "TODO", "output_mode": "content"}), ("read_file", {path: "/.env"})],
        [("read_file", {path: "/docs/plan.md"}), ("read_file", {path: "/logo.png"})],
        [("edit_file", {path: "/docs/plan.md", "old_string": "TODO: name it", "new_string": "Named."})],
    ]
    with ScriptedModel(turns) as model:
        run = run_example(example, model, ws)
    assert (run.returncode, run.stdout) == (0, f"{model.FINAL}\n"), run.stderr
    assert ws.get("docs/plan.md") == b"# Plan\nNamed.\n"
    asked = [json.dumps(request) for request in model.requests]
    assert "edit_file" in json.dumps(model.requests[0]["tools"])
    assert "TODO: name it" in asked[1]
    assert "The policy does not allow" in asked[1]
    assert "# Plan" in asked[2]
    assert ("iVBORw0KGgo" in asked[2]) == (example.stem not in ("openai_chat_agent", "mcp_agent"))
    assert len(ws.admin.items("/v1/sessions")) == 1


def candidate(**fields):
    return lambda reply: reply.update(candidates=[fields])


@pytest.mark.parametrize(
    ("name", "change", "says"),
    [
        ("anthropic", lambda reply: reply.update(stop_reason="refusal"), "refusal"),
        (
            "openai",
            lambda reply: reply.update(status="incomplete", incomplete_details={"reason": "content_filter"}),
            "content_filter",
        ),
        ("openai_chat", lambda reply: reply["choices"][0].update(finish_reason="content_filter"), "content_filter"),
        ("gemini", lambda reply: reply["candidates"][0].update(finishReason="SAFETY"), "SAFETY"),
        ("gemini", lambda reply: reply.update(candidates=None, promptFeedback={"blockReason": "OTHER"}), "OTHER"),
        ("gemini", candidate(finishReason="MALFORMED_FUNCTION_CALL"), "MALFORMED_FUNCTION_CALL"),
        ("gemini", candidate(finishReason="STOP", content={"role": "model"}), ""),
    ],
)
def test_an_example_runs_nothing_from_a_reply_that_was_stopped_or_is_empty(name, change, says, any_space):
    ws = any_space({"f": "kept"})
    with ScriptedModel([[("delete_file", {"path": "f"})]], change) as model:
        run = run_example(EXAMPLES[0].with_stem(f"{name}_agent"), model, ws)
    assert (run.returncode, says in run.stderr, "Traceback" in run.stderr) == (bool(says), True, False), run.stderr
    assert (len(model.requests), ws.files()) == (1, {"f": b"kept"})


def test_over_mcp_the_model_hears_of_a_tool_that_it_made_up(any_space):
    with ScriptedModel([[("nope", {})]]) as model:
        run = run_example(EXAMPLES[0].with_stem("mcp_agent"), model, any_space())
    assert run.returncode == 0, run.stderr
    assert "There is no tool" in json.dumps(model.requests[1])

"""The example loops end when a tool asks them to."""

import os
import runpy
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

from tests.support.scripted import ScriptedModel
from tests.support.servers import clean_environment
from tests.support.spaces import Space
from tests.support.upstreams import Hook, Site, add_hook

LOOPS = sorted(path for path in (Path(__file__).parents[2] / "examples").glob("*_agent.py") if "deep" not in path.name)


@pytest.mark.parametrize("example", LOOPS, ids=lambda path: path.stem)
def test_the_model_is_not_asked_again_once_every_call_of_a_reply_terminates(example, outbound, monkeypatch):
    ws = Space(outbound)
    turns = [[("crm__act", {}), ("list_files", {})], [("crm__act", {})], [("list_files", {})]]
    with Site() as site, ScriptedModel(turns) as model:
        hook = Hook(site, (200, {}, {"data": {}, "terminate": True}))
        add_hook(ws, hook)
        settings = model.environment() | {"TOOLKEEP_URL": outbound.url, "TOOLKEEP_TOKEN": ws.agent.token}
        monkeypatch.setattr(sys, "argv", [example.name, "Finish"])
        with patch.dict(os.environ, clean_environment() | settings, clear=True):
            runpy.run_path(str(example))
    assert (len(model.requests), len(hook.calls)) == (2, 2)

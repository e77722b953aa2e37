"""A deepagents agent whose files are a workspace. Needs the `deepagents` extra, ANTHROPIC_API_KEY and TOOLKEEP_TOKEN.

python examples/deepagents_agent.py "Find the TODOs and deal with one"
"""

import os
import sys
import uuid

from deepagents import create_deep_agent

from toolkeep.client import Toolkeep
from toolkeep.client.deepagents import ToolkeepBackend

backend = ToolkeepBackend(Toolkeep(), "main", session_id=uuid.uuid4().hex, turn_id="1")
agent = create_deep_agent(model=os.environ.get("MODEL", "anthropic:claude-sonnet-5-6"), backend=backend)
state = agent.invoke({"messages": [{"role": "user", "content": sys.argv[1]}]})

print(state["messages"][-1].text)

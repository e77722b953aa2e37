"""A deepagents agent whose files and shell are a workspace's. Needs the `deepagents` extra, ANTHROPIC_API_KEY and
TOOLKEEP_TOKEN. For `execute`, the workspace's policy must offer `bash`.

python examples/deepagents_agent.py "Find the TODOs and deal with one"
"""

import os
import sys
import uuid

from deepagents import create_deep_agent

from toolkeep.client import Toolkeep
from toolkeep.client.deepagents import ToolkeepSandbox

backend = ToolkeepSandbox(Toolkeep(), "main")
agent = create_deep_agent(model=os.environ.get("MODEL", "anthropic:claude-sonnet-5-6"), backend=backend)
config = {"configurable": {"thread_id": uuid.uuid4().hex}}
state = agent.invoke({"messages": [{"role": "user", "content": sys.argv[1]}]}, config)

print(state["messages"][-1].text)

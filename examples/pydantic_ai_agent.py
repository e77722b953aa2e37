"""A pydantic-ai agent. Needs the `pydantic-ai` extra, the `openai` package, OPENAI_API_KEY and TOOLKEEP_TOKEN.

python examples/pydantic_ai_agent.py "Find the TODOs and deal with one"
"""

import os
import sys

from pydantic_ai import Agent, DeferredToolRequests

from toolkeep.client import Toolkeep
from toolkeep.client.pydantic_ai import ToolkeepTools

# A held call waits for up to ten minutes for a decision in the console.
tools = ToolkeepTools(Toolkeep(), "main", wait_seconds=600)
model = os.environ.get("MODEL", "openai:gpt-6-sol")
agent = Agent(model, capabilities=[tools], output_type=[str, DeferredToolRequests])
output = agent.run_sync(sys.argv[1]).output

print(output if isinstance(output, str) else "A call still waits for approval.")

"""An agent on the OpenAI Agents SDK. Needs the `openai-agents` extra, OPENAI_API_KEY and TOOLKEEP_TOKEN.

python examples/openai_agents_agent.py "Find the TODOs and deal with one"
"""

import asyncio
import os
import sys
import uuid

from agents import Agent, RunConfig, Runner

from toolkeep.client import AsyncToolkeep
from toolkeep.client.openai_agents import add_tools


async def main(prompt: str) -> None:
    async with AsyncToolkeep() as keep:
        agent = Agent(name="Assistant", model=os.environ.get("MODEL"))
        # A held call waits for up to ten minutes for a decision in the console.
        await add_tools(agent, keep, "main", session=uuid.uuid4().hex, wait_seconds=600)
        result = await Runner.run(agent, prompt, max_turns=50, run_config=RunConfig(tracing_disabled=True))
    print("A call still waits for approval." if result.interruptions else result.final_output)


asyncio.run(main(sys.argv[1]))

"""A LangChain agent with a workspace's tools. Needs the `langchain` extra, langchain-anthropic, ANTHROPIC_API_KEY and
TOOLKEEP_TOKEN.

python examples/langchain_agent.py "Find the TODOs and deal with one"
"""

import os
import sys
import uuid

from langchain.agents import create_agent

from toolkeep.client import Toolkeep
from toolkeep.client.langchain import EndOnTerminate, load_tools

model = os.environ.get("MODEL", "anthropic:claude-sonnet-5-6")
agent = create_agent(model, load_tools(Toolkeep(), "main"), middleware=[EndOnTerminate()])
config = {"configurable": {"thread_id": uuid.uuid4().hex}}
state = agent.invoke({"messages": [{"role": "user", "content": sys.argv[1]}]}, config)

print(state["messages"][-1].text)

"""A LangGraph graph, built by hand and awaited. Needs the `langchain` extra, langchain-anthropic, ANTHROPIC_API_KEY and
TOOLKEEP_TOKEN.

python examples/langgraph_agent.py "Find the TODOs and deal with one"
"""

import asyncio
import os
import sys
import uuid

from langchain.chat_models import init_chat_model
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from toolkeep.client import AsyncToolkeep
from toolkeep.client.langchain import aload_tools, is_terminated


async def main() -> None:
    async with AsyncToolkeep() as keep:
        tools = await aload_tools(keep, "main")
        model = init_chat_model(os.environ.get("MODEL", "anthropic:claude-sonnet-5-6")).bind_tools(tools)

        async def ask(state: MessagesState) -> MessagesState:
            return {"messages": [await model.ainvoke(state["messages"])]}

        graph = StateGraph(MessagesState).add_node("model", ask).add_node("tools", ToolNode(tools))
        graph.add_edge(START, "model")
        graph.add_conditional_edges("model", tools_condition)
        graph.add_conditional_edges("tools", lambda state: END if is_terminated(state) else "model")

        config = {"configurable": {"thread_id": uuid.uuid4().hex}}
        state = await graph.compile().ainvoke({"messages": [{"role": "user", "content": sys.argv[1]}]}, config)
        print(state["messages"][-1].text)


asyncio.run(main())

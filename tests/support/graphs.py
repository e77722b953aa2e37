"""LangChain, LangGraph and deepagents agents with a scripted model. As a program, one run that is killed."""

import json
import os
import signal
import sys

from deepagents import create_deep_agent
from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from toolkeep.client import Toolkeep
from toolkeep.client.deepagents import ToolkeepSandbox
from toolkeep.client.langchain import EndOnTerminate, is_terminated, load_tools


class Model(BaseChatModel):
    """The user's message is the script: a list of replies, each a list of calls. IDs restart at `call_0` in each."""

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **_):
        start = max(n for n, each in enumerate(messages) if each.type == "human" and each.text.startswith("["))
        replies = json.loads(messages[start].text)[sum(each.type == "ai" for each in messages[start:]) :]
        calls = [{"id": f"call_{n}", "name": name, "args": args} for n, (name, args) in enumerate([*replies, []][0])]
        return ChatResult(generations=[ChatGeneration(message=AIMessage("" if calls else "Done.", tool_calls=calls))])


def script(*replies):
    return {"messages": [{"role": "user", "content": json.dumps(replies)}]}


def subagent(*replies):
    return "task", {"description": json.dumps(replies), "subagent_type": "general-purpose"}


def append(kind, path, text="x"):
    if kind == "deep":
        return "execute", {"command": f"printf {text} >> {path}"}
    return "append_file", {"path": path, "content": text}


def by_hand(tools, checkpointer, **tool_options):
    graph = StateGraph(MessagesState)
    graph.add_node("model", lambda state: {"messages": Model().invoke(state["messages"])})
    graph.add_node("tools", ToolNode(tools), **tool_options)
    graph.add_edge(START, "model")
    graph.add_conditional_edges("model", tools_condition)
    graph.add_conditional_edges("tools", lambda state: END if is_terminated(state) else "model")
    return graph.compile(checkpointer)


def with_tools(kind, tools, checkpointer):
    if kind == "graph":
        return by_hand(tools, checkpointer)
    return create_agent(Model(), tools, middleware=[EndOnTerminate()], checkpointer=checkpointer)


def build(kind, client, checkpointer, **options):
    if kind == "deep":
        return create_deep_agent(Model(), backend=ToolkeepSandbox(client, "main", **options), checkpointer=checkpointer)
    return with_tools(kind, load_tools(client, "main", **options), checkpointer)


class Doomed(Toolkeep):
    """Dies once its second call has committed, before the framework hears of it."""

    calls = 0

    def run(self, *args, **kwargs):
        results = super().run(*args, **kwargs)
        self.calls += 1
        if self.calls == 2:
            os.kill(os.getpid(), signal.SIGKILL)
        return results


if __name__ == "__main__":
    kind, database, thread, start = sys.argv[1:]
    with PostgresSaver.from_conn_string(database) as saver:
        config = {"configurable": {"thread_id": thread}}
        build(kind, Doomed(), saver).invoke(json.loads(start), config, durability="sync")

"""A host on each agent framework, with one interface. Each talks to a `ScriptedModel` through OpenAI's real SDK.

`run` and `resume` return a `Stop`, whose `saved` is all that a new host needs to go on. As a program, this resumes one:
python -m tests.support.agent_hosts HOST MODEL_URL SAVED_FILE
"""

import asyncio
import json
import sys
from dataclasses import dataclass
from pathlib import Path

from openai import AsyncOpenAI

from toolkeep.client import AsyncToolkeep


@dataclass
class Stop:
    output: object
    held: list
    saved: str


def openai_client(url):
    return AsyncOpenAI(base_url=url, api_key="dummy", max_retries=0)


class OpenAIAgents:
    def __init__(self, model_url, keep, conversation="talk", unique_ids=False, **options):
        import agents

        from toolkeep.client import openai_agents

        agents.set_tracing_disabled(True)
        model = agents.OpenAIResponsesModel("scripted", openai_client(model_url))
        self.agent = agents.Agent(name="a", model=openai_agents.UniqueCallIds(model) if unique_ids else model)
        self.sdk = agents
        self._unadded = [lambda: openai_agents.add_tools(self.agent, keep, "main", session=conversation, **options)]

    async def ready(self):
        while self._unadded:
            await self._unadded.pop()()
        return self.agent

    async def run(self, prompt="Go", after=None):
        history = json.loads(after.saved)["history"] if after else []
        return await self._run([*history, {"role": "user", "content": prompt}])

    async def resume(self, saved, answer=True):
        """`answer` is True, or a reason to refuse."""
        state = await self.sdk.RunState.from_json(await self.ready(), json.loads(saved)["state"])
        for item in state.get_interruptions():
            state.approve(item) if answer is True else state.reject(item, rejection_message=answer)
        return await self._run(state)

    async def _run(self, given):
        result = await self.sdk.Runner.run(await self.ready(), given, max_turns=20)
        saved = json.dumps({"state": result.to_state().to_json(), "history": result.to_input_list()})
        return Stop(result.final_output, [item.name for item in result.interruptions], saved)


class PydanticAI:
    def __init__(self, model_url, keep, conversation="talk", unique_ids=False, **options):
        import pydantic_ai
        from pydantic_ai.models.openai import OpenAIResponsesModel
        from pydantic_ai.providers.openai import OpenAIProvider

        from toolkeep.client.pydantic_ai import ToolkeepTools

        model = OpenAIResponsesModel("scripted", provider=OpenAIProvider(openai_client=openai_client(model_url)))
        capabilities = [ToolkeepTools(keep, "main", **options)]
        self.agent = pydantic_ai.Agent(
            model, capabilities=capabilities, output_type=[str, pydantic_ai.DeferredToolRequests]
        )
        self.sdk, self.conversation = pydantic_ai, conversation

    async def run(self, prompt="Go", after=None):
        if after:
            return await self._run(prompt, message_history=self._history(after.saved))
        return await self._run(prompt, conversation_id=self.conversation)

    async def resume(self, saved, answer=True):
        decision = self.sdk.ToolDenied(answer) if isinstance(answer, str) else True
        results = self.sdk.DeferredToolResults(approvals=dict.fromkeys(json.loads(saved)["held"], decision))
        return await self._run(message_history=self._history(saved), deferred_tool_results=results)

    def _history(self, saved):
        return self.sdk.ModelMessagesTypeAdapter.validate_json(json.loads(saved)["history"])

    async def _run(self, *prompt, **options):
        result = await self.agent.run(*prompt, **options)
        held = getattr(result.output, "approvals", [])
        saved = {"history": result.all_messages_json().decode(), "held": [call.tool_call_id for call in held]}
        return Stop(result.output, [call.tool_name for call in held], json.dumps(saved))


async def _resume(host, model_url, saved_file):
    async with AsyncToolkeep() as keep:
        stop = await globals()[host](model_url, keep).resume(await asyncio.to_thread(Path(saved_file).read_text))
    print(stop.output)


if __name__ == "__main__":
    asyncio.run(_resume(*sys.argv[1:]))

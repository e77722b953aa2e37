"""An agent on Anthropic's Messages API. Needs `anthropic`, ANTHROPIC_API_KEY and TOOLKEEP_TOKEN.

python examples/anthropic_agent.py "Find the TODOs and deal with one"
"""

import os
import sys
import uuid

from anthropic import Anthropic

from toolkeep.client import Toolkeep

model, keep, session = Anthropic(), Toolkeep(), uuid.uuid4().hex
tools = keep.tools("main", format="anthropic", strict=True)
messages = [{"role": "user", "content": sys.argv[1]}]

for _ in range(30):
    name = os.environ.get("MODEL", "claude-sonnet-5-6")
    reply = model.messages.create(model=name, max_tokens=8000, messages=messages, tools=tools)
    cut_off = reply.stop_reason == "max_tokens"
    if reply.stop_reason not in ("tool_use", "max_tokens", "end_turn"):  # A refusal can come in the middle of a call.
        sys.exit(f"The model stopped: {reply.stop_reason}")
    ran = keep.run("main", reply.content, format="anthropic", session_id=session, turn_id=reply.id, cut_off=cut_off)
    messages += [{"role": "assistant", "content": reply.content}, *ran["messages"]]
    if ran["terminate"] or not ran["messages"]:
        break

print("".join(block.text for block in reply.content if block.type == "text"))

"""An agent on Chat Completions, which many local model servers speak too: set OPENAI_BASE_URL and MODEL.

Needs `openai`, OPENAI_API_KEY and TOOLKEEP_TOKEN.

python examples/openai_chat_agent.py "Find the TODOs and deal with one"
"""

import os
import sys
import uuid

from openai import OpenAI

from toolkeep.client import Toolkeep

model, keep, session = OpenAI(), Toolkeep(), uuid.uuid4().hex
tools = keep.tools("main", format="openai-chat")
messages = [{"role": "user", "content": sys.argv[1]}]

for _ in range(30):
    reply = model.chat.completions.create(model=os.environ.get("MODEL", "gpt-6-sol"), messages=messages, tools=tools)
    message, cut_off = reply.choices[0].message, reply.choices[0].finish_reason == "length"
    if reply.choices[0].finish_reason == "content_filter":  # It can come in the middle of a call.
        sys.exit("The model stopped: content_filter")
    ran = keep.run(
        "main", message.tool_calls, format="openai-chat", session_id=session, turn_id=reply.id, cut_off=cut_off
    )
    messages += [message, *ran["messages"]]
    if ran["terminate"] or not ran["messages"]:
        break

print(message.content or "")

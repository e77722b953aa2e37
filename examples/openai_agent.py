"""An agent on OpenAI's Responses API. Needs `openai`, OPENAI_API_KEY and TOOLKEEP_TOKEN.

python examples/openai_agent.py "Find the TODOs and deal with one"
"""

import os
import sys
import uuid

from openai import OpenAI

from toolkeep.client import Toolkeep

model, keep, session = OpenAI(), Toolkeep(), uuid.uuid4().hex
tools = keep.tools("main", format="openai-responses", strict=True)
conversation = [{"role": "user", "content": sys.argv[1]}]

for _ in range(30):
    reply = model.responses.create(model=os.environ.get("MODEL", "gpt-6-sol"), input=conversation, tools=tools)
    reason = reply.incomplete_details.reason if reply.incomplete_details else reply.status
    cut_off = reason == "max_output_tokens"
    if reason != "completed" and not cut_off:  # A content filter can stop it in the middle of a call.
        sys.exit(f"The model stopped: {reason}")
    ran = keep.run(
        "main", reply.output, format="openai-responses", session_id=session, turn_id=reply.id, cut_off=cut_off
    )
    conversation += [*reply.output, *ran["messages"]]
    if ran["terminate"] or not ran["messages"]:
        break

print(reply.output_text)

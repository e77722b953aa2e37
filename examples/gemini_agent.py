"""An agent on Google's Gemini API. Needs `google-genai`, GEMINI_API_KEY and TOOLKEEP_TOKEN.

python examples/gemini_agent.py "Find the TODOs and deal with one"
"""

import os
import sys
import uuid

from google import genai

from toolkeep.client import Toolkeep

model, keep, session = genai.Client(), Toolkeep(), uuid.uuid4().hex
config = {"tools": keep.tools("main", format="gemini")}
contents = [{"role": "user", "parts": [{"text": sys.argv[1]}]}]

for turn in range(30):
    name = os.environ.get("MODEL", "gemini-3.8-flash")
    reply = model.models.generate_content(model=name, contents=contents, config=config)
    if not reply.candidates:
        sys.exit(f"The model gave no reply: {reply.prompt_feedback}")
    content, reason = reply.candidates[0].content, reply.candidates[0].finish_reason
    if reason not in ("STOP", "MAX_TOKENS"):  # Such as a safety block, or a malformed call.
        sys.exit(f"The model stopped: {reason}")
    if not (content and content.parts):
        break
    cut_off = reason == "MAX_TOKENS"
    ran = keep.run("main", content.parts, format="gemini", session_id=session, turn_id=str(turn), cut_off=cut_off)
    contents += [content, *ran["messages"]]
    if ran["terminate"] or not ran["messages"]:
        break

print(reply.text or "")

"""HTTP servers on loopback that answer from a script."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.threaded import ServesOnAThread


class LoopbackServer(ServesOnAThread, ThreadingHTTPServer):
    """`answer(handler, body)` returns a status, headers and a body, or None to hang up."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        while self.headers.get("transfer-encoding") and (size := int(self.rfile.readline(), 16)):
            body += self.rfile.read(size + 2)[:-2]
        if self.headers.get("transfer-encoding"):
            self.rfile.readline()
        if answer := self.server.answer(self, body):
            status, headers, content = answer
            self.send_response(status)
            for name, value in ({"content-length": len(content)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = respond

    def log_message(self, *_):
        pass


class ScriptedModel(LoopbackServer):
    """Speaks each provider's API. It makes one turn's calls a request, and then says `FINAL`.

    `change` may alter each reply before it is sent.
    """

    FINAL = "All done."

    def __init__(self, turns, change=None):
        super().__init__()
        self.turns = turns
        self.change = change
        self.requests = []

    def environment(self):
        keys = dict.fromkeys(["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"], "dummy")
        urls = ["OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "GOOGLE_GEMINI_BASE_URL"]
        return keys | dict.fromkeys(urls, self.url) | {"LANGSMITH_TRACING": "false", "OTEL_SDK_DISABLED": "true"}

    def answer(self, handler, body):
        turn = len(self.requests)
        self.requests.append(json.loads(body))
        script = self.turns[turn] if turn < len(self.turns) else []
        calls = [(f"call_{turn}_{n}", name, arguments) for n, (name, arguments) in enumerate(script)]
        shapes = {"responses": _responses, "completions": _chat, "messages": _anthropic, "generateContent": _gemini}
        shape = next(shape for ending, shape in shapes.items() if handler.path.partition("?")[0].endswith(ending))
        reply = shape(f"reply_{turn}", calls, "Working on it." if calls else self.FINAL)
        if self.change:
            self.change(reply)
        return 200, {"content-type": "application/json"}, json.dumps(reply).encode()


def _responses(reply_id, calls, text):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    output = [{"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": content}]
    output += [
        {"type": "function_call", "call_id": call_id, "name": name, "arguments": json.dumps(arguments)}
        for call_id, name, arguments in calls
    ]
    return {"id": reply_id, "object": "response", "status": "completed", "output": output}


def _chat(reply_id, calls, text):
    tool_calls = [
        {"id": call_id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        for call_id, name, arguments in calls
    ]
    message = {"role": "assistant", "content": text} | ({"tool_calls": tool_calls} if calls else {})
    return {
        "id": reply_id,
        "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}],
    }


def _anthropic(reply_id, calls, text):
    uses = [{"type": "tool_use", "id": call_id, "name": name, "input": arguments} for call_id, name, arguments in calls]
    return {
        "id": reply_id,
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [{"type": "text", "text": text}, *uses],
        "stop_reason": "tool_use" if calls else "end_turn",
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }


def _gemini(_reply_id, calls, text):
    parts = [{"text": text}, *({"functionCall": {"name": name, "args": arguments}} for _, name, arguments in calls)]
    return {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]}

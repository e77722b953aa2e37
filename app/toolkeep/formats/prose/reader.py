"""Walks through a reply once, from one opening to the next.

Each opening is read to its own end before the next is looked for, so nothing inside a thought, a code block or a
call's argument is taken for a call. Where that end is in doubt, the calls in doubt fail with an error.
"""

import dataclasses
import re
from collections.abc import Sequence

from msgspec.structs import replace

from toolkeep.core.calls import Call
from toolkeep.core.errors import ToolError
from toolkeep.core.json_values import well_formed
from toolkeep.formats.prose import headed, json_calls, markup, python_calls, thinking
from toolkeep.formats.prose.code_blocks import CodeBlocks
from toolkeep.formats.prose.elements import ends_a_value
from toolkeep.formats.prose.spans import Span, broken, past
from toolkeep.toolkit.definitions import ToolDefinition

_PYTHON_LIST = r"\[\s*+[A-Za-z_][\w.-]{0,200}+\("
_CALL_OPENING = f"{markup.OPENING}|{headed.HARMONY_OPENING}"
_AT_LINE_START = {
    "fence": r"(?:```++|~~~++)(?=[^`\n]*+\n)",
    "quote": r">|<tool_response>",
    "bare": r'(?=(?:\[\s*+)?\{\s*+")',
    "python": f"(?={_PYTHON_LIST})",
    "tool_name": r'[\w.-]{1,200}+(?=\{"|\(\w++=|\[ARGS\])',
}
_ANYWHERE = {
    "thought": thinking.START,
    "thought_end": thinking.END,
    "message_end": r"<\|end\|>(?=\s*+<\|start\|>)",
    "harmony": rf"{headed.HARMONY_OPENING}|to=functions\.",
    "markup": markup.OPENING,
    "code": r"(?<![`\w])(?:`[^`\n]++`|``(?:[^`\n]|`(?!`))++``)(?!`)",
    "fence_in_sentence": r"(?:(?<=[-*.:)] )|(?<=:))```++(?=\w*+[ \r]*+\n)",
    "long_code": rf"(?<![`\w])`{{1,3}}+(?={_CALL_OPENING})",
    "json_in_sentence": r'\{(?=\s*+"[\w-]{1,200}+"\s*+:)',
    "python_in_sentence": f"(?={_PYTHON_LIST})",
}


def _any_of(patterns: dict[str, str]) -> str:
    return "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in patterns.items())


# The lookahead holds each opening's first characters. It makes plain prose several times faster to pass over.
_OPENING = re.compile(
    rf"^[ \t]*+(?:{_any_of(_AT_LINE_START)})|(?=[<\[{{`◁]|Here|assistant|to=)(?:{_any_of(_ANYWHERE)})", re.MULTILINE
)
_LINE_OPENING = re.compile(rf"[ \t]*+(?:{_any_of(_AT_LINE_START)})")
_BEFORE_AN_ANSWER = {"thought", "thought_end", "harmony"}  # The answer's first line starts right after these.
_MARKUP = re.compile(_CALL_OPENING)
_QUOTE_ENDS = {">": "\n", "<tool_response>": "</tool_response>"}
_LINE_END = re.compile(r"[ \t\r]*+(?:\n|\Z|<(?:[|/]|\Z))")
_REPLY_END = re.compile(r"\s*+(?:\Z|<\|eo)")
_AFTER_QUOTE = re.compile(r"""(?<=[\s=:(]["'])""")
_KEYWORD = re.compile(r"\s*+\w++=")

_AFTER_BROKEN = "it may be part of the unreadable call before it"
_QUOTED = "it starts right after an opening quotation mark"
_IN_QUOTE = "it is in a block quote, in backticks or in a tool's response"
_MAYBE_THOUGHT = "it may be part of your thinking, which ends inside an unfinished call or code block"
_MAYBE_ARGUMENT = "an argument in this reply holds the tags that end a call, so its end is unclear"


def find_calls(reply: str, most: int, tools: Sequence[ToolDefinition] = ()) -> tuple[list[Call], str]:
    """The calls, of which it keeps one more than `most`, and the text around them."""
    return _Reader(reply, most, tools).read()


class _Reader:
    def __init__(self, reply: str, most: int, tools: Sequence[ToolDefinition]) -> None:
        self._reply = reply
        self._most = most
        self._schemas = {tool.name: tool.parameters for tool in tools}
        self._is_harmony = False
        self._blocks = CodeBlocks(reply)
        self._start_over()

    def _start_over(self) -> None:
        self._calls: list[Call] = []
        self._prose: list[str] = []
        self._prose_start = 0
        self._follows_broken = False
        self._quote_end = 0

    def read(self) -> tuple[list[Call], str]:
        opening = _OPENING.search(self._reply)
        while opening:
            span = self._span(opening)
            if span.calls and len(self._calls) <= self._most:
                self._take(opening.start(), span)
            position = max(span.end, opening.start() + 1)
            first_line = _LINE_OPENING.match(self._reply, position) if opening.lastgroup in _BEFORE_AN_ANSWER else None
            opening = first_line or _OPENING.search(self._reply, position)
        self._keep_prose(len(self._reply))
        return self._calls[: self._most + 1], well_formed("\n".join(filter(None, self._prose)))

    def _take(self, start: int, span: Span) -> None:
        self._keep_prose(start)
        if span.is_broken or any(call.refusal for call in span.calls):
            self._doubt_if_thought_ends(start, span.end)
        doubt = self._doubt(start)
        self._calls += [_withheld(call, doubt) for call in span.calls] if doubt else span.calls
        self._follows_broken |= span.is_broken
        self._prose_start = span.end

    def _doubt(self, start: int) -> str:
        """Why the call that starts here must not run, if it must not."""
        if self._follows_broken:
            return _AFTER_BROKEN
        if start < self._quote_end:
            return _IN_QUOTE
        return _QUOTED if _AFTER_QUOTE.match(self._reply, start) else ""

    def _keep_prose(self, end: int) -> None:
        prose = self._reply[self._prose_start : end]
        if self._calls and not self._follows_broken and ends_a_value(prose):
            self._calls = [_withheld(call, _MAYBE_ARGUMENT) for call in self._calls]
            self._follows_broken = True
        self._prose.append(prose.strip())

    def _doubt_if_thought_ends(self, start: int, end: int) -> None:
        if self._calls and not self._calls[-1].refusal and thinking.lone_end(self._reply, start, end) is not None:
            self._calls = [_withheld(call, _MAYBE_THOUGHT) for call in self._calls]

    def _span(self, opening: re.Match[str]) -> Span:
        reply, kind = self._reply, opening.lastgroup or ""
        start, end = opening.span(kind)
        match kind:
            case "thought":
                return Span(past(reply, thinking.end_mark(opening[kind]), end))
            case "thought_end" | "message_end":
                if kind == "thought_end" or not self._is_harmony:
                    self._start_over()  # The prompt opened the thought, so everything so far was only considered.
                self._quote_end = 0
                return Span(end)
            case "quote" | "long_code":
                # The reading goes on inside it, so that a real call after an unclosed quote gets an error.
                if start >= self._quote_end:
                    self._quote_end = past(reply, _QUOTE_ENDS.get(opening[kind], opening[kind]), end)
                return Span(end)
            case "harmony":
                self._is_harmony = True
                return headed.read_harmony(reply, start)
            case "markup":
                return markup.read_markup(reply, start, end, self._schemas)
            case "code":
                self._doubt_if_thought_ends(start + 2, end)  # A mark that is quoted starts right after the backtick.
                return Span(end)
        is_fence = kind in ("fence", "fence_in_sentence")
        span = self._fenced(opening[kind], end) if is_fence else self._unmarked(kind, start, end)
        if not span.calls:
            self._doubt_if_thought_ends(start, span.end)
        return markup.with_trailer(reply, span)

    def _unmarked(self, kind: str, start: int, end: int) -> Span:
        match kind:
            case "bare":
                return json_calls.read_bare(self._reply, start, self._schemas)
            case "json_in_sentence":
                return self._json_in_sentence(start)
            case "tool_name":
                if (name := self._reply[start:end]) not in self._schemas:
                    return Span(start)
                span = python_calls.read_python(self._reply, start) or Span(json_calls.scan(self._reply, end).end)
                return broken(self._reply, start, span.end, "it lacks the markup around a call", name)
        return self._python(start, starts_line=kind == "python")

    def _json_in_sentence(self, start: int) -> Span:
        """It is passed over with its strings, since it may be the arguments of a call in an unknown form."""
        found = json_calls.scan(self._reply, start)
        if not found.is_closed and _MARKUP.search(self._reply, start, found.end):
            return broken(self._reply, start, found.end, "it is inside a JSON string that is not closed")
        return Span(found.end)

    def _python(self, start: int, *, starts_line: bool) -> Span:
        """Ordinary text has brackets too, so the list must name a tool or start its line with a named argument."""
        reply = self._reply
        head = python_calls.HEAD.match(reply, start)
        is_call = head and (head["name"] in self._schemas or (starts_line and _KEYWORD.match(reply, head.end())))
        if not is_call or (span := python_calls.read_python(reply, start)) is None:
            return Span(start)
        if span.is_broken or (starts_line and _LINE_END.match(reply, span.end)):
            return span
        if _REPLY_END.match(reply, span.end):
            return broken(reply, start, span.end, "it is not on a line of its own", span.calls[0].name)
        return Span(span.end)

    def _fenced(self, fence: str, fence_end: int) -> Span:
        """A code block holds calls only if it holds nothing else, or opens with `<tool_call>`."""
        reply = self._reply
        start = past(reply, "\n", fence_end)
        objects, end = json_calls.objects_at(reply, start)
        position = json_calls.next_object(reply, end)
        calls = [call for found in objects if (call := json_calls.unmarked_call(found, self._schemas))]
        if calls and len(calls) == len(objects):
            if position == len(reply) or reply.startswith(fence, position):
                return Span(past(reply, fence, position), calls, is_broken=not objects[-1].is_closed)
            if not objects[-1].is_closed or json_calls.ended_early(reply, end):
                return broken(reply, start, end, json_calls.STRAY_QUOTE, calls[-1].name)
        calls = []
        while not objects and reply.startswith("<tool_call>", position):
            span = markup.read_markup(reply, position, position + len("<tool_call>"), self._schemas)
            calls += span.calls
            if span.is_broken:
                return dataclasses.replace(span, calls=calls)
            position = json_calls.next_object(reply, span.end)
        if calls:
            return Span(position + len(fence) * reply.startswith(fence, position), calls)
        return Span(self._blocks.end(fence, end))


def _withheld(call: Call, why: str) -> Call:
    message = f"This call did not run: {why}. If you meant it, send it again, as JSON in <tool_call> tags."
    return call if call.refusal else replace(call, refusal=ToolError("invalid_arguments", message))

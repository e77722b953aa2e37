"""Finds where a fenced code block ends."""

import re

from toolkeep.formats.prose import headed, markup, thinking

# Many templates put a call or a closing token right after the text, with no line break.
_FENCE_LINE = re.compile(
    r"^[ \t]*+(?P<fence>```++|~~~++)"
    rf"(?:(?P<language>\w++)[ \t\r]*+$|[ \t\r]*+(?=$|<\|end\|>|{markup.OPENING}|{thinking.END})"
    rf"|(?P<in_call>{headed.CALL_END}))",
    re.MULTILINE,
)


class CodeBlocks:
    """A search that fails has read the whole reply, so each kind of search may fail only once."""

    def __init__(self, reply: str) -> None:
        self._reply = reply
        self._may_nest = True
        self._may_end_with_thought = True

    def end(self, fence: str, start: int) -> int:
        """A block that is never closed ends with the thought that it is in, or else with the reply."""
        if self._may_nest and (end := self._closing(fence, start)) is not None:
            return end
        self._may_nest = False
        if (end := self._closing(fence, start)) is not None:
            return end
        if self._may_end_with_thought:
            self._may_end_with_thought = False
            if (end := thinking.lone_end(self._reply, start, len(self._reply))) is not None:
                return end
        return len(self._reply)

    def _closing(self, fence: str, start: int) -> int | None:
        """Models nest blocks without a longer outer fence, so a fence with a language opens an inner block."""
        depth = 1
        for line in _FENCE_LINE.finditer(self._reply, start):
            # DeepSeek V3 fences its arguments. The end of those never closes the block that quotes the call.
            if line["fence"].startswith(fence) and (depth > 1 or not line["in_call"]):
                depth += self._may_nest if line["language"] else -1
                if depth == 0:
                    return line.end()
        return None

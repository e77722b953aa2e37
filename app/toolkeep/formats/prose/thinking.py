"""The marks that models put around their thinking."""

import re

_WORD = r"(?:\w{1,20}:)?(?i:think|thinking|thought|thoughts|reasoning|scratch_?pad|inner_monologue)(?::\w{1,20})?"
_PAIRS = {
    "[THINK]": "[/THINK]",  # Mistral
    "<|channel>thought": "<channel|>",  # Gemma
    "◁think▷": "◁/think▷",  # Kimi VL
    "<|open|>think<|sep|>": "<|close|>think<|sep|>",  # Kimi K3
    "<|START_THINKING|>": "<|END_THINKING|>",  # Cohere
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|inner_prefix|>": "<|inner_suffix|>",
    "Here is my thought process:": "Here is my response:",
    "Here are my reasoning steps:": "[BEGIN FINAL RESPONSE]",
}
_HARMONY_WITHOUT_TOKENS = r"assistant(?=final|commentary)"  # What is left when a server strips the special tokens.

START = "|".join([f"<{_WORD}>", *map(re.escape, _PAIRS)])
END = "|".join([f"</{_WORD}>", *map(re.escape, _PAIRS.values()), _HARMONY_WITHOUT_TOKENS])
_EITHER = re.compile(f"{START}|(?P<end>{END})")


def end_mark(start_mark: str) -> str:
    return _PAIRS.get(start_mark) or f"</{start_mark[1:]}"


def lone_end(reply: str, start: int, end: int) -> int | None:
    """Where the stretch closes a thought that it did not open."""
    mark = _EITHER.search(reply, start, end)
    return mark.start() if mark and mark["end"] else None

"""Changes whole lines, keeping the file's line endings and whether it ends in one."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate

from toolkeep.text.editing import Located, encoded_size, replace
from toolkeep.text.encoding import Encoding


@dataclass(frozen=True, slots=True)
class Splice:
    """Lines `[start, stop)`, counted from 0, give way to `lines`."""

    start: int
    stop: int
    lines: list[str]


def split_lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def splice_lines(text: str, encoding: Encoding, plan: Callable[[list[str]], list[Splice]]) -> str:
    unterminated = text != "" and not text.endswith("\n")
    if unterminated:
        last_lf = text.rfind("\n")
        text += "\r\n" if text.endswith("\r") or (last_lf > 0 and text[last_lf - 1] == "\r") else "\n"
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    edits = []
    for splice in plan(split_lines(text)):
        new = "".join(f"{line}\n" for line in splice.lines)
        encoded_size(new, encoding)
        edits.append(Located([(starts[splice.start], starts[splice.stop])], new, loose=False, growth=0))
    changed = replace(text, edits)
    return changed.removesuffix("\n").removesuffix("\r") if unterminated else changed


def appended(text: str, encoding: Encoding, more: str) -> str:
    encoded_size(more, encoding)
    return replace(text, [Located([(len(text), len(text))], more, loose=False, growth=0)])

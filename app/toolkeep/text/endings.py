"""Line endings. Tools show them all as LF, and edits give new lines the ending that the file uses."""

import re
from collections.abc import Iterable, Iterator

_LF_OR_CRLF = re.compile(r"\r?\n")
_ANY_ENDING = re.compile(r"\r\n?|\n")


def cr_ends_lines(folded: str | bytes) -> bool:
    """Whether a CR alone ends a line in this text, whose CRLFs have already become LFs.

    It does where most lines end that way, as on an old Mac. Elsewhere it is a stray character, and lines are
    numbered as git and grep number them.
    """
    if isinstance(folded, bytes):
        return b"\r" in folded and folded.count(b"\r") > folded.count(b"\n")
    return "\r" in folded and folded.count("\r") > folded.count("\n")


def unfold(text: str, positions: Iterable[int]) -> Iterator[int]:
    """Turns ascending positions that count a CRLF as one character into positions in `text`."""
    here = passed = 0
    for position in positions:
        while passed < position:
            stop = here + position - passed
            stop += text.startswith("\r\n", stop - 1)
            passed += stop - here - text.count("\r\n", here, stop)
            here = stop
        yield here


class LineEndings:
    """Gives new lines the ending in use where they go. Spans must be asked for in order."""

    def __init__(self, text: str, *, cr: bool) -> None:
        self._text = text
        self._cr = cr
        self._pattern = _ANY_ENDING if cr else _LF_OR_CRLF
        self._next_at, self._next = -1, "\n"

    def adapt(self, new: str, start: int, end: int) -> str:
        """`new`, ready to replace `text[start:end]`. A CRLF that it spells out stays, except in a file of CRs."""
        if "\n" not in new:
            return new
        replaced: list[str] = self._pattern.findall(self._text, start, end)
        further = replaced[-1] if replaced else self._ending_from(end)
        in_turn = iter(replaced)

        def ending(match: re.Match[str]) -> str:
            local = next(in_turn, further)
            return local if self._cr or match.group() == "\n" else match.group()

        return self._pattern.sub(ending, new)

    def _ending_from(self, position: int) -> str:
        """The next ending or, if there is none, the text's last."""
        if self._next_at < position:
            found = self._pattern.search(self._text, position)
            self._next_at, self._next = (found.start(), found.group()) if found else (len(self._text), self._last())
        return self._next

    def _last(self) -> str:
        lf = self._text.rfind("\n")
        if self._cr and self._text.rfind("\r") > lf:
            return "\r"
        return "\r\n" if lf > 0 and self._text[lf - 1] == "\r" else "\n"

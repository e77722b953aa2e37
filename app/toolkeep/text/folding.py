"""A view of a text that overlooks some differences, and can map a match back to the original."""

import re
from bisect import bisect_left, bisect_right

_TRAILING_SPACE = re.compile(r"(?<![ \t])[ \t]++(?=\n|\Z)")

_LOOK_ALIKES = {
    " ": "\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000",
    "'": "\u2018\u2019\u201a\u201b",
    '"': "\u201c\u201d\u201e\u201f",
    "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2212",
}
_PLAIN = {ord(odd): plain for plain, odds in _LOOK_ALIKES.items() for odd in odds}


class Folded:
    """A text with the matches of `dropped` taken out."""

    def __init__(self, original: str, dropped: re.Pattern[str]) -> None:
        self.text = dropped.sub("", original)
        self._cuts: list[int] = []
        self._dropped_before = [0]
        for match in dropped.finditer(original):
            self._cuts.append(match.start() - self._dropped_before[-1])
            self._dropped_before.append(self._dropped_before[-1] + len(match.group()))

    def before(self, position: int) -> int:
        """The place in the original, ahead of anything dropped at `position`."""
        return position + self._dropped_before[bisect_left(self._cuts, position)]

    def after(self, position: int) -> int:
        """The place in the original, past anything dropped at `position`."""
        return position + self._dropped_before[bisect_right(self._cuts, position)]


def plain_characters(text: str) -> str:
    """Odd spaces, quotes and dashes as their ASCII twins. The length stays the same."""
    return text.translate(_PLAIN)


def fold_loosely(text: str) -> Folded:
    return Folded(plain_characters(text), _TRAILING_SPACE)

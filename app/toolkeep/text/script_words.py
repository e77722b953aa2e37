"""The words of a script or a patch, any of which may be a path. Nothing is run or expanded, so this is a guess."""

import posixpath
import re
from collections.abc import Iterator

_WORD = re.compile(r"""(?<=")[^"\n]+(?=")|(?<=')[^'\n]+(?=')|[^\s"'<>|;&()=,]+""")
_CD = re.compile(r"""\bcd[ \t]+["']?((?<=")[^"\n]+|(?<=')[^'\n]+|[^\s"';&|)]+)""")
_LONGEST_FOLDER = 1024


def script_words(script: str) -> Iterator[str]:
    """As they stand and, after a `cd`, within that folder too."""
    yield from _WORD.findall(script)
    pieces, nested = _CD.split(script), ""
    for folder, rest in zip(pieces[1::2], pieces[2::2], strict=True):
        nested = posixpath.normpath(posixpath.join(nested, folder))[:_LONGEST_FOLDER]
        # An earlier `cd` may have ended with its subshell.
        for start in {nested, folder[:_LONGEST_FOLDER]}:
            yield from (posixpath.join(start, word) for word in _WORD.findall(rest))

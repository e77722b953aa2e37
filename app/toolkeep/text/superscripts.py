"""Keeps a superscript's digits apart from a number before them, so that 10⁶ does not read 106.

A parser marks each piece of raised text on its own. What comes before it is known only once the pieces are joined.
"""

import re

_MARK = "\ufdd0"  # Unicode keeps it for a program's own use.
_MARKABLE = re.compile(rf"{_MARK}?([0-9+\u2212\u2013.,-])")
_AFTER_A_DIGIT = re.compile(rf"(?<=\d)(?<!{_MARK}\d)(?:{_MARK}[^0-9])?{_MARK}[0-9](?:(?:{_MARK}[^0-9])?{_MARK}[0-9])*")
_SUPERSCRIPTS = str.maketrans("0123456789+-\u2212\u2013", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")


def marked(raised: str) -> str:
    return _MARKABLE.sub(rf"{_MARK}\1", raised)


def settled(text: str) -> str:
    """Without marks. Raised text that follows no digit stays as people type it, as in m2."""
    if _MARK not in text:
        return text
    return _AFTER_A_DIGIT.sub(lambda found: found[0].translate(_SUPERSCRIPTS), text).replace(_MARK, "")

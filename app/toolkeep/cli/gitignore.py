"""Reads `.gitignore` rules.

A rule matches an entry itself, and never what lies under it. pathspec's rules match both, which lets in files that
git keeps out once a folder is negated.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_TRAILING_SPACES = re.compile(r"((?:\\.|[^\\])*?) *")
_TOKEN = re.compile(r"\\.|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\*+|.")
_SET_MEMBER = re.compile(r"\[:(\w+):\]|\\?(.)(?:-\\?(.))?")
_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": r" \t",
    "digit": "0-9",
    "lower": "a-z",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}


@dataclass(frozen=True, slots=True)
class Rule:
    pattern: re.Pattern[str]
    negated: bool
    folders_only: bool

    def matches(self, relative: str, is_folder: bool) -> bool:
        return (is_folder or not self.folders_only) and self.pattern.fullmatch(relative) is not None


def parse_rules(text: str) -> Iterator[Rule]:
    """Like git, it passes over a line that it cannot read."""
    for raw in text.split("\n"):
        line = _TRAILING_SPACES.fullmatch(raw)
        if line is None or not line[1] or raw.startswith("#"):
            continue
        glob = line[1].removeprefix("!").removesuffix("/")
        *folders, name = glob.removeprefix("/").split("/")
        parts = ["" if "/" in glob else "(?:.*/)?"]
        parts += ("(?:.*/)?" if folder == "**" else f"{_segment(folder)}/" for folder in folders)
        parts.append(".+" if name == "**" else _segment(name))
        yield Rule(re.compile("".join(parts), re.DOTALL), raw.startswith("!"), line[1].endswith("/"))


def _segment(glob: str) -> str:
    return "".join(map(_token, _TOKEN.findall(glob)))


def _token(token: str) -> str:
    if token[0] == "*":
        return "[^/]*"
    if token[0] != "[":
        return "[^/]" if token == "?" else re.escape(token[-1])
    negated = token[1:2] in ("!", "^")
    members = "".join(
        _CLASSES.get(name, "") if name else re.escape(low) + (f"-{re.escape(high)}" if high > low else "")
        for name, low, high in _SET_MEMBER.findall(token[1 + negated : -1])
    )
    return f"(?!/)[{'^' * negated}{members}]" if members else "(?!)"

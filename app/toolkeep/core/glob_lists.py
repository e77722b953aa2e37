"""Finds the globs in text that was written as a list, or with stray spaces or quotes."""

import re
from itertools import groupby

from toolkeep.core.globs import tokens_of

_SEPARATORS = frozenset(",;|\n\r\t")
_JSON_LIST = re.compile(r"""\[\s*(["'].*["'])\s*\]""", re.DOTALL)
_QUOTED = re.compile(r"""(["'])(.*)\1""", re.DOTALL)
_REGEX_CHOICE = re.compile(r"(?<!\\)[@+]?\(([\w.*-]+(?:\|[\w.*-]+)+)\)")
_LONE_EXTENSION = re.compile(r"(?<=\*\.)\{(\w+)\}$")
_ONE_PAIR_OF_BRACES = re.compile(r"([^{}\\]*+)\{([^{}\\]*+)\}([^{}]*+)")
_EXTENSION_GLOB = re.compile(r"!?(?:\S*/)?\*\.\S+")
_WHOLE_GLOB = re.compile(r"!?(?:\.\w|/\w|\*\.|\*\*/)\S*|\S+/\**")


def globs_in(text: str) -> list[str]:
    """`["*.pem", "*.{key,crt}"]` for `*.pem, *.{key, crt}`. A well-formed glob comes back alone and unchanged."""
    if listed := _JSON_LIST.fullmatch(text.strip()):
        text = listed[1]
    text = _REGEX_CHOICE.sub(lambda choice: "{" + choice[1].replace("|", ",") + "}", text)
    globs = []
    for is_separator, run in groupby(tokens_of(text), lambda each: each[0] in _SEPARATORS and not each[1]):
        if not is_separator:
            item = _without_stray_spaces(list(run))
            globs += _split_at_spaces(quoted[2] if (quoted := _QUOTED.fullmatch(item)) else item)
    return [_LONE_EXTENSION.sub(r"\1", each) for glob in globs for each in _split_at_braces(glob) if each]


def _without_stray_spaces(tokens: list[tuple[str, bool]]) -> str:
    """Drops the spaces around the glob, and around each alternative in braces."""
    runs = [list(run) for _, run in groupby(tokens, lambda each: each[0].isspace())]
    kept = []
    for index, run in enumerate(runs):
        token, in_braces = run[0]
        is_stray = token.isspace() and (
            index in (0, len(runs) - 1)
            or (in_braces and (runs[index - 1][-1][0] in ("{", ",") or runs[index + 1][0][0] in (",", "}")))
        )
        if not is_stray:
            kept += [token for token, _ in run]
    return "".join(kept)


def _split_at_spaces(item: str) -> list[str]:
    """`*.pem id_rsa` and `.env secrets/` are lists. `My Documents/` and `Report *.pdf` are not."""
    runs = groupby(tokens_of(item), lambda each: each == (" ", False))
    words = ["".join(token for token, _ in run) for is_space, run in runs if not is_space]
    is_list = len(words) > 1 and (_EXTENSION_GLOB.fullmatch(words[0]) or all(map(_WHOLE_GLOB.fullmatch, words)))
    return words if is_list else [item]


def _split_at_braces(glob: str) -> list[str]:
    """`{/a,b/}` is a list too: a slash at either end of a glob has a meaning that it lacks inside braces."""
    if not (parts := _ONE_PAIR_OF_BRACES.fullmatch(glob)) or "," not in parts[2]:
        return [glob]
    head, choices, tail = parts[1], parts[2].split(","), parts[3]
    if any((not head and each.startswith(("/", "./"))) or (not tail and each.endswith("/")) for each in choices):
        return [head + each + tail for each in choices]
    return [glob]

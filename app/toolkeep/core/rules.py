"""A policy's path rules: what they cover, and which spellings are mistakes.

A rule protects files, so one that can be read in two ways covers both.
"""

import json
import re
from collections.abc import Iterator
from functools import lru_cache

from toolkeep.core import globs
from toolkeep.core.glob_lists import globs_in
from toolkeep.core.paths import MOUNT, is_folder_name, segments_of

SUBJECT = "${subject}"

_LIKE_SUBJECT = re.compile(r"\$?\{+\s*subject\s*\}+|\$subject\b|\$\{(?:sub|user\w*)\}", re.IGNORECASE)
_WINDOWS_SEPARATOR = re.compile(r"(?<=[\w*])\\(?=\*)")
_EXCEPTION = re.compile(r"(?:^|[/{,])!|(?<!\\)!\(")
_REGEX_ANCHOR = re.compile(r"^\^|[^\\]\$\Z")


@lru_cache(maxsize=512)
def covering(rules: tuple[str, ...]) -> globs.PathTest:
    """Whether any of the rules covers a path, in any letter case. A rule on a folder covers all that is in it."""
    return globs.with_contents(dict.fromkeys(glob for rule in rules for glob in _readings(rule)), ignore_case=True)


def subject_glob(subject: str | None) -> str | None:
    """What stands for `${subject}` in a rule. None if there is no subject, or if it cannot be one folder's name."""
    return globs.escaped(subject) if subject and is_folder_name(subject) else None


@lru_cache(maxsize=512)  # A host sends the same rules with each token.
def mistake_in(rule: str) -> str | None:
    """Why a rule may not be saved, and what to write in its place. Such a rule still loads if it is stored."""
    if other := _LIKE_SUBJECT.search(rule.replace(SUBJECT, "/")):
        return f"has {other[0]}, which would be one name for everyone. Write {SUBJECT}"
    meant = globs_in(rule)
    if any(map(_EXCEPTION.search, meant)):
        return (
            "makes an exception with !, which rules cannot do. Name only the paths that it is for. "
            r"For a name that starts with !, write \!"
        )
    if _REGEX_ANCHOR.search(rule):
        return r"is a regular expression, and a rule is a glob, such as *.pem. Put \ before a name's own ^ or $"
    if not meant:
        return "names no path"
    spelling = [glob.removeprefix("~/") or "/" for glob in meant]
    if spelling in ([rule], [rule.strip()]):  # Spaces around a rule do no harm: both readings are covered.
        return None
    advice = f"Write {json.dumps(spelling, ensure_ascii=False)[1:-1]}"
    if len(spelling) > 1:
        return f"is a list, and a rule is one glob. {advice} as separate rules, or put \\ before a name's own separator"
    if spelling != meant:
        return f"starts with ~, and there is no home folder. {advice}, or start with ./~ if the name really is ~"
    return f"would match its spaces and punctuation as part of a name. {advice}, or put \\ before those that are"


def _readings(rule: str) -> Iterator[str]:
    # A piece of a list that is only `.` or `/` is not taken for the root.
    for glob in (rule, *(each for each in globs_in(rule) if each.strip("./"))):
        yield glob
        yield _WINDOWS_SEPARATOR.sub("/", glob)
        if segments_of(glob) != segments_of(f"./{glob}"):  # `/workspace` is the root, or a folder of that name.
            yield f"/{MOUNT}{glob}"

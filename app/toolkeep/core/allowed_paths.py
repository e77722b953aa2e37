"""What `allow_paths` lets through.

These rules give access, so unlike those in `rules.py` each has one reading: from the root, in its own letter case.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from itertools import takewhile

from toolkeep.core import globs
from toolkeep.core.paths import segments_of

_OUTER_SPACES = re.compile(r"^\s+|(?<![\\\s])\s+\Z")


class AllowedPaths:
    """A path must pass every list."""

    def __init__(self, lists: Iterable[Sequence[str]]) -> None:
        self._lists = [_List(rules) for rules in lists]
        self.places = reduce(_in_both, (each.places for each in self._lists))
        """All that is allowed lies at or under one of these. Each ends in a slash, or is empty for the root."""

    def allows(self, path: str) -> bool:
        return all(each.allows(path) for each in self._lists)

    def reaches(self, folder: str) -> bool:
        """Whether something in the folder could be allowed."""
        return bool(self.places_in(folder))

    def places_in(self, folder: str) -> tuple[str, ...]:
        return _in_both(self.places, (f"{folder}/" if folder else "",))


class _List:
    """A rule's plain start is compared as text. So `users/NAME/**` needs no pattern compiled for each person."""

    def __init__(self, rules: Sequence[str]) -> None:
        starts = []
        self._files: set[str] = set()
        self._folders: tuple[str, ...] = ()
        self._tests: list[globs.PathTest] = []
        for rule in rules:
            rule = _OUTER_SPACES.sub("", rule)
            start, rest = _split(rule)
            starts.append(f"{start}/" if start else "")
            if rest not in ("", "*", "**"):
                self._tests.append(globs.inside(start, _from_the_root(rest)))
                continue
            self._folders += (starts[-1],)
            if not (rest or rule.endswith("/")):
                self._files.add(start)
        self.places = _outermost(starts)

    def allows(self, path: str) -> bool:
        return path.startswith(self._folders) or path in self._files or any(test(path) for test in self._tests)


def _split(rule: str) -> tuple[str, str]:
    """The names with which a rule starts that hold no wildcard, as a path, and the glob that follows them."""
    names = segments_of(rule)
    plain = list(takewhile(bool, map(globs.as_plain_text, names)))
    return "/".join(plain), "/".join(names[len(plain) :])


@lru_cache(maxsize=512)
def _from_the_root(glob: str) -> globs.PathTest:
    return globs.with_contents([f"./{glob}"])


def _in_both(ours: tuple[str, ...], theirs: tuple[str, ...]) -> tuple[str, ...]:
    inside_theirs = [each for each in ours if each.startswith(theirs)]
    return _outermost([*inside_theirs, *(each for each in theirs if each.startswith(ours))])


def _outermost(places: Iterable[str]) -> tuple[str, ...]:
    kept: list[str] = []
    for place in sorted(places):
        if not (kept and place.startswith(kept[-1])):
            kept.append(place)
    return tuple(kept)

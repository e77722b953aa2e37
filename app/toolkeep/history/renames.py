"""Finds the files that have another name in one state than in another."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

from toolkeep.store.database import Row
from toolkeep.vfs.past import has_expired
from toolkeep.vfs.snapshot import Files


def renames(before: Files, after: Files, steps: Iterable[Row]) -> dict[str, str]:
    """The new path for each old one. A rename leads from a name that is gone to one that is new.

    `steps` are the versions that led to `after`. Without a recorded move, a file's content must be unchanged.
    """
    gone = {path: entry for path, entry in before.items() if entry and not after[path]}
    new = {path: entry for path, entry in after.items() if entry and not before[path]}
    found = {}
    # Several files may have had one name in turn. The first to leave it is the one that `before` has there.
    for _, source, path in sorted((*left, path) for path, names in _former_names(steps).items() for left in names):
        if source in gone and path in new:
            found[source] = path
            del gone[source], new[path]
    alike: dict[bytes, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, entries in enumerate((gone, new)):
        for path, entry in entries.items():
            if entry.size and not has_expired(entry):
                alike[entry.sha256][side].append(path)
    return found | {old[0]: now[0] for old, now in alike.values() if len(old) == len(now) == 1}


def _former_names(steps: Iterable[Row]) -> dict[str, list[tuple[int, str]]]:
    """Of each file that was moved, each with the change set in which the file left it."""
    names: dict[str, list[tuple[int, str]]] = {}
    for number, versions in groupby(steps, itemgetter("change_number")):
        moved, deleted = {}, []
        for path, source, op, *_ in versions:
            if source:
                moved[path] = names.pop(source, [])
                moved[path].append((number, source))
            elif op == "delete":
                deleted.append(path)
        for path in deleted:
            names.pop(path, None)
        names |= moved
    return names

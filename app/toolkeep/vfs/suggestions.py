"""The error for a missing file, with the paths that a model may have meant."""

from bisect import bisect_left
from collections.abc import Sequence

from rapidfuzz import fuzz, process

from toolkeep.core.errors import ToolError, quote
from toolkeep.core.offload import offload
from toolkeep.core.paths import base_name
from toolkeep.vfs.changes import BYTES_PER_PATH, FileEntry
from toolkeep.vfs.trees import Tree

_MOST = 3
_LIKENESS = 75


async def not_found(tree: Tree, path: str, what: str) -> ToolError:
    entries = await tree.entries("", "", None)
    hint = await offload(len(entries) * BYTES_PER_PATH, _hint, path, entries)
    return ToolError("file_not_found", f"There is no {what} {quote(path)}.{hint}")


def _hint(wanted: str, entries: Sequence[FileEntry]) -> str:
    paths = [entry.path for entry in entries]
    inside = bisect_left(paths, f"{wanted}/")
    if inside < len(paths) and paths[inside].startswith(f"{wanted}/"):
        return " That is a folder: name a file in it."
    similar = similar_paths(wanted, paths)
    return f" Similar paths: {', '.join(similar)}" if similar else ""


def similar_paths(wanted: str, paths: Sequence[str]) -> list[str]:
    """Files of the same name in other folders, then near spellings."""
    wanted = wanted.casefold()
    folded = [path.casefold() for path in paths]
    name = base_name(wanted)
    namesakes = {index: path for index, path in enumerate(folded) if base_name(path) == name}
    same_name = process.extract(wanted, namesakes, scorer=fuzz.ratio, limit=_MOST)
    near = process.extract(wanted, folded, scorer=fuzz.ratio, score_cutoff=_LIKENESS, limit=_MOST)
    return list(dict.fromkeys(paths[index] for _, _, index in [*same_name, *near]))[:_MOST]

"""Paths that a model may have meant."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process

from toolkeep.core.paths import base_name

_MOST = 3
_LIKENESS = 75


def similar_paths(wanted: str, paths: Sequence[str]) -> list[str]:
    """Files of the same name in other folders, then near spellings."""
    wanted = wanted.casefold()
    folded = [path.casefold() for path in paths]
    name = base_name(wanted)
    namesakes = {index: path for index, path in enumerate(folded) if base_name(path) == name}
    same_name = process.extract(wanted, namesakes, scorer=fuzz.ratio, limit=_MOST)
    near = process.extract(wanted, folded, scorer=fuzz.ratio, score_cutoff=_LIKENESS, limit=_MOST)
    return list(dict.fromkeys(paths[index] for _, _, index in [*same_name, *near]))[:_MOST]

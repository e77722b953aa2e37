"""How `glob` and `grep` choose files by a glob that a model wrote, which may be a list or start with `!`."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from toolkeep.core import globs
from toolkeep.core.errors import ToolError, quote
from toolkeep.core.glob_lists import globs_in
from toolkeep.core.offload import checkpoint, in_thread
from toolkeep.core.paths import refuse_home, segments_of
from toolkeep.vfs.changes import FileEntry

Including = Callable[[str, str], globs.PathTest]
"""Makes the test for one glob. It takes the folder that is searched, and the glob."""

_MOST_GLOBS = 64
_PATHS_PER_CHECKPOINT = 32
_SHELL_NEGATION = re.compile(r"(?<!\\)!\((?:[^()*|]*+[*|]|[^()]*+\)[.*])")  # `!(auth)/` excludes the folder `(auth)`.


async def select(
    entries: Sequence[FileEntry], path: str | None, text: str, including: Including, most: int | None = None
) -> list[FileEntry]:
    """Those of the entries at `path` that match one of the globs in `text`, and none of those that start with `!`."""
    folder = "/".join(segments_of(path or ""))
    if entries and entries[0].path == folder:
        folder = folder.rpartition("/")[0]
    if _SHELL_NEGATION.search(text):
        raise ToolError("invalid_arguments", "Globs have no !(…). List what to exclude, as in *.ts, !*.test.ts")
    listed = globs_in(text)
    for glob in listed:
        refuse_home(glob.removeprefix("!"))
    wanted = [glob for glob in listed if not glob.startswith("!")]
    unwanted = [glob[1:] for glob in listed if glob.startswith("!") and glob != "!"]
    if "{" in text and not unwanted and wanted != [text]:
        wanted.append(text)  # As it stands, `*.{ts, tsx}` matches only some of what it means.
    elif not unwanted:
        # A name can hold a comma, so the text is a list only if it matches nothing as it stands.
        found = await _matching(entries, including(folder, text), most)
        if found or wanted in ([], [text]):
            return found
    if len(listed) > _MOST_GLOBS:
        raise ToolError("invalid_arguments", f"A list holds at most {_MOST_GLOBS} globs. Join them as {{a,b}}.")
    tests = [including(folder, glob) for glob in wanted]
    excluded = _excluding(folder, unwanted)
    return await _matching(
        entries, lambda path: (not tests or any(t(path) for t in tests)) and not excluded(path), most
    )


def advice_on(text: str) -> str:
    """What to try when a glob that matched nothing has a likely slip in it. Otherwise empty."""
    if "\\" in text:
        return "A backslash escapes the next character. Separate folders with /."
    if ".." in text.split("/"):
        return "Paths have no .. segment. Start from the workspace root."
    if "!" in text.replace("[!", "")[1:]:
        return "A ! excludes only at the start of a glob."
    if text.endswith("/"):
        return f"For the files in a folder, use {quote(f'{text}**')}."
    return ""


async def _matching(entries: Sequence[FileEntry], test: globs.PathTest, most: int | None = None) -> list[FileEntry]:
    """The first entries whose paths pass the test."""

    def passing() -> Iterator[FileEntry]:
        for start in range(0, len(entries), _PATHS_PER_CHECKPOINT):
            checkpoint()
            yield from [entry for entry in entries[start : start + _PATHS_PER_CHECKPOINT] if test(entry.path)]

    return await in_thread(lambda: list(islice(passing(), most)))


def _excluding(folder: str, unwanted: list[str]) -> globs.PathTest:
    """As in ripgrep, to exclude a folder excludes its files. The searched folder's own name does not count."""
    from_root = globs.with_contents(filter(globs.is_anchored, unwanted))
    from_folder = globs.inside(folder, globs.with_contents(glob for glob in unwanted if not glob.startswith("/")))
    return lambda path: from_root(path) or from_folder(path)

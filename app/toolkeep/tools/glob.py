from pydantic import Field

from toolkeep.core import globs
from toolkeep.core.errors import quote
from toolkeep.core.paths import segments_of
from toolkeep.toolkit import Arguments, Context, tool
from toolkeep.tools.results import Paths, fit_list, joined
from toolkeep.tools.selection import advice_on, select

MOST_PATHS = 500


class Glob(Arguments):
    pattern: str = Field(min_length=1, max_length=globs.MAX_GLOB_LENGTH, description="Such as src/**/*.{ts,tsx}")
    path: str | None = Field(None, description="The folder that the pattern starts from. By default, the root.")


@tool(access="read", extended=True)
async def glob(args: Glob, context: Context) -> Paths:
    """Find files whose whole path matches a pattern. *, ? and [a-z] match within a folder or file name, ** across
    any number of folders, and {a,b} either text. Returns at most 500 paths, sorted.
    """
    entries = await context.workspace.entries_at(args.path or "")
    found = await select(entries, args.path, args.pattern, _from_folder, MOST_PATHS + 1)
    if found:
        every_path = [entry.path for entry in found]
        paths, notices = fit_list(every_path, MOST_PATHS, context.policy, advice="Narrow the pattern.")
        return Paths(paths=paths, truncated=bool(notices), notice=joined(notices))
    deeper = "/".join(["**", *segments_of(args.pattern)])
    if deeper != "**" and await select(entries, args.path, deeper, _from_folder, 1):
        start = quote(args.path) if args.path else "the root"
        return Paths(paths=[], truncated=False, notice=f"Nothing matches from {start}, but {quote(deeper)} does.")
    return Paths(paths=[], truncated=False, notice=advice_on(args.pattern) or None)


def _from_folder(folder: str, pattern: str) -> globs.PathTest:
    """A pattern that is absolute, or that repeats the folder's path, may start from the root."""
    from_root = globs.whole_path(pattern)
    if not folder or pattern.startswith("/"):
        return from_root
    from_folder = globs.inside(folder, from_root)
    if pattern.removeprefix("./").startswith(f"{folder}/"):
        return lambda path: from_root(path) or from_folder(path)
    return from_folder

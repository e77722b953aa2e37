from pydantic import Field

from toolkeep.core import globs
from toolkeep.core.errors import quote
from toolkeep.toolkit import Arguments, Context, tool
from toolkeep.tools.results import Paths, fit_list, joined
from toolkeep.vfs.scan import matching

MOST_PATHS = 500


class Glob(Arguments):
    pattern: str = Field(min_length=1, max_length=globs.MAX_GLOB_LENGTH, description="Such as src/**/*.{ts,tsx}")


@tool(access="read", extended=True)
async def glob(args: Glob, context: Context) -> Paths:
    """Find files whose whole path matches a pattern. * and ? match within a folder or file name, ** across any
    number of folders, and {a,b} either text. Brackets are literal. Returns at most 500 paths, sorted.
    """
    entries = await context.workspace.entries()
    found = await matching(entries, globs.whole_path(args.pattern), MOST_PATHS + 1)
    paths, notices = fit_list([entry.path for entry in found], MOST_PATHS, context.policy, advice="Narrow the pattern.")
    deeper = f"**/{args.pattern.removeprefix('./').lstrip('/')}"
    if not found and await matching(entries, globs.whole_path(deeper), 1):
        return Paths(paths=[], truncated=False, notice=f"Nothing matches from the root, but {quote(deeper)} does.")
    return Paths(paths=paths, truncated=bool(notices), notice=joined(notices))

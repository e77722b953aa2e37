from collections.abc import Iterator
from itertools import islice
from typing import Any, Literal

from pydantic import BaseModel, Field

from toolkeep.core import globs
from toolkeep.core.calls import absent
from toolkeep.derived.kept_signatures import is_searchable
from toolkeep.text.pattern import MAX_PATTERN_LENGTH, LinePattern
from toolkeep.text.respelling import Respelling
from toolkeep.text.rows import grep_rows
from toolkeep.toolkit import Arguments, Context, Output, tool
from toolkeep.tools.results import Notice, fit_list, joined
from toolkeep.tools.scan import scan
from toolkeep.tools.selection import advice_on, select

MOST_ENTRIES = 200
_FIELDS = {"content": "matches", "files_with_matches": "files", "count": "counts"}


class Grep(Arguments):
    pattern: str = Field(max_length=MAX_PATTERN_LENGTH, description="An RE2 regular expression.")
    path: str | None = Field(None, description="A file or folder to search. By default, the whole workspace.")
    path_glob: str | None = Field(
        None,
        max_length=globs.MAX_GLOB_LENGTH,
        description="Only files that match this glob. Without a slash it matches at any depth, as *.py does. "
        "A leading ! excludes.",
    )
    case_insensitive: bool = False
    context: int = Field(0, ge=0, le=5, description="Lines to show before and after each match.")
    output_mode: Literal["content", "files_with_matches", "count"] = Field(
        "content", description="Matching lines, only their files' paths, or how many lines match in each file."
    )


class Count(BaseModel):
    path: str
    count: int


class Matches(BaseModel):
    matches: list[str] | None = Field(None, exclude_if=absent)
    files: list[str] | None = Field(None, exclude_if=absent)
    counts: list[Count] | None = Field(None, exclude_if=absent)
    truncated: bool
    notice: Notice = None


@tool(access="read", extended=True)
async def grep(args: Grep, context: Context) -> Output:
    """Search text files and documents line by line for a regular expression (RE2: no lookaround or
    backreferences). Rows are path:line:text, and path-line-text for context. Returns at most 200 entries, in path
    order.
    """
    pattern = LinePattern(args.pattern, ignore_case=args.case_insensitive)
    respelling = Respelling(args.pattern, ignore_case=args.case_insensitive)
    entries = await context.workspace.entries_at(args.path or "")
    found: list[Any] = []
    hints: dict[str, None] = {}
    log_as: dict[str, str] = {}
    if args.path_glob and entries:
        entries = await select(entries, args.path, args.path_glob, _filter)
        if not entries:
            hints[f"No file matches path_glob, so nothing was searched. {advice_on(args.path_glob)}".strip()] = None
    if entries and not any(map(is_searchable, entries)):
        hints["Only binary files are there, and grep searches text and documents."] = None

    def entries_for(path: str, text: bytes) -> Iterator[Any]:
        if args.output_mode == "content":
            for row, cut in grep_rows(path, text, pattern, args.context, log_as):
                if cut:
                    hints["Long lines are cut at …; read_file shows them whole."] = None
                yield row
        elif args.output_mode == "count":
            if count := sum(1 for _ in pattern.matching_lines(text)):
                yield {"path": path, "count": count}
        elif any(pattern.matching_lines(text)):
            yield path

    def visit(path: str, text: bytes) -> bool:
        if pattern.may_match(text):
            found.extend(islice(entries_for(path, text), MOST_ENTRIES + 1 - len(found)))
        if not found:
            respelling.try_on(text)
        return len(found) > MOST_ENTRIES

    gaps = await scan(context, entries, respelling.widen(pattern.required), visit)
    if pattern.names_newline and not found:
        hints["A match never spans lines, so a newline in the pattern matches nothing."] = None
    if notice := respelling.notice(found_any=bool(found)):
        hints[notice] = None
    advice = "Narrow the pattern, path or path_glob."
    kept, notices = fit_list(found, MOST_ENTRIES, context.policy, advice=advice, notices=[*gaps, *hints])
    truncated = bool(gaps) or len(kept) < len(found)
    matches = Matches(truncated=truncated, notice=joined(notices), **{_FIELDS[args.output_mode]: kept})
    return Output(matches, log_as=log_as)


def _filter(folder: str, glob: str) -> globs.PathTest:
    """Models write a glob with a slash both from the root and from the folder that they search."""
    if not globs.is_anchored(glob):
        return globs.any_depth(glob)
    from_root = globs.whole_path(glob)
    if not folder or glob.startswith("/"):
        return from_root
    from_folder = globs.inside(folder, from_root)
    return lambda path: from_root(path) or from_folder(path)

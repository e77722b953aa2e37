from heapq import heappush, heappushpop
from itertools import count
from typing import NamedTuple

from pydantic import BaseModel, Field

from toolkeep.text.query import MAX_QUERY_LENGTH, Query
from toolkeep.text.rows import snippet_at
from toolkeep.toolkit import Arguments, Context, Output, tool
from toolkeep.tools.results import Notice, fit_list, joined
from toolkeep.tools.scan import scan

MOST_PATHS = 200


class Search(Arguments):
    query: str = Field(max_length=MAX_QUERY_LENGTH, description='Such as: refund "credit card" -draft')


class Hit(BaseModel):
    path: str
    line: int
    snippet: str


class Hits(BaseModel):
    paths: list[str]
    hits: list[Hit]
    truncated: bool
    notice: Notice = None


class _Ranked(NamedTuple):
    score: float
    earliness: int
    """Of two files with one score, the first in path order is the better."""
    hit: Hit
    logged_snippet: str


@tool(access="read")
async def search(args: Search, context: Context) -> Output:
    """Find the text files and documents that hold every term of a query, best first, at most 200, each with a
    matching line. Terms are case-insensitive substrings. Write "a phrase" in double quotes, -term to exclude files
    that hold it, and a OR b for either. Any other punctuation is just text.
    """
    query = Query(args.query)
    best: list[_Ranked] = []  # A heap. It takes one file more than is shown, which tells that there are more.
    earliness = count(0, -1)

    def visit(path: str, text: bytes) -> bool:
        has_room = len(best) <= MOST_PATHS
        if (score := query.score(path, text)) is not None and (has_room or score > best[0].score):
            line, snippet, logged = snippet_at(text, query.first_hit(text))
            ranked = _Ranked(score, next(earliness), Hit(path=path, line=line, snippet=snippet), logged)
            (heappush if has_room else heappushpop)(best, ranked)
        return False

    gaps = await scan(context, await context.workspace.entries(), query.required, visit)
    best.sort(reverse=True)
    sized = [(each.hit.path, each.hit.model_dump()) for each in best]  # Each path is in the result twice.
    kept, notices = fit_list(sized, MOST_PATHS, context.policy, advice="Add terms.", notices=gaps)
    hits = [each.hit for each in best[: len(kept)]]
    log_as = {each.hit.snippet: each.logged_snippet for each in best if each.logged_snippet != each.hit.snippet}
    found = Hits(paths=[hit.path for hit in hits], hits=hits, truncated=bool(notices), notice=joined(notices))
    return Output(found, log_as=log_as)

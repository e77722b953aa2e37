from pydantic import Field

from toolkeep.text.query import MAX_QUERY_LENGTH, Query
from toolkeep.toolkit import Arguments, Context, tool
from toolkeep.tools.results import Paths, fit_list, joined
from toolkeep.vfs.scan import scan

MOST_PATHS = 200


class Search(Arguments):
    query: str = Field(max_length=MAX_QUERY_LENGTH, description='Such as: refund "credit card" -draft')


@tool(access="read")
async def search(args: Search, context: Context) -> Paths:
    """Find the text files that hold every term of a query, best first, at most 200. Terms are case-insensitive
    substrings. Write "a phrase" in double quotes, -term to exclude files that hold it, and a OR b for either.
    Any other punctuation is just text.
    """
    query = Query(args.query)
    scores: dict[str, float] = {}

    def visit(path: str, text: bytes) -> bool:
        if (score := query.score(path, text)) is not None:
            scores[path] = score
        return False

    gaps = await scan(context.workspace, await context.workspace.entries(), visit)
    ranked = sorted(scores, key=lambda path: -scores[path])
    paths, notices = fit_list(ranked, MOST_PATHS, context.policy, advice="Add terms.", notices=gaps)
    return Paths(paths=paths, truncated=bool(notices), notice=joined(notices))

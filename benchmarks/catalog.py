"""Real MCP servers' tools, all deferred: the size of the listing, and the speed and accuracy of `search_tools`."""

import csv
import json
import statistics
from pathlib import Path

from benchmarks.figures import LIMIT, Figure, Report, percentile, table
from benchmarks.lab import Lab
from benchmarks.timing import Caller
from benchmarks.tool_lists import SERVERS, tools_of
from tests.support.spaces import MAIN, Space
from tests.support.upstreams import Site, add_provider

# Model-labelled, by a model that saw the tools' names and descriptions and not the ranking. Each line has a kind, a
# query, and the tools that would do. The ranking may be tuned on the odd lines only, since the even ones score it.
QUERIES = Path(__file__).with_name("catalog_queries.tsv")
KINDS = {"keywords": "an agent's keywords", "request": "a person's sentences"}


def measure(quick):
    with QUERIES.open(newline="") as file:
        queries = [(kind, query, set(right.split())) for kind, query, right in csv.reader(file, "excel-tab")][1::2]
    providers = list(SERVERS)[: 2 if quick else None]
    with Lab() as lab:
        server, site = lab.server(egress_allow="127.0.0.1/32"), lab.enter_context(Site())
        urls = {name: site.page(_listing(tools_of(name))) for name in providers}
        spaces = [_deferring(Space(server), urls) for _ in range(2 if quick else 8)]
        ws = spaces[0]
        offered = json.loads(_listed(ws, "list"))["tools"]
        names = {tool["name"] for tool in offered if "__" in tool["name"]}
        assert quick or all(right & names for *_, right in queries), "A query's tools were all skipped."
        sizes = {form: len(_listed(ws, form)) for form in ("search", "list")}
        callers = [Caller(each) for each in spaces]
        first = statistics.median(caller.time(("search_tools", {"query": "first"})) for caller in callers)
        times = [caller.time(("search_tools", {"query": query})) for _, query, _ in queries for caller in callers]
        places = {kind: [_place(ws, *each) for own, *each in queries if own == kind] for kind in KINDS}
    shares = {
        kind: [100 * statistics.mean(place <= most for place in found) for most in (1, 5, 20)]
        for kind, found in places.items()
    }
    detail = (
        f"{len(spaces)} tenants each have {len(names)} of the {sum(len(tools_of(name)) for name in providers)} tools "
        f"of {len(providers)} servers. Listed whole, they take {sizes['list']:,} bytes. A tenant's first search in a "
        f"process takes {first:.0f} ms, and the 99th percentile of the rest is {percentile(times, 0.99):.1f} ms.\n\n"
        + table(
            ["Queries", "Number", "% first", "% in the first 5", "% in the first 20"],
            [[KINDS[kind], len(places[kind]), *map(float, shares[kind])] for kind in KINDS],
        )
    )
    deferred = f"{len(names)} deferred tools"
    figures = [
        Figure(f"The listing with {deferred}", sizes["search"], 10_000, "bytes", LIMIT, "at most", 1),
        Figure("`search_tools` over HTTP, median", statistics.median(times), 10, "ms", LIMIT, "at most", 1),
    ]
    return Report(figures, detail)


def _listing(tools):
    """An MCP server that does nothing but list these tools."""
    info = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "a", "version": "0"}}

    def answer(request):
        message = json.loads(request.body or "{}")
        if "id" not in message:
            return 202, {}, b""
        result = {"initialize": info, "tools/list": {"tools": tools}}.get(message["method"])
        outcome = {"result": result} if result else {"error": {"code": -32601, "message": "Method not found"}}
        return 200, {"Content-Type": "application/json"}, {"jsonrpc": "2.0", "id": message["id"], **outcome}

    return answer


def _deferring(ws, urls):
    for name, url in urls.items():
        add_provider(ws, name, type="mcp", url=url)
    patterns = [f"{name}__*" for name in urls]
    ws.set_policy(extra_tools=patterns, tool_preferences={pattern: {"deferred": True} for pattern in patterns})
    return ws


def _listed(ws, deferred):
    return ws.agent.send("GET", f"{MAIN}/tools", format="anthropic", deferred=deferred).raise_for_status().content


def _place(ws, query, right):
    """Where the first right tool comes, from 1."""
    found = ws.data("search_tools", query=query, limit=20)["tools"]
    return next((place for place, tool in enumerate(found, 1) if tool["name"] in right), float("inf"))

"""The few figures without a target that the page quotes from a part's tables of detail."""

from functools import partial

from benchmarks.figures import rows_of


def _largest(detail, row, *columns, without=(), table=None):
    """The largest cell in these columns, as it was printed, of the rows that start with `row` and not with `without`.

    `table` picks one table, by one of its headings.
    """
    cells = []
    for each in rows_of(detail):
        text = " ".join(each.values())
        if text.startswith(row) and not text.startswith(without) and table in (None, *each):
            cells += filter(None, map(each.get, columns))
    if not cells:
        raise SystemExit(f"benchmarks/excerpts.py quotes {columns} of the row {row!r}, which the run does not have.")
    return max(cells, key=lambda cell: float(cell.replace(",", "")))


def _against(figure, limit, unit):
    return f"{figure} {unit} (≤ {limit} {unit}){' **missed**' * (float(figure.replace(',', '')) > limit)}"


def _search(cell):
    ours, theirs = (cell("Regex with no literal `", column) for column in ("postgres, ms", "ripgrep, ms"))
    return f"A regex with no literal takes {ours} ms, and {theirs} ms in ripgrep."


def _index(cell):
    postgres, s3 = (cell(f"No literal {backend}", "New replica, ms") for backend in ("postgres", "s3"))
    return f"A pattern with no literal reads everything: {postgres} ms on Postgres, and {s3} ms on S3."


def _transfers(cell):
    return f"A first range that needs the whole file takes up to {cell('', 'First range, ms')} ms."


def _history(cell):
    postgres, s3 = (cell("Importing them", f"{backend}, ms") for backend in ("postgres", "s3"))
    return f"The first import takes {postgres} ms, or {s3} ms on S3."


def _scripts(cell):
    trivial, cold = cell("`program`: `1 + 1`", "postgres, ms"), cell("100,000 files", "The first call, ms")
    return f"A trivial `program` takes {trivial} ms. A runner's first call on 100,000 files takes {cold} ms."


def _usage(cell):
    return f"A span with ragged ends takes up to {cell('', 'Ragged ends')} ms."


def _events(cell):
    return f"One receiver gets {cell('All receivers', 'Events a second to one receiver')} events a second."


def _catalog(cell):
    keywords, sentences = (cell(row, "% in the first 5") for row in ("an agent's", "a person's"))
    return (
        f"A right tool is in the first five for {keywords}% of an agent's keyword queries, "
        f"and for {sentences}% of requests in everyday sentences."
    )


def _sizes(cell):
    default, everything = cell("", "Default tools"), cell("", "With every opt-in tool")
    return f"Tool definitions take up to {default} bytes of JSON by default, and {everything} with every opt-in tool."


def _audit_log(cell):
    times = "Large tenant, ms", "All tenants, ms"
    combined = "`/v1/audit` `path` or `label` with another"
    return (
        f"- One filter's first page: {_against(cell('`/v1/audit', *times, without=combined), 50, 'ms')}\n"
        f"- The same for sessions: {_against(cell('`/v1/sessions', *times), 50, 'ms')}\n"
        f"- `path` or `label` with another filter: {cell(combined, times[0])} ms, "
        f"or {cell(combined, times[1])} ms across all tenants\n"
        f"- A console page: {_against(cell('', *times, table='Console page'), 300, 'ms')}\n"
        f"- An export's memory: {_against(cell('Export', _ADDED_MEMORY), 100, 'MB')}"
    )


_ADDED_MEMORY = "Added to the service's memory, MB"
_EXCERPTS = {
    "search": _search,
    "index": _index,
    "transfers": _transfers,
    "history": _history,
    "scripts": _scripts,
    "usage": _usage,
    "events": _events,
    "catalog": _catalog,
    "sizes": _sizes,
    "audit_log": _audit_log,
}


def excerpt(name, report):
    """A part with neither an excerpt nor a target is shown whole."""
    if name in _EXCERPTS:
        return _EXCERPTS[name](partial(_largest, report.detail))
    if report.figures:
        return ""
    return report.detail if any(rows_of(report.detail)) else f"```text\n{report.detail}\n```"

"""Templates, links and the headers that every page has."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.responses import HTMLResponse

from toolkeep.console import scripts, wording
from toolkeep.console.refusals import plain_message

HOME = "/console"
STATIC = Path(__file__).with_name("static")

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def link(page: str, /, **parameters: Any) -> str:
    """What strangers name goes in the query, never the path, where a browser would resolve `..` and `%2e`."""
    given = {name: value for name, value in parameters.items() if value not in (None, "", [])}
    query = urlencode(given, doseq=True, safe="/:", quote_via=quote, errors="replace")
    return f"{HOME}{page}{'?' * bool(query)}{query}"


def html(template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    return HTMLResponse(_environment().get_template(template).render(values), status, HEADERS)


@cache
def _asset(name: str) -> str:
    return link(f"/static/{name}", v=hashlib.sha256((STATIC / name).read_bytes()).hexdigest()[:10])


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        finalize=wording.plain,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update({each.__name__: each for each in (*wording.FILTERS, plain_message)})
    environment.globals.update(asset=_asset, link=link)
    environment.globals.update(script_of=scripts.script_of, changed_files=scripts.changed_files)
    return environment

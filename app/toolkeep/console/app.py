"""Adds the console and the API reference to the application."""

from fastapi import FastAPI
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from toolkeep.console.cookies import Cookies
from toolkeep.console.pages import (
    approvals,
    audit,
    changes,
    entrance,
    erasures,
    files,
    keys,
    merging,
    mounts,
    overview,
    person,
    providers,
    reference,
    sessions,
    sign_on,
    tenants,
    tools,
    usage,
    webhooks,
    workspaces,
)
from toolkeep.console.rendering import HOME, STATIC
from toolkeep.core.sealing import Sealer

# The entrance is last, since it answers for every address that is left.
PARTS = (
    overview,
    audit,
    usage,
    sessions,
    person,
    changes,
    merging,
    files,
    approvals,
    tenants,
    workspaces,
    mounts,
    tools,
    keys,
    providers,
    webhooks,
    erasures,
    sign_on,
    entrance,
)


def add_console(app: FastAPI, sealer: Sealer) -> None:
    cookies = Cookies(sealer)
    app.router.routes += [
        Route("/docs", reference.show, include_in_schema=False),
        Mount(f"{HOME}/static", StaticFiles(directory=STATIC)),
        *(route for part in PARTS for route in part.pages.routes(cookies)),
    ]

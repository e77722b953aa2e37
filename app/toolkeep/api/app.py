"""Assembles the HTTP application."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any

from fastapi import FastAPI
from fastapi.middleware.asyncexitstack import AsyncExitStackMiddleware
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.types import ASGIApp

from toolkeep import __version__
from toolkeep.api import (
    admin,
    approvals,
    audit,
    calls,
    erasures,
    files,
    health,
    history,
    leases,
    links,
    mcp,
    moving,
    providers,
    tokens,
    trusted_mcp,
    usage,
    webhooks,
)
from toolkeep.api.browsers import Cors
from toolkeep.api.direct import DirectRoute
from toolkeep.api.middleware import RequestLog
from toolkeep.api.overload import Overload
from toolkeep.api.problems import HANDLERS, Problem
from toolkeep.api.services import Services
from toolkeep.core.limits import Limits

_DESCRIPTION = """
Runs the tool calls of hosted LLM agents. Each call is one transaction: its file changes, their history, its
retry record and its audit row commit together or not at all.

Errors are RFC 9457 problem documents with a stable `code`. Expect new fields and new enum values.
"""
_TENANT_HEADER = {
    "name": "Toolkeep-Tenant",
    "in": "header",
    "required": False,
    "schema": {"type": "string"},
    "description": "With the admin token, the tenant to act for.",
}


class _Api(FastAPI):
    __call__ = Starlette.__call__  # All that FastAPI's adds is its own telemetry, which would hold file names.

    def build_middleware_stack(self) -> ASGIApp:
        """A request passes the middleware, and then goes to a direct route or to FastAPI's router.

        FastAPI's own outer layers are left out. `RequestLog` answers for errors, and each route bounds its body.
        """
        router = ExceptionMiddleware(AsyncExitStackMiddleware(self.router), handlers=self.exception_handlers)
        app: ASGIApp = DirectRoute(tokens.router, tokens.create_token, otherwise=router)
        app = DirectRoute(calls.router, calls.run_calls, otherwise=app)
        for layer, args, kwargs in reversed(self.user_middleware):
            app = layer(app, *args, **kwargs)
        return app

    def openapi(self) -> dict[str, Any]:
        """Adds what `ApiRoute` handles, which FastAPI cannot see in the signatures."""
        document = super().openapi()
        components = document["components"]
        if "securitySchemes" not in components:
            components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
            problem = Problem.model_json_schema(mode="serialization", ref_template="#/components/schemas/{model}")
            components["schemas"] |= {**problem.pop("$defs"), "Problem": problem}
            for path in (path for path in document["paths"] if path.startswith("/v1/")):
                for operation in document["paths"][path].values():
                    operation["security"] = [{"token": []}]
                    if not path.startswith("/v1/admin/"):
                        operation.setdefault("parameters", []).append(_TENANT_HEADER)
        return document


def build_app(open_services: Callable[[], AbstractAsyncContextManager[Services]], limits: Limits) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[dict[str, Services]]:
        async with open_services() as services:
            yield {"services": services}

    app = _Api(
        title="Toolkeep",
        version=__version__,
        description=_DESCRIPTION,
        lifespan=lifespan,
        middleware=[Middleware(Cors), Middleware(RequestLog), Middleware(Overload, limits)],
        exception_handlers=HANDLERS,
        redirect_slashes=False,
        docs_url=None,  # The stock pages load from other hosts. The console has its own.
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    for module in (
        calls,
        tokens,
        mcp,
        trusted_mcp,
        leases,
        approvals,
        files,
        history,
        audit,
        usage,
        erasures,
        admin,
        moving,
        providers,
        webhooks,
        health,
    ):
        app.include_router(module.router)
    app.include_router(links.making)
    app.include_router(links.using)
    return app

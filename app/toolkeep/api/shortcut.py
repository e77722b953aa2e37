"""Takes calls straight to their route. FastAPI's routing and parameter solving would cost as much as the call."""

import re

from fastapi import Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.types import ASGIApp, Receive, Scope, Send

from toolkeep.api import calls
from toolkeep.api.call_models import CallsRequest
from toolkeep.api.routing import ApiRequest, ApiRoute

_PATH = re.compile("/v1/workspaces/([^/]+)/calls")


class CallsShortcut:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        (self._route,) = (
            route for route in calls.router.routes if isinstance(route, ApiRoute) and route.endpoint is calls.run_calls
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "POST" and (found := _PATH.fullmatch(scope["path"])):
            scope["route"], scope["path_params"] = self._route, {"workspace": found[1]}
            response = await self._route.guard(ApiRequest(scope, receive), _run_calls)
            return await response(scope, receive, send)
        return await self._app(scope, receive, send)


async def _run_calls(request: ApiRequest) -> Response:
    try:
        body = CallsRequest.model_validate(await request.json())
    except ValidationError as error:
        raise RequestValidationError([fault | {"loc": ("body", *fault["loc"])} for fault in error.errors()]) from None
    return await calls.run_calls(request, request.path_params["workspace"], body)

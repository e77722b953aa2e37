"""Serves a busy route as plain ASGI, which spares each request FastAPI's routing and solving of parameters."""

from collections.abc import Awaitable, Callable
from typing import Any, get_type_hints

from fastapi import APIRouter, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from starlette.types import ASGIApp, Receive, Scope, Send

from toolkeep.api.routing import ApiRequest, ApiRoute


class DirectRoute:
    """For a POST whose endpoint takes only the request, the path's parameters and `body`.

    Its caller may be a remembered one. The router's entry only describes the route in the OpenAPI document, and refuses
    other methods.
    """

    def __init__(self, router: APIRouter, endpoint: Callable[..., Awaitable[Response]], otherwise: ASGIApp) -> None:
        (self._route,) = (each for each in router.routes if isinstance(each, ApiRoute) and each.endpoint is endpoint)
        self._endpoint = endpoint
        self._body: type[BaseModel] = get_type_hints(endpoint)["body"]
        self._otherwise = otherwise

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST" or not (
            found := self._route.path_regex.match(scope["path"].removeprefix(scope.get("root_path", "")))
        ):
            return await self._otherwise(scope, receive, send)
        scope["route"], scope["path_params"] = self._route, found.groupdict()
        response = await self._route.guard(ApiRequest(scope, receive), self._handle, may_remember=True)
        return await response(scope, receive, send)

    def _handle(self, request: ApiRequest) -> Awaitable[Response]:
        try:
            body: Any = self._body.model_validate(request.parsed)
        except ValidationError as error:
            faults = [fault | {"loc": ("body", *fault["loc"])} for fault in error.errors()]
            raise RequestValidationError(faults) from None
        return self._endpoint(request, body=body, **request.scope["path_params"])


class Json(Response):
    def __init__(self, body: bytes, status: int = 200) -> None:
        self.status_code, self.body, self.background = status, body, None
        self.raw_headers = [(b"content-length", b"%d" % len(body)), (b"content-type", b"application/json")]

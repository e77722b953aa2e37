"""The API reference, rendered from the OpenAPI document."""

from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from toolkeep.console.rendering import html
from toolkeep.core.offload import in_thread


async def show(request: Request) -> Response:
    return await in_thread(_render, request.app.openapi())


def _render(document: dict[str, Any]) -> Response:
    groups: dict[str, list[dict[str, Any]]] = {}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            tag = operation.get("tags", ["Other"])[0]
            groups.setdefault(tag, []).append({"path": path, "method": method.upper(), **operation})
    return html("reference.html", info=document["info"], groups=groups, schemas=document["components"]["schemas"])

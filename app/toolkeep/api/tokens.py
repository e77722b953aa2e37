"""Making short-lived tokens."""

from fastapi import Response

from toolkeep.api.direct import Json
from toolkeep.api.routing import ApiRequest, api_router
from toolkeep.core.errors import StorageUnavailable
from toolkeep.tenants.models import CreatedToken, NewToken

router = api_router("/v1", "Tokens", 413)

_MOST_TRIES = 8


@router.post("/tokens", status_code=201, response_model=CreatedToken)
async def create_token(request: ApiRequest, body: NewToken) -> Response:
    """A token for one person, which only narrows the key that makes it, and ends with that key."""
    request.check_id("session_id", body.session_id)
    if body.workspaces and len(body.workspaces) == 1:  # The usual case. As for a call, it then needs no look-up.
        request.scope["path_params"]["workspace"] = body.workspaces[0]
        await request.authenticate(may_remember=True)
    for _ in range(_MOST_TRIES):
        if created := await request.services.tokens.create(request.caller, body, request.origin()):
            response = Json(created.model_dump_json().encode(), 201)
            response.raw_headers.append((b"cache-control", b"no-store"))
            return response
        await request.authenticate()
    raise StorageUnavailable("database")

"""Making short-lived tokens."""

from fastapi import Response

from toolkeep.api.direct import Json
from toolkeep.api.routing import ApiRequest, api_router
from toolkeep.tenants.models import CreatedToken, NewToken

router = api_router("/v1", "Tokens", 413)


@router.post("/tokens", status_code=201, response_model=CreatedToken)
async def create_token(request: ApiRequest, body: NewToken) -> Response:
    """A token for one person, which only narrows the key that makes it, and ends with that key."""
    request.check_id("session_id", body.session_id)
    while (created := await request.services.tokens.create(request.caller, body, request.origin())) is None:
        await request.authenticate()
    response = Json(created.model_dump_json().encode(), 201)
    response.raw_headers.append((b"cache-control", b"no-store"))
    return response

"""Signing in and out."""

import re
import secrets

from starlette.responses import Response

from toolkeep.console.cookies import SIGNED_IN, VISITOR, set_cookie
from toolkeep.console.rendering import HOME, html
from toolkeep.console.routing import Pages, require_proof
from toolkeep.console.visit import Visit, redirect
from toolkeep.core.errors import RequestError
from toolkeep.tenants.access import hash_token

pages = Pages()

_OUR_PAGE = re.compile(rf"{HOME}(/[a-z0-9-]+)*(\?[!-~]*)?")


def destination(visit: Visit) -> str:
    wanted = visit.param("next") or ""
    return wanted if _OUR_PAGE.fullmatch(wanted) else HOME


def visitor_of(visit: Visit) -> str:
    given = visit.cookies.get(VISITOR, "")
    return given if re.fullmatch("[0-9a-f]{32}", given) else secrets.token_hex(16)


async def sign_in_form(visit: Visit, refusal: RequestError | None = None, *, sign_on_to: str | None = None) -> Response:
    """With `sign_on_to`, the refusal is of a single sign-on that was to lead to that page."""
    visitor = visitor_of(visit)
    status, error = (refusal.status, refusal.message) if refusal else (200, None)
    onward = sign_on_to or (visit.here() if visit.param("tenant") else destination(visit))
    response = html(
        "sign_in.html",
        status,
        proof=visit.jar.proof(visitor),
        onward=None if onward == HOME else onward,
        has_sign_on=visit.services.sign_on is not None,
        error=None if sign_on_to else error,
        sign_on_error=error if sign_on_to else None,
    )
    set_cookie(visit, response, VISITOR, visitor)
    return response


@pages.at("/sign-in", "GET", "POST", public=True)
async def sign_in(visit: Visit) -> Response:
    if not visit.posted:
        return await sign_in_form(visit)
    token_hash = hash_token(visit.field("token").strip())
    try:
        require_proof(visit, VISITOR)
        (await visit.recognise(token_hash, tenant=None, workspace=None)).admit()
    except RequestError as refusal:
        return await sign_in_form(visit, refusal)
    await visit.end_sign_in()  # The browser is about to lose its old cookie, and could never sign that out.
    response = redirect(destination(visit))
    set_cookie(visit, response, SIGNED_IN, visit.jar.sign_in(token_hash))
    return response


@pages.at("/sign-out", "POST", public=True)
async def sign_out(visit: Visit) -> Response:
    """Public, so that it works for a key that is refused everything else."""
    response = redirect(HOME)
    if SIGNED_IN in visit.cookies:
        require_proof(visit, SIGNED_IN)
        await visit.end_sign_in()
        set_cookie(visit, response, SIGNED_IN, "")
    return response


@pages.at("/{rest:path}", "GET", "POST")
async def nowhere(visit: Visit) -> Response:
    if not visit.path_params["rest"]:
        return redirect(visit.here(""))
    raise RequestError(404, "not_found", "The console has no such page.")

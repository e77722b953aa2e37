"""Signing in through the operator's OIDC issuer. Any replica can finish what another began, since none stores it."""

from collections.abc import Awaitable, Callable

from starlette.responses import Response

from toolkeep.api.addresses import service_url
from toolkeep.console.cookies import ASK_AGAIN, LONGEST_COOKIE, SIGNED_IN, VISITOR, Person, set_cookie
from toolkeep.console.pages.entrance import destination, sign_in_form, visitor_of
from toolkeep.console.rendering import link
from toolkeep.console.routing import Handler, Pages
from toolkeep.console.visit import Visit, redirect
from toolkeep.core.errors import RequestError, quote
from toolkeep.oidc.claims import subject_in
from toolkeep.oidc.code_flow import Attempt, CodeFlow, SignInFailed
from toolkeep.oidc.errors import BadToken

pages = Pages()

_CALLBACK = "/sign-on/callback"


def _step(take: Callable[[Visit, CodeFlow], Awaitable[Response]]) -> Handler:
    """A failure shows on the sign-in page, from which the person can try again or paste a token."""

    async def handler(visit: Visit) -> Response:
        if visit.services.sign_on is None:
            raise RequestError(404, "not_found", "Single sign-on is not set up. TOOLKEEP_OIDC_ISSUER turns it on.")
        try:
            return await take(visit, visit.services.sign_on)
        except RequestError as refusal:
            begun = _begun(visit)
            response = await sign_in_form(visit, refusal, sign_on_to=begun[1] if begun else destination(visit))
            if refusal.code == "no_role":  # Or the issuer would offer the same account again, without asking.
                set_cookie(visit, response, ASK_AGAIN, "1")
            return response

    return handler


@pages.at("/sign-on", public=True)
@_step
async def begin(visit: Visit, flow: CodeFlow) -> Response:
    visitor = visitor_of(visit)
    secret, state = visit.jar.begin_sign_on(visitor, destination(visit))
    response = redirect(
        await flow.authorization_url(_attempt(visit, secret), state, ask_again=ASK_AGAIN in visit.cookies)
    )
    set_cookie(visit, response, VISITOR, visitor)
    return response


@pages.at(_CALLBACK, public=True)
@_step
async def finish(visit: Visit, flow: CodeFlow) -> Response:
    if (begun := _begun(visit)) is None:
        raise SignInFailed("The sign-in took too long, or began in another browser. Allow cookies, and try again.")
    secret, onward = begun
    if not (code := visit.param("code")):
        reason = visit.param("error_description") or visit.param("error") or "no code"
        raise SignInFailed(f"The issuer did not sign you in: {quote(reason, 300)}.")
    claims = await flow.claims(_attempt(visit, secret), code, visit.param("iss"))
    try:
        person = Person(subject_in(claims, flow.subject_claim), flow.roles.marks_of(claims))
    except BadToken as fault:
        raise SignInFailed(f"The issuer's ID token {fault}.") from None
    if not person.marks:
        names = " or ".join(map(quote, flow.roles.claim_names))
        message = f"You signed in as {quote(person.subject)}, but have no role in Toolkeep. Ask its operator for one."
        raise RequestError(403, "no_role", f"{message} TOOLKEEP_OIDC_ROLES gives roles by the claim {names}.")
    cookie = visit.jar.sign_in_person(person, flow.sign_in_seconds)
    if len(cookie) > LONGEST_COOKIE:
        raise SignInFailed(f"You match {len(person.marks)} values of TOOLKEEP_OIDC_ROLES, too many for a cookie.")
    (await visit.recognise(person, tenant=None, workspace=None)).admit()
    await visit.end_sign_in()
    response = redirect(onward)
    set_cookie(visit, response, SIGNED_IN, cookie)
    set_cookie(visit, response, ASK_AGAIN, "")
    return response


def _begun(visit: Visit) -> tuple[bytes, str] | None:
    return visit.jar.open_sign_on(visit.cookies.get(VISITOR, ""), visit.param("state") or "")


def _attempt(visit: Visit, secret: bytes) -> Attempt:
    """A false Host header gains nothing: the issuer sends people back only to a URL that is registered with it."""
    return Attempt(service_url(visit) + link(_CALLBACK), secret)

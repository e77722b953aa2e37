"""What every page shares: the sign-in first, then a bounded form with its proof, and errors as pages."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Message

from toolkeep.console.choosing import choose
from toolkeep.console.cookies import SIGNED_IN, VISITOR, Cookies
from toolkeep.console.rendering import HOME, html, link
from toolkeep.console.visit import Unchosen, Visit, redirect
from toolkeep.console.wording import size
from toolkeep.core.errors import RequestError
from toolkeep.core.limits import KIB
from toolkeep.core.offload import LANE
from toolkeep.tenants.access import Unauthenticated

Handler = Callable[[Visit], Awaitable[Response]]

_SMALL_FORM_BYTES = 64 * KIB
MOST_UPLOADED_FILES = 1000


@dataclass(frozen=True, slots=True)
class _Page:
    path: str
    methods: tuple[str, ...]
    handler: Handler
    public: bool
    signed_out: Handler | None
    uploads: bool


class Pages:
    def __init__(self) -> None:
        self._pages: list[_Page] = []

    def at(
        self, path: str, *methods: str, public: bool = False, signed_out: Handler | None = None, uploads: bool = False
    ) -> Callable[[Handler], Handler]:
        """GET, unless `methods` are given. A `public` page has no caller, and checks its own form's proof."""

        def add(handler: Handler) -> Handler:
            self._pages.append(_Page(HOME + path, methods or ("GET",), handler, public, signed_out, uploads))
            return handler

        return add

    def routes(self, cookies: Cookies) -> list[Route]:
        return [
            Route(page.path, partial(_answer, page, cookies), methods=page.methods, include_in_schema=False)
            for page in self._pages
        ]


def require_proof(visit: Visit, cookie: str) -> None:
    from_here = visit.headers.get("sec-fetch-site", "same-origin") in ("same-origin", "none")
    if not (from_here and visit.jar.proves(visit.field("proof"), visit.cookies.get(cookie, ""))):
        advice = "Allow this site's cookies, and try again." if cookie == VISITOR else "Go back, reload and try again."
        raise RequestError(403, "stale_form", f"The form is out of date, or came from another site. {advice}")


async def _answer(page: _Page, cookies: Cookies, plain: Request) -> Response:
    most = _SMALL_FORM_BYTES
    received, too_large = 0, "The form is too large."

    async def receive() -> Message:
        nonlocal received
        message = await plain.receive()
        received += len(message.get("body", b""))
        if received > most:
            raise RequestError(413, "body_too_large", too_large)
        return message

    visit = Visit(plain.scope, receive)
    visit.services, visit.jar, visit.route = visit.state.services, cookies, page.path
    if not page.public:
        limit = "max_upload_bytes" if page.uploads else "max_body_bytes"
        most += getattr(visit.limits, limit)
        too_large = f"That is over the limit of {size(getattr(visit.limits, limit))} (TOOLKEEP_{limit.upper()})."
    try:
        try:
            return await (_public if page.public else _guarded)(page, visit)
        except Unauthenticated:
            if page.signed_out:
                return await page.signed_out(visit)
            return redirect(link("", next=None if visit.posted else visit.here()))
    except Exception as error:
        problem = visit.problem(error)
        if visit.is_admitted and problem.status < 500:
            return await visit.page("problem.html", problem.status, problem=problem)
        return html("refused.html", problem.status, problem=problem, visit=visit, signed_in=SIGNED_IN in visit.cookies)
    finally:
        await visit.close()


async def _public(page: _Page, visit: Visit) -> Response:
    await _read_form(page, visit)
    return await page.handler(visit)


async def _guarded(page: _Page, visit: Visit) -> Response:
    if (holder := await visit.signed_in_with()) is None:
        raise Unauthenticated
    visit.caller = await visit.recognise(holder, tenant=visit.param("tenant"), workspace=visit.workspace)
    visit.state.identify(visit.caller.principal.tenant)
    LANE.set(visit.services.storage.lane_of(visit.caller.principal.tenant))
    try:
        visit.is_admitted = bool(visit.caller.admit())
        if visit.posted:
            await _read_form(page, visit)
            require_proof(visit, SIGNED_IN)
            if page.uploads:  # Its tenant may have been suspended meanwhile, and a commit checks that for keys alone.
                (await visit.recognise(holder, tenant=visit.tenant, workspace=None)).admit()
        return await page.handler(visit)
    except Unchosen:
        return await choose(visit)
    except RequestError as refusal:
        await visit.record(refusal)
        raise


async def _read_form(page: _Page, visit: Visit) -> None:
    most_files = MOST_UPLOADED_FILES + 1 if page.uploads else 0  # A file field that is left empty counts as one.
    try:
        visit.sent = await visit.form(max_files=most_files, max_fields=5000, max_part_size=visit.limits.max_body_bytes)
    except HTTPException as error:
        message = f"The form cannot be read: {error.detail}"
        if page.uploads and error.detail.startswith("Too many files"):
            message = f"One upload takes {MOST_UPLOADED_FILES:,} files. For more, upload a zip and unpack it."
        raise RequestError(400, "invalid_form", message) from None

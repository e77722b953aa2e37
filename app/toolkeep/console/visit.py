"""One request to the console."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.datastructures import FormData
from starlette.responses import RedirectResponse, Response

from toolkeep.api import admin
from toolkeep.api.problems import Problem, problem_for
from toolkeep.api.routing import ApiRequest, Paging
from toolkeep.console.cookies import SIGNED_IN, Cookies, Person
from toolkeep.console.people import caller_for
from toolkeep.console.refusals import plain_problem
from toolkeep.console.rendering import HEADERS, html, link
from toolkeep.core.access import Grant, Scope
from toolkeep.core.errors import InvalidRequest, RequestError
from toolkeep.core.offload import in_thread
from toolkeep.execution.audit_events import record_refusal
from toolkeep.store import sign_ins
from toolkeep.tenants.access import Caller, NoSuchTenant, Unauthenticated

M = TypeVar("M", bound=BaseModel)

_TENANTS_IN_THE_MENU = 30


class Unchosen(Exception):
    """The page is about one tenant or workspace, and its address names none."""


class Visit(ApiRequest):
    """It is an `ApiRequest`, so that a page can hand it to the API's routes."""

    jar: Cookies
    route = ""
    sent = FormData()
    is_admitted = False
    in_workspace = False
    own_tenants: Sequence[str] = ()
    """Those in which a person has a role."""

    @property
    def posted(self) -> bool:
        return self.method == "POST"

    @property
    def is_operator(self) -> bool:
        return self.caller.principal.key is None

    @property
    def tenant(self) -> str | None:
        tenant = self.caller.principal.tenant
        return tenant.name if tenant else None

    @property
    def workspace(self) -> str | None:
        return self.param("workspace")

    @property
    def sees_whole_log(self) -> bool:
        key = self.caller.principal.key
        return self.can("audit") and not (key and key.workspace_ids is not None)

    @property
    def proof(self) -> str:
        return self.jar.proof(self.cookies.get(SIGNED_IN, ""))

    @property
    def once(self) -> str | None:
        """The form's Idempotency-Key, which makes a second click harmless."""
        return self.field("once")[:255] or None

    async def signed_in_with(self) -> bytes | Person | None:
        """The person, or the hash of the token, that the cookie stands for, unless its sign-in has ended."""
        if (sign_in := self.jar.open(self.cookies.get(SIGNED_IN, ""))) is None:
            return None
        async with self.services.storage.db.across_tenants() as tx:
            return None if await sign_ins.has_ended(tx, sign_in.id) else sign_in.holder

    async def recognise(self, holder: bytes | Person, *, tenant: str | None, workspace: str | None) -> Caller:
        if isinstance(holder, bytes):
            return await self.services.authenticator.recognise(holder, tenant=tenant, workspace=workspace)
        if self.services.sign_on is None:
            raise Unauthenticated
        access = self.services.sign_on.roles.access_of(holder.marks)
        self.own_tenants = list(access.scopes_by_tenant)
        return await caller_for(self.services.authenticator, holder.subject, access, tenant, workspace)

    async def end_sign_in(self) -> None:
        """Makes every copy of the cookie useless, on every replica."""
        if sign_in := self.jar.open(self.cookies.get(SIGNED_IN, "")):
            async with self.services.storage.db.across_tenants() as tx:
                await sign_ins.end_sign_in(tx, sign_in.id, sign_in.expires_at)

    def new_once(self) -> str:
        return secrets.token_urlsafe(16)

    def can(self, scope: Scope) -> bool:
        with suppress(RequestError):
            return bool(self.caller.require(scope))
        return False

    def param(self, name: str) -> str | None:
        return self.query_params.get(name) or None

    def field(self, name: str) -> str:
        value = self.sent.get(name)
        return value if isinstance(value, str) else ""

    def parsed(self, model: type[M], /, **fixed: Any) -> M:
        """From those of the address's parameters that the model has."""
        given = {name: value for name in model.model_fields if (value := self.param(name))}
        try:
            return model.model_validate(given | fixed)
        except ValidationError as error:
            raise InvalidRequest.of((fault["loc"], fault) for fault in error.errors()) from None

    def paging(self, limit: int = 50) -> Paging:
        return Paging(limit=limit, cursor=self.param("cursor"))

    def one_tenant(self) -> str:
        if self.tenant is None:
            raise Unchosen
        return self.tenant

    def grant(self, scope: Scope) -> Grant:
        self.in_workspace = self.workspace is not None
        self.caller.require(scope)
        if self.tenant is None or self.workspace is None:
            raise Unchosen
        return self.caller.grant(scope)

    def link(self, page: str, /, **parameters: Any) -> str:
        """It stays with the tenant, so that an address means the same to the operator as to a key."""
        return link(page, **{"tenant": self.tenant} | parameters)

    def here(self, page: str | None = None, /, **changes: Any) -> str:
        """This address with some parameters changed, or its parameters on another page."""
        kept = {name: self.query_params.getlist(name) for name in self.query_params if name != "done"}
        return link(self.scope["path"].removeprefix(link("")) if page is None else page, **kept | changes)

    def go(self, page: str, /, **parameters: Any) -> Response:
        return redirect(self.link(page, **parameters))

    def problem(self, error: Exception) -> Problem:
        """What the API would answer, in an operator's words."""
        return plain_problem(Problem.model_validate_json(bytes(problem_for(error, self.state.request_id).body)))

    async def record(self, refusal: RequestError) -> None:
        """As in the API, a refused change or a refused look into a workspace is in the log."""
        if self.posted or self.in_workspace:
            # Not the form, which may hold a provider's credentials.
            sent, route = dict(self.query_params), f"{self.method} {self.route}"
            await record_refusal(self.services.storage, self.caller, self.origin(), route, sent, refusal)

    async def page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        principal = self.caller.principal
        waiting = await self.services.inbox.count_pending(principal) if self.can("review") else 0
        tenants = await admin.list_tenants(self, Paging(limit=_TENANTS_IN_THE_MENU)) if self.is_operator else None
        frame = {"waiting": waiting, "menu": tenants, "is_suspended": await self._is_suspended()}
        return await self.fragment(template, status, **frame, **values)

    async def fragment(self, template: str, status: int = 200, /, **values: Any) -> Response:
        return await in_thread(html, template, status, visit=self, **values)

    async def _is_suspended(self) -> bool:
        """Only the operator gets as far as a page of a suspended tenant."""
        with suppress(NoSuchTenant):  # It may have been deleted a moment ago.
            return bool(self.is_operator and self.tenant and (await admin.get_tenant(self, self.tenant)).suspended)
        return False


def redirect(address: str) -> Response:
    return RedirectResponse(address, 303, HEADERS)

"""Adds, changes, refreshes and removes a tenant's providers."""

from collections.abc import Awaitable, Callable
from typing import Any

from httpx2 import URL

from toolkeep.core.access import TenantRef
from toolkeep.core.errors import InvalidRequest, RequestError
from toolkeep.core.offload import checkpoint, in_thread
from toolkeep.core.pages import Page, name_after, name_cursor
from toolkeep.core.policy import WORKSPACE_PROVIDER
from toolkeep.core.sealing import Sealer
from toolkeep.egress.addresses import without_credentials
from toolkeep.egress.errors import AddressNotAllowed
from toolkeep.egress.guard import Guard
from toolkeep.remote import records
from toolkeep.remote.credentials import Credentials, new_secret, with_fingerprint
from toolkeep.remote.faults import Fault
from toolkeep.remote.mcp_handles import close_session, open_session
from toolkeep.remote.mcp_tools import list_tools, sort_out
from toolkeep.remote.models import MOST_HEADERS, ChangedProvider, NewProvider, Provider, ProviderPatch, ToolSpec
from toolkeep.remote.names import offered_name
from toolkeep.remote.schemas import PatternBudget
from toolkeep.remote.tools import check_tool
from toolkeep.store import providers as provider_rows
from toolkeep.store import upstream_sessions
from toolkeep.store.database import Row, Transaction
from toolkeep.tenants.changes import Actor, AdminChanges, Changed
from toolkeep.toolkit import Registry

Write = Callable[[Transaction], Awaitable[Row]]

_MOST_PROVIDERS = 100
_TRIES = 4
_NOT_FOR = {"mcp": ("secret", "tools"), "webhook": ("trust_hints", "stateful")}


class _Overtaken(RequestError):
    def __init__(self) -> None:
        super().__init__(409, "provider_changed", "Other requests keep changing the provider. Try again.")


class Providers:
    def __init__(self, changes: AdminChanges, own: Registry, sealer: Sealer, guard: Guard) -> None:
        self._changes = changes
        self._own = own
        self._sealer = sealer
        self._guard = guard

    async def create(self, actor: Actor, tenant: TenantRef, new: NewProvider) -> ChangedProvider:
        generates = new.type == "webhook" and new.secret is None

        async def prepare() -> Write:
            _refuse_strays(new.type, new)
            if new.name == WORKSPACE_PROVIDER:
                raise InvalidRequest(f"name: {new.name} is reserved for the tools under a policy's tool_paths.")
            if any(tool.provider == new.name or tool.name.startswith(offered_name(new.name, "")) for tool in self._own):
                raise RequestError(409, "provider_exists", f"The service's own tools use the name {new.name}.")
            secret = new_secret() if generates else new.secret
            credentials = Credentials(url=new.url, headers=_merged({}, new.headers or {}), secret=secret)
            values = self._reach(tenant, new.name, credentials) | await self._tools(
                tenant, new.name, credentials, new.tools, stateful=bool(new.stateful)
            )
            values |= {
                "name": new.name,
                "type": new.type,
                "trust_hints": bool(new.trust_hints),
                "stateful": bool(new.stateful),
            }

            async def write(tx: Transaction) -> Row:
                count = await provider_rows.count(tx, tenant.id)
                row = await provider_rows.insert(tx, tenant.id, values)
                if row is None:
                    raise RequestError(409, "provider_exists", f"The provider {new.name} exists already.")
                if count >= _MOST_PROVIDERS:
                    raise RequestError(409, "too_many_providers", f"A tenant may have {_MOST_PROVIDERS} providers.")
                return row

            return write

        arguments = with_fingerprint(self._sealer, tenant.id, new)
        provider = await self._make(actor, tenant, "provider.create", arguments, prepare)
        return await self._with_secret(tenant, provider, generates)

    async def page(self, tenant: TenantRef, limit: int, cursor: str | None) -> Page[Provider]:
        async with self._changes.db.transaction(tenant.id) as tx:
            rows = await provider_rows.page(tx, tenant.id, name_after(cursor), limit + 1)
        return Page[Provider].of([records.shown(row) for row in rows], limit, lambda last: name_cursor(last.name))

    async def get(self, tenant: TenantRef, name: str) -> Provider:
        return records.shown(await self._row(tenant, name))

    async def update(self, actor: Actor, tenant: TenantRef, name: str, patch: ProviderPatch) -> ChangedProvider:
        provider = await self._revise(actor, tenant, "provider.update", name, patch)
        return await self._with_secret(tenant, provider, "secret" in patch.model_fields_set and patch.secret is None)

    async def refresh(self, actor: Actor, tenant: TenantRef, name: str) -> Provider:
        return await self._revise(actor, tenant, "provider.refresh", name, ProviderPatch())

    async def delete(self, actor: Actor, tenant: TenantRef, name: str) -> None:
        async def change(tx: Transaction) -> Changed[Provider]:
            row = await records.find(tx, tenant, name)
            await provider_rows.delete(tx, tenant.id, name)
            await upstream_sessions.end_soon(tx, tenant.id, name)
            await records.note_change(tx, tenant)
            return Changed(records.shown(row))

        await self._changes.make(actor, tenant, "provider.delete", {"name": name}, Provider, change)

    async def _revise(self, actor: Actor, tenant: TenantRef, action: str, name: str, patch: ProviderPatch) -> Provider:
        """No lock is held while the upstream is asked, so a change that came in between means starting again."""
        given = patch.model_fields_set

        async def prepare() -> Write:
            before = await self._row(tenant, name)
            _refuse_strays(before["type"], patch)
            credentials = self._patched(tenant, before, patch)
            values = self._reach(tenant, name, credentials)
            values |= {flag: bool(getattr(patch, flag)) for flag in given & {"trust_hints", "stateful"}}
            stateful = values.get("stateful", before["stateful"])
            if patch.tools or (
                before["type"] == "mcp"
                and (action == "provider.refresh" or given & {"url", "headers"} or stateful > before["stateful"])
            ):
                values |= await self._tools(tenant, name, credentials, patch.tools, stateful=stateful)

            async def write(tx: Transaction) -> Row:
                if row := await provider_rows.update_if_unchanged(tx, tenant.id, name, before["updated_at"], values):
                    if not stateful or row["url"] != before["url"]:
                        await upstream_sessions.end_soon(tx, tenant.id, name)
                    return row
                raise _Overtaken

            return write

        arguments = {"name": name} | with_fingerprint(self._sealer, tenant.id, patch)
        for _ in range(_TRIES):
            try:
                return await self._make(actor, tenant, action, arguments, prepare)
            except _Overtaken:
                continue
        raise _Overtaken

    async def _make(
        self,
        actor: Actor,
        tenant: TenantRef,
        action: str,
        arguments: dict[str, Any],
        prepare: Callable[[], Awaitable[Write]],
    ) -> Provider:
        """`prepare` runs outside the transaction. Its refusal waits: a repeat gets the first response regardless."""
        write: Write | RequestError
        try:
            write = await prepare()
        except RequestError as refusal:
            write = refusal

        async def change(tx: Transaction) -> Changed[Provider]:
            if isinstance(write, RequestError):
                raise write
            row = await write(tx)
            await records.note_change(tx, tenant)
            return Changed(records.shown(row))

        return await self._changes.make(actor, tenant, action, arguments, Provider, change)

    async def _row(self, tenant: TenantRef, name: str) -> Row:
        async with self._changes.db.transaction(tenant.id) as tx:
            return await records.find(tx, tenant, name)

    def _opened(self, tenant: TenantRef, row: Row) -> Credentials | None:
        return Credentials.opened(self._sealer, tenant.id, row["name"], row["credentials"])

    def _patched(self, tenant: TenantRef, row: Row, patch: ProviderPatch) -> Credentials:
        given, old = patch.model_fields_set, self._opened(tenant, row)
        for name in given & {"url", "tools"}:
            if getattr(patch, name) is None:
                raise InvalidRequest(f"{name}: cannot be removed.")
        if old is None:
            needed = ["url", *["headers"] * bool(row["header_names"]), *["secret"] * (row["type"] == "webhook")]
            if not given.issuperset(needed):
                cause = "Its credentials were sealed under a retired secret key, or stayed behind in a move."
                message = f"{cause} PATCH its {', '.join(needed)}."
                raise RequestError(409, "credentials_lost", message)
            old = Credentials(url="")
        kept = {} if "headers" in given and patch.headers is None else old.headers
        secret = (patch.secret or new_secret()) if "secret" in given else old.secret
        return Credentials(url=patch.url or old.url, headers=_merged(kept, patch.headers or {}), secret=secret)

    def _reach(self, tenant: TenantRef, name: str, credentials: Credentials) -> dict[str, Any]:
        """The columns that say how to reach the provider."""
        url = URL(credentials.url)
        if self._guard.refuses_outright(url):
            raise RequestError(422, "address_not_allowed", f"The provider {name} {AddressNotAllowed()}.")
        return {
            "url": without_credentials(url),
            "header_names": list(credentials.headers),
            "credentials": credentials.sealed(self._sealer, tenant.id, name),
        }

    async def _tools(
        self, tenant: TenantRef, name: str, credentials: Credentials, declared: list[ToolSpec] | None, *, stateful: bool
    ) -> dict[str, Any]:
        """The columns that list a webhook's `declared` tools, or else those that the MCP server has now."""
        if declared:
            await in_thread(_check_declared, name, declared)
            return {"tools": [tool.model_dump() for tool in declared], "skipped": []}
        try:
            entries = await list_tools(self._guard, credentials, tenant.name)
            if stateful:  # Its operator should learn now if it has no sessions.
                handle = await open_session(
                    self._guard, credentials, tenant.name, self._guard.limits.provider_list_seconds
                )
                await close_session(self._guard, tenant.name, handle)
        except Fault as fault:
            status = 422 if fault.code == "address_not_allowed" else 502
            raise RequestError(status, fault.code, credentials.hidden_in(f"The provider {name} {fault}.")) from None
        tools, skipped = await in_thread(sort_out, name, entries, credentials)
        return {"tools": [tool.model_dump() for tool in tools], "skipped": [each.model_dump() for each in skipped]}

    async def _with_secret(self, tenant: TenantRef, provider: Provider, generated: bool) -> ChangedProvider:
        """The secret comes from the row, so that a repeat shows the same one although no retry record holds it."""
        secret = None
        if generated:
            async with self._changes.db.transaction(tenant.id) as tx:
                row = await provider_rows.find(tx, tenant.id, provider.name)
            if row and row["updated_at"] == provider.updated_at and (credentials := self._opened(tenant, row)):
                secret = credentials.secret
        return ChangedProvider(**dict(provider), secret=secret)


def _refuse_strays(provider_type: str, body: NewProvider | ProviderPatch) -> None:
    for name in _NOT_FOR[provider_type]:
        if getattr(body, name) or (isinstance(body, ProviderPatch) and name in body.model_fields_set):
            raise InvalidRequest(f"{name}: is not a field of a provider of type {provider_type}.")


def _check_declared(provider: str, tools: list[ToolSpec]) -> None:
    names, budget = set(), PatternBudget()
    for position, tool in enumerate(tools):
        checkpoint()
        try:
            if tool.name in names:
                raise ValueError("an earlier tool has the same name")
            check_tool(provider, tool, budget)
        except ValueError as error:
            raise InvalidRequest(f"tools[{position}]: {error}.") from None
        names.add(tool.name)


def _merged(headers: dict[str, str], patch: dict[str, str] | dict[str, str | None]) -> dict[str, str]:
    """Names match in any case, and null removes one."""
    by_name = {name.lower(): (name, value) for name, value in (*headers.items(), *patch.items())}
    merged = {name: value for name, value in by_name.values() if value is not None}
    if len(merged) > MOST_HEADERS:
        raise InvalidRequest(f"headers: there may be {MOST_HEADERS} at most.")
    return merged

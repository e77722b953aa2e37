"""Turns a reader's filter into a search, and says who may see a tenant's whole log."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TypeVar

from toolkeep.audit.events import label_term, path_term
from toolkeep.audit.models import AuditFilter, SessionFilter
from toolkeep.core.access import Principal, TenantRef
from toolkeep.core.errors import InvalidRequest, RequestError, ToolError
from toolkeep.core.limits import Limits
from toolkeep.core.paths import folder_path
from toolkeep.store import audit_sifts
from toolkeep.store.audit_rows import PLACE, Column
from toolkeep.store.audit_search import RowFilter, Search
from toolkeep.store.database import Database

F = TypeVar("F", bound=SessionFilter)

_EQUAL = (
    *("workspace", "session_id", "turn_id", "tool", "status", "error_kind", "type"),
    *("key_id", "subject", "parent_id"),
)
_FREELY_NAMED = ("session_id", "turn_id", "subject", "tool", "path")
_WORD = re.compile(r'"([^"]+)"|(\S+)')
_MOST_WORDS = 10


async def search_for(db: Database, principal: Principal, where: AuditFilter, limits: Limits) -> Search:
    return Search(db, principal, row_filter(await trimmed(db, principal, where, limits), limits))


def row_filter(where: AuditFilter, limits: Limits) -> RowFilter:
    paths = [] if where.path is None else [path_term(_canonical(where.path, limits))]
    equal = {name: value for name in _EQUAL if (value := getattr(where, name)) is not None}
    if where.error_code is not None or where.counted_as == "refusal":  # So that the index of errors is walked.
        equal.setdefault("status", "error")
    if _is_for_a_persons_changes(where):
        equal["committed"] = True
    return RowFilter(equal, [*paths, *map(label_term, where.label)], where.since, where.until, list(_sifts(where)))


def _is_for_a_persons_changes(where: AuditFilter) -> bool:
    """These have an index, which `committed` alone has not."""
    return bool(where.committed and where.subject)


def _sifts(where: AuditFilter) -> Iterator[Column]:
    if where.committed is not None and not _is_for_a_persons_changes(where):
        yield audit_sifts.is_committed(where.committed)
    if where.error_code is not None:
        yield audit_sifts.has_error_code(where.error_code)
    if where.counted_as:
        yield audit_sifts.is_counted_call() if where.counted_as == "call" else audit_sifts.is_counted_refusal()
    if where.counted_as == "call" and where.tool:  # Before a tool exists, its calls count as "(unknown)".
        yield audit_sifts.is_known_tool()
    words = dict.fromkeys(phrase or word for phrase, word in _WORD.findall(where.q or ""))
    if len(words) > _MOST_WORDS:
        raise InvalidRequest(f"q: has more than {_MOST_WORDS} words. Put a phrase in double quotes.")
    yield from map(audit_sifts.has_text, words)


async def trimmed(db: Database, principal: Principal, where: F, limits: Limits) -> F:
    """Drops the spaces that a pasted value brings along. An ID may really have them, so they stay if a row has it."""

    async def is_in_the_log(**given: Any) -> bool:
        with suppress(RequestError):  # With its spaces, it is not even a path.
            search = Search(db, principal, row_filter(AuditFilter(**given), limits))
            return bool((await search.by_time(PLACE, ascending=False, limit=1, after=None)).rows)
        return False

    changes: dict[str, Any] = {"label": []}
    for name in _FREELY_NAMED:
        value = getattr(where, name, None)
        if value and value.strip() not in ("", value) and not await is_in_the_log(**{name: value}):
            changes[name] = value.strip()
    for label in where.label:
        bare = ":".join(part.strip() for part in label.split(":", 1))
        changes["label"].append(label if label == bare or await is_in_the_log(label=[label]) else bare)
    return where.model_copy(update=changes)


def require_all_workspaces(principal: Principal) -> None:
    if principal.sees_part:
        raise RequestError(403, "missing_scope", "This covers the whole log, so it needs a key for all workspaces.")


def whole_log_of(principal: Principal) -> TenantRef:
    require_all_workspaces(principal)
    return tenant_of(principal)


def tenant_of(principal: Principal) -> TenantRef:
    if principal.tenant is None:
        raise RequestError(422, "tenant_required", "With the admin token, name a tenant in Toolkeep-Tenant.")
    return principal.tenant


def _canonical(path: str, limits: Limits) -> str:
    try:
        return folder_path(path, limits)
    except ToolError as error:
        raise RequestError(422, error.info.code, error.info.message) from None

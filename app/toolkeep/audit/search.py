"""Turns a reader's filter into a search, and says who may see a tenant's whole log."""

from toolkeep.audit.events import label_term, path_term
from toolkeep.audit.models import AuditFilter
from toolkeep.core.access import Principal, TenantRef
from toolkeep.core.errors import RequestError, ToolError
from toolkeep.core.limits import Limits
from toolkeep.core.paths import folder_path
from toolkeep.store.audit_search import RowFilter, Search
from toolkeep.store.database import Database

_EQUAL = (
    *("workspace", "session_id", "turn_id", "tool", "status", "error_kind", "type"),
    *("key_id", "subject", "parent_id"),
)


def search_for(db: Database, principal: Principal, where: AuditFilter, limits: Limits) -> Search:
    paths = [] if where.path is None else [path_term(_canonical(where.path, limits))]
    equal = {name: value for name in _EQUAL if (value := getattr(where, name)) is not None}
    return Search(db, principal, RowFilter(equal, [*paths, *map(label_term, where.label)], where.since, where.until))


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

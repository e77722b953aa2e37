"""What the routes call."""

from collections.abc import Callable
from dataclasses import dataclass

from toolkeep.audit.reader import AuditReader
from toolkeep.execution.executor import Executor
from toolkeep.execution.storage import Storage
from toolkeep.tenants.access import Authenticator
from toolkeep.tenants.changes import AdminChanges
from toolkeep.tenants.keys import Keys
from toolkeep.tenants.tenants import Tenants
from toolkeep.tenants.workspaces import Workspaces


@dataclass(frozen=True, slots=True, kw_only=True)
class Services:
    storage: Storage
    authenticator: Authenticator
    executor: Executor
    audit: AuditReader
    admin: AdminChanges
    tenants: Tenants
    workspaces: Workspaces
    keys: Keys
    wake_purge: Callable[[], None]

"""Workspaces."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from toolkeep.core.access import Backend, Grant, TenantRef, WorkspaceRef
from toolkeep.core.errors import InvalidRequest, RequestError, StorageUnavailable, ToolError
from toolkeep.core.ids import is_name, new_id
from toolkeep.core.limits import Limits
from toolkeep.core.pages import Page, name_after, name_cursor
from toolkeep.core.policy import Policy
from toolkeep.store import merges as merge_rows
from toolkeep.store import mounts as mount_rows
from toolkeep.store import past as past_rows
from toolkeep.store import workspaces as workspace_rows
from toolkeep.store.database import Row, Transaction
from toolkeep.store.forks import copy_files
from toolkeep.tenants import mounts, policies
from toolkeep.tenants.access import NoSuchWorkspace
from toolkeep.tenants.changes import Actor, AdminChanges, Changed
from toolkeep.tenants.models import (
    Deletion,
    MountSetting,
    NewWorkspace,
    Quota,
    QuotaSetting,
    Workspace,
    WorkspacePatch,
    WorkspaceUsage,
)
from toolkeep.toolkit.registry import Catalog
from toolkeep.vfs.past import change_at, past_retention
from toolkeep.vfs.quota import Usage, check_quota, check_stored


class Workspaces:
    def __init__(
        self,
        changes: AdminChanges,
        catalog: Catalog,
        backends: Collection[Backend],
        limits: Limits,
        on_policy: Callable[[Policy], None],
    ) -> None:
        """`on_policy` is told the policy of each workspace that has been created or changed."""
        self._on_policy = on_policy
        self._changes = changes
        self._catalog = catalog
        self._backends = backends
        self._limits = limits
        self._default_quota = {"max_bytes": limits.default_quota_bytes, "max_files": limits.default_quota_files}

    async def create(self, actor: Actor, tenant: TenantRef, new: NewWorkspace) -> Workspace:
        if new.backend not in self._backends:
            raise InvalidRequest("backend: this service has no S3 bucket. Its operator sets TOOLKEEP_S3_BUCKET.")
        policy = policies.to_store(new.policy, await self._catalog(tenant))
        asked = mounts.by_folder(new.name, new.mounts or [], self._limits)

        async def change(tx: Transaction) -> Changed[Workspace]:
            audit_id = new_id()
            values: dict[str, Any] = {"backend": new.backend, "policy": policy, **self._default_quota}
            source = await _source(tx, tenant, new.from_workspace, new) if new.from_workspace else None
            if source:
                number, usage = await _starting_point(tx, source, new.at)
                values = {name: source[name] for name in values} | usage
                values |= {"head": 1, "head_id": audit_id} | ({} if new.policy is None else {"policy": policy})
            values |= self._quota(new.quota) if new.quota else {}
            mounted = await _mounts_of(tx, source) if source and new.mounts is None else asked
            values["has_mounts"] = bool(mounted)
            if source:
                await _check_room(tx, tenant, values)
            row = await workspace_rows.insert(tx, tenant.id, {"workspace_id": new_id(), "name": new.name, **values})
            if row is None:
                raise RequestError(409, "workspace_exists", f"The workspace {new.name} exists already.")
            if source:
                await copy_files(tx, source, row, number)
            if mounted:
                await mounts.save(tx, tenant, row["workspace_id"], mounted)
            return Changed(_workspace(row, mounted), row["workspace_id"], new.name, {"id": audit_id})

        arguments = new.model_dump(mode="json", exclude_unset=True)
        workspace = await self._changes.make(actor, tenant, "workspace.create", arguments, Workspace, change)
        self._on_policy(workspace.policy)
        return workspace

    async def page(self, tenant: TenantRef, limit: int, cursor: str | None) -> Page[Workspace]:
        async with self._changes.db.transaction(tenant.id) as tx:
            rows = await workspace_rows.page(tx, tenant.id, name_after(cursor), limit + 1)
            readers = [row["workspace_id"] for row in rows if row["has_mounts"]]
            mounted = await mount_rows.of_readers(tx, tenant.id, readers)
        found = [_workspace(row, mounted.get(row["workspace_id"], {})) for row in rows]
        return Page[Workspace].of(found, limit, lambda last: name_cursor(last.name))

    async def get(self, tenant: TenantRef, name: str) -> Workspace:
        async with self._changes.db.transaction(tenant.id) as tx:
            row = await _find(tx, tenant, name)
            return _workspace(row, await _mounts_of(tx, row))

    async def ref(self, tenant: TenantRef, name: str) -> WorkspaceRef:
        async with self._changes.db.transaction(tenant.id) as tx:
            row = await _find(tx, tenant, name)
        return WorkspaceRef(tenant, row["workspace_id"], name, row["backend"])

    async def relatives(self, grant: Grant, most_forks: int) -> tuple[str | None, list[str]]:
        """The names of the workspace's source and of its newest forks, as far as the caller's key reaches them."""
        workspace, key = grant.workspace, grant.principal.key
        reach = key.workspace_ids if key else None
        async with self._changes.db.transaction(workspace.tenant.id) as tx:
            rows = await merge_rows.relatives(tx, workspace.tenant.id, workspace.id, reach, most_forks + 1)
        source = next((row["name"] for row in rows if row["is_source"]), None)
        return source, [row["name"] for row in rows if not row["is_source"]][:most_forks]

    async def update(self, actor: Actor, tenant: TenantRef, name: str, patch: WorkspacePatch) -> Workspace:
        registry = await self._catalog(tenant)
        asked = mounts.by_folder(name, patch.mounts or [], self._limits)

        async def change(tx: Transaction) -> Changed[Workspace]:
            row = await _find(tx, tenant, name, lock="change")
            if patch.backend not in (None, row["backend"]):
                raise InvalidRequest("backend: a workspace's backend never changes.")
            values: dict[str, Any] = {"revision": row["revision"] + 1}
            if "policy" in patch.model_fields_set:
                policy = policies.patched(row["policy"], patch.policy)
                values["policy"] = policies.to_store(policy, registry, Policy.model_validate(row["policy"]))
            if "quota" in patch.model_fields_set:
                values |= self._quota(patch.quota)
            if "mounts" in patch.model_fields_set:
                await mounts.save(tx, tenant, row["workspace_id"], asked)
                values["has_mounts"] = bool(asked)
            row = await workspace_rows.update(tx, tenant.id, row["workspace_id"], values)
            return Changed(_workspace(row, await _mounts_of(tx, row)), row["workspace_id"], name)

        arguments = patch.model_dump(exclude_unset=True)
        workspace = await self._changes.make(actor, tenant, "workspace.update", arguments, Workspace, change)
        self._on_policy(workspace.policy)
        return workspace

    async def delete(self, actor: Actor, tenant: TenantRef, name: str) -> Deletion:
        async def change(tx: Transaction) -> Changed[Deletion]:
            row = await _find(tx, tenant, name, lock="delete")
            await mounts.release(tx, tenant, row["workspace_id"])
            at = await workspace_rows.mark_deleted(tx, tenant.id, row["workspace_id"])
            return Changed(Deletion(deleted_at=at), row["workspace_id"], name)

        return await self._changes.make(actor, tenant, "workspace.delete", {}, Deletion, change)

    def _quota(self, setting: QuotaSetting | None) -> dict[str, int]:
        if setting is None:
            return self._default_quota
        given = setting.model_dump(exclude_unset=True)
        return {name: self._default_quota[name] if value is None else value for name, value in given.items()}


async def _find(tx: Transaction, tenant: TenantRef, name: str, lock: workspace_rows.Lock | None = None) -> Row:
    if is_name(name) and (row := await workspace_rows.find(tx, tenant.id, name, lock)):
        return row
    raise NoSuchWorkspace


async def _source(tx: Transaction, tenant: TenantRef, name: str, new: NewWorkspace) -> Row:
    """The workspace to fork. Its changes wait until the fork has committed. Other forks of it do not."""
    row = await workspace_rows.find(tx, tenant.id, name, lock="share")
    if row is None:
        raise RequestError(404, "workspace_not_found", f"from_workspace: there is no workspace {name}.")
    if "backend" in new.model_fields_set and new.backend != row["backend"]:
        raise InvalidRequest(f"backend: a fork keeps its source's, which is {row['backend']}.")
    return row


async def _starting_point(tx: Transaction, source: Row, at: datetime | None) -> tuple[int, dict[str, int]]:
    """The source's change set that a fork starts from, and the usage of its files then."""
    if at is None:
        return source["head"], {name: source[name] for name in ("used_bytes", "used_files")}
    where = source["tenant_id"], source["workspace_id"]
    with _as_refusal(422):
        number = await change_at(tx, *where, at)
    totals = await past_rows.totals(tx, *where, number)
    with _as_refusal(409):
        if totals.expired_path:
            raise past_retention(totals.expired_path)
    return number, {"used_bytes": totals.bytes, "used_files": totals.files}


async def _check_room(tx: Transaction, tenant: TenantRef, fork: dict[str, Any]) -> None:
    with _as_refusal(413):
        check_quota(Usage(0, 0, fork["max_bytes"], fork["max_files"]), (fork["used_bytes"], fork["used_files"]))
        await check_stored(tx, tenant, fork["used_bytes"])


@contextmanager
def _as_refusal(status: int) -> Iterator[None]:
    """The log gets a row for a `RequestError`."""
    try:
        yield
    except StorageUnavailable:
        raise
    except ToolError as error:
        raise RequestError(status, error.info.code, error.info.message) from None


async def _mounts_of(tx: Transaction, row: Row) -> dict[str, str]:
    readers = [row["workspace_id"]] if row["has_mounts"] else []
    return (await mount_rows.of_readers(tx, row["tenant_id"], readers)).get(row["workspace_id"], {})


def _workspace(row: Row, mounted: Mapping[str, str]) -> Workspace:
    return Workspace(
        name=row["name"],
        backend=row["backend"],
        policy=Policy.model_validate(row["policy"]),
        quota=Quota(max_bytes=row["max_bytes"], max_files=row["max_files"]),
        mounts=[MountSetting(at=at, workspace=source) for at, source in sorted(mounted.items())],
        usage=WorkspaceUsage(bytes=row["used_bytes"], files=row["used_files"], history_bytes=row["history_bytes"]),
        created_at=row["created_at"],
    )

"""Takes requests for erasures, and reports on them. `eraser.py` carries them out."""

from collections.abc import Callable
from datetime import timedelta

from toolkeep.audit.checkpoints import now
from toolkeep.core.access import TenantRef
from toolkeep.core.errors import InvalidRequest, RequestError, ToolError
from toolkeep.core.ids import new_id, parse_id
from toolkeep.core.limits import Limits
from toolkeep.core.pages import Page, id_after, name_cursor
from toolkeep.core.paths import folder_path
from toolkeep.core.sealing import Sealer
from toolkeep.erasure.models import Erasure, ErasureCounts, NewErasure, Order, purpose_of
from toolkeep.erasure.tags import Tags
from toolkeep.store import erasures
from toolkeep.store.database import Row, Transaction
from toolkeep.tenants.access import NoSuchWorkspace
from toolkeep.tenants.changes import Actor, AdminChanges, Changed

_LEEWAY = timedelta(minutes=1)  # For replicas whose clocks are ahead of this one's.


class Erasures:
    def __init__(self, changes: AdminChanges, sealer: Sealer, limits: Limits, wake: Callable[[], None]) -> None:
        self._changes = changes
        self._sealer = sealer
        self._limits = limits
        self._wake = wake

    async def start(self, actor: Actor, tenant: TenantRef, new: NewErasure) -> Erasure:
        if new.path is not None:
            new = new.model_copy(update={"path": self._canonical(new.path)})
        logged = {"selector": new.kind, **new.model_dump(include={"workspace", "path", "dry_run"}, exclude_none=True)}
        tag, *older_tags = Tags(self._sealer, tenant.id).of(new)

        async def change(tx: Transaction) -> Changed[Erasure]:
            if new.workspace and not await erasures.has_had_workspace(tx, tenant.id, new.workspace):
                raise NoSuchWorkspace
            await erasures.retag(tx, tenant.id, older_tags, tag)
            erasure_id, order = new_id(), Order(request=new, until=now() + _LEEWAY)
            row = await erasures.insert(
                tx,
                tenant.id,
                erasure_id,
                selector=new.kind,
                dry_run=new.dry_run,
                sealed=self._sealer.seal(purpose_of(tenant.id, erasure_id), order.model_dump_json().encode()),
                tag=tag if new.kind in ("subject", "label") else None,
                counts=ErasureCounts().model_dump(),
                live_paths={},
            )
            return Changed(_erasure(row), logged={"arguments": logged, "result": {"id": str(erasure_id)}})

        erasure = await self._changes.make(actor, tenant, "erasure.create", logged | {"tag": tag}, Erasure, change)
        self._wake()
        return erasure

    async def get(self, tenant: TenantRef, erasure_id: str) -> Erasure:
        if wanted := parse_id(erasure_id):
            async with self._changes.db.transaction(tenant.id) as tx:
                if row := await erasures.find(tx, tenant.id, wanted):
                    return _erasure(row)
        raise RequestError(404, "erasure_not_found", "There is no such erasure.")

    async def page(self, tenant: TenantRef, limit: int, cursor: str | None) -> Page[Erasure]:
        """Newest first."""
        async with self._changes.db.transaction(tenant.id) as tx:
            rows = await erasures.page(tx, tenant.id, id_after(cursor), limit + 1)
        return Page[Erasure].of([_erasure(row) for row in rows], limit, lambda last: name_cursor(str(last.id)))

    def _canonical(self, path: str) -> str:
        try:
            canonical = folder_path(path, self._limits)
        except ToolError as error:
            raise RequestError(422, error.info.code, error.info.message) from None
        if not canonical:
            raise InvalidRequest("path: names no file or folder. For a whole workspace, leave it out.")
        return canonical


def _erasure(row: Row) -> Erasure:
    by_workspace = row["live_paths"]
    paths = sorted({path for paths in by_workspace.values() for path in paths})
    return Erasure.model_validate(
        {**dict(row), "id": row["erasure_id"], "live_paths": paths, "live_paths_by_workspace": by_workspace}
    )

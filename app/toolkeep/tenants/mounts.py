"""What a workspace may mount, and what its mounts keep from being deleted."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from toolkeep.core.access import TenantRef
from toolkeep.core.errors import InvalidRequest, RequestError, ToolError, quote
from toolkeep.core.limits import Limits
from toolkeep.core.paths import folder_path, refuse_home
from toolkeep.core.rules import SUBJECT
from toolkeep.store import mounts as mount_rows
from toolkeep.store.database import Transaction
from toolkeep.tenants.models import MountSetting

_MOST_CONFLICTS = 100
_NAMED_IN_A_MESSAGE = 10


def by_folder(reader: str, settings: Sequence[MountSetting], limits: Limits) -> dict[str, str]:
    """Each source's name, under its folder's canonical path. Refuses what is wrong whatever the tenant holds."""
    sources: dict[str, str] = {}
    for index, setting in enumerate(settings):
        try:
            refuse_home(setting.at)
            at = folder_path(setting.at, limits)
        except ToolError as error:
            raise InvalidRequest(f"mounts[{index}].at: {error.info.message}") from None
        if not at:
            raise InvalidRequest(f'mounts[{index}].at: is the root. Name a folder, such as "shared".')
        if SUBJECT in at:
            raise InvalidRequest(f"mounts[{index}].at: {SUBJECT} is not filled in here. Name one folder for everyone.")
        for other in sources:
            if f"{at}/".startswith(f"{other}/") or other.startswith(f"{at}/"):
                raise InvalidRequest(f"mounts[{index}].at: {quote(at)} overlaps the mount at {quote(other)}.")
        if setting.workspace == reader:
            raise InvalidRequest(f"mounts[{index}].workspace: a workspace cannot mount itself.")
        sources[at] = setting.workspace
    return sources


async def save(tx: Transaction, tenant: TenantRef, reader: UUID, sources: Mapping[str, str]) -> None:
    """The reader must be new or locked. A write that waits for its lock then finds that its grant has changed."""
    ids = await mount_rows.hold_sources(tx, tenant.id, set(sources.values()))
    for index, name in enumerate(sources.values()):
        if name not in ids:
            raise InvalidRequest(f"mounts[{index}].workspace: there is no workspace {name}. Create it first.")
    if paths := await mount_rows.files_in_the_way(tx, tenant.id, reader, sources, _MOST_CONFLICTS):
        named = ", ".join(map(quote, paths[:_NAMED_IN_A_MESSAGE])) + " and more" * (len(paths) > _NAMED_IN_A_MESSAGE)
        message = f"mounts: files are in the way: {named}. Move or delete them first."
        raise RequestError(409, "mount_conflict", message, conflicts=paths)
    await mount_rows.replace(tx, tenant.id, reader, {at: ids[name] for at, name in sources.items()})


async def release(tx: Transaction, tenant: TenantRef, workspace_id: UUID) -> None:
    """For a workspace that is locked for its deletion: nothing may mount it, and its own mounts end."""
    if readers := await mount_rows.readers(tx, tenant.id, workspace_id, _MOST_CONFLICTS):
        names, more = [row["name"] for row in readers], readers[0]["total"] - _NAMED_IN_A_MESSAGE
        named = ", ".join(names[:_NAMED_IN_A_MESSAGE]) + (f" and {more} more" if more > 0 else "")
        message = f"The workspace is mounted in {named}. Remove those mounts first."
        raise RequestError(409, "workspace_mounted", message, conflicts=names)
    await mount_rows.replace(tx, tenant.id, workspace_id, {})

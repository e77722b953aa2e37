"""Tenants' objects in the bucket. An object's key is its tenant's internal ID and its own."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from uuid import UUID

from toolkeep.core.ids import parse_id
from toolkeep.s3.bucket import Bucket, Version
from toolkeep.s3.guard import BucketGuard


class Objects:
    def __init__(self, bucket: Bucket, guard: BucketGuard) -> None:
        self._bucket = bucket
        self._guard = guard

    async def put(self, tenant_id: UUID, contents: Mapping[UUID, bytes]) -> None:
        await self._bucket.put({_key(tenant_id, name): data for name, data in contents.items()})

    async def get(self, tenant_id: UUID, names: Sequence[UUID]) -> list[bytes | None]:
        return await self._bucket.get([_key(tenant_id, name) for name in names])

    async def names(self, tenant_id: UUID) -> AsyncIterator[list[UUID]]:
        """The tenant's objects, a page at a time. A key that this service would not have made is left out."""
        async for keys in self._bucket.keys(f"{tenant_id}/"):
            yield _names(tenant_id, keys)

    async def names_with_versions(self, tenant_id: UUID) -> AsyncIterator[list[UUID]]:
        """As `names`, with the objects that were deleted and of which a versioned bucket still has something."""
        after = ""
        while keys := {version.key for version in await self._bucket.some_versions(f"{tenant_id}/", after=after)} - {
            after
        }:
            yield _names(tenant_id, keys)
            after = max(keys)

    async def delete(self, tenant_id: UUID, names: Sequence[UUID]) -> None:
        """A versioned bucket keeps their bytes, for a recovery of the database to an earlier time."""
        await self._delete([Version(_key(tenant_id, name)) for name in names])

    async def purge(self, tenant_id: UUID, names: Sequence[UUID]) -> None:
        """Leaves no bytes, in a versioned bucket either."""
        if not names:
            return
        keys = [_key(tenant_id, name) for name in names]
        # Without the permission to list versions this fails, before each new try has added delete markers.
        await self._bucket.some_versions(keys[0])
        hidden = set(await self._delete([Version(key) for key in keys]))
        # One listing covers many keys, since some stores read the whole folder for each.
        # It starts just before the first key that is left.
        while hidden and (versions := await self._bucket.some_versions(f"{tenant_id}/", after=min(hidden)[:-1])):
            await self._delete([version for version in versions if version.key in hidden])
            last = max(version.key for version in versions)  # Its versions may go on in the next listing.
            hidden = {key for key in hidden if key >= last}

    async def purge_tenant(self, tenant_id: UUID, confirm: Callable[[], Awaitable[None]]) -> None:
        """Leaves nothing in the tenant's folder, whoever put it there. `confirm` may stop it after each listing."""
        async for keys in self._bucket.keys(f"{tenant_id}/"):
            await confirm()
            await self._delete([Version(key) for key in keys])
        while versions := await self._bucket.some_versions(f"{tenant_id}/"):
            await confirm()
            await self._delete(versions)

    async def leave_mark(self) -> None:
        await self._guard.mark(even_if_fresh=False)

    async def is_used_by_another(self, tenant_id: UUID, family_id: UUID | None) -> bool:
        """For a tenant that this database does not have, and the family of one that has had it."""
        async for keys in self._bucket.keys(f"{tenant_id}/"):
            if keys:
                return True
        return family_id is not None and await self._guard.is_neighbour(family_id)

    async def _delete(self, versions: Sequence[Version]) -> list[str]:
        """The one way by which an object leaves the bucket."""
        if versions:
            await self._guard.require_sole_use()
        return await self._bucket.delete(versions)


def _names(tenant_id: UUID, keys: Iterable[str]) -> list[UUID]:
    found = {key: parse_id(key.partition("/")[2]) for key in keys}
    return [name for key, name in found.items() if name and key == _key(tenant_id, name)]


def _key(tenant_id: UUID, name: UUID) -> str:
    return f"{tenant_id}/{name}"

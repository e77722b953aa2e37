"""Keeps a database and its copies from deleting each other's objects when they are given the same bucket and prefix.

Every few seconds the service draws a new mark, records it in its database, and then writes it over the last one in
the bucket. So a mark in the bucket that the database did not record shows that a copy is there too. Whichever of them
sees that writes a second object, the alarm. While the alarm is there neither deletes anything, since each may need
what the other has dropped. Only `take_over` removes it.

Both objects are in a folder that is named for the database's family. Databases that are not copies of one another
have no tenant in common, so they cannot harm each other. An import would give them one, and so asks `is_neighbour`.
"""

import asyncio
import time
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from toolkeep.core.errors import SetupError, StorageUnavailable
from toolkeep.core.ids import first_id_at, new_id, parse_id
from toolkeep.s3.bucket import Bucket, Version
from toolkeep.store import bucket_marks
from toolkeep.store.database import Database

# A copy that was made a moment ago knows the latest mark. It must wait for the original to write the next one.
_QUIET_INTERVALS = 3
# A write that was held up can put an older mark back in the bucket.
_REMEMBER_SECONDS = 3600


class PrefixShared(Exception):
    def __init__(self) -> None:
        super().__init__(
            "Nothing is deleted from S3, because a copy of this database, or its original, has used the same bucket "
            "and prefix. Stop the other one or give it a TOOLKEEP_S3_PREFIX of its own, and then run "
            "`toolkeep take-over-bucket` with the settings of the one that stays."
        )


@dataclass(frozen=True, slots=True)
class _Sighting:
    family_id: UUID
    is_shared: bool
    own_mark_age: timedelta | None
    """None if the bucket has no mark, or another database's."""


class BucketGuard:
    def __init__(self, db: Database, bucket: Bucket, interval_seconds: float) -> None:
        self._db = db
        self._bucket = bucket
        self._interval = interval_seconds
        self._quiet_seconds = interval_seconds * _QUIET_INTERVALS
        self._alone_since: float | None = None
        """When the present run of rounds began in which nothing failed and no copy was seen."""

    async def keep_watch(self) -> None:
        """One round, to be run at every interval. It raises `PrefixShared` for as long as the alarm is there."""
        try:
            if await self.mark(even_if_fresh=self._alone_since is None):
                raise PrefixShared
        except Exception:
            self._alone_since = None
            raise
        if self._alone_since is None:
            self._alone_since = time.monotonic()

    async def require_sole_use(self) -> None:
        """Returns once it is safe to delete, which in the first seconds means waiting. Otherwise it raises."""
        if self._alone_since is None:
            await self.keep_watch()
        began = self._alone_since
        await asyncio.sleep((began or 0) + self._quiet_seconds - time.monotonic())
        await self.keep_watch()
        if self._alone_since != began:  # A round failed meanwhile, and may have missed a copy.
            raise StorageUnavailable("object store")

    async def take_over(self) -> None:
        """Declares that no other database needs the objects any more. It fails if one is still running on them."""
        await self.mark(even_if_fresh=True)
        await asyncio.sleep(self._interval)  # One of our replicas may be about to report the mark that was there.
        if seen := await self._look():
            await self._bucket.delete([Version(_alarm_key(seen.family_id))])
        # Replicas on both sides now stay quiet for longer than this, so a copy that is running is noticed in time.
        for _ in range(_QUIET_INTERVALS - 1):
            await self.mark(even_if_fresh=True)
            await asyncio.sleep(self._interval)
        if await self.mark(even_if_fresh=True):
            raise SetupError(
                "A service on another copy of this database is still using the bucket and prefix. "
                "Stop it or give it a TOOLKEEP_S3_PREFIX of its own, and try again."
            )

    async def mark(self, *, even_if_fresh: bool) -> bool:
        """Writes a new mark, unless another replica has just done so, and says whether the prefix is shared."""
        seen = await self._look()
        if seen is None:
            return False
        if even_if_fresh or seen.own_mark_age is None or seen.own_mark_age.total_seconds() >= self._interval:
            await self._write_mark(seen)
        return seen.is_shared

    async def is_neighbour(self, family_id: UUID) -> bool:
        """Whether that is another family than this database's, and has left its mark under the same prefix."""
        async with self._db.across_tenants() as tx:
            is_own = family_id == await bucket_marks.family_id(tx)
        return not is_own and bool(await self._read_notes(family_id))

    async def _look(self) -> _Sighting | None:
        """Raises the alarm on seeing another database's mark. None if there has never been a tenant."""
        async with self._db.across_tenants() as tx:
            family_id = await bucket_marks.family_id(tx)
        if family_id is None:
            return None
        notes = await self._read_notes(family_id)
        is_shared, age = _alarm_key(family_id) in notes, None
        if (mark := notes.get(_mark_key(family_id))) is not None:
            async with self._db.across_tenants() as tx:
                age = await bucket_marks.age_of_own_mark(tx, parse_id(mark) or UUID(int=0))
            if age is None and not is_shared:
                await self._write_note(_alarm_key(family_id), "Two copies of one database have used this prefix.")
                is_shared = True
        return _Sighting(family_id, is_shared, age)

    async def _write_mark(self, seen: _Sighting) -> None:
        mark_id = new_id()
        async with self._db.across_tenants() as tx:
            await bucket_marks.add_mark(tx, mark_id, seen.family_id)
            # Counted from the mark in the bucket, which must stay known however long it has been there.
            keep = _REMEMBER_SECONDS + (seen.own_mark_age.total_seconds() if seen.own_mark_age else 0)
            await bucket_marks.forget_marks_below(tx, first_id_at(time.time() - keep))
        await self._write_note(_mark_key(seen.family_id), str(mark_id))
        await self._bucket.drop_old_versions(_mark_key(seen.family_id))

    async def _write_note(self, key: str, text: str) -> None:
        await self._bucket.put({key: f"{text}\n{self._bucket.prefix}".encode()})

    async def _read_notes(self, family_id: UUID) -> dict[str, str]:
        """By key. A note that names another prefix came here with a copy of the objects, and is left out."""
        keys = [key async for page in self._bucket.keys(_folder(family_id)) for key in page]
        notes = {}
        for key, content in zip(keys, await self._bucket.get(keys), strict=True):
            text, has_prefix, prefix = (content or b"").decode(errors="replace").partition("\n")
            if content is not None and (prefix == self._bucket.prefix or not has_prefix):
                notes[key] = text
        return notes


def _folder(family_id: UUID) -> str:
    return f"marks/{family_id}/"


def _mark_key(family_id: UUID) -> str:
    return f"{_folder(family_id)}latest"


def _alarm_key(family_id: UUID) -> str:
    return f"{_folder(family_id)}shared"

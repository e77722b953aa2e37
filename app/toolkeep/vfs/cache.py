"""A bounded cache of blobs. Blobs never change, so nothing in it is ever invalid."""

from collections import OrderedDict
from dataclasses import dataclass
from itertools import count
from typing import Self
from uuid import UUID

from toolkeep.text.encoding import as_shown, is_binary

_OVERHEAD_BYTES = 400


@dataclass(slots=True)
class Blob:
    data: bytes
    text: bytes | None
    """As tools show it: UTF-8 with LF endings and no BOM. None for a binary file."""
    encoding: str | None
    last_used: int = 0

    @classmethod
    def of(cls, data: bytes) -> Self:
        return cls(data, None, None) if is_binary(data) else cls(data, *as_shown(data))

    @property
    def weight(self) -> int:
        return _OVERHEAD_BYTES + len(self.data) + (0 if self.text is self.data else len(self.text or b""))


class BlobCache:
    """Drops the least recently used blob first. For use from the event loop only."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._blobs: OrderedDict[tuple[UUID, bytes], Blob] = OrderedDict()
        self._clock = count(1)
        self.weight = 0

    def now(self) -> int:
        return next(self._clock)

    def get(self, tenant_id: UUID, sha256: bytes) -> Blob | None:
        key = (tenant_id, sha256)
        if blob := self._blobs.get(key):
            self._blobs.move_to_end(key)
            blob.last_used = next(self._clock)
        return blob

    def put(self, tenant_id: UUID, sha256: bytes, blob: Blob, *, spare_since: int | None = None) -> None:
        """Nothing used since `spare_since` is dropped to make room.

        A scan passes the time at which it began. A tree larger than the cache then keeps its first part
        cached, where it would otherwise push out each blob just before the next scan needs it.
        """
        if (tenant_id, sha256) in self._blobs or blob.weight > self._capacity:
            return
        while self.weight + blob.weight > self._capacity:
            if spare_since is not None and next(iter(self._blobs.values())).last_used > spare_since:
                return
            self.weight -= self._blobs.popitem(last=False)[1].weight
        blob.last_used = self.now()
        self._blobs[tenant_id, sha256] = blob
        self.weight += blob.weight

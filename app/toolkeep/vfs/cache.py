"""A bounded cache of blobs, listings and files' entries.

A blob never changes, and a listing is kept under the change set that it follows. An entry can be out of date, so a
commit checks each one that its call relied on.
"""

from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Self, TypeVar
from uuid import UUID

from toolkeep.core.access import WorkspaceRef
from toolkeep.store.files import Session
from toolkeep.text.encoding import as_shown, is_binary
from toolkeep.text.secrets import mask_bytes
from toolkeep.vfs.changes import FileEntry

_OVERHEAD_BYTES = 400
_MOST_ENTRIES_AT_ONCE = 64


@dataclass(slots=True)
class Item(ABC):
    last_used: int = field(default=0, init=False)

    @property
    @abstractmethod
    def weight(self) -> int:
        """About how many bytes of memory it takes."""


@dataclass(slots=True)
class Blob(Item):
    data: bytes
    text: bytes | None
    """As tools show it: UTF-8 with LF endings and no BOM. None for a binary file."""
    encoding: str | None

    @classmethod
    def of(cls, data: bytes) -> Self:
        return cls(data, None, None) if is_binary(data) else cls(data, *as_shown(data))

    def masked_data(self) -> bytes:
        # Secrets are found in the text as tools show it: in UTF-16, the bytes would hide them.
        if self.text and self.text is not self.data and (masked := mask_bytes(self.text)) != self.text:
            return masked
        return mask_bytes(self.data)

    @property
    def weight(self) -> int:
        return _OVERHEAD_BYTES + len(self.data) + (0 if self.text is self.data else len(self.text or b""))


@dataclass(slots=True)
class Listing(Item):
    """All of a workspace's or a folder's files, after the change set `head_id`."""

    head_id: UUID | None
    entries: list[FileEntry]
    head_number: int = 0

    @property
    def weight(self) -> int:
        return _OVERHEAD_BYTES * (len(self.entries) + 1)


@dataclass(slots=True)
class Entry(Item):
    entry: FileEntry
    written_by: Session | None
    """The session that wrote this version, if this process saw it do so."""

    @property
    def weight(self) -> int:
        return 2 * (_OVERHEAD_BYTES + len(self.entry.path))


T = TypeVar("T", bound=Item)


class Cache:
    """Drops the least recently used item first. For use from the event loop only."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._items: OrderedDict[bytes, Item] = OrderedDict()
        self._clock = count(1)
        self.weight = 0

    def get(self, kind: type[T], tenant_id: UUID, names: Iterable[bytes]) -> dict[bytes, T]:
        """Those of the items that are here."""
        found = {}
        tenant, now = tenant_id.bytes, next(self._clock)
        for name in names:
            if isinstance(item := self._items.get(key := tenant + name), kind):
                self._items.move_to_end(key)
                item.last_used = now
                found[name] = item
        return found

    def entry(self, workspace: WorkspaceRef, path: str) -> Entry | None:
        """Only if its content is here too. An old blob may have been collected, which would look like a loss."""
        tenant = workspace.tenant.id.bytes
        item = self._items.get(key := tenant + workspace.id.bytes + path.encode())
        if not (isinstance(item, Entry) and tenant + item.entry.sha256 in self._items):
            return None
        self._items.move_to_end(key)
        item.last_used = next(self._clock)
        return item

    def note_entries(
        self, workspace: WorkspaceRef, entries: Mapping[str, FileEntry | None], written_by: Session | None = None
    ) -> None:
        """None stands for no file. Many at once are not kept, since a call seldom comes back to one of those."""
        for path, entry in entries.items():
            name = workspace.id.bytes + path.encode()
            if entry and len(entries) <= _MOST_ENTRIES_AT_ONCE:
                self.put(workspace.tenant.id, name, Entry(entry, written_by))
            else:
                self._drop(workspace.tenant.id.bytes + name)

    def begin_scan(self, tenant_id: UUID, entries: Sequence[FileEntry]) -> int:
        """The time to pass to `put`. What the scan has yet to reach counts as used, or it would be the first to go."""
        began = next(self._clock)
        if self.weight + sum(2 * entry.size + _OVERHEAD_BYTES for entry in entries) > self._capacity:
            self.get(Blob, tenant_id, [entry.sha256 for entry in entries])
        return began

    def put(self, tenant_id: UUID, name: bytes, item: Item, *, spare_since: int | None = None) -> None:
        """Nothing used since `spare_since` is dropped to make room.

        A scan passes the time at which it began. A tree larger than the cache then keeps its first part
        cached, where it would otherwise push out each blob just before the next scan needs it.
        """
        key = tenant_id.bytes + name
        self._drop(key)
        if item.weight > self._capacity:
            return
        while self.weight + item.weight > self._capacity:
            if spare_since is not None and next(iter(self._items.values())).last_used > spare_since:
                return
            self.weight -= self._items.popitem(last=False)[1].weight
        item.last_used = next(self._clock)
        self._items[key] = item
        self.weight += item.weight

    def offer(self, tenant_id: UUID, name: bytes, item: Item) -> None:
        """Keeps it only in room that is free, and as the first to go unless it is used."""
        if (key := tenant_id.bytes + name) not in self._items and self.weight + item.weight <= self._capacity:
            self._items[key] = item
            self._items.move_to_end(key, last=False)
            self.weight += item.weight

    def forget(self, tenant_id: UUID) -> None:
        tenant = tenant_id.bytes
        for key in [key for key in self._items if key.startswith(tenant)]:
            self._drop(key)

    def _drop(self, key: bytes) -> None:
        if dropped := self._items.pop(key, None):
            self.weight -= dropped.weight

"""Tells which of a workspace's files may match, from signatures in the process's cache.

The signatures are cached in pages, each for a range of paths. A page remembers the files that it was last asked about,
so a search of unchanged files does no work for each of them, and a write costs the next search one page.
"""

import asyncio
from bisect import bisect_left, bisect_right
from collections.abc import AsyncGenerator, Coroutine, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, count, groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.limits import MIB
from toolkeep.core.offload import ahead, in_thread
from toolkeep.core.queues import Queues
from toolkeep.derived.kept_signatures import KeptSignatures, Signed, is_searchable, is_worth_keeping
from toolkeep.derived.signatures import Positions, Probe, SignatureTable
from toolkeep.store.database import Database
from toolkeep.vfs.cache import Cache, Item, Listing
from toolkeep.vfs.changes import STAGED, FileEntry

_PATH, _SIZE = attrgetter("path"), attrgetter("size")
_UNSIGNED, _BINARY = -1, -2

# A page is split once it has twice as many files or bytes. The first is small, since it often fills a result.
_FIRST_PAGE, _LATER_PAGE = (64, MIB), (2048, 32 * MIB)
_FEW_CANDIDATES = 8
_PAGES_AHEAD = 3
_PAGES_TESTED_AT_ONCE = 12
_BYTES_PER_FILE = 250  # For half of an entry, which a page lists twice, and its places in the arrays.


@dataclass(slots=True)
class Candidates:
    entries: list[FileEntry] = field(default_factory=list)
    """The files that were not ruled out, in path order."""
    unsigned: set[str] = field(default_factory=set)
    """The paths among those that have no signature."""
    gaps: dict[str, str] = field(default_factory=dict)
    """What the signatures tell of documents that have text missing, whether or not they were ruled out."""


class Question(NamedTuple):
    probe: Probe
    is_masked: bool
    largest: int
    """A file over this size is never ruled out, so that the search can name it."""


@dataclass(slots=True)
class _Starts(Item):
    """The path at which each of a workspace's pages starts."""

    paths: list[str]

    @property
    def weight(self) -> int:
        return sum(_BYTES_PER_FILE + len(path) for path in self.paths)


@dataclass(slots=True)
class _Page(Item):
    signed: list[FileEntry]
    table: SignatureTable
    """Their signatures, in the same order."""
    asked: list[FileEntry]
    places: Positions
    """For each of `asked`, its place in the table, or else `_UNSIGNED` or `_BINARY`."""
    sizes: Positions

    @classmethod
    def of(cls, signed: list[FileEntry], table: SignatureTable, asked: list[FileEntry]) -> "_Page":
        place_of = dict(zip(map(_PATH, signed), count(), strict=False))
        places = [
            place
            if (place := place_of.get(entry.path)) is not None and signed[place] == entry
            else (_UNSIGNED if is_searchable(entry) else _BINARY)
            for entry in asked
        ]
        return cls(signed, table, asked, np.array(places, np.intp), np.fromiter(map(_SIZE, asked), np.intp))

    @property
    def weight(self) -> int:
        return self.table.size + _BYTES_PER_FILE * (len(self.signed) + len(self.asked) + 10)

    def unsigned(self) -> list[FileEntry]:
        return [self.asked[at] for at in np.flatnonzero(self.places == _UNSIGNED).tolist()]

    def adding(self, new: Signed) -> "_Page":
        kept = self._all_but(new) + new if self.signed else new
        return _Page.of([entry for entry, _ in kept], SignatureTable([each for _, each in kept]), self.asked)

    def _all_but(self, new: Signed) -> Signed:
        """Files that were not asked about may be deleted or merely not searched. They stay, up to a page's worth."""
        asked, replaced = set(map(_PATH, self.asked)), {entry.path for entry, _ in new}
        old = [pair for pair in zip(self.signed, self.table.signatures(), strict=True) if pair[0].path not in replaced]
        others = [entry.size for entry, _ in old if entry.path not in asked]
        most_files, most_bytes = _LATER_PAGE
        has_room = len(others) <= 2 * most_files and sum(others) <= 2 * most_bytes
        return old if has_room else [pair for pair in old if pair[0].path in asked]

    def sift(self, question: Question, into: Candidates) -> None:
        table, asked, places = self.table, self.asked, self.places
        # The last two flags are those that the places `_BINARY` and `_UNSIGNED` pick.
        passes = np.zeros(len(self.signed) + 2, np.bool_)
        passes[table.passing(question.probe, np.arange(len(self.signed)))] = passes[_UNSIGNED] = True
        if question.is_masked:
            passes[:_BINARY] |= table.has_secrets
        chosen = passes[places] | ((self.sizes > question.largest) & (places != _BINARY))
        into.entries += [asked[at] for at in np.flatnonzero(chosen).tolist()]
        into.unsigned.update(map(_PATH, self.unsigned()))
        if table.has_gap.any():
            for at in np.flatnonzero((places >= 0) & table.has_gap[np.maximum(places, 0)]).tolist():
                into.gaps[asked[at].path] = table.gaps[int(places[at])] or ""


_EMPTY = _Page.of([], SignatureTable([]), [])


class Index:
    """One for the process."""

    def __init__(self, db: Database, cache: Cache) -> None:
        self._db = db
        self._cache = cache
        self._loading = Queues(1)

    async def candidates(
        self, ref: WorkspaceRef, entries: list[FileEntry], question: Question
    ) -> AsyncGenerator[Candidates, None]:
        """Those among the first few entries, and then those among the rest. The entries are in path order."""
        began = self._cache.begin_scan(ref.tenant.id, ())
        self.keep_cached(ref)
        loads = (self._page(ref, name, run, began) for name, run in self._runs(ref, entries))
        if not (load := next(loads, None)):
            return
        first = await in_thread(_sift, [await load], question, Candidates())
        if len(first.entries) > _FEW_CANDIDATES:
            yield first
            yield await _sift_all(loads, question)
            return
        rest = asyncio.create_task(_sift_all(loads, question))  # The first few will hardly fill the result.
        rest.add_done_callback(lambda _: rest.cancelled() or rest.exception())
        try:
            yield first
            yield await rest
        finally:
            rest.cancel()

    async def learn(self, ref: WorkspaceRef, signed: Signed, smallest_kept: int) -> None:
        """Adds new signatures, which are in path order, to the pages that are cached, and stores them."""
        starts = self._starts(ref).paths
        for start, new in groupby(signed, lambda pair: starts[bisect_right(starts, pair[0].path) - 1]):
            name = _page_name(ref, start)
            async with self._loading.of(name):
                if page := self._cached(ref, name):
                    self._cache.put(ref.tenant.id, name, page.adding(list(new)))
        await KeptSignatures(self._db, ref).keep([pair for pair in signed if is_worth_keeping(pair[0], smallest_kept)])

    def keep_cached(self, ref: WorkspaceRef) -> None:
        """Marks the workspace's pages and listing as used, so that a scan under way evicts them last."""
        self._cache.get(_Page, ref.tenant.id, [_page_name(ref, start) for start in self._starts(ref).paths])
        self._cache.get(Listing, ref.tenant.id, [ref.id.bytes])

    def _runs(self, ref: WorkspaceRef, entries: list[FileEntry]) -> Iterator[tuple[bytes, list[FileEntry]]]:
        """Each page's name and its entries. A page that has grown too large is split."""
        starts, at = self._starts(ref), 0
        while at < len(entries):
            following = bisect_right(starts.paths, entries[at].path)
            is_last = following == len(starts.paths)
            end = len(entries) if is_last else bisect_left(entries, starts.paths[following], at, key=_PATH)
            name, run = _page_name(ref, starts.paths[following - 1]), entries[at:end]
            if (page := self._cached(ref, name)) and page.asked == run:
                page.asked = run  # While the entries are the same objects, comparing them takes next to no time.
            elif (length := _page_length(run, *(_LATER_PAGE if following > 1 else _FIRST_PAGE))) < len(run):
                starts = _Starts([*starts.paths[:following], run[length].path, *starts.paths[following:]])
                self._cache.put(ref.tenant.id, _starts_name(ref), starts)
                run = run[:length]
            at += len(run)
            yield name, run

    async def _page(self, ref: WorkspaceRef, name: bytes, run: list[FileEntry], began: int) -> _Page:
        """With every signature of these files that is stored."""
        if (page := self._cached(ref, name)) and page.asked is run and _UNSIGNED not in page.places:
            return page
        async with self._loading.of(name):  # Searches that arrive together load it once.
            page = self._cached(ref, name) or _EMPTY
            page = _Page.of(page.signed, page.table, run)
            wanted = [entry for entry in page.unsigned() if entry.version != STAGED]
            if wanted and (loaded := await KeptSignatures(self._db, ref).load(wanted)):
                page = page.adding(loaded)
            self._cache.put(ref.tenant.id, name, page, spare_since=began)
            return page

    def _cached(self, ref: WorkspaceRef, name: bytes) -> _Page | None:
        return self._cache.get(_Page, ref.tenant.id, [name]).get(name)

    def _starts(self, ref: WorkspaceRef) -> _Starts:
        name = _starts_name(ref)
        return self._cache.get(_Starts, ref.tenant.id, [name]).get(name) or _Starts([""])


async def _sift_all(loads: Iterator[Coroutine[None, None, _Page]], question: Question) -> Candidates:
    found, pages = Candidates(), []
    async for page in ahead(loads, _PAGES_AHEAD):
        pages.append(page)
        if len(pages) == _PAGES_TESTED_AT_ONCE:
            found, pages = await in_thread(_sift, pages, question, found), []
    return await in_thread(_sift, pages, question, found) if pages else found


def _sift(pages: Sequence[_Page], question: Question, into: Candidates) -> Candidates:
    for page in pages:
        page.sift(question, into)
    return into


def _page_length(run: list[FileEntry], most_files: int, most_bytes: int) -> int:
    sizes = list(accumulate(map(_SIZE, run[: 2 * most_files])))
    if len(run) == len(sizes) and sizes[-1] <= 2 * most_bytes:
        return len(run)
    return max(1, min(most_files, bisect_right(sizes, most_bytes)))


# No path holds a NUL, so these are not the names of cached entries.
def _starts_name(ref: WorkspaceRef) -> bytes:
    return ref.id.bytes + b"\0starts"


def _page_name(ref: WorkspaceRef, start: str) -> bytes:
    return ref.id.bytes + b"\0page " + start.encode()

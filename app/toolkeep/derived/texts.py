"""Gives the text of files as tools show it, so that reading and searching agree on every line.

A document's text comes from the cache, from the backend or, on first need, from its extractor.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass

import structlog

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.errors import StorageUnavailable
from toolkeep.core.offload import ahead
from toolkeep.core.queues import Queues
from toolkeep.derived.kept_texts import KeptTexts, key_of
from toolkeep.derived.shown import Shown
from toolkeep.documents.extraction import Extraction, Flaw
from toolkeep.documents.kinds import Kind, form_of
from toolkeep.documents.reading import extract
from toolkeep.store.database import Database
from toolkeep.store.document_texts import TextBlob
from toolkeep.vfs.blobs import CHUNK_BYTES, Blobs, in_chunks
from toolkeep.vfs.cache import Blob
from toolkeep.vfs.changes import STAGED, FileEntry

Load = Callable[[Sequence[FileEntry], Sequence[FileEntry]], Awaitable[dict[bytes, Blob]]]
"""Gives files' content, as `Workspace.blobs` does."""

NOT_READY = Flaw("is taking long to read, and the reading goes on", is_lasting=False)

_MADE_AT_ONCE = 4  # For one tenant.
_CHUNKS_AHEAD = 2  # So that the store, the decoding and the caller all have something to do.
_RETRY_SECONDS = 30  # For this long, a flaw that may pass is not tried again.

log = structlog.get_logger()


@dataclass(slots=True)
class _Wanted:
    """A file on its way to being shown."""

    entry: FileEntry
    kind: Kind | None
    shown: Shown | None = None
    source: Blob | None = None
    kept: TextBlob | None = None
    making: asyncio.Future[Shown] | None = None
    """An extraction that was under way before `kept` was looked for, and so may have been stored just too late."""


@dataclass(slots=True)
class _Reading:
    """What the files of one request for texts share."""

    ref: WorkspaceRef
    load: Load | None
    until: float | None
    spare_since: int | None = None
    """Set in a scan, which must not push what it has read out of the cache."""
    scan: Sequence[FileEntry] = ()


class Texts:
    """One for the process."""

    def __init__(self, db: Database, blobs: Blobs) -> None:
        self._db = db
        self._blobs = blobs
        self._cache = blobs.cache
        self._turns = Queues(_MADE_AT_ONCE)
        self._being_made: dict[bytes, asyncio.Future[Shown]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def shown(
        self,
        ref: WorkspaceRef,
        entries: Sequence[FileEntry],
        load: Load | None = None,
        *,
        until: float | None = None,
        first_bytes: int = CHUNK_BYTES,
    ) -> AsyncIterator[list[tuple[FileEntry, Shown]]]:
        """Each entry with its text, in order, a bounded chunk at a time.

        Without `load`, the entries must be of stored content. A document that is not ready by `until`, on the
        monotonic clock, has the flaw `NOT_READY`.
        """
        reading = _Reading(ref, load, until)
        if len(entries) > 1:
            reading.spare_since, reading.scan = self._cache.begin_scan(ref.tenant.id, ()), entries
        chunks = in_chunks(entries, first_bytes)
        if first := next(chunks, None):  # On its own, since it is often all that the caller needs.
            for run in _runs(await self._look_up(reading, first)):
                yield await self._finish(reading, run)
        async for wanted in ahead((self._look_up(reading, chunk) for chunk in chunks), _CHUNKS_AHEAD):
            for run in _runs(wanted):
                yield await self._finish(reading, run)

    async def one(
        self, ref: WorkspaceRef, entry: FileEntry, load: Load | None = None, *, until: float | None = None
    ) -> Shown:
        """`shown` for a single file."""
        reading = _Reading(ref, load, until)
        return (await self._finish(reading, await self._look_up(reading, [entry])))[0][1]

    async def _look_up(self, reading: _Reading, entries: list[FileEntry]) -> list[_Wanted]:
        """Settles plain files and cached documents, and finds out which of the other documents have a kept text."""
        wanted = [_Wanted(entry, entry.document_kind) for entry in entries]
        for each in wanted:
            if each.kind:
                each.shown = self._cached(reading.ref, each.entry, each.kind, staged=each.entry.version == STAGED)
            elif each.entry.is_binary:
                each.shown = Shown(None)
        if texts := [each for each in wanted if not (each.shown or each.entry.is_binary)]:
            blobs = await self._load(reading, [each.entry for each in texts])
            for each in texts:
                each.source = blob = blobs[each.entry.sha256]
                if each.kind is None or form_of(each.kind, blob.data) == "plain":
                    each.shown = Shown(blob.text)
        if documents := [
            (each, key_of(each.entry.sha256, each.kind)) for each in wanted if each.kind and not each.shown
        ]:
            for each, _ in documents if self._being_made else ():
                assert each.kind
                each.making = self._being_made.get(_making_name(reading.ref, each.entry, each.kind))
            kept = await self._kept(reading.ref).find({key.source_sha256 for _, key in documents})
            for each, key in documents:
                each.kept = kept.get(key)
        return wanted

    async def _finish(self, reading: _Reading, run: list[_Wanted]) -> list[tuple[FileEntry, Shown]]:
        """Fetches the texts that are kept, and makes the rest."""
        if hashes := {each.kept.sha256 for each in run if each.kept}:
            fetched = await self._kept(reading.ref).fetch(hashes)
            for each in run:
                if each.kind and each.kept and (extraction := fetched.get(each.kept.sha256)):
                    each.shown = self._remember(reading, each, each.kind, extraction, staged=False)
        if unmade := [self._make(reading, each, each.kind) for each in run if each.kind and not each.shown]:
            await asyncio.gather(*unmade)
        return [(each.entry, each.shown) for each in run if each.shown]

    async def _make(self, reading: _Reading, wanted: _Wanted, kind: Kind) -> None:
        """Stored content is extracted in a task of its own, which outlasts a call that cannot wait for it."""
        wanted.shown = Shown(None, flaw=NOT_READY)
        seconds = None if reading.until is None else reading.until - time.monotonic()
        if seconds is not None and seconds <= 0:
            return
        try:
            async with asyncio.timeout(seconds) as limit:
                if wanted.entry.version == STAGED:
                    wanted.shown = await self._extracted(reading, wanted, kind, staged=True)
                else:
                    wanted.shown = await asyncio.shield(self._making(reading, wanted, kind))
        except TimeoutError:
            if not limit.expired():
                raise

    def _making(self, reading: _Reading, wanted: _Wanted, kind: Kind) -> Awaitable[Shown]:
        """All who ask for the same text while it is being made share one extraction."""
        ref, sha256 = reading.ref, wanted.entry.sha256
        name = _making_name(ref, wanted.entry, kind)
        if shared := wanted.making or self._being_made.get(name):
            return shared
        made = self._being_made[name] = asyncio.get_running_loop().create_future()
        stored = _Reading(ref, None, None, reading.spare_since)

        async def make_and_keep() -> None:
            try:
                async with self._turns.of(ref.tenant.id):
                    shown = await self._extracted(stored, wanted, kind, staged=False)
                    made.set_result(shown)  # Nobody has to wait for it to be stored.
                    if shown.expires is None:
                        await self._kept(ref).keep(sha256, kind, shown.extraction)
            except Exception as error:
                if not made.done():
                    made.set_exception(error)
                    made.exception()  # There may be nobody left to take it.
                elif not isinstance(error, StorageUnavailable):
                    log.error("a document's text was not stored", exc_info=error)
            finally:
                made.cancel()
                del self._being_made[name]

        self._tasks.add(task := asyncio.create_task(make_and_keep()))
        task.add_done_callback(self._tasks.discard)
        return made

    async def _extracted(self, reading: _Reading, wanted: _Wanted, kind: Kind, *, staged: bool) -> Shown:
        entry = wanted.entry
        # Another call may have made it since this one looked, or before the content was committed.
        if shown := self._cached(reading.ref, entry, kind, staged=True):
            if not staged:
                name = _cache_name(reading.ref, entry.sha256, kind, staged=False)
                self._cache.put(reading.ref.tenant.id, name, shown, spare_since=reading.spare_since)
            return shown
        source = wanted.source or (await self._load(reading, [entry]))[entry.sha256]
        return self._remember(
            reading, wanted, kind, await extract(reading.ref.tenant.name, kind, source.data), staged=staged
        )

    def _cached(self, ref: WorkspaceRef, entry: FileEntry, kind: Kind, *, staged: bool) -> Shown | None:
        """What was made of staged content has not been stored, so it counts only for staged content."""
        names = [_cache_name(ref, entry.sha256, kind, staged=each) for each in {False, staged}]
        found = self._cache.get(Shown, ref.tenant.id, names).values()
        return next((each for each in found if each.expires is None or each.expires > time.monotonic()), None)

    def _remember(
        self, reading: _Reading, wanted: _Wanted, kind: Kind, extraction: Extraction, *, staged: bool
    ) -> Shown:
        shown = Shown.of(kind, extraction, wanted.source)
        if extraction.flaw and not extraction.flaw.is_lasting:
            shown.expires = time.monotonic() + _RETRY_SECONDS
        name = _cache_name(reading.ref, wanted.entry.sha256, kind, staged=staged)
        self._cache.put(reading.ref.tenant.id, name, shown, spare_since=reading.spare_since)
        return shown

    def _load(self, reading: _Reading, entries: list[FileEntry]) -> Awaitable[dict[bytes, Blob]]:
        scan, reading.scan = reading.scan, ()
        if reading.load:
            return reading.load(entries, scan)
        db, hashes = self._db.of(reading.ref.tenant.id), {entry.sha256 for entry in entries}
        return self._blobs.get(db, reading.ref.backend, hashes, scan_began=reading.spare_since)

    def _kept(self, ref: WorkspaceRef) -> KeptTexts:
        return KeptTexts(self._db.of(ref.tenant.id), ref.backend, self._blobs.store(ref.backend))


def _making_name(ref: WorkspaceRef, entry: FileEntry, kind: Kind) -> bytes:
    return ref.tenant.id.bytes + _cache_name(ref, entry.sha256, kind, staged=False)


def _cache_name(ref: WorkspaceRef, sha256: bytes, kind: Kind, *, staged: bool) -> bytes:
    return sha256 + f"{kind.name} {'staged' if staged else ref.backend}".encode()


def _runs(wanted: list[_Wanted]) -> Iterator[list[_Wanted]]:
    """Splits a chunk by the texts that it still needs, which can be far larger than their documents."""
    run: list[_Wanted] = []
    room = CHUNK_BYTES
    for each in wanted:
        run.append(each)
        if not each.shown:
            room -= each.kept.size if each.kept else CHUNK_BYTES // _MADE_AT_ONCE
        if room <= 0:
            yield run
            run, room = [], CHUNK_BYTES
    if run:
        yield run

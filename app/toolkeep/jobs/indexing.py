"""Extracts documents and signs files ahead of need. Tenants take short turns, and replicas share them out."""

import asyncio
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import timedelta
from itertools import groupby

from toolkeep.core.access import Backend, WorkspaceRef
from toolkeep.core.ids import first_id_at
from toolkeep.core.offload import in_thread
from toolkeep.derived import signatures
from toolkeep.derived.kept_signatures import (
    KeptSignatures,
    Signed,
    is_document,
    is_worth_keeping,
    signatures_of,
    smallest_kept,
)
from toolkeep.derived.shown import Shown
from toolkeep.derived.texts import NOT_READY, Texts
from toolkeep.documents.kinds import KINDS
from toolkeep.jobs.failures import Failures
from toolkeep.store import index_progress as progress
from toolkeep.store.database import Database
from toolkeep.vfs.blobs import Blobs, DamagedContent, in_chunks
from toolkeep.vfs.cache import Blob
from toolkeep.vfs.changes import FileEntry

EDITION = " ".join([str(signatures.VERSION), *sorted(f"{kind.name}{kind.version}" for kind in KINDS)])
"""When this changes, every workspace is gone through again."""

_TURN_SECONDS = 1
_TURNS_IN_A_ROUND = 10  # After this many turns each, the workspaces are listed again, so that others can join.
_CLAIM_LASTS = timedelta(minutes=2)  # A turn that fails keeps its claim, which spaces out the next tries.
_PATIENCE = 6  # A workspace that is written without pause is indexed once in this many intervals.
_BUSY_CALLS_PER_SECOND = 100
_REST_WHEN_BUSY = 15  # Times as long as the turn took.


class Indexer:
    def __init__(
        self, db: Database, blobs: Blobs, texts: Texts, backends: Collection[Backend], interval_seconds: float
    ) -> None:
        self._db = db
        self._blobs = blobs
        self._texts = texts
        self._backends = backends
        self._interval = interval_seconds
        self._activity, self._activity_at = 0, time.monotonic()
        self._idle_runs = 0

    async def run_once(self) -> None:
        if await self._call_rate():
            self._idle_runs = 0
        # It looks twice, since a change shows as activity a moment before it commits.
        if self._idle_runs >= 2:
            return
        failures = Failures()
        while due := await self._due():
            for _ in range(_TURNS_IN_A_ROUND):
                due = [ref for ref in due if await self._paced_turn(ref, failures)]
            failures.raise_if_any()
            await asyncio.sleep(0.05)  # A workspace that is due may be locked.

    async def _due(self) -> list[WorkspaceRef]:
        """A workspace is left alone while it is being written, since the next write may replace the last."""
        quiet_since, patience = first_id_at(time.time() - self._interval), timedelta(seconds=_PATIENCE * self._interval)
        async with self._db.across_tenants() as tx:
            behind = await progress.workspaces_behind(tx, EDITION, self._backends, quiet_since, patience)
        self._idle_runs = 0 if behind else self._idle_runs + 1
        return [ref for ref, is_due in behind.items() if is_due]

    async def _call_rate(self) -> float:
        """The calls a second in the whole service since this was last asked."""
        async with self._db.across_tenants() as tx:
            activity, now = await progress.activity(tx), time.monotonic()
        rate = abs(activity - self._activity) / (now - self._activity_at)
        self._activity, self._activity_at = activity, now
        return rate

    async def _paced_turn(self, ref: WorkspaceRef, failures: Failures) -> bool:
        began, has_more = time.monotonic(), False
        with failures.noted():
            has_more = await self._turn(ref)
        took = min(time.monotonic() - began, _TURN_SECONDS)
        if await self._call_rate() > _BUSY_CALLS_PER_SECOND:
            await asyncio.sleep(took * _REST_WHEN_BUSY)
        return has_more

    async def _turn(self, ref: WorkspaceRef) -> bool:
        """Indexes the workspace's next files. Returns whether its pass has more."""
        async with self._db.transaction(ref.tenant.id, durable=False) as tx:
            if not (claim := await progress.claim(tx, ref, EDITION, _CLAIM_LASTS)):
                return False
            entries = list(map(FileEntry._make, await progress.next_files(tx, ref, claim)))
        smallest = smallest_kept(ref.backend, claim.used_bytes, claim.used_files)
        wanted = [entry for entry in entries if is_worth_keeping(entry, smallest)]
        left = await self._index(ref, wanted) if wanted else None
        if left:
            after: str | None = max((entry.path for entry in entries if entry.path < left), default=claim.after_path)
        else:
            after = entries[-1].path if len(entries) == progress.FILES_AT_ONCE else None
        async with self._db.transaction(ref.tenant.id, durable=False) as tx:
            await progress.advance(tx, ref, EDITION, claim, after)
        return after is not None

    async def _index(self, ref: WorkspaceRef, entries: list[FileEntry]) -> str | None:
        """Returns the first path that the turn had no time for."""
        kept, until = KeptSignatures(self._db, ref), time.monotonic() + _TURN_SECONDS
        for number, step in enumerate(_steps(await kept.lacking(entries))):
            if number and time.monotonic() > until:
                return step[0].path
            if not is_document(step[0]):
                await kept.keep(await self._sign_text_files(ref, step))
                continue
            with suppress(DamagedContent):
                shown = await self._texts.one(ref, step[0], until=time.monotonic() + _TURN_SECONDS)
                if shown.flaw == NOT_READY:  # The extraction goes on, and the next turn waits for it again.
                    return step[0].path
                await kept.keep(await in_thread(signatures_of, [(step[0], shown)]))
        return None

    async def _sign_text_files(self, ref: WorkspaceRef, entries: list[FileEntry]) -> Signed:
        """It reads past the cache, which is for what callers use. Content that is gone by now is left out."""
        found = await self._blobs.store(ref.backend).get(self._db.of(ref.tenant.id), {each.sha256 for each in entries})
        there = [entry for entry in entries if entry.sha256 in found]
        return await in_thread(
            lambda: signatures_of([(entry, Shown(Blob.of(found[entry.sha256]).text)) for entry in there])
        )


def _steps(entries: list[FileEntry]) -> Iterator[list[FileEntry]]:
    """Text files in chunks, and documents one by one, which leaves the other parsers to callers."""
    for are_documents, run in groupby(entries, is_document):
        files = list(run)
        yield from ([entry] for entry in files) if are_documents else in_chunks(files)

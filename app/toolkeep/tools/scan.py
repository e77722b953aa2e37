"""The scan that `grep` and `search` share: it fetches the files that the index cannot rule out, and visits them."""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from contextlib import aclosing, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from operator import attrgetter

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.errors import StorageUnavailable, quote
from toolkeep.core.limits import MIB
from toolkeep.core.offload import in_thread
from toolkeep.derived.gaps import describe, gap_in
from toolkeep.derived.index import Candidates, Question
from toolkeep.derived.kept_signatures import is_document, is_searchable, signatures_of, smallest_kept
from toolkeep.derived.shown import Shown
from toolkeep.derived.signatures import Probe, probe_for
from toolkeep.derived.texts import NOT_READY
from toolkeep.text.literals import Required
from toolkeep.toolkit import Context
from toolkeep.vfs.changes import FileEntry

Visit = Callable[[str, bytes], bool]
"""Takes a path and its text, on another thread. Returns true when it has seen enough."""

_FIRST_CHUNK_BYTES = MIB  # Small, since a common pattern fills its result from the first few files.
_MOST_NOTICE_BYTES = 2000

# The shares of a call's time after which the scan no longer signs text files, waits for extraction, or goes on at all.
_SIGNING, _EXTRACTING, _SCANNING = 0.25, 0.75, 0.9
_NOT_EXTRACTED = "was not yet extracted when time ran out, so search again"


async def scan(context: Context, entries: list[FileEntry], required: Required, visit: Visit) -> list[str]:
    """Visits in path order the files whose text may hold what is required. Returns notices of what it left out."""
    run, probe = _Scan(context, visit), probe_for(required)
    for part in _parts(context, entries):
        if part.entries and await run.search(part, probe):
            break
    return run.notices()


@dataclass
class _Part:
    """Neighbouring files that are stored in one workspace, and so share an index and a backend."""

    ref: WorkspaceRef
    entries: list[FileEntry]

    @cached_property
    def smallest_kept(self) -> int:
        return smallest_kept(self.ref.backend, sum(map(attrgetter("size"), self.entries)), len(self.entries))


def _parts(context: Context, entries: list[FileEntry]) -> Iterator[_Part]:
    done = 0
    for mount in sorted(context.workspace.mounts, key=attrgetter("prefix")):
        start, stop = (bisect_left(entries, edge, key=attrgetter("path")) for edge in (mount.prefix, f"{mount.at}0"))
        if start < stop:
            yield _Part(context.ref, entries[done:start])
            yield _Part(mount.ref, entries[start:stop])
            done = stop
    yield _Part(context.ref, entries[done:] if done else entries)


class _Scan:
    def __init__(self, context: Context, visit: Visit) -> None:
        self._context, self._workspace, self._visit = context, context.workspace, visit
        policy = context.policy
        self.largest = policy.largest_file(self._workspace.limits)
        self._bytes_left = policy.max_scan_bytes
        self._began = time.monotonic()
        self._seconds = min(policy.call_timeout_seconds, context.deadline - self._began)
        self._gaps: dict[str, str] = {}
        self._stopped_at: str | None = None
        self._why_stopped: list[str] = []

    async def search(self, part: _Part, probe: Probe | None) -> bool:
        """Returns whether the scan is over."""
        if not probe:
            searchable = await in_thread(lambda: list(filter(is_searchable, part.entries)))
            return await self._go_through(part, Candidates(searchable))
        question = Question(probe, self._workspace.masks(part.entries[0].path), self.largest)
        async with aclosing(self._context.index.candidates(part.ref, part.entries, question)) as groups:
            async for candidates in groups:
                if await self._go_through(part, candidates):
                    return True
        return False

    async def _go_through(self, part: _Part, candidates: Candidates) -> bool:
        context, self._gaps = self._context, self._gaps | candidates.gaps
        wanted = self._without_too_large(candidates.entries)
        affordable, done = self._affordable(wanted), 0
        chunks = context.texts.shown(
            part.ref, affordable, self._workspace.blobs, until=self._at(_EXTRACTING), first_bytes=_FIRST_CHUNK_BYTES
        )
        async for chunk in chunks:
            if not done:
                context.index.keep_cached(part.ref)
            # Always on a thread: a costly pattern is slow even on a small file.
            if await in_thread(self._visit_all, chunk):
                return True
            if candidates.unsigned:
                await self._sign(part, [pair for pair in chunk if pair[0].path in candidates.unsigned])
            done += len(chunk)
            if done < len(affordable) and time.monotonic() > self._at(_SCANNING):
                return self._stop(affordable[done], "Time ran out before {}. Search again, or grep a smaller folder.")
        if done < len(wanted):
            return self._stop(wanted[done], "Stopped at max_scan_bytes, before {}. Grep a smaller folder.")
        return False

    def notices(self) -> list[str]:
        """They name no file past the point where the scan stopped, of which only the index could know."""
        last = self._stopped_at
        gaps = {path: cause for path, cause in self._gaps.items() if last is None or path <= last}
        room = min(self._context.policy.max_result_bytes // 3, _MOST_NOTICE_BYTES)
        return [describe(gaps, room), *self._why_stopped] if gaps else self._why_stopped

    def _without_too_large(self, entries: list[FileEntry]) -> list[FileEntry]:
        limit = "max_file_bytes" if self.largest == self._context.policy.max_file_bytes else "the upload limit"
        self._gaps |= {
            entry.path: f"is over {limit}, so use read_file" for entry in entries if entry.size > self.largest
        }
        return [entry for entry in entries if entry.size <= self.largest]

    def _affordable(self, entries: list[FileEntry]) -> list[FileEntry]:
        """A document counts with the size of its file, as it does for the quota."""
        if self._bytes_left is None:
            return entries
        totals = list(accumulate((entry.size for entry in entries), initial=0))
        count = bisect_right(totals, self._bytes_left) - 1
        self._bytes_left -= totals[count]
        return entries[:count]

    def _visit_all(self, chunk: list[tuple[FileEntry, Shown]]) -> bool:
        for entry, shown in chunk:
            if (shown.flaw or shown.kind) and (gap := gap_in(shown)):
                self._gaps[entry.path] = _NOT_EXTRACTED if shown.flaw == NOT_READY else gap
            if shown.text is not None and self._visit(entry.path, self._workspace.redacted(shown.text, entry.path)):
                self._stopped_at = entry.path
                return True
        return False

    async def _sign(self, part: _Part, files: list[tuple[FileEntry, Shown]]) -> None:
        if time.monotonic() > self._at(_SIGNING):  # The job will do it. Beside its extraction, a document's is cheap.
            files = [pair for pair in files if is_document(pair[0])]
        if files and (signed := await in_thread(signatures_of, files)):
            with suppress(StorageUnavailable):
                await self._context.index.learn(part.ref, signed, part.smallest_kept)

    def _stop(self, before: FileEntry, notice: str) -> bool:
        self._stopped_at = before.path
        self._why_stopped.append(notice.format(quote(before.path, 60)))
        return True

    def _at(self, share: float) -> float:
        return self._began + share * self._seconds

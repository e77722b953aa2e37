"""Rules out a text that none of a fixed set of patterns matches, several times as fast as RE2 can."""

import threading
from collections.abc import Iterable
from functools import cached_property

import hyperscan


class Prefilter:
    """Hyperscan reads the patterns, over bytes. They must be the service's own, since compiling them takes long."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._patterns = [pattern.encode() for pattern in patterns]
        self._of_thread = threading.local()

    def finds_any(self, text: bytes) -> bool:
        try:
            self._database.scan(text, _stop, scratch=getattr(self._of_thread, "scratch", None) or self._new_scratch())
        except hyperscan.ScanTerminated:
            return True
        return False

    @cached_property
    def _database(self) -> hyperscan.Database:
        database = hyperscan.Database()
        database.compile(self._patterns, flags=hyperscan.HS_FLAG_SINGLEMATCH)
        return database

    def _new_scratch(self) -> hyperscan.Scratch:
        """A scan's working memory, which two threads cannot share."""
        scratch = self._of_thread.scratch = hyperscan.Scratch(self._database)
        return scratch


def _stop(*_match: object) -> bool:
    return True

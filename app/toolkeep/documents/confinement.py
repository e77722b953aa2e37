"""Takes from a worker all that a parser does not need, in case a document takes control of the parser."""

import os
import resource
import signal
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

from toolkeep.documents.bounds import Bounds
from toolkeep.sandbox.runner import linux

_NICENESS = 10
_MORE_THAN_ANY_DESCRIPTOR = 4096
# Python loads codecs late, and PDFium looks for the fonts that a PDF does not bring.
_READABLE = [
    *{sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")},
    *("/usr/share/fonts", "/usr/share/X11/fonts", "/usr/local/share/fonts"),
]


def confine(channel: int, bounds: Bounds) -> None:
    """Leaves the channel as standard input, and no other open descriptor but the null device."""
    os.dup2(channel, 0)
    os.dup2(1, 2)  # Parsers quote documents in their warnings, and those must stay out of the service's log.
    os.closerange(3, _MORE_THAN_ANY_DESCRIPTOR)
    os.nice(_NICENESS)
    for limit, soft, hard in (
        (resource.RLIMIT_CPU, bounds.cpu_seconds, bounds.cpu_seconds + 1),
        (resource.RLIMIT_DATA, 2 * bounds.memory_bytes, 2 * bounds.memory_bytes),  # Behind the launcher's watch.
        (resource.RLIMIT_CORE, 0, 0),
        (resource.RLIMIT_FSIZE, 0, 0),
        (resource.RLIMIT_NPROC, 0, 0),
    ):
        with suppress(ValueError):  # The system has a lower limit already.
            resource.setrlimit(limit, (soft, hard))
    if sys.platform == "linux":
        with suppress(OSError):
            Path("/proc/self/oom_score_adj").write_text("1000")
        linux.prctl(linux.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        linux.prctl(linux.SET_DUMPABLE, 0)  # No other worker may open this one's memory.
        linux.prctl(linux.SET_NO_NEW_PRIVILEGES, 1)
        with suppress(OSError):  # Kernels before 5.13 have no Landlock.
            linux.read_only_under(_READABLE)
        with suppress(OSError):  # Emulators have no seccomp.
            linux.only_compute()

"""Has glibc give large buffers back to the system.

Left alone, it learns from the first large buffer that is freed to take all that are up to 32 MiB from each thread's own
heap, where they stay. Work on large files then holds on to several times the cache's size.
"""

import ctypes
import platform

from toolkeep.core.limits import MIB

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # From malloc.h.


def return_large_buffers() -> None:
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MMAP_THRESHOLD, 4 * MIB)
        mallopt(_TRIM_THRESHOLD, 16 * MIB)  # It would otherwise stay at 128 KiB, which slows work on small files.

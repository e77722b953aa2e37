"""Tells the folders of runners that have ended from those in use, and removes them."""

import fcntl
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

UNPRIVILEGED_ID = 65533
"""In place of root. It is not `nobody`, who owns the embedded Postgres."""
PREFIX = "toolkeep-sandbox-"


def remove_abandoned(parent: Path) -> None:
    """The folders of runners that were killed. An empty new one may belong to a runner that has yet to lock it."""
    for folder in parent.glob(f"{PREFIX}*"):
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                status, names = os.fstat(descriptor), os.listdir(descriptor)
                is_ours = status.st_uid == (os.geteuid() or UNPRIVILEGED_ID)
                if is_ours and (names == ["views"] or (not names and status.st_mtime < time.time() - 60)):
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(folder)
            finally:
                os.close(descriptor)

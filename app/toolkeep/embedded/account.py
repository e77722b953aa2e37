"""The user that Postgres runs as: this process's own, or an unprivileged one in place of root."""

import os
import pwd
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

from toolkeep.core.errors import SetupError


@dataclass(frozen=True, slots=True)
class Account:
    ids: tuple[int, int] | None
    """The user and group to switch to, if any."""

    @classmethod
    def for_postgres(cls) -> Self:
        if os.geteuid() != 0:
            return cls(None)
        if sys.platform != "linux":
            raise SetupError("Postgres does not run as root. Run Toolkeep as an ordinary user.")
        try:
            nobody = pwd.getpwnam("nobody")
        except KeyError:
            raise SetupError("Postgres does not run as root, and there is no user nobody to run it as.") from None
        return cls((nobody.pw_uid, nobody.pw_gid))

    def make_folder(self, path: Path) -> None:
        path.mkdir(0o700, exist_ok=True)
        if self.ids:
            os.chown(path, *self.ids, follow_symlinks=False)

    def way_to(self, path: Path, descriptor: int) -> str:
        """How a child that inherits `descriptor` names the folder at `path`.

        The unprivileged user goes through the descriptor, so it needs no access to the folders above, and
        those can stay closed to it and to every other process of that user.
        """
        return f"/proc/self/fd/{descriptor}" if self.ids else str(path)

    def start(
        self,
        command: Sequence[str | Path],
        *,
        output: int | IO[bytes] = subprocess.PIPE,
        inherit: Sequence[int] = (),
        before: Callable[[], object] | None = None,
    ) -> subprocess.Popen[bytes]:
        user, group = self.ids or (None, None)
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            cwd="/",
            env={"PATH": os.defpath, "LC_ALL": "C"},
            user=user,
            group=group,
            extra_groups=[] if self.ids else None,
            pass_fds=inherit,
            preexec_fn=before,
            start_new_session=True,  # Ctrl-C must not stop Postgres before the service has drained.
        )

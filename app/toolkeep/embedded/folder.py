"""The data folder: one server at a time, and the secrets that it generated."""

import fcntl
import os
import secrets
from pathlib import Path
from typing import Self

from toolkeep.core.errors import SetupError


def default_data_dir() -> Path:
    if os.geteuid() == 0:
        return Path("/var/lib/toolkeep")
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "toolkeep"


class DataFolder:
    def __init__(self, path: Path | None) -> None:
        self.path = (path or default_data_dir()).expanduser().absolute()
        self.admin_token_file = self.path / "admin-token"
        self.url_file = self.path / "url"
        """Where the service last listened, for the other commands."""

    def __enter__(self) -> Self:
        try:
            self.path.mkdir(0o700, parents=True, exist_ok=True)
            self._lock = os.open(self.path / "lock", os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
        except OSError as error:
            raise SetupError(f"Cannot use {self.path} as the data folder: {error.strerror}. See --data-dir.") from None
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            holder = os.read(self._lock, 20).decode()
            os.close(self._lock)
            raise SetupError(
                f"Another Toolkeep (process {holder}) is already running on the data folder {self.path}. "
                "Stop it, or give this one its own --data-dir."
            ) from None
        os.ftruncate(self._lock, 0)
        os.write(self._lock, str(os.getpid()).encode())
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._lock)

    def admin_token(self) -> str:
        return _kept_secret(self.admin_token_file, "tka_")

    def secret_key(self) -> str:
        return _kept_secret(self.path / "secret-key", "")


def _kept_secret(file: Path, prefix: str) -> str:
    if not file.exists():
        draft = file.with_suffix(".new")
        draft.unlink(missing_ok=True)
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as stream:
            stream.write(f"{prefix}{secrets.token_urlsafe(32)}\n")
            stream.flush()
            os.fsync(stream.fileno())
        draft.rename(file)
    if secret := file.read_text(encoding="utf-8-sig").strip():
        return secret
    raise SetupError(f"{file} is empty. Delete it to have a new secret generated.")

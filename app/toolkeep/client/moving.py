"""A tenant's export and import."""

import hashlib
from typing import IO, Literal, cast

from toolkeep.client import types as t
from toolkeep.client.binding import single
from toolkeep.client.errors import Unreachable
from toolkeep.client.requests import Request
from toolkeep.client.routes import admin_path

_END_BYTES = 109  # The last frame: a head of 13 bytes, the SHA-256 of all before it, and a signature.
_DIGEST = slice(13, 45)


class _CheckedExport:
    """Passes an export on to a file, and checks that it is whole. Some proxies end a broken response as if it were."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seekable, self.tell, self.seek = file.seekable, file.tell, file.seek
        self._hash, self._tail = hashlib.sha256(), b""

    def truncate(self) -> None:
        self._file.truncate()
        self._hash, self._tail = hashlib.sha256(), b""

    def write(self, chunk: bytes) -> None:
        self._file.write(chunk)
        joined = self._tail + chunk
        self._hash.update(memoryview(joined)[:-_END_BYTES])
        self._tail = joined[-_END_BYTES:]

    def require_whole(self, _response: object) -> None:
        if self._tail[_DIGEST] != self._hash.digest():
            raise Unreachable("The export was cut short or changed on its way.")


class Moving:
    @single
    def export_tenant(self, tenant: str, into: IO[bytes]) -> Request[None]:
        """Writes the whole tenant to a file. It raises unless all of it has arrived."""
        file = _CheckedExport(into)
        path = admin_path(tenant, "export")
        return Request("GET", path, sink=cast(IO[bytes], file), read=file.require_whole, untimed=True)

    @single
    def import_tenant(
        self, export: IO[bytes], *, backend: Literal["postgres", "s3"] | None = None, public_key: str | None = None
    ) -> Request[t.ImportedTenant]:
        """Creates the tenant, whole or not at all. With `public_key`, only from a file that this key signed."""
        params = {"backend": backend, "public_key": public_key}
        return Request("POST", "/v1/admin/imports", params=params, content=export, untimed=True)

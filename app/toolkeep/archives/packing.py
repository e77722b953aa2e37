"""Packs files as a tar.gz or a zip, without going back over what has been written."""

import io
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from datetime import UTC
from typing import Any, Literal

from toolkeep.core.limits import MIB
from toolkeep.vfs.changes import FileEntry

ArchiveFormat = Literal["tar.gz", "zip"]

BIT_IS_SET = "the executable bit was set"
"""Marks a mode that was chosen, and not taken from a `#!`. It is a pax comment, which tar programs pass over."""

_GZIP = 16 + zlib.MAX_WBITS
_LEVEL = 3
_ZIP_UNIX = 3
_ZIP_UNIX_TIME = struct.Struct("<2sHBL")  # A tag, a length, a flag for "modified", and the seconds since 1970.


class TarPacker:
    def __init__(self) -> None:
        self._compressor = zlib.compressobj(_LEVEL, wbits=_GZIP)

    def add(self, entry: FileEntry, data: bytes) -> Iterator[bytes]:
        header = tarfile.TarInfo(_name(entry))
        header.size, header.mtime, header.mode = entry.size, int(entry.updated_at.timestamp()), _mode(entry, data)
        if entry.executable_bit is not None:
            header.pax_headers = {"comment": BIT_IS_SET}
        yield self._compressor.compress(header.tobuf(tarfile.PAX_FORMAT, "utf-8"))
        yield from map(self._compressor.compress, _pieces(data))
        yield self._compressor.compress(bytes(-entry.size % tarfile.BLOCKSIZE))

    def end(self) -> bytes:
        return self._compressor.compress(bytes(2 * tarfile.BLOCKSIZE)) + self._compressor.flush()


class _Pipe(io.RawIOBase):
    """It cannot seek, so zipfile puts each entry's size and checksum after its content."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: Any) -> int:
        self._written += data
        return len(data)

    def flush(self) -> None:
        """zipfile flushes an abandoned archive when it is collected, and this may have been closed by then."""

    def taken(self) -> bytes:
        written, self._written = self._written, bytearray()
        return bytes(written)


class ZipPacker:
    """zipfile marks names as UTF-8, and turns to Zip64 where the count or the offsets need it."""

    def __init__(self) -> None:
        self._pipe = _Pipe()
        self._archive = zipfile.ZipFile(self._pipe, "w")

    def add(self, entry: FileEntry, data: bytes) -> Iterator[bytes]:
        # Zip's own time has no zone, so it is UTC here. Programs that know the extra field take that instead.
        header = zipfile.ZipInfo(_name(entry), entry.updated_at.astimezone(UTC).timetuple()[:6])
        header.extra = _ZIP_UNIX_TIME.pack(b"UT", 5, 1, int(entry.updated_at.timestamp()))
        header.create_system, header.external_attr = _ZIP_UNIX, (stat.S_IFREG | _mode(entry, data)) << 16
        header.compress_type, header.file_size = zipfile.ZIP_DEFLATED, entry.size
        header._compresslevel = _LEVEL  # type: ignore[attr-defined]  # Public only from Python 3.13.
        with self._archive.open(header, "w") as member:
            for piece in _pieces(data):
                member.write(piece)
                yield self._pipe.taken()
        yield self._pipe.taken()

    def end(self) -> bytes:
        self._archive.close()
        return self._pipe.taken()


PACKERS: dict[ArchiveFormat, type[TarPacker | ZipPacker]] = {"tar.gz": TarPacker, "zip": ZipPacker}


def _name(entry: FileEntry) -> str:
    return "./" * (entry.path[1:3] == ":/") + entry.path  # `C:/a` looks absolute.


def _mode(entry: FileEntry, data: bytes) -> int:
    return 0o755 if entry.executable_with(data) else 0o644


def _pieces(data: bytes) -> Iterator[memoryview]:
    return (memoryview(data)[start : start + MIB] for start in range(0, len(data), MIB))

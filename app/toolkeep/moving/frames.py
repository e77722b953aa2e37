"""The container of a tenant's export: a first line, frames that each have checksums, and a signed end."""

import hashlib
import io
import re
import struct
import zlib
from collections.abc import AsyncIterator, Callable

from toolkeep.audit.checkpoints import is_signature
from toolkeep.core.errors import RequestError
from toolkeep.core.limits import GIB, MIB
from toolkeep.core.offload import offload

VERSION = 1
HEADER, ROWS, CONTENT, END = b"H", b"R", b"C", b"E"

_FIRST_LINE = b"toolkeep tenant export %d\n"
_ANY_FIRST_LINE = re.compile(rb"toolkeep tenant export ([1-9][0-9]{0,8})\n")
_LONGEST_FIRST_LINE = 40
_HEAD = struct.Struct(">cII")  # The kind, and the payload's length and CRC-32. The CRC-32 of these three follows.
_DIGEST_BYTES = 32
_LARGEST = {HEADER: MIB, ROWS: 64 * MIB, CONTENT: GIB, END: _DIGEST_BYTES + 64}


class Damaged(RequestError):
    def __init__(self, fault: str) -> None:
        super().__init__(422, "export_damaged", f"The export is damaged: {fault.rstrip('.')}. Nothing was imported.")


class TooNew(RequestError):
    def __init__(self, sign: str) -> None:
        message = f"The export comes from a newer version of Toolkeep: {sign}. Upgrade this installation first."
        super().__init__(422, "export_too_new", message)


class Writer:
    def __init__(self) -> None:
        self.first_line = _FIRST_LINE % VERSION
        self._hash = hashlib.sha256(self.first_line)

    def head_of(self, kind: bytes, payload: bytes) -> bytes:
        """What goes before the payload."""
        head = _HEAD.pack(kind, len(payload), zlib.crc32(payload))
        head += zlib.crc32(head).to_bytes(4)
        self._hash.update(head)
        self._hash.update(payload)
        return head

    def end(self, sign: Callable[[bytes], str]) -> bytes:
        digest = self._hash.digest()
        payload = digest + bytes.fromhex(sign(_statement(digest)))
        return self.head_of(END, payload) + payload


class Reader:
    """A frame is checked before it is handed out, so that an accident is never taken for something else."""

    def __init__(self, chunks: AsyncIterator[bytes]) -> None:
        self._chunks = chunks
        self._rest = memoryview(b"")
        self._hash = hashlib.sha256()
        self._digest_before_frame = b""
        self._offset = 0

    async def check_first_line(self) -> None:
        line = b""
        while len(line) < _LONGEST_FIRST_LINE and not line.endswith(b"\n") and await self._has_more():
            line += await self._take(1)
        if not (found := _ANY_FIRST_LINE.fullmatch(line)):
            if (_FIRST_LINE % VERSION).startswith(line):
                raise self._truncated()
            hint = " It is compressed: unpack it first." if line.startswith((b"\x1f\x8b", b"\x28\xb5\x2f\xfd")) else ""
            raise RequestError(422, "not_an_export", f"This is not a file from `toolkeep tenants export`.{hint}")
        if int(found[1]) > VERSION:
            raise TooNew(f"its format has version {int(found[1])}, and this one reads up to {VERSION}")
        self._hash.update(line)

    async def frame(self, *expected: bytes) -> tuple[bytes, bytes]:
        """The next one's kind and payload."""
        place = f"the frame at byte {self._offset}"
        head = await self._take(_HEAD.size + 4)
        kind, length, checksum = _HEAD.unpack_from(head)
        if zlib.crc32(head[: _HEAD.size]) != int.from_bytes(head[_HEAD.size :]):
            raise Damaged(f"{place} does not match its checksum")
        if kind not in expected or length > _LARGEST[kind]:
            raise Damaged(f"{place} is out of place, or too large")
        payload = await self._take(length)
        self._digest_before_frame = self._hash.digest()
        if await offload(length, self._absorb, head, payload) != checksum:
            raise Damaged(f"{place} does not match its checksum")
        return kind, payload

    async def check_end(self, payload: bytes, public_key: str) -> None:
        """For the `END` frame, just after it was read."""
        digest, signature = payload[:_DIGEST_BYTES], payload[_DIGEST_BYTES:]
        if digest != self._digest_before_frame or not is_signature(public_key, signature.hex(), _statement(digest)):
            raise Damaged("it is not what was signed at its end")
        if await self._has_more():
            raise Damaged("something follows its end")

    def _absorb(self, head: bytes, payload: bytes) -> int:
        self._hash.update(head)
        self._hash.update(payload)
        return zlib.crc32(payload)

    async def _has_more(self) -> bool:
        while not self._rest:
            if (chunk := await anext(self._chunks, None)) is None:
                return False
            self._rest = memoryview(chunk)
        return True

    async def _take(self, size: int) -> bytes:
        taken = io.BytesIO()
        while (missing := size - taken.tell()) > 0:
            if not await self._has_more():
                raise self._truncated()
            self._offset += taken.write(self._rest[:missing])
            self._rest = self._rest[missing:]
        return taken.getvalue()

    def _truncated(self) -> RequestError:
        message = f"The export is cut short: it stops after {self._offset} bytes, before its end. Nothing was imported."
        return RequestError(422, "export_truncated", message)


def _statement(digest: bytes) -> bytes:
    return _FIRST_LINE % VERSION + digest

"""A request's body that has arrived in full, in a temporary file."""

import hashlib
import io
from dataclasses import dataclass
from typing import Any, BinaryIO, Self, cast

from toolkeep.core.offload import offload


@dataclass(frozen=True, slots=True)
class Upload:
    file: BinaryIO
    size: int
    sha256: str

    @classmethod
    async def of(cls, file: BinaryIO) -> Self:
        size = file.seek(0, io.SEEK_END)
        file.seek(0)
        return cls(file, size, (await offload(size, hashlib.file_digest, cast(Any, file), "sha256")).hexdigest())

    async def read(self) -> bytes:
        self.file.seek(0)
        return await offload(self.size, self.file.read)

"""What every piece of work in one process shares."""

from dataclasses import dataclass, field

from toolkeep.core.limits import Limits
from toolkeep.db.database import Database
from toolkeep.execution.locks import KeyedLocks
from toolkeep.vfs.blobs import Blobs


@dataclass(frozen=True, slots=True)
class Storage:
    db: Database
    blobs: Blobs
    limits: Limits
    locks: KeyedLocks = field(default_factory=KeyedLocks)

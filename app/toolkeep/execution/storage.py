"""What every piece of work in one process shares."""

from dataclasses import dataclass, field

from toolkeep.core.limits import Limits
from toolkeep.db.database import Database
from toolkeep.execution.locks import Queues
from toolkeep.vfs.blobs import Blobs

_THREADS_PER_TENANT = 3


@dataclass(frozen=True, slots=True)
class Storage:
    db: Database
    blobs: Blobs
    limits: Limits
    locks: Queues = field(default_factory=lambda: Queues(1))
    lanes: Queues = field(default_factory=lambda: Queues(_THREADS_PER_TENANT))

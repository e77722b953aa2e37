"""What every piece of work in one process shares."""

from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from toolkeep.core.limits import Limits
from toolkeep.execution.locks import Queues
from toolkeep.store.database import Database
from toolkeep.store.sharing import Shared
from toolkeep.vfs.blobs import Blobs

_THREADS_PER_TENANT = 3


@dataclass(frozen=True, slots=True)
class Storage:
    db: Database
    blobs: Blobs
    limits: Limits
    locks: Queues = field(default_factory=lambda: Queues(1))
    lanes: Queues = field(default_factory=lambda: Queues(_THREADS_PER_TENANT))
    commits: Shared[UUID, Any, bool] = field(default_factory=Shared)

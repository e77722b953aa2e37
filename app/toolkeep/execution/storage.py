"""What all the operations of one process share."""

from toolkeep.core.limits import Limits
from toolkeep.core.queues import Queues
from toolkeep.store.commits import Commits
from toolkeep.store.database import Database
from toolkeep.store.files import FileRows
from toolkeep.vfs.blobs import Blobs

_THREADS_PER_TENANT = 3


class Storage:
    def __init__(self, db: Database, blobs: Blobs, limits: Limits) -> None:
        self.db = db
        self.blobs = blobs
        self.limits = limits
        self.files = FileRows(db)
        self.commits = Commits(db)
        self.queues = Queues(1)
        """For operations that would only get in each other's way if they ran at once."""
        self.lanes = Queues(_THREADS_PER_TENANT)

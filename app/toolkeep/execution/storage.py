"""What all the operations of one process share."""

import asyncio
from functools import lru_cache, partial

from toolkeep.audit.log import signed_rows
from toolkeep.core.access import TenantRef
from toolkeep.core.limits import Limits
from toolkeep.core.queues import Queues
from toolkeep.derived.index import Index
from toolkeep.derived.texts import Texts
from toolkeep.sandbox.client import Sandbox
from toolkeep.store.commits import Commits
from toolkeep.store.database import Database
from toolkeep.store.files import FileRows
from toolkeep.transfers.contents import Contents
from toolkeep.vfs.blobs import Blobs

_THREADS_PER_TENANT = 3
_MOST_LANES = 10_000


class Storage:
    def __init__(self, db: Database, blobs: Blobs, texts: Texts, sandbox: Sandbox, limits: Limits) -> None:
        self.db = db
        self.blobs = blobs
        self.texts = texts
        self.index = Index(db, blobs.cache)
        self.contents = Contents(db, blobs)
        self.sandbox = sandbox
        self.limits = limits
        self.files = FileRows(db)
        self.commits = Commits(db, partial(signed_rows, limits=limits, key=db.audit_key))
        self.queues = Queues(1)
        """For operations that would only get in each other's way if they ran at once."""
        self._lanes = lru_cache(_MOST_LANES)(lambda _: asyncio.Semaphore(_THREADS_PER_TENANT))

    def lane_of(self, tenant: TenantRef | None) -> asyncio.Semaphore:
        """Bounds the threads of one tenant, or of the operator."""
        return self._lanes(tenant and tenant.id)

"""Writes the frames of an export into a tenant that nobody can see yet."""

import json
from collections import Counter
from uuid import UUID

from toolkeep.audit.checkpoints import row_mac
from toolkeep.core.access import Backend
from toolkeep.core.errors import RequestError, quote
from toolkeep.core.offload import offload
from toolkeep.core.sealing import Sealer
from toolkeep.erasure.tags import Tags
from toolkeep.moving.checks import Values, rows_in
from toolkeep.moving.frames import CONTENT, END, ROWS, Damaged, Reader
from toolkeep.moving.log_rows import digest_of_row
from toolkeep.moving.models import MissingCredentials
from toolkeep.store import importing
from toolkeep.store.checking import paths_unlike_their_history
from toolkeep.store.database import Database
from toolkeep.store.moved_tables import BLOBS, CARRIED, ERASURES, LOG, MovedTable
from toolkeep.vfs.blobs import CHUNK_BYTES, Blobs, digest


class Loader:
    """With `chosen`, all content goes to that backend. `service_url` is this installation's address."""

    def __init__(
        self,
        db: Database,
        blobs: Blobs,
        sealer: Sealer,
        run: importing.Import,
        chosen: Backend | None,
        service_url: str,
    ) -> None:
        self._db = db
        self._blobs = blobs
        self._tags = Tags(sealer, run.tenant.id)
        self._run = run
        self._tenant = run.tenant
        self._chosen = chosen
        self._service_url = service_url
        self._backend_of: dict[UUID, Backend] = {}
        self.rows = Counter[str]()
        self.content_bytes = 0
        self.missing_credentials: list[MissingCredentials] = []

    async def load(self, reader: Reader, public_key: str) -> None:
        reached = 0
        while (frame := await reader.frame(ROWS, END))[0] != END:
            moved, rows = await offload(len(frame[1]), rows_in, frame[1])
            if CARRIED.index(moved) < reached:
                raise Damaged(f"the rows of {moved.name} are out of place")
            reached = CARRIED.index(moved)
            self.rows[moved.name] += len(rows)
            for row in rows:
                self._adopt(moved, row)
            try:
                await (self._store_blobs(reader, rows) if moved is BLOBS else self._insert(moved, rows))
            except importing.Unfit as error:
                raise Damaged(f"a row of {moved.name} does not fit: {error}") from None
        await reader.check_end(frame[1], public_key)
        for workspace_id in self._backend_of:
            await self._settle(workspace_id)

    def _adopt(self, moved: MovedTable, row: Values) -> None:
        """Makes the row this installation's."""
        if "backend" in row:
            row["backend"] = self._chosen or row["backend"]
            if not self._blobs.has(row["backend"]):
                message = "This needs S3, and TOOLKEEP_S3_BUCKET is not set. Set it, or choose the backend postgres."
                raise RequestError(422, "backend_unavailable", message)
        if moved.name == "workspaces":
            self._backend_of[row["workspace_id"]] = row["backend"]
        if any(row[column] not in self._backend_of for column in moved.workspace_columns):
            raise Damaged(f"a row of {moved.name} belongs to no workspace")
        if "backend" in row and "workspace_id" in row and row["backend"] != self._backend_of[row["workspace_id"]]:
            raise Damaged(f"a row of {moved.name} is not on its workspace's backend")
        if moved is LOG:
            row["mac"] = None
            if row["is_genuine"]:
                owner = {"tenant_id": self._tenant.id, "tenant": self._tenant.name}
                row["mac"] = row_mac(self._db.audit_key, digest_of_row(row | owner))
        elif moved is ERASURES:
            row["tag"] = self._tags.sealed(row["selector_sha256"])
        elif moved.name == "api_keys" and row["trusts"]:  # A JWT that was made for the old address must not work here.
            row["trusts"] = json.dumps(json.loads(row["trusts"]) | {"base_url": self._service_url})
        elif moved.name in ("providers", "webhooks"):
            self.missing_credentials.append(_missing(row))

    async def _insert(self, moved: MovedTable, rows: list[Values]) -> None:
        if await importing.has_anothers_id(self._db, self._tenant.id, moved, rows):
            raise _taken(moved)
        try:
            async with importing.step(self._db, self._run) as tx:
                await importing.insert(tx, self._tenant, moved, rows)
                if moved.name == "file_versions" and await importing.has_wrong_size(tx, self._tenant.id, rows):
                    raise Damaged("a version of a file does not have the size of its content")
        except importing.Taken:
            raise _taken(moved) from None

    async def _store_blobs(self, reader: Reader, rows: list[Values]) -> None:
        waiting: dict[Backend, dict[bytes, bytes]] = {}
        size = 0
        for row in rows:
            _, content = await reader.frame(CONTENT)
            if len(content) != row["size"] or await offload(len(content), digest, content) != row["sha256"]:
                raise Damaged(f"the blob {row['sha256'][:32].hex()} does not match its hash")
            waiting.setdefault(row["backend"], {})[row["sha256"]] = content
            size += len(content)
            if size >= CHUNK_BYTES or row is rows[-1]:
                async with importing.step(self._db, self._run):
                    pass  # An import that has been given up must store no more.
                for backend, contents in waiting.items():
                    await self._blobs.store(backend).put(self._db.of(self._tenant.id), contents)
                self.content_bytes += size
                waiting, size = {}, 0

    async def _settle(self, workspace_id: UUID) -> None:
        async with importing.step(self._db, self._run, durable=False) as tx:
            for path in await paths_unlike_their_history(tx, self._tenant.id, workspace_id, 1):
                raise Damaged(f"the file {quote(path)} is not the last version in its history")
            await importing.recount(tx, self._tenant.id, workspace_id)


def _taken(moved: MovedTable) -> RequestError:
    return RequestError(409, "id_taken", f"A row of {moved.name} has an ID that is in use here. Nothing was imported.")


def _missing(row: Values) -> MissingCredentials:
    if "webhook_id" in row:
        return MissingCredentials(type="webhook", id=str(row["webhook_id"]), url=row["url"], fields=["url", "secret"])
    fields = ["url", *["headers"] * bool(row["header_names"]), *["secret"] * (row["type"] == "webhook")]
    return MissingCredentials(
        type="provider", id=row["name"], url=row["url"], fields=fields, header_names=row["header_names"]
    )

"""Makes files' signatures from their text as shown, and keeps them in Postgres."""

from collections.abc import Sequence

from toolkeep.core.access import Backend, WorkspaceRef
from toolkeep.core.limits import KIB
from toolkeep.derived.gaps import gap_in
from toolkeep.derived.shown import Shown
from toolkeep.derived.signatures import VERSION, Signature, sign
from toolkeep.documents.kinds import kind_of
from toolkeep.store.database import Database
from toolkeep.store.signatures import Shelf, SignatureKey, get_signatures, put_signatures, signed_among
from toolkeep.vfs.changes import STAGED, FileEntry

Signed = list[tuple[FileEntry, Signature]]

_SMALL_BYTES = 6 * KIB  # Below this, a signature and its row come to over 15% of the file.
_FEW_FILES = 100


def is_document(entry: FileEntry) -> bool:
    return kind_of(entry.path, entry.content_type, entry.is_binary) is not None


def is_searchable(entry: FileEntry) -> bool:
    return not entry.is_binary or is_document(entry)


def signatures_of(files: Sequence[tuple[FileEntry, Shown]]) -> Signed:
    """Leaves out staged content, which may never be stored, and documents that another try may read."""
    return [
        (entry, sign(shown.text or b"", gap_in(shown)))
        for entry, shown in files
        if entry.version != STAGED and (shown.flaw is None or shown.flaw.is_lasting)
    ]


def smallest_kept(backend: Backend, total_bytes: int, files: int) -> int:
    """The size from which a text file's signature is worth a row, in a workspace of so many bytes and files.

    Where small files are the rule, their rows would outweigh them. Postgres gives such a file as quickly as its row,
    so each process signs it for itself. On S3 it would cost a request.
    """
    are_many_and_small = files > _FEW_FILES and total_bytes < files * _SMALL_BYTES
    return _SMALL_BYTES if backend == "postgres" and are_many_and_small else 0


def is_worth_keeping(entry: FileEntry, smallest: int) -> bool:
    return is_document(entry) or (entry.size >= smallest and not entry.is_binary)


class KeptSignatures:
    """Those of one tenant, on one backend."""

    def __init__(self, db: Database, ref: WorkspaceRef) -> None:
        self._db = db.of(ref.tenant.id)
        self._shelf = Shelf(ref.tenant.id, ref.backend, VERSION)

    async def load(self, entries: Sequence[FileEntry]) -> Signed:
        """Those of the files that have one."""
        async with self._db.transaction() as tx:
            rows = await get_signatures(tx, self._shelf, list(map(_key, entries)))
        return [(entries[row[0]], Signature._make(row[1:])) for row in rows]

    async def lacking(self, entries: Sequence[FileEntry]) -> list[FileEntry]:
        async with self._db.transaction() as tx:
            signed = await signed_among(tx, self._shelf, list(map(_key, entries)))
        return [entry for place, entry in enumerate(entries) if place not in signed]

    async def keep(self, signed: Signed) -> None:
        if signed:
            async with self._db.transaction(durable=False) as tx:
                await put_signatures(tx, self._shelf, {_key(entry): signature for entry, signature in signed})


def _key(entry: FileEntry) -> SignatureKey:
    kind = kind_of(entry.path, entry.content_type, entry.is_binary)
    return (entry.sha256, kind.name, kind.version) if kind else (entry.sha256, "", 0)

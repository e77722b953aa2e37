"""Makes files' signatures from their text as shown, and keeps them in Postgres."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter

from msgspec.structs import astuple

from toolkeep.core.access import Backend, WorkspaceRef
from toolkeep.core.limits import KIB
from toolkeep.derived.gaps import gap_in
from toolkeep.derived.shown import Shown
from toolkeep.derived.signatures import VERSION, Signature, sign
from toolkeep.store.database import Database
from toolkeep.store.signatures import Extractor, Shelf, SignatureKey, get_signatures, put_signatures, signed_among
from toolkeep.vfs.changes import STAGED, FileEntry

Signed = list[tuple[FileEntry, Signature]]

_SMALL_BYTES = 6 * KIB  # Below this, a signature and its row come to over 15% of the file.
_FEW_FILES = 100
_HASH = attrgetter("sha256")


def is_document(entry: FileEntry) -> bool:
    return entry.document_kind is not None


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
        """Those of the files that have one, in no order."""
        signed: Signed = []
        async with self._db.transaction() as tx:
            for extractor, alike in _by_extractor(entries).items():
                rows = await get_signatures(tx, self._shelf, extractor, map(_HASH, alike))
                signed += [(alike[at], Signature(bits, blocks, secret, gap)) for at, bits, blocks, secret, gap in rows]
        return signed

    async def lacking(self, entries: Sequence[FileEntry]) -> list[FileEntry]:
        signed: set[str] = set()
        async with self._db.transaction() as tx:
            for extractor, alike in _by_extractor(entries).items():
                signed.update(
                    alike[at].path for at in await signed_among(tx, self._shelf, extractor, map(_HASH, alike))
                )
        return [entry for entry in entries if entry.path not in signed]

    async def keep(self, signed: Signed) -> None:
        if signed:
            async with self._db.transaction(durable=False) as tx:
                await put_signatures(tx, self._shelf, {_key(entry): astuple(signature) for entry, signature in signed})


def _key(entry: FileEntry) -> SignatureKey:
    return entry.sha256, *_extractor(entry)


def _extractor(entry: FileEntry) -> Extractor:
    kind = entry.document_kind
    return (kind.name, kind.version) if kind else ("", 0)


def _by_extractor(entries: Sequence[FileEntry]) -> dict[Extractor, list[FileEntry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[_extractor(entry)].append(entry)
    return groups

"""A change set as a list of files, each with its diff."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain

from pydantic import BaseModel, Field

from toolkeep.core.access import Grant, WorkspaceRef
from toolkeep.core.calls import FileOp, absent
from toolkeep.core.limits import MIB
from toolkeep.core.long_text import LongText
from toolkeep.core.offload import offload
from toolkeep.core.pages import Page, name_after, name_cursor
from toolkeep.core.path_rules import PathRules
from toolkeep.derived.preview import Difference, differences
from toolkeep.derived.text_changes import TextChanges
from toolkeep.derived.texts import Texts
from toolkeep.history.net import Span, net_change_in_parts
from toolkeep.store.database import Database
from toolkeep.text.diff import file_patch
from toolkeep.vfs.blobs import Blobs
from toolkeep.vfs.changes import BYTES_PER_CHANGE
from toolkeep.vfs.past import require_kept

_PAGE_BYTES = 16 * MIB


class FileChange(BaseModel):
    path: str
    op: FileOp
    from_path: str | None = Field(None, exclude_if=absent)
    diff: LongText | None = Field(None, exclude_if=absent, description="In git's format.")
    interleaved: bool | None = Field(
        None, exclude_if=absent, description="Something else changed the file in between, and the diff includes that."
    )

    @classmethod
    def of(cls, difference: Difference) -> "FileChange":
        source = difference.old_path if difference.op == "rename" else None
        return cls(path=difference.path, op=difference.op, from_path=source)


class Diffs:
    def __init__(self, db: Database, blobs: Blobs, texts: Texts) -> None:
        self._db = db
        self._blobs = blobs
        self._texts = texts

    async def page(
        self, grant: Grant, span: Span, *, binary: bool = False, limit: int, cursor: str | None
    ) -> Page[FileChange]:
        """In path order. A page of large files ends early. A token sees only what its path rules show."""
        workspace, rules = grant.workspace, grant.path_rules if grant.principal.token else None
        rest: list[Difference] = []
        interleaved: set[str] = set()
        db = self._db.of(workspace.tenant.id)
        async for paths, net in net_change_in_parts(db, grant, span, name_after(cursor)):
            found = await offload(len(net.states) * BYTES_PER_CHANGE, differences, net.changes)
            rest += [each for each in found if each.path in paths and _is_shown(each, rules)]
            interleaved |= net.interleaved
            if len(rest) > limit:
                break
        items = await self.first_of(workspace, rest[:limit], binary=binary, interleaved=interleaved)
        return Page(items=items, next_cursor=name_cursor(items[-1].path) if len(rest) > len(items) else None)

    async def first_of(
        self,
        workspace: WorkspaceRef,
        changes: Sequence[Difference],
        *,
        binary: bool = False,
        interleaved: Collection[str] = (),
        staged: Mapping[bytes, bytes] | None = None,
    ) -> list[FileChange]:
        """As many of the changes as make a page, and at least one. `staged` is content that is not stored."""
        chosen, size = [], 0
        for each in changes:
            if size >= _PAGE_BYTES:
                break
            require_kept(each.old)
            require_kept(each.new)
            chosen.append(each)
            size += sum(entry.size for entry in each.to_compare)
        hashes = {entry.sha256 for each in chosen for entry in each.to_compare}
        contents = dict(staged or {})
        blobs = await self._blobs.get(self._db.of(workspace.tenant.id), workspace.backend, hashes - contents.keys())
        contents |= {sha256: blob.data for sha256, blob in blobs.items()}
        documents, comments = TextChanges(self._texts, workspace), []
        for each in chosen:
            if documents.is_spent:  # The next page has bounds of its own.
                break
            comments.append(await documents.comments(each.old, each.new, each.sides(contents)))

        def shown(each: Difference, comment: str) -> FileChange:
            change = FileChange.of(each)
            change.diff = LongText.of(chain([comment], file_patch(*each.sides(contents), binary=binary)))
            change.interleaved = each.path in interleaved or each.old_path in interleaved or None
            return change

        return await offload(size, lambda: list(map(shown, chosen, comments)))


def _is_shown(change: Difference, rules: PathRules | None) -> bool:
    return rules is None or (rules.shows(change.path) and rules.shows(change.old_path))

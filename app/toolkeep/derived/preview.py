"""A change set as a unified diff."""

import gzip
import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from io import BytesIO
from typing import Any, NamedTuple

from toolkeep.core.access import WorkspaceRef
from toolkeep.core.calls import FileOp
from toolkeep.core.json_values import dump_json
from toolkeep.core.limits import MIB
from toolkeep.core.long_text import LongText, escaped
from toolkeep.core.offload import in_thread, offload
from toolkeep.derived.text_changes import PATIENCE_SECONDS, TextChanges
from toolkeep.derived.texts import Texts
from toolkeep.text.diff import Sides, file_diff
from toolkeep.text.shrinking import Ends
from toolkeep.vfs.blobs import CHUNK_BYTES
from toolkeep.vfs.changes import BYTES_PER_CHANGE, ChangeSet, FileEntry
from toolkeep.vfs.workspace import Workspace

_BEFORE_DIFF, _AFTER_DIFF = b',"diff":"', b'"}'
_COMPRESSED_BYTES = 8 * MIB  # The database driver makes several copies of what it stores or loads.


class Difference(NamedTuple):
    path: str
    old_path: str
    old: FileEntry | None
    new: FileEntry | None

    @property
    def op(self) -> FileOp:
        if self.old and self.new:
            return "modify" if self.path == self.old_path else "rename"
        return "create" if self.new else "delete"

    @property
    def to_compare(self) -> list[FileEntry]:
        """A plain rename needs no content, and nor does a change of the executable bit."""
        if self.old and self.new and self.old.sha256 == self.new.sha256:
            return []
        return [entry for entry in (self.old, self.new) if entry]

    def sides(self, contents: Mapping[bytes, bytes]) -> Sides:
        """A diff's arguments. `contents` has the content of `to_compare`."""
        data = {entry.sha256: contents[entry.sha256] for entry in self.to_compare}
        old, new = (data.get(entry.sha256, b"") if entry else None for entry in (self.old, self.new))
        was = bool(self.old and self.old.executable_with(old or b""))
        now = bool(self.new and self.new.executable_with(new or b""))
        if self.old and self.new and not data:  # The bytes are the same, and were not loaded.
            differ = self.old.state != self.new.state
            was = self.old.executable if self.old.executable is not None else self.new.executable != differ
            now = was != differ
        return self.old_path, old, self.path, new, (was, now)


def differences(staged: ChangeSet) -> list[Difference]:
    """In path order, leaving out files that end up as they were."""
    changes = staged.changes
    # git cannot rename onto a file that exists, so such a move shows as a deletion and a change.
    renames = {
        path: source for path, source in staged.renames().items() if changes[path].after and not changes[path].before
    }
    # Where one file was moved away twice, with another in its place in between, only one move is a rename.
    renames = {path: source for source, path in {source: path for path, source in renames.items()}.items()}
    found = []
    for path in sorted(changes.keys() - renames.values()):
        old_path = renames.get(path, path)
        old, new = changes[old_path].before, changes[path].after
        if not (old and new and old.state == new.state and path == old_path):
            found.append(Difference(path, old_path, old, new))
    return found


async def dry_run_diff(workspace: Workspace, staged: ChangeSet, texts: Texts, ref: WorkspaceRef) -> str:
    """The staged changes as the policy lets their caller see them, within `max_result_bytes`."""
    policy = workspace.policy
    ends = Ends(policy.max_result_bytes)
    size = await _write_diff(workspace, staged, texts, ref, ends.write, redact=policy.redact_secrets)
    return await offload(size, ends.text)


async def approval_preview(
    workspace: Workspace, staged: ChangeSet, texts: Texts, ref: WorkspaceRef, arguments: Any
) -> bytes:
    """For a reviewer: `{"arguments", "diff"}` as JSON, whole and unmasked. A large one is gzipped."""
    body = BytesIO()
    body.write(b'{"arguments":' + dump_json(arguments) + _BEFORE_DIFF)
    await _write_diff(workspace, staged, texts, ref, lambda piece: body.write(escaped(piece)), redact=False)
    body.write(_AFTER_DIFF)
    whole = body.getvalue()
    return whole if len(whole) < _COMPRESSED_BYTES else await in_thread(gzip.compress, whole, compresslevel=1, mtime=0)


class Preview(NamedTuple):
    arguments: Any
    diff: LongText
    size: int


async def read_preview(body: bytes) -> Preview:
    """`body` is what `approval_preview` returned."""
    if not body.startswith(b"{"):
        unpacked = BytesIO()
        await in_thread(shutil.copyfileobj, gzip.GzipFile(fileobj=BytesIO(body)), unpacked)
        body = unpacked.getvalue()
    split = body.rindex(_BEFORE_DIFF)  # No string holds these bytes, since its quotes are escaped.
    arguments = (await offload(split, json.loads, body[:split] + b"}"))["arguments"]
    return Preview(arguments, LongText(memoryview(body)[split + len(_BEFORE_DIFF) : -len(_AFTER_DIFF)]), len(body))


async def _write_diff(
    workspace: Workspace,
    staged: ChangeSet,
    texts: Texts,
    ref: WorkspaceRef,
    write: Callable[[str], object],
    *,
    redact: bool,
) -> int:
    """Loads a few files at a time. Returns the bytes that it compared."""
    seconds = min(PATIENCE_SECONDS, workspace.policy.call_timeout_seconds / 4)
    documents = TextChanges(texts, ref, workspace.blobs, redact=redact, seconds=seconds)

    def show(batch: list[Difference], contents: Mapping[bytes, bytes], comments: list[str]) -> None:
        for each, comment in zip(batch, comments, strict=True):
            if comment:
                write(comment)
            for piece in file_diff(*each.sides(contents), redact=redact):
                write(piece)

    total = 0
    for batch, size in _batches(await offload(len(staged.changes) * BYTES_PER_CHANGE, differences, staged)):
        chunks = workspace.contents([entry for each in batch for entry in each.to_compare])
        contents = {entry.sha256: blob.data async for chunk in chunks for entry, blob in chunk}
        comments = [await documents.comments(each.old, each.new, each.sides(contents)) for each in batch]
        await offload(size, show, batch, contents, comments)
        total += size
    return total


def _batches(changes: Iterable[Difference]) -> Iterator[tuple[list[Difference], int]]:
    batch, size = [], 0
    for each in changes:
        batch.append(each)
        size += BYTES_PER_CHANGE + sum(entry.size for entry in each.to_compare)
        if size >= CHUNK_BYTES:
            yield batch, size
            batch, size = [], 0
    yield batch, size

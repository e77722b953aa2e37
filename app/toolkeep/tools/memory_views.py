"""What the memory tool shows of files and folders. `formats/rendering.py` puts the fields together for the model."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from toolkeep.core.limits import KIB
from toolkeep.core.offload import offload
from toolkeep.core.paths import absolute
from toolkeep.core.policy import Policy
from toolkeep.text.encoding import encoding_notices
from toolkeep.text.excerpts import masked_page
from toolkeep.text.paging import count_lines, read_page
from toolkeep.toolkit import Context, Output, Workspace
from toolkeep.tools.editor_commands import MOST_PATHS, EditorArguments, two_levels, view_lines
from toolkeep.tools.edits import Edited
from toolkeep.tools.results import fit_list, joined
from toolkeep.vfs.changes import FileEntry

_AROUND = 2  # Lines on each side of a change.
_SNIPPET_BYTES = (80, 8 * KIB)


def view_folder(folder: str, spelled: str, entries: Sequence[FileEntry], policy: Policy) -> dict[str, Any]:
    """A folder's size is that of the files in it. As in the reference, the message leaves out dotted names."""
    sizes: Counter[str] = Counter()
    for entry in entries:
        first, slash, _ = entry.path.removeprefix(f"{folder}/").partition("/")
        for name in {f"{folder}/{first}{slash}", two_levels(folder, entry.path)}:
            sizes[name] += entry.size
    names = sorted(sizes, key=lambda name: name.split("/"))
    rows = [[absolute(name), f"{_size(sizes[name])}\t/{name}"] for name in names]
    heading = (
        f"Here're the files and directories up to 2 levels deep in {spelled}, excluding hidden items:\n"
        f"{_size(sum(entry.size for entry in entries))}\t{spelled}"
    )
    kept, notices = fit_list(rows, MOST_PATHS, policy, advice="View a subfolder.", notices=[heading])
    notices.pop()  # The heading was there only to be given room.
    shown = [row for path, row in kept if "/." not in path.removeprefix(f"/{folder}")]
    leaves = {absolute(two_levels(folder, entry.path)) for entry in entries}
    listing = {
        "message": "\n".join([heading, *shown]),
        "paths": sorted(path for path, _ in kept if path in leaves),
        "truncated": bool(notices),
    }
    return listing | {"notice": joined(notices)} if notices else listing


def _size(count: int) -> str:
    power = min(max(count.bit_length() - 1, 0) // 10, 3)
    size = count / KIB**power
    return f"{size:.{0 if size.is_integer() else 1}f}{'BKMG'[power]}"


async def view_file(context: Context, entry: FileEntry, spelled: str, args: EditorArguments) -> Output:
    first, last = args.view_range or (1, -1)
    beside = {"message": f"Here's the content of {spelled} with line numbers:", "empty_line": entry.size + 1}
    output = await view_lines(context, entry.path, max(first, 1), last, args.column, beside)
    if not isinstance(page := output.data, dict):  # A picture.
        return output
    del page["empty_line"]  # So far it has only kept room for itself.
    text = None if entry.is_binary else (await context.workspace.open(entry, caller_masks=True)).blob.text
    if text is not None and not page["truncated"]:
        page |= _empty_line(text, last)
    elif text is not None and last != -1 and page["next_offset"] > last:  # All that was asked for is there.
        page["notice"] = joined(encoding_notices(page["encoding"]))
    return output


async def show_change(workspace: Workspace, edited: Edited, line: int) -> Output:
    entry = await workspace.stat(edited.path)
    assert entry
    text = (await workspace.open(entry, caller_masks=True)).require_text()
    if is_masked := workspace.masks(entry.path):
        text = await offload(len(text), workspace.redacted, text, entry.path)
    first, last = max(min(line - _AROUND, count_lines(text)), 1), line + _AROUND
    least, most = _SNIPPET_BYTES
    budget = max(least, min(most, workspace.policy.max_result_bytes // 4))
    page = await offload(len(text), read_page, text, offset=first, column=1, limit=last - first + 1, budget=budget)
    data = {
        "message": "The memory file has been edited. Here is the snippet showing the change (with line numbers):",
        **edited.model_dump(),
        "content": page.content,
        **({} if page.resume else _empty_line(text, last)),
    }
    return Output(data, log_as=None if is_masked else await offload(len(text), masked_page, text, page, first, 1))


def _empty_line(text: bytes, last: int) -> dict[str, int]:
    """The reference numbers what follows a file's last newline, even if that is nothing."""
    number = count_lines(text) + 1
    return {"empty_line": number} if text[-1:] in (b"", b"\n") and (last == -1 or last >= number) else {}

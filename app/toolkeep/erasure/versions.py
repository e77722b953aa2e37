"""Finds the versions of files that hold what is erased, and later takes their content away."""

from collections import defaultdict
from itertools import groupby
from operator import itemgetter
from uuid import UUID

from toolkeep.audit.events import path_term
from toolkeep.core.offload import in_thread, offload
from toolkeep.derived.kept_texts import KeptTexts, key_of
from toolkeep.documents.kinds import Kind, form_of, kind_of
from toolkeep.documents.reading import extract
from toolkeep.erasure.models import MOST_LIVE_PATHS
from toolkeep.erasure.run import Run
from toolkeep.erasure.spellings import Spellings
from toolkeep.store import erasing, erasure_finds
from toolkeep.store.database import Row

_Content = tuple[str, bytes, Kind | None]
"""A blob's backend and hash, and the kind of document that a version's name makes of it."""


async def find_versions(run: Run) -> None:
    """Notes them, and takes the subject off them: off live files' versions too."""
    selection, searched = run.selection, dict[_Content, bool]()
    run.counts.unreadable = 0
    async for page in run.pages(erasing.VERSIONS):
        rows = [row for row in page if row["created_at"] <= run.until]
        if selection.spellings:
            await _search(run, selection.spellings, rows, searched)
            found = [row for row in rows if row["sha256"] and searched[_content_of(row)]]
            named = [row for row in rows if selection.hides(row["subject"])]
        elif selection.kind == "path":
            found, named = (
                [row for row in rows if selection.covers(run.workspaces.get(row["workspace_id"]), row["path"])],
                [],
            )
        else:
            found = await _owned(run, rows)
            named = [row for row in found if row["subject"]]
        if found or named:
            async with run.writing() as tx:
                await erasure_finds.add(tx, run.tenant.id, run.id, [row for row in found if row["size"]])
                if not run.dry_run:
                    await erasing.change(
                        tx, erasing.VERSIONS, run.tenant.id, [(row, {"subject": None}) for row in named]
                    )
    more = True
    while run.tag and more:  # An earlier erasure has taken the name off what it had to leave.
        async with run.writing() as tx:
            if run.dry_run:
                await erasure_finds.copy_earlier(tx, run.tenant.id, run.id, run.tag)
            more = not run.dry_run and await erasure_finds.take_over_some(tx, run.tenant.id, run.id, run.tag)


async def find_copies(run: Run) -> None:
    """In forks, and under other names. A search for a text has found them already."""
    if run.selection.spellings:
        return
    named = [each for each, name in run.workspaces.items() if name == run.selection.request.workspace]
    seen: set[bytes | None] = {None}
    async for page in run.finds():
        if hashes := list({row["sha256"] for row in page} - seen):
            seen.update(hashes)
            async with run.writing() as tx:
                if run.selection.kind == "path":
                    await erasure_finds.add_within(tx, run.tenant.id, run.id, hashes, named)
                await erasure_finds.add_copies(tx, run.tenant.id, run.id, hashes)


async def recall_finds(run: Run) -> None:
    """Tells the selection where the content was, so that it knows the calls that may have quoted it."""
    selection, readers = run.selection, defaultdict(list)
    async with run.reading() as tx:
        for source_id, reader_id, folder in await erasing.mounts(tx, run.tenant.id):
            readers[source_id].append((reader_id, folder))
    async for page in run.finds(with_bare_paths=True):
        for row in page:
            if selection.covers(run.workspaces.get(row["workspace_id"]), row["path"]):
                selection.path_terms.add(path_term(row["path"]))
            if not row["audit_id"]:
                continue
            if selection.spellings:
                selection.makers.add(row["audit_id"])
                continue
            selection.places.add(row["workspace_id"], row["path"], row)
            for reader_id, folder in readers[row["workspace_id"]]:
                selection.places.add(reader_id, f"{folder}/{row['path']}", row)


async def erase_versions(run: Run) -> None:
    """Content that a live file has stays, in old versions too. Those files are listed."""
    is_live: dict[bytes, bool] = {}
    live_paths: list[tuple[str, str]] = []
    run.counts.live_files = run.counts.shared_versions = 0
    async with run.reading() as tx:
        names = {row[0]: row["name"] for row in await erasing.workspaces(tx, run.tenant.id) if not row["is_deleted"]}
    async for page in run.finds():
        kept = [row for row in page if row["sha256"]]
        hashes = list({row["sha256"] for row in kept if row["sha256"] not in is_live})
        async with run.reading() as tx:
            files = await erasure_finds.live_files(tx, run.tenant.id, hashes)
        files = [file for file in files if file["workspace_id"] in names]
        is_live |= dict.fromkeys(hashes, False) | {file["sha256"]: True for file in files}
        run.counts.live_files += len(files)
        live_paths += [(names[file["workspace_id"]], file["path"]) for file in files]
        live_paths = sorted(live_paths)[:MOST_LIVE_PATHS]
        old = [row for row in kept if row["replaced_by"]]
        run.counts.shared_versions += sum(is_live[row["sha256"]] for row in old)
        for workspace_id, rows in groupby(
            (row for row in old if not is_live[row["sha256"]]), itemgetter("workspace_id")
        ):
            await _drop(run, workspace_id, list(rows))
    await run.save(live_paths={name: [path for _, path in files] for name, files in groupby(live_paths, itemgetter(0))})


async def forget_finds(run: Run) -> None:
    """Those of a subject or a label that had to stay are kept, for the erasure that follows the files' deletion."""
    more = run.dry_run or not run.tag
    while more:
        async with run.writing() as tx:
            more = await erasure_finds.forget_some(tx, run.tenant.id, run.id)
    async for page in run.finds():
        async with run.writing() as tx:
            await erasure_finds.forget(tx, run.tenant.id, run.id, [row for row in page if not row["sha256"]])


async def _drop(run: Run, workspace_id: UUID, versions: list[Row]) -> None:
    run.counts.versions += len(versions)
    run.counts.bytes += sum(row["size"] for row in versions)
    if not run.dry_run:
        async with run.writing() as tx:
            await erasure_finds.drop_contents(tx, run.tenant.id, workspace_id, versions)


async def _owned(run: Run, versions: list[Row]) -> list[Row]:
    selection = run.selection
    if selection.kind != "label":
        return [row for row in versions if selection.owns(run.workspaces.get(row["workspace_id"]), row["subject"], {})]
    makers = await run.log_rows({row["audit_id"] for row in versions})
    labelled = {audit_id for audit_id, row in makers.items() if selection.owns_row(row)}
    return [row for row in versions if row["audit_id"] in labelled]


def _content_of(version: Row) -> _Content:
    return (
        version["backend"],
        version["sha256"],
        kind_of(version["path"], version["content_type"], version["is_binary"]),
    )


async def _search(run: Run, spellings: Spellings, versions: list[Row], searched: dict[_Content, bool]) -> None:
    """Adds to `searched` whether each content that it lacks holds the text."""
    unknown = {content: row for row in versions if row["sha256"] and (content := _content_of(row)) not in searched}
    async for row, data in run.contents(list(unknown.values())):
        found, content = None, _content_of(row)
        if data is not None:
            # An archive can be small and still take long.
            found = await offload(len(data) * (1000 if row["is_binary"] else 1), spellings.are_in_content, data)
            if not found and (kind := content[2]) and form_of(kind, data) != "plain":
                text = await _text_of(run, row, kind, data)
                found = None if text is None else await in_thread(spellings.are_in_content, text)
        run.counts.unreadable += found is None
        searched[content] = bool(found)


async def _text_of(run: Run, version: Row, kind: Kind, data: bytes) -> bytes | None:
    """A document's text as it is kept, or else extracted without being kept."""
    kept = KeptTexts(run.stores.db.of(run.tenant.id), version["backend"], run.stores.blobs.store(version["backend"]))
    blob = (await kept.find([version["sha256"]])).get(key_of(version["sha256"], kind))
    extraction = (await kept.fetch([blob.sha256])).get(blob.sha256) if blob else None
    extraction = extraction or await extract(run.tenant.name, kind, data)
    return None if extraction.flaw else extraction.text

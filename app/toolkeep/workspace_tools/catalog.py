"""Adds to a tenant's tools those that a workspace's files define, as the files are at this moment.

Two things are cached. Which files there are is kept until the workspace's next change. What they define is kept under
a digest of the files that the caller sees, so a change to any other file costs one query and no parsing.
"""

import asyncio
import hashlib
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from operator import attrgetter, itemgetter
from uuid import UUID

from toolkeep.core.access import Grant, WorkspaceRef
from toolkeep.core.calls import Call
from toolkeep.core.json_values import dump_json
from toolkeep.core.mounts import MountRules
from toolkeep.core.offload import in_thread, offload
from toolkeep.core.policy import SHELL
from toolkeep.core.queues import Queues
from toolkeep.store.database import Database
from toolkeep.store.files import FileRow, FileRows
from toolkeep.toolkit import Registry
from toolkeep.toolkit.definitions import SkippedFile
from toolkeep.vfs.blobs import Blobs, DamagedContent, in_chunks
from toolkeep.vfs.cache import Blob, Listing
from toolkeep.vfs.changes import BYTES_PER_CHANGE, FileEntry
from toolkeep.vfs.mounted_rows import MountedRows
from toolkeep.workspace_tools.commands import TOOL_FILES
from toolkeep.workspace_tools.definitions import Defined, Kind, Source
from toolkeep.workspace_tools.skills import SKILL_FILES

_ROWS_PER_FOLDER = 2000
_NAMED_PAST_THE_LIMIT = 10
_DAMAGED = "its stored content is missing or damaged"
_UNGUARDED = "it is mounted, and is not under the tool_paths of the workspace that it comes from"


class WorkspaceCatalog:
    def __init__(self, db: Database, rows: FileRows, blobs: Blobs) -> None:
        self._db = db
        self._rows = rows
        self._blobs = blobs
        self._loading = Queues(1)

    async def for_calls(self, registry: Registry, grant: Grant, calls: Sequence[Call]) -> Registry:
        """Looks at the files only if a call names a tool that may be theirs, or one that can call such a tool."""
        for call in calls:
            if (tool := registry.get(call.name)) is None or (tool.script and tool.name != SHELL):
                return await self.added_to(registry, grant)
        return registry

    async def added_to(self, registry: Registry, grant: Grant) -> Registry:
        policy, workspace = grant.policy, grant.workspace
        # An operator who has taken `bash` out of the service wants no commands run.
        kinds = [SKILL_FILES] * bool(policy.skill_paths) + [TOOL_FILES] * bool(policy.tool_paths and SHELL in registry)
        if not kinds:
            return registry
        places = [(workspace, self._rows, "")]
        places += [(mount.ref, MountedRows(self._rows, mount), mount.prefix) for mount in grant.mounts]
        # If a change lands between this and the rows, they are cached under an ID that no later request will ask for.
        heads = await asyncio.gather(*(rows.head(ref) for ref, rows, _ in places))
        tools, skipped = [], []
        for kind in kinds:
            files: list[FileEntry] = []
            for (ref, rows, within), head in zip(places, heads, strict=True):
                files += await self._files(ref, rows, kind, _where_to_look(kind, grant, within), head.id)
            defined = await self._defined(grant, kind, files)
            skipped += defined.skipped
            for path, tool in defined.tools.items():
                if taken := registry.get(tool.name):
                    reason = f"the name {tool.name} is taken by a tool from {taken.provider}"
                    skipped.append(SkippedFile(path=path, reason=reason))
                else:
                    tools.append(tool)
        grown = registry.plus(tools)
        grown.skipped = skipped
        return grown

    async def _files(
        self, workspace: WorkspaceRef, rows: FileRows, kind: Kind, folders: list[tuple[str, int]], head_id: UUID | None
    ) -> list[FileEntry]:
        cache, tenant_id, name = self._blobs.cache, workspace.tenant.id, _name(workspace, kind.file_name, folders)
        listing = cache.get(Listing, tenant_id, [name]).get(name)
        if not (listing and listing.head_id == head_id):
            found: list[FileRow] = []
            for levels, run in groupby(folders, itemgetter(1)):
                prefixes = [prefix for prefix, _ in run]
                found += await rows.named(workspace, prefixes, kind.file_name, levels=levels, limit=_ROWS_PER_FOLDER)
            listing = Listing(head_id, list({row[0]: FileEntry._make(row) for row in found}.values()))
            cache.put(tenant_id, name, listing)
        return listing.entries

    async def _defined(self, grant: Grant, kind: Kind, files: list[FileEntry]) -> Defined:
        workspace, policy = grant.workspace, grant.policy
        cache, tenant_id, prefixes = self._blobs.cache, workspace.tenant.id, kind.prefixes(policy)
        files = await offload(len(files) * BYTES_PER_CHANGE, _chosen, kind, files, grant)
        contents = [(entry.path, entry.sha256.hex()) for entry in files]
        mounts = [(mount.at, mount.masks, mount.rules.policy.tool_prefixes) for mount in grant.mounts]
        name = _name(workspace, kind.file_name, prefixes, policy.redact_secrets, mounts, contents)
        async with self._loading.of(name):
            if not (defined := cache.get(Defined, tenant_id, [name]).get(name)):
                sources = await self._sources(grant, kind, files)
                defined = await in_thread(kind.define, sources, policy)
                if all(source.blob or source.why_not_fetched != _DAMAGED for source in sources):  # It may be restored.
                    cache.put(tenant_id, name, defined)
        return defined

    async def _sources(self, grant: Grant, kind: Kind, files: Sequence[FileEntry]) -> list[Source]:
        within, beyond = files[: kind.most_files], files[kind.most_files :]
        blobs: dict[bytes, Blob] = {}
        for mount, some in grant.mounts.grouped(within, attrgetter("path")).items():
            ref = mount.ref if mount else grant.workspace
            fetch = partial(self._blobs.get, self._db.of(ref.tenant.id), ref.backend)
            for chunk in in_chunks(entry for entry in some if entry.size <= kind.most_bytes):
                hashes = {entry.sha256 for entry in chunk}
                try:
                    blobs |= await fetch(hashes)
                except DamagedContent as error:
                    blobs |= await fetch(hashes - error.hashes)

        def source(entry: FileEntry) -> Source:
            mount = grant.mounts.of(entry.path)
            if mount and kind.runs_commands and not mount.rules.policy.is_tool_file(mount.in_source(entry.path)):
                return Source(entry, None, _UNGUARDED)
            if entry.size > kind.most_bytes:
                return Source(entry, None, f"it has more than {kind.most_bytes} bytes")
            is_masked = grant.policy.redact_secrets or grant.mounts.masks(entry.path)
            return Source(entry, blobs.get(entry.sha256), _DAMAGED, is_masked)

        too_many = f"only the first {kind.most_files} files named {kind.file_name} are read"
        return [*map(source, within), *(Source(entry, None, too_many) for entry in beyond)]


def _where_to_look(kind: Kind, grant: Grant, within: str) -> list[tuple[str, int]]:
    """Prefixes in the folder `within`, each with the levels to search below it.

    They go only where `allow_paths` leads, or other people's files would crowd out the caller's.
    """
    rules, found = MountRules(grant.path_rules, grant.mounts), []
    for prefix in kind.prefixes(grant.policy):
        if prefix.startswith(within) or within.startswith(prefix):
            for root in rules.roots(max(prefix, within, key=len).removesuffix("/")):
                folder, _, name = root.rpartition("/")
                is_the_file = name.lower() == kind.file_name.lower() and len(root) > len(prefix)
                start = f"{folder if is_the_file else root}/".lstrip("/")
                found.append((start, kind.levels - start.count("/", len(prefix))))
    return found


def _chosen(kind: Kind, files: list[FileEntry], grant: Grant) -> list[FileEntry]:
    rules, prefixes = MountRules(grant.path_rules, grant.mounts), kind.prefixes(grant.policy)
    shown = files if rules.shows_all else [entry for entry in files if rules.shows(entry.path)]
    if grant.mounts:  # As in one workspace, the earlier of the policy's folders comes first.
        shown = sorted(
            shown, key=lambda entry: ([not entry.path.startswith(each) for each in prefixes].index(False), entry.path)
        )
    return list(kind.choose(shown, prefixes))[: kind.most_files + _NAMED_PAST_THE_LIMIT]


def _name(workspace: WorkspaceRef, *made_from: object) -> bytes:
    """For the cache. No path has a NUL, and no hash of a blob is this long."""
    return workspace.id.bytes + b"\0" + hashlib.sha256(dump_json(made_from)).digest()

"""Mounts' rows. A workspace's mounts change only under its lock, together with its `has_mounts` and its revision."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from uuid import UUID

from toolkeep.store.database import Row, Transaction

_OF_READERS = """
    SELECT m.workspace_id, m.at, source.name FROM mounts m
    JOIN workspaces source ON source.tenant_id = $1 AND source.workspace_id = m.source_id
    WHERE m.tenant_id = $1 AND m.workspace_id = ANY($2::uuid[]) ORDER BY m.at
"""
_READERS = """
    SELECT name, count(*) OVER () AS total FROM workspaces
    WHERE tenant_id = $1 AND workspace_id IN (SELECT workspace_id FROM mounts WHERE tenant_id = $1 AND source_id = $2)
    ORDER BY name LIMIT $3
"""
# This lock holds up no call and no other mount, only a deletion.
_HOLD_SOURCES = """
    SELECT name, workspace_id FROM workspaces
    WHERE tenant_id = $1 AND name = ANY($2::text[]) AND deleted_at IS NULL FOR KEY SHARE
"""
_CLEAR = "DELETE FROM mounts WHERE tenant_id = $1 AND workspace_id = $2"
_INSERT = """
    INSERT INTO mounts (tenant_id, workspace_id, at, source_id) SELECT $1, $2, * FROM unnest($3::text[], $4::uuid[])
"""
_FILES = "SELECT path FROM files WHERE tenant_id = $1 AND workspace_id = $2"
# "0" is the character after "/", so the range is exactly what lies in the folder.
_IN_THE_WAY = f"""
    SELECT file.path FROM unnest($3::text[]) AS name, LATERAL ({_FILES} AND path = name LIMIT 1) AS file
    UNION ALL
    SELECT file.path FROM unnest($4::text[]) AS folder,
        LATERAL ({_FILES} AND path > folder || '/' AND path < folder || '0' ORDER BY path LIMIT $5) AS file
    ORDER BY path LIMIT $5
"""


async def of_readers(tx: Transaction, tenant_id: UUID, readers: Collection[UUID]) -> dict[UUID, dict[str, str]]:
    """For each workspace, its sources' names by folder."""
    found: dict[UUID, dict[str, str]] = defaultdict(dict)
    for reader, at, source in await tx.rows(_OF_READERS, tenant_id, list(readers)) if readers else ():
        found[reader][at] = source
    return found


async def readers(tx: Transaction, tenant_id: UUID, source_id: UUID, limit: int) -> list[Row]:
    """The first workspaces that mount this one. Each row has a `name`, and their `total`."""
    return await tx.rows(_READERS, tenant_id, source_id, limit)


async def hold_sources(tx: Transaction, tenant_id: UUID, names: Collection[str]) -> dict[str, UUID]:
    """The IDs of those that exist. None of them can be deleted until the transaction ends."""
    return {row["name"]: row["workspace_id"] for row in await tx.rows(_HOLD_SOURCES, tenant_id, list(names))}


async def replace(tx: Transaction, tenant_id: UUID, reader: UUID, sources: Mapping[str, UUID]) -> None:
    """`sources` is by folder."""
    await tx.execute(_CLEAR, tenant_id, reader)
    if sources:
        await tx.execute(_INSERT, tenant_id, reader, list(sources), list(sources.values()))


async def files_in_the_way(
    tx: Transaction, tenant_id: UUID, reader: UUID, folders: Collection[str], limit: int
) -> list[str]:
    """The first files that lie in one of the folders, or have the name of one or of a folder above it."""
    names = {
        "/".join(steps[:depth]) for at in folders for steps in [at.split("/")] for depth in range(1, len(steps) + 1)
    }
    return [row[0] for row in await tx.rows(_IN_THE_WAY, tenant_id, reader, list(names), list(folders), limit)]

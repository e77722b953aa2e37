"""Finds what a grant is built from: the rows of a tenant, a key and a workspace, with their `stamp`."""

from collections.abc import Hashable
from dataclasses import fields
from functools import partial
from uuid import UUID

from toolkeep.core.access import TenantSettings
from toolkeep.store.batching import Batcher
from toolkeep.store.database import Database, Row

SETTINGS = [field.name for field in fields(TenantSettings)]
"""`grant_stamp_v1` must cover each of these columns of the tenant's row."""

_LAPSED = "k.revoked_at IS NOT NULL OR coalesce(k.expires_at <= now(), false) AS lapsed"
_COLUMNS = f"""
    t.tenant_id, t.slug, t.suspended, {", ".join(f"t.{name}" for name in SETTINGS)},
    k.key_id, k.scopes, k.workspace_ids, k.policy::text AS key_policy, k.expires_at,
    {_LAPSED},
    w.workspace_id, w.name AS workspace, w.backend, w.policy::text AS policy,
    CASE WHEN w.has_mounts THEN mounts_of_v1(w.tenant_id, w.workspace_id) END AS mounts,
    grant_stamp_v1(t, k.xmin, w.revision)
        || CASE WHEN w.has_mounts THEN sources_stamp_v1(w.tenant_id, w.workspace_id) ELSE '' END AS stamp
"""
_NAMED_WORKSPACE = """
    LEFT JOIN workspaces w ON w.tenant_id = t.tenant_id AND w.name = wanted.workspace AND w.deleted_at IS NULL
"""
# For a day after a key lapses, its attempts are worth an audit row. After that it cannot even grow the log.
_KEY_IS_KNOWN = """
    t.deleted_at IS NULL AND coalesce(least(k.revoked_at, k.expires_at) > now() - interval '1 day', true)
"""
_BY_TOKEN = f"""
    SELECT n, found.*
    FROM unnest($1::bytea[], $2::text[]) WITH ORDINALITY AS wanted (token_hash, workspace, n), LATERAL (
        SELECT {_COLUMNS} FROM api_keys k JOIN tenants t USING (tenant_id) {_NAMED_WORKSPACE}
        WHERE k.token_hash = wanted.token_hash AND {_KEY_IS_KNOWN} LIMIT 1
    ) AS found
"""
_BY_KEY = f"""
    SELECT n, found.*
    FROM unnest($1::uuid[], $2::uuid[], $3::text[]) WITH ORDINALITY AS wanted (tenant, key, workspace, n), LATERAL (
        SELECT {_COLUMNS} FROM api_keys k JOIN tenants t USING (tenant_id) {_NAMED_WORKSPACE}
        WHERE k.tenant_id = wanted.tenant AND k.key_id = wanted.key AND {_KEY_IS_KNOWN} LIMIT 1
    ) AS found
"""
_TRUST = f"""
    SELECT n, found.*
    FROM unnest($1::text[], $2::uuid[]) WITH ORDINALITY AS wanted (slug, key, n), LATERAL (
        SELECT t.tenant_id, k.trusts, {_LAPSED} FROM tenants t JOIN api_keys k USING (tenant_id)
        WHERE t.slug = wanted.slug AND k.key_id = wanted.key AND k.trusts IS NOT NULL AND {_KEY_IS_KNOWN} LIMIT 1
    ) AS found
"""
_BY_TENANT = f"""
    SELECT n, found.*
    FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS wanted (slug, workspace, n), LATERAL (
        SELECT {_COLUMNS} FROM tenants t LEFT JOIN api_keys k ON false {_NAMED_WORKSPACE}
        WHERE t.slug = wanted.slug AND t.deleted_at IS NULL LIMIT 1
    ) AS found
"""
_BY_IDS = f"""
    SELECT {_COLUMNS} FROM tenants t
    LEFT JOIN api_keys k ON k.tenant_id = $1 AND k.key_id = $2
    JOIN workspaces w ON w.tenant_id = $1 AND w.workspace_id = $3
    WHERE t.tenant_id = $1
"""
_LIVE_BY_IDS = f"""
    SELECT {_COLUMNS} FROM tenants t
    LEFT JOIN api_keys k ON k.tenant_id = $1 AND k.key_id = $2
    LEFT JOIN workspaces w ON w.tenant_id = $1 AND w.workspace_id = $3 AND w.deleted_at IS NULL
    WHERE t.tenant_id = $1 AND t.deleted_at IS NULL
"""


class GrantRows:
    """A row's key or workspace columns are null where there is none. Requests that arrive together share a query."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._by_token = Batcher(partial(self._find_many, _BY_TOKEN))
        self._by_key = Batcher(partial(self._find_many, _BY_KEY))
        self._by_tenant = Batcher(partial(self._find_many, _BY_TENANT))
        self._trust = Batcher(partial(self._find_many, _TRUST))

    async def by_token(self, token_hash: bytes, workspace: str | None) -> Row | None:
        return await self._by_token((token_hash, workspace))

    async def by_key(self, tenant_id: UUID, key_id: UUID, workspace: str | None) -> Row | None:
        return await self._by_key((tenant_id, key_id, workspace))

    async def by_tenant(self, slug: str, workspace: str | None) -> Row | None:
        return await self._by_tenant((slug, workspace))

    async def trust(self, slug: str, key_id: UUID) -> Row | None:
        """Only `tenant_id`, `trusts` and `lapsed`, of a key that trusts an issuer."""
        return await self._trust((slug, key_id))

    async def by_ids(self, tenant_id: UUID, key_id: UUID | None, workspace_id: UUID) -> Row | None:
        """Like the others, it passes over what has been deleted."""
        async with self._db.transaction(tenant_id) as tx:
            return await tx.row(_LIVE_BY_IDS, tenant_id, key_id, workspace_id)

    async def _find_many(self, statement: str, keys: list[tuple[Hashable, ...]]) -> list[Row | None]:
        numbers = {key: number for number, key in enumerate(dict.fromkeys(keys), 1)}
        async with self._db.across_tenants(generic_plans=True) as tx:
            found = {row["n"]: row for row in await tx.rows(statement, *zip(*numbers, strict=True))}
        return [found.get(numbers[key]) for key in keys]


async def by_ids(db: Database, tenant_id: UUID, key_id: UUID | None, workspace_id: UUID) -> Row | None:
    async with db.transaction(tenant_id) as tx:
        return await tx.row(_BY_IDS, tenant_id, key_id, workspace_id)

"""Direct access to a test database."""

import asyncio
import uuid

import asyncpg


def sql(url, query, *args, **options):
    async def run():
        connection = await asyncpg.connect(url, **options)
        try:
            return await connection.fetch(query, *args)
        finally:
            await connection.close()

    return asyncio.run(run())


def new_database(cluster_url, owner=None):
    name = f"db_{uuid.uuid4().hex[:12]}"
    sql(cluster_url, f"CREATE DATABASE {name}" + (f" OWNER {owner}" if owner else ""))
    url = cluster_url.replace("/postgres?", f"/{name}?")
    return url.replace("//toolkeep@", f"//{owner}@") if owner else url


def tenant_id(url, space):
    return sql(url, "SELECT tenant_id FROM tenants WHERE slug = $1 AND deleted_at IS NULL", space.tenant)[0][0]

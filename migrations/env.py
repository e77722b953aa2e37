"""Runs migrations on the connection that `toolkeep migrate` passes in, or else on TOOLKEEP_DATABASE_URL."""

import asyncio
import os

from alembic import context
from sqlalchemy import Connection

from toolkeep.store.migrate import engine_for
from toolkeep.store.tables import metadata


def run(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata)
    with context.begin_transaction():
        context.run_migrations()


async def run_on_url() -> None:
    if "TOOLKEEP_DATABASE_URL" not in os.environ:
        raise SystemExit("Set TOOLKEEP_DATABASE_URL to the database that Alembic should use.")
    async with engine_for(os.environ["TOOLKEEP_DATABASE_URL"]).begin() as connection:
        await connection.run_sync(run)


if given := context.config.attributes.get("connection"):
    run(given)
else:
    asyncio.run(run_on_url())

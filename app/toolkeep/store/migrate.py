"""Brings a database to the current schema."""

import asyncio
import time
from pathlib import Path
from typing import Any

import asyncpg
import structlog
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, NullPool
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from toolkeep.core.errors import SetupError
from toolkeep.store.connecting import CONNECT_SECONDS, HOST_NOT_READY, Connector
from toolkeep.store.database import APP_ROLE, BYPASSES_ROW_SECURITY, Database
from toolkeep.store.tables import metadata

_OLDEST_POSTGRES = 15
_MIGRATION_LOCK = int.from_bytes(b"toolkeep")

log = structlog.get_logger()


async def prepare_database(url: str, *, upgrade: bool, wait_seconds: float = 0) -> str:
    """Returns the schema's revision. Replicas that start together take turns."""
    engine = engine_for(url, wait_seconds)
    try:
        async with engine.begin() as connection:
            return await connection.run_sync(_prepare, upgrade)
    except DBAPIError as error:
        raise SetupError(f"The database refused the migration: {error.orig}") from error
    finally:
        await engine.dispose()


def engine_for(url: str, wait_seconds: float = 0) -> AsyncEngine:
    connector = Connector(url)
    arguments = {
        "async_creator_fn": lambda: _connect(connector, wait_seconds),
        # A named statement would outlive the transaction, and trip up a pooler's next client.
        "prepared_statement_name_func": lambda: "",
        "prepared_statement_cache_size": 0,
    }
    return create_async_engine("postgresql+asyncpg://", connect_args=arguments, poolclass=NullPool)


async def _connect(connector: Connector, wait_seconds: float) -> Any:
    deadline = time.monotonic() + wait_seconds
    while True:
        try:
            return await connector.connect(statement_cache_size=0)
        except (*HOST_NOT_READY, ValueError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
            cause = str(error) or type(error).__name__
            if not isinstance(error, HOST_NOT_READY) or time.monotonic() >= deadline:
                raise SetupError(f"Cannot connect to TOOLKEEP_DATABASE_URL: {cause}") from None
            log.warning("waiting for the database", cause=cause)
            await asyncio.sleep(1)


def install_functions(connection: Connection, *names: str) -> None:
    """For a migration: runs these files of `functions/`. The driver takes one statement, so each goes as a block."""
    for name in names:
        script = Path(__file__).with_name("functions").joinpath(f"{name}.sql").read_text(encoding="utf-8")
        connection.exec_driver_sql(f"DO $block$ BEGIN EXECUTE $script${script}$script$; END $block$")


def _alembic_config() -> Config:
    package = Path(__file__).parents[1]
    in_wheel, in_checkout = package / "migrations", package.parents[1] / "migrations"
    config = Config()
    location = in_wheel if in_wheel.is_dir() else in_checkout
    config.set_main_option("script_location", str(location).replace("%", "%%"))
    return config


def _prepare(connection: Connection, upgrade: bool) -> str:
    _check_server(connection)
    connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
    config = _alembic_config()
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    current = MigrationContext.configure(connection).get_current_revision()
    if current is not None and current not in known:
        raise SetupError(
            f"The database is at revision {current}, which this version of Toolkeep does not know. "
            "Upgrade Toolkeep, or give it a database of its own."
        )
    if current != known[0]:
        if not upgrade:
            raise SetupError("The database needs migrating and TOOLKEEP_AUTO_MIGRATE is off: run toolkeep migrate.")
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
    _keep_functions_private(connection)
    if connection.exec_driver_sql(BYPASSES_ROW_SECURITY).scalar():
        _provide_app_role(connection)
    return known[0]


def _check_server(connection: Connection) -> None:
    version = connection.dialect.server_version_info or (0,)
    if int(version[0]) < _OLDEST_POSTGRES:
        raise SetupError(f"Toolkeep needs Postgres {_OLDEST_POSTGRES} or later, and this is {version[0]}.")
    encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
    if encoding != "UTF8":
        raise SetupError(f"The database's encoding is {encoding}. Create it with ENCODING 'UTF8'.")


def _keep_functions_private(connection: Connection) -> None:
    """A function that binds a tenant is for Toolkeep's own role alone.

    Postgres lets anyone run a new function, and some hosts offer a schema's functions to anonymous HTTP clients.
    A restore can bring such grants back, so this runs at every start.
    """
    connection.exec_driver_sql(f"""
        DO $$ DECLARE granted record; BEGIN
            FOR granted IN
                SELECT oid::regprocedure AS function, grantee
                FROM pg_proc, aclexplode(coalesce(proacl, acldefault('f', proowner)))
                WHERE pronamespace = to_regnamespace(quote_ident(current_schema)) AND pg_has_role(proowner, 'USAGE')
                  AND strpos(prosrc, 'set_config(''toolkeep.') > 0 AND grantee <> proowner
                  AND grantee IS DISTINCT FROM to_regrole('{APP_ROLE}')::oid
            LOOP
                EXECUTE 'REVOKE ALL ON FUNCTION ' || granted.function || ' FROM '
                    || CASE WHEN granted.grantee = 0 THEN 'PUBLIC' ELSE granted.grantee::regrole::text END;
            END LOOP;
        END $$
    """)


def _provide_app_role(connection: Connection) -> None:
    """Row-level security never binds a superuser, so its transactions switch to a role that it does bind.

    Roles belong to the cluster, and a dump leaves them out, so this runs at every start, not in a migration.
    It grants only what is missing, since a managed service's user may hold a privilege that it cannot grant.
    """
    # From Postgres 16, a member of a role may still lack the right to switch to it.
    may_switch = "SET" if (connection.dialect.server_version_info or ()) >= (16,) else "MEMBER"
    connection.exec_driver_sql(f"""
        DO $$ DECLARE relation text; privilege text; function regprocedure; BEGIN
            IF to_regrole('{APP_ROLE}') IS NULL THEN
                BEGIN
                    CREATE ROLE {APP_ROLE} NOLOGIN;
                EXCEPTION WHEN duplicate_object OR unique_violation THEN
                    NULL;  -- Another database of this cluster got there first.
                END;
            END IF;
            IF NOT pg_has_role('{APP_ROLE}', '{may_switch}') THEN
                -- By name: the keyword for the current user crashes some versions of Supabase's Postgres.
                EXECUTE 'GRANT {APP_ROLE} TO ' || quote_ident(current_user);
            END IF;
            IF NOT has_schema_privilege('{APP_ROLE}', current_schema, 'USAGE') THEN
                EXECUTE 'GRANT USAGE ON SCHEMA ' || quote_ident(current_schema) || ' TO {APP_ROLE}';
            END IF;
            FOREACH relation IN ARRAY ARRAY{list(metadata.tables)} LOOP
                FOREACH privilege IN ARRAY ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE'] LOOP
                    IF NOT has_table_privilege('{APP_ROLE}', relation, privilege) THEN
                        EXECUTE 'GRANT ' || privilege || ' ON ' || relation || ' TO {APP_ROLE}';
                    END IF;
                END LOOP;
            END LOOP;
            FOR function IN
                SELECT oid FROM pg_proc WHERE pronamespace = to_regnamespace(quote_ident(current_schema))
                  AND proname ~ '_v[0-9]+$' AND pg_has_role(proowner, 'USAGE')
                  AND NOT has_function_privilege('{APP_ROLE}', oid, 'EXECUTE')
            LOOP
                EXECUTE 'GRANT EXECUTE ON FUNCTION ' || function || ' TO {APP_ROLE}';
            END LOOP;
            IF NOT has_sequence_privilege('{APP_ROLE}', 'audit_events_seq_seq', 'SELECT') THEN
                GRANT SELECT ON SEQUENCE audit_events_seq_seq TO {APP_ROLE};
            END IF;
        END $$
    """)


async def has_tenants(url: str) -> bool:
    database = await Database.open(url, pool_size=1, timeout_seconds=CONNECT_SECONDS)
    try:
        async with database.across_tenants() as tx:
            return bool(await tx.value("SELECT true FROM tenants WHERE deleted_at IS NULL LIMIT 1"))
    finally:
        await database.close()

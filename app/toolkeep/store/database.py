"""Transactions that are bound to one tenant. Driver errors stop here."""

import asyncio
import hashlib
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from functools import partial
from typing import Any, Self, TypeVar
from uuid import UUID

import asyncpg
import structlog
from sqlalchemy import ClauseElement
from sqlalchemy.dialects.postgresql.asyncpg import PGDialect_asyncpg
from sqlalchemy.sql.compiler import SQLCompiler

from toolkeep.core.errors import StorageUnavailable
from toolkeep.core.json_values import dump_json
from toolkeep.store.connecting import CONNECT_SECONDS, Connector
from toolkeep.store.sharing import Answer, Shared
from toolkeep.telemetry.metrics import STORAGE_FAILURES

T = TypeVar("T")
Row = asyncpg.Record
Statement = str | ClauseElement

APP_ROLE = "toolkeep_app"
NO_TENANT = UUID(int=0)
"""The `tenant_id` of the service's own rows, which only a transaction across tenants sees."""
BYPASSES_ROW_SECURITY = "SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user"

DIALECT = PGDialect_asyncpg(paramstyle="numeric_dollar")  # type: ignore[no-untyped-call]
# Connection, transaction, authorisation, missing database, resources, operator action and system errors.
_OUTAGE_CLASSES = ("08", "25", "28", "3D", "40", "53", "55", "57", "58")

log = structlog.get_logger()


class ReferenceBroken(Exception):
    """A row points to one that has gone, or one that was to go is still pointed to."""


class Transaction:
    def __init__(self, connection: "asyncpg.pool.PoolConnectionProxy[Row]", audit_key: bytes) -> None:
        self._connection = connection
        self.audit_key = audit_key
        self._turn = asyncio.Lock()
        self.broken = False

    async def rows(self, statement: Statement, *args: Any) -> list[Row]:
        return await self._run(lambda: self._connection.fetch(*_compile(statement, args)))

    async def row(self, statement: Statement, *args: Any) -> Row | None:
        return await self._run(lambda: self._connection.fetchrow(*_compile(statement, args)))

    async def value(self, statement: Statement, *args: Any) -> Any:
        return await self._run(lambda: self._connection.fetchval(*_compile(statement, args)))

    async def one(self, statement: Statement, *args: Any) -> Row:
        (row,) = await self.rows(statement, *args)
        return row

    async def execute(self, statement: Statement, *args: Any) -> str:
        return await self._run(lambda: self._connection.execute(*_compile(statement, args)))

    async def execute_many(self, statement: str, args: Iterable[Sequence[Any]]) -> None:
        await self._run(lambda: self._connection.executemany(statement, args))

    async def lock(self, name: bytes) -> None:
        """Waits for any other transaction that holds the lock of this name, and holds it to the end."""
        await self.execute("SELECT pg_advisory_xact_lock($1)", _lock_number(name))

    async def try_lock(self, name: bytes) -> bool:
        return bool(await self.value("SELECT pg_try_advisory_xact_lock($1)", _lock_number(name)))

    async def _run(self, command: Callable[[], Awaitable[T]]) -> T:
        async with self._turn:
            try:
                return await command()
            except asyncpg.ForeignKeyViolationError as error:
                raise ReferenceBroken(str(error)) from error
            except asyncio.CancelledError:
                self.broken = True
                raise
            except Exception as error:
                if not _is_outage(error):
                    raise
                self.broken = True
                raise _unavailable(error) from error


class TenantDb:
    """Where one tenant's queries run: each in a transaction of its own, or all inside one that is open."""

    def __init__(self, database: "Database", tenant_id: UUID, joined: Transaction | None = None) -> None:
        self._database = database
        self._joined = joined
        self.tenant_id = tenant_id

    def within(self, transaction: Transaction) -> "TenantDb":
        return TenantDb(self._database, self.tenant_id, transaction)

    @property
    def is_concurrent(self) -> bool:
        """Whether its queries can overlap, and outlive whoever asked."""
        return self._joined is None

    async def find(self, statement: str, *key: Hashable) -> Row | None:
        """As `Database.find`, with the tenant's ID as `$1`."""
        if self._joined:
            return await self._joined.row(statement, self.tenant_id, *([part] for part in key))
        return await self._database.find(statement, *key, tenant_id=self.tenant_id)

    @asynccontextmanager
    async def transaction(self, *, durable: bool = True) -> AsyncIterator[Transaction]:
        if self._joined:
            yield self._joined
            return
        async with self._database.transaction(self.tenant_id, durable=durable) as transaction:
            yield transaction


class Database:
    def __init__(self, pool: "asyncpg.Pool[Row]", timeout: float, *, drop_privileges: bool, audit_key: bytes) -> None:
        self._audit_key = audit_key
        self._pool = pool
        self._timeout = timeout
        self._lookups: Shared[tuple[str, UUID | None], tuple[Hashable, ...], Row | None] = Shared()
        # Every setting is local to the transaction, so a pooler may hand the connection on afterwards.
        # All our queries go by index. Without enable_seqscan, a plan that was cached while a table was
        # small, a foreign key's too, turns the first large import quadratic.
        self._begin = (
            "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL enable_seqscan = off; SET LOCAL jit = off;"
            f"SET LOCAL statement_timeout = {int(timeout * 1000)};"
            f"SET LOCAL idle_in_transaction_session_timeout = {int(timeout * 2000)};"
            + (f"SET LOCAL ROLE {APP_ROLE};" if drop_privileges else "")
        )

    @classmethod
    async def open(
        cls, url: str, *, pool_size: int, timeout_seconds: float, prepare: bool | None = None, audit_key: bytes = b""
    ) -> Self:
        """`audit_key` authenticates the audit rows that its transactions append. It is never sent to Postgres."""
        connector = Connector(url)
        drop_privileges, is_pooled = await _look_at(connector)
        prepare = not is_pooled if prepare is None else prepare
        pool = await asyncpg.create_pool(
            connect=connector.connect,
            min_size=1,
            max_size=pool_size,
            command_timeout=timeout_seconds + 1,
            statement_cache_size=100 if prepare else 0,
            init=_use_json,
            reset=_nothing_to_reset,
        )
        return cls(pool, timeout_seconds, drop_privileges=drop_privileges, audit_key=audit_key)

    async def close(self) -> None:
        try:
            await asyncio.wait_for(self._pool.close(), CONNECT_SECONDS)
        except TimeoutError:
            self._pool.terminate()

    def of(self, tenant_id: UUID) -> TenantDb:
        return TenantDb(self, tenant_id)

    def transaction(self, tenant_id: UUID, *, durable: bool = True) -> AbstractAsyncContextManager[Transaction]:
        """Sees one tenant's rows. Without `durable`, the commit does not wait for the disk."""
        relaxed = "" if durable else "; SET LOCAL synchronous_commit = off"
        return self._transaction(f"SET LOCAL toolkeep.tenant = '{tenant_id.hex}'{relaxed}")

    def across_tenants(self) -> AbstractAsyncContextManager[Transaction]:
        """Sees every tenant's rows: for finding a token's owner, for the operator, and for jobs."""
        return self._transaction("SET LOCAL toolkeep.all_tenants = on")

    def shared_transaction(self, tenant_id: UUID | None) -> AbstractAsyncContextManager[Transaction]:
        """For several requests' small statements. Postgres would plan those that take arrays afresh each time."""
        binding = f"tenant = '{tenant_id.hex}'" if tenant_id else "all_tenants = on"
        return self._transaction(f"SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL toolkeep.{binding}")

    def find(self, statement: str, *key: Hashable, tenant_id: UUID | None = None) -> Awaitable[Row | None]:
        """One row by its key, in a query that it shares with others who want such a row now.

        The statement takes an array for each part of the key, and its column `n` numbers the keys from 1.
        """
        return self._lookups((statement, tenant_id), key, self._find_many)

    async def _find_many(
        self, kind: tuple[str, UUID | None], keys: list[tuple[Hashable, ...]], answer: Answer[Row | None]
    ) -> None:
        statement, tenant_id = kind
        numbers = {key: number for number, key in enumerate(dict.fromkeys(keys), 1)}
        async with self.shared_transaction(tenant_id) as tx:
            rows = await tx.rows(statement, *([tenant_id] if tenant_id else ()), *zip(*numbers, strict=True))
            found = {row["n"]: row for row in rows}
            answer([found.get(numbers[key]) for key in keys])

    @asynccontextmanager
    async def _transaction(self, binding: str) -> AsyncIterator[Transaction]:
        try:
            connection = await self._pool.acquire(timeout=self._timeout)
        except Exception as error:
            raise _unavailable(error) from error
        transaction = Transaction(connection, self._audit_key)
        try:
            await transaction.execute(self._begin + binding)
            yield transaction
            if transaction.broken or await transaction.execute("COMMIT") != "COMMIT":
                raise StorageUnavailable("database")
        except BaseException:
            if not transaction.broken:
                with suppress(StorageUnavailable):
                    await transaction.execute("ROLLBACK")
            raise
        finally:
            # A connection that was cut off mid-statement is dropped: a stalled server would not answer a cancel.
            if transaction.broken:
                with suppress(asyncpg.InterfaceError):
                    connection.terminate()
            await self._pool.release(connection)


async def _look_at(connector: Connector) -> tuple[bool, bool]:
    """Whether the role bypasses row-level security, and whether a pooler answers, which makes its process ID up."""
    connection = await connector.connect(statement_cache_size=0)
    try:
        ((bypasses, pid),) = await connection.fetch(f"SELECT ({BYPASSES_ROW_SECURITY}), pg_backend_pid()")
        return bypasses, pid != connection.get_server_pid()
    finally:
        await connection.close()


def _lock_number(name: bytes) -> int:
    return int.from_bytes(hashlib.sha256(name).digest()[:8], signed=True)


def _compile(statement: Statement, args: tuple[Any, ...]) -> tuple[Any, ...]:
    if isinstance(statement, str):
        return statement, *args
    compiled = statement.compile(dialect=DIALECT, compile_kwargs={"render_postcompile": True})
    assert isinstance(compiled, SQLCompiler)
    values = compiled.params
    return str(compiled), *(values[name] for name in compiled.positiontup or ())


def _is_outage(error: Exception) -> bool:
    if isinstance(error, asyncpg.PostgresError):
        return (error.sqlstate or "").startswith(_OUTAGE_CLASSES)
    lost = isinstance(error, OSError | asyncpg.InterfaceError | asyncpg.InternalClientError)
    return lost and not isinstance(error, ValueError)


def _unavailable(error: Exception) -> StorageUnavailable:
    STORAGE_FAILURES.labels("postgres").inc()
    log.warning("database unavailable", cause=f"{type(error).__name__}: {error}")
    return StorageUnavailable("database")


async def _use_json(connection: "asyncpg.Connection[Row]") -> None:
    codec = partial(connection.set_type_codec, schema="pg_catalog", decoder=json.loads)
    await codec("json", encoder=dump_json, format="binary")  # In an array, text would have to be escaped again.
    await codec("jsonb", encoder=lambda value: dump_json(value).decode())


async def _nothing_to_reset(_connection: "asyncpg.Connection[Row]") -> None:
    """No session state is ever set, so the pool's own clean-up would be a wasted round trip."""

"""Transactions that are bound to one tenant. Driver errors stop here."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from functools import partial
from typing import Any, NamedTuple, Self, TypeVar
from uuid import UUID

import asyncpg
import structlog
from sqlalchemy import ClauseElement
from sqlalchemy.dialects.postgresql.asyncpg import PGDialect_asyncpg
from sqlalchemy.sql.compiler import SQLCompiler

from toolkeep.core.deadlines import within
from toolkeep.core.errors import StorageUnavailable
from toolkeep.core.hashing import sha256
from toolkeep.core.json_values import dump_json
from toolkeep.store.connecting import CONNECT_SECONDS, Connector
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
_READ_ONLY = "25006"

log = structlog.get_logger()


class ReferenceBroken(Exception):
    """A row points to one that has gone, or one that was to go is still pointed to."""


class RolledBack(Exception):
    """A statement failed, and certainly had no effect."""

    def __init__(self, error: Exception) -> None:
        super().__init__(str(error))
        self._error = error
        self.sqlstate: str | None = getattr(error, "sqlstate", None)

    def for_caller(self) -> Exception:
        """What to raise if the statement is not tried again."""
        return _unavailable(self._error) if _is_outage(self._error) else self._error


class _Server(NamedTuple):
    bypasses_row_security: bool
    is_pooled: bool
    isolation: str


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
        await self.execute("SELECT pg_advisory_xact_lock($1)", lock_number(name))

    async def try_lock(self, name: bytes) -> bool:
        return bool(await self.value("SELECT pg_try_advisory_xact_lock($1)", lock_number(name)))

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
    """Opens transactions that see one tenant's rows."""

    def __init__(self, database: "Database", tenant_id: UUID) -> None:
        self._database = database
        self.tenant_id = tenant_id

    def transaction(self, *, durable: bool = True) -> AbstractAsyncContextManager[Transaction]:
        return self._database.transaction(self.tenant_id, durable=durable)


class Database:
    def __init__(self, pool: "asyncpg.Pool[Row]", timeout: float, server: _Server, audit_key: bytes) -> None:
        self.audit_key = audit_key
        self.timeout = timeout
        self._pool = pool
        self._role = APP_ROLE if server.bypasses_row_security else None
        # A pooler may change connections between the driver's own queries about a statement's types.
        self._calls_need_begin = server.is_pooled or server.isolation != "read committed"
        # Every setting is local to the transaction, so a pooler may hand the connection on afterwards.
        # All our queries go by index. Without enable_seqscan, a plan that was cached while a table was
        # small, a foreign key's too, turns the first large import quadratic.
        self._begin_bounded = (
            f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL statement_timeout = {int(timeout * 1000)};"
            f"SET LOCAL idle_in_transaction_session_timeout = {int(timeout * 2000)};"
        )
        role = f"SET LOCAL ROLE {APP_ROLE};" if self._role else ""
        self._begin = f"{self._begin_bounded} SET LOCAL enable_seqscan = off; SET LOCAL jit = off; {role}"

    @classmethod
    async def open(
        cls, url: str, *, pool_size: int, timeout_seconds: float, prepare: bool | None = None, audit_key: bytes = b""
    ) -> Self:
        """`audit_key` authenticates the audit rows that its transactions append. It is never sent to Postgres."""
        connector = Connector(url)
        server = await _look_at(connector)
        prepare = not server.is_pooled if prepare is None else prepare
        pool = await asyncpg.create_pool(
            connect=connector.connect,
            min_size=1,
            max_size=pool_size,
            command_timeout=timeout_seconds + 1,
            statement_cache_size=100 if prepare else 0,
            init=_use_json,
            reset=_nothing_to_reset,
        )
        return cls(pool, timeout_seconds, server, audit_key)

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

    def snapshot(self, tenant_id: UUID, idle_seconds: float) -> AbstractAsyncContextManager[Transaction]:
        """Reads one tenant's rows as they were at its first statement. It may pause for `idle_seconds` at a time."""
        return self._transaction(
            f"SET LOCAL toolkeep.tenant = '{tenant_id.hex}'; SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY;"
            f"SET LOCAL idle_in_transaction_session_timeout = {int(idle_seconds * 1000)}"
        )

    def across_tenants(self, *, generic_plans: bool = False) -> AbstractAsyncContextManager[Transaction]:
        """Sees every tenant's rows: for finding a token's owner, for the operator, and for jobs.

        `generic_plans` is for frequent statements that take arrays, which Postgres would plan afresh each time.
        """
        planning = "; SET LOCAL plan_cache_mode = force_generic_plan" if generic_plans else ""
        return self._transaction(f"SET LOCAL toolkeep.all_tenants = on{planning}")

    async def call(self, statement: str, *args: Any) -> list[Row]:
        """Calls one of `functions/`, which binds each tenant itself, as a transaction of one round trip.

        The statement gets the role to switch to as `$1`. Raises `RolledBack` if it certainly had no effect.
        """
        connection = await self._acquire()
        is_sound = False
        try:
            if self._calls_need_begin:
                await connection.execute(self._begin_bounded)
            try:
                rows = await connection.fetch(statement, self._role, *args)
            except asyncpg.PostgresError as error:
                if self._calls_need_begin and _was_rolled_back(error):
                    await connection.execute("ROLLBACK")
                raise
            if self._calls_need_begin:
                await connection.execute("COMMIT")
            is_sound = True
            return rows
        except Exception as error:
            if _was_rolled_back(error):
                is_sound = getattr(error, "sqlstate", None) != _READ_ONLY  # A new connection may reach the new primary.
                raise RolledBack(error) from error
            if _is_outage(error):
                raise _unavailable(error) from error
            raise
        finally:
            await self._release(connection, is_sound)

    @asynccontextmanager
    async def _transaction(self, binding: str) -> AsyncIterator[Transaction]:
        connection = await self._acquire()
        transaction = Transaction(connection, self.audit_key)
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
            await self._release(connection, not transaction.broken)

    async def _acquire(self) -> "asyncpg.pool.PoolConnectionProxy[Row]":
        """Takes a free connection without yielding to the event loop, which may have many requests' work queued."""
        try:
            return await within(self.timeout, self._pool.acquire())
        except Exception as error:
            raise _unavailable(error) from error

    async def _release(self, connection: "asyncpg.pool.PoolConnectionProxy[Row]", is_sound: bool) -> None:
        """A connection that was cut off mid-statement is dropped: a stalled server would not answer a cancel."""
        if not is_sound:
            with suppress(asyncpg.InterfaceError):
                connection.terminate()
        await self._pool.release(connection)


async def _look_at(connector: Connector) -> _Server:
    connection = await connector.connect(statement_cache_size=0)
    try:
        query = f"SELECT ({BYPASSES_ROW_SECURITY}), pg_backend_pid(), current_setting('default_transaction_isolation')"
        ((bypasses, pid, isolation),) = await connection.fetch(query)
        return _Server(bypasses, pid != connection.get_server_pid(), isolation)  # A pooler makes its process ID up.
    finally:
        await connection.close()


def lock_number(name: bytes) -> int:
    """The advisory lock of this name."""
    return int.from_bytes(sha256(name)[:8], signed=True)


def _compile(statement: Statement, args: tuple[Any, ...]) -> tuple[Any, ...]:
    if isinstance(statement, str):
        return statement, *args
    compiled = statement.compile(dialect=DIALECT, compile_kwargs={"render_postcompile": True})
    assert isinstance(compiled, SQLCompiler)
    values = compiled.params
    return str(compiled), *(values[name] for name in compiled.positiontup or ())


def _was_rolled_back(error: Exception) -> bool:
    """After a fatal error, or one of the connection or a pooler (class 08), the commit may have gone through."""
    if isinstance(error, asyncpg.PostgresError):
        severity = getattr(error, "severity_en", None)  # None if the driver refused an argument, and sent nothing.
        return severity in ("ERROR", None) and not (error.sqlstate or "").startswith("08")
    return False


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

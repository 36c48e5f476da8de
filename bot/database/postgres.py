"""PostgreSQL through asyncpg, for several processes."""

import re
import zlib
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import asyncpg
from sqlalchemy import Connection, Table
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.ext.asyncio import create_async_engine

from okayed.bot.database.errors import DatabaseRefused, DatabaseUnavailable, ReadTooSlow
from okayed.bot.database.transactions import Database, Result, Tx

# Connection, login, missing database, rollback to retry, out of resources, shutdown, system.
_OUTAGES = ("08", "25P03", "28", "3D", "40", "53", "55P03", "57P", "58")
_FAILURES = (DBAPIError, PoolTimeout, OSError, asyncpg.PostgresError, asyncpg.InterfaceError)
_SNAPSHOT = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"


class Postgres(Database):
    """A PostgreSQL database, which is either okayed's own or someone else's.

    With a `schema`, the tables are ours and writers take turns under one lock, as on SQLite.
    Without one, each write runs alone, under no lock of ours.
    """

    dialect = "postgresql"

    def __init__(self, url: str, *, schema: str | None, pool_size: int = 5) -> None:
        super().__init__()
        self.schema = schema
        self._lock = f"SELECT pg_advisory_xact_lock({zlib.crc32(f'okayed {schema}'.encode())})"
        # A frozen process must not keep the lock from the others.
        settings = {"application_name": "okayed", "idle_in_transaction_session_timeout": "60s"}
        if schema:
            settings["search_path"] = f'"{schema}"'
        dsn = re.sub(r"^[\w+]+://", "postgresql://", url)

        async def connect() -> Any:
            # asyncpg reads the URL itself, so that sslmode works as hosts write it. The limit on
            # a command is what ends a wait on a server that has vanished.
            return await asyncpg.connect(
                dsn, timeout=10, command_timeout=600, server_settings=settings
            )

        self._engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=connect,
            pool_size=pool_size,
            max_overflow=0,
            pool_pre_ping=True,
        )

    async def read(self, unit: Callable[[Tx], Result]) -> Result:
        return await self._transact([_SNAPSHOT], unit, commit=False)

    async def scan(self, unit: Callable[[Tx], Result], *, seconds: float | None = None) -> Result:
        limit = f"SET LOCAL statement_timeout = {round(1000 * (seconds or 0))}"
        return await self._transact([_SNAPSHOT, limit], unit, commit=False)

    async def write(self, unit: Callable[[Tx], Result]) -> Result:
        return await (super().write(unit) if self.schema else self.write_alone(unit))

    async def write_alone(self, unit: Callable[[Tx], Result]) -> Result:
        return await self._transact([self._lock] if self.schema else [], unit, commit=True)

    async def write_copy(self, unit: Callable[[Tx], Result], tables: Sequence[Table]) -> Result:
        # A temporary table hides the real one of its name, until the rollback drops it.
        preamble = ["SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"]
        for table in tables:
            copy, original = f'pg_temp."{table.name}"', f'"{self.schema}"."{table.name}"'
            preamble += [
                f"CREATE TABLE {copy} (LIKE {original} INCLUDING ALL)",
                f"INSERT INTO {copy} SELECT * FROM {original}",
                f"ANALYZE {copy}",
            ]
        return await self._transact(preamble, unit, commit=False)

    async def _transact(
        self, preamble: list[str], unit: Callable[[Tx], Result], *, commit: bool
    ) -> Result:
        def run(connection: Connection) -> Result:
            for statement in preamble:
                connection.exec_driver_sql(statement)
            result = unit(Tx(connection))
            if commit:
                connection.commit()
            return result

        try:
            async with self._engine.connect() as connection:
                return await connection.run_sync(run)
        except _FAILURES as error:
            _explain(error)

    async def close(self) -> None:
        await super().close()
        await self._engine.dispose()


def _explain(error: Exception) -> NoReturn:
    """Raise the error from `database.errors` that a driver's error amounts to."""
    cause: BaseException = error
    if isinstance(error, DBAPIError) and error.orig:
        cause = error.orig.__cause__ or error.orig
    code = getattr(cause, "sqlstate", None)
    # The message alone: the detail beside it quotes rows.
    message = getattr(cause, "message", None) or str(cause) or type(cause).__name__
    if code == "57014":
        raise ReadTooSlow("The read took too long.") from None
    if code is None or code.startswith(_OUTAGES):
        raise DatabaseUnavailable(f"Can't use PostgreSQL: {message}") from None
    names = {n: getattr(cause, f"{n}_name", None) or "" for n in ("table", "column", "constraint")}
    raise DatabaseRefused(message, code=code, **names) from None

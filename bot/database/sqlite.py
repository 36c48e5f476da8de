"""SQLite at full durability. Brief work runs on the event loop, and whatever may wait does not.

Changing thread costs more than a look-up, and more than a sync does on a fast disk.
"""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from sqlalchemy import ClauseElement, Connection, Executable, StaticPool, Table, create_engine
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError
from sqlalchemy.sql.compiler import SQLCompiler

from okayed.bot.database.errors import DatabaseRefused, DatabaseUnavailable, ReadTooSlow
from okayed.bot.database.transactions import Database, Result, Row, Tx

if TYPE_CHECKING:
    from sqlalchemy.ext.asyncio import AsyncEngine

# Longer than another process's import of a year's sales holds the lock.
_BUSY_SECONDS = 60
_BUSY_PAUSE = 0.003
# A disk whose last commit took longer than this is waited for on a thread.
_BRIEF_SECONDS = 0.002
_OUTAGES = ("BUSY", "CANTOPEN", "CORRUPT", "FULL", "IOERR", "LOCKED", "NOTADB", "READONLY")
_DIALECT = sqlite.dialect(paramstyle="named")
_DEFINITIONS = (
    "SELECT sql FROM original.sqlite_master WHERE tbl_name = ? AND sql IS NOT NULL "
    "ORDER BY type != 'table'"
)


class _Compiled(NamedTuple):
    sql: str
    constants: dict[str, Any]
    """The values that were written into the statement."""
    converters: list[Callable[[Any], Any] | None]
    """For each column of the result, what turns SQLite's value into the column's type."""


@lru_cache(maxsize=1024)
def _compiled(statement: Executable) -> _Compiled | None:
    """Compile a statement for the driver, or return None if SQLAlchemy must prepare each run.

    That is so when it has a list to expand, or a value to convert or make.
    """
    assert isinstance(statement, ClauseElement)
    sql = statement.compile(dialect=_DIALECT)
    assert isinstance(sql, SQLCompiler)
    binds = sql.bind_names
    if (
        sql.prefetch
        or any(bind.expanding or bind.literal_execute or bind.callable for bind in binds)
        or any(bind.type.dialect_impl(_DIALECT).bind_processor(_DIALECT) for bind in binds)
    ):
        return None
    constants = {name: bind.value for bind, name in binds.items() if not bind.required}
    converters = [
        column.type.dialect_impl(_DIALECT).result_processor(_DIALECT, None)
        for column in getattr(statement, "exported_columns", ())
    ]
    return _Compiled(sql.string, constants, converters if any(converters) else [])


class _DriverTx(Tx):
    """A transaction that hands plain statements straight to the driver, for speed.

    That is several times faster than going through SQLAlchemy.
    """

    def __init__(self, driver: sqlite3.Connection) -> None:
        self.driver = driver
        engine = create_engine(
            "sqlite://", creator=lambda: driver, poolclass=StaticPool, isolation_level="AUTOCOMMIT"
        )
        super().__init__(engine.connect())

    def rows(self, statement: Executable, /, **values: Any) -> Sequence[Row]:
        if (compiled := _compiled(statement)) is None:
            return super().rows(statement, **values)
        sql, constants, converters = compiled
        rows = self.driver.execute(sql, constants | values).fetchall()
        if not converters:
            return rows
        return [
            tuple(to(cell) if to else cell for to, cell in zip(converters, row, strict=True))
            for row in rows
        ]

    def run(self, statement: Executable, /, **values: Any) -> int:
        if (compiled := _compiled(statement)) is None:
            return super().run(statement, **values)
        sql, constants, _ = compiled
        return self.driver.execute(sql, constants | values).rowcount

    def run_many(self, statement: Executable, rows: Sequence[Mapping[str, Any]]) -> None:
        if (compiled := _compiled(statement)) is None:
            super().run_many(statement, rows)
            return
        sql, constants, _ = compiled
        self.driver.executemany(sql, [{**constants, **row} for row in rows] if constants else rows)

    def close(self) -> None:
        self.connection.close()
        self.driver.close()


class SQLite(Database):
    """One SQLite file, with separate connections for look-ups, scans, grouped and lone writes."""

    dialect = "sqlite"

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path.absolute()
        self._read_only = f"{self.path.as_uri()}?mode=ro"
        try:
            if not self.path.exists():
                self.path.touch(mode=0o600)
            self._writer = _DriverTx(self._connect_for_writing())
            self._grouper = _DriverTx(self._connect_for_writing())
            self._grouper.driver.execute("PRAGMA busy_timeout=0")
            self._reader = _DriverTx(_connect(self._read_only))
        except (OSError, sqlite3.Error) as error:
            raise DatabaseUnavailable(f"Can't open the database {self.path}: {error}") from error
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=self.path.stem)
        # Its own thread, since the lock is held: any other may be busy, or waiting for that lock.
        self._committer = ThreadPoolExecutor(1, thread_name_prefix=self.path.stem)
        self._commit_seconds = 0.0
        self._scans: AsyncEngine | None = None

    def _connect_for_writing(self) -> sqlite3.Connection:
        driver = _connect(self.path.as_uri())
        # Switching to WAL ignores the busy timeout when two processes start together.
        for tries_left in reversed(range(50)):
            try:
                driver.execute("PRAGMA journal_mode=WAL")
                break
            except sqlite3.Error as error:
                if not tries_left or error.sqlite_errorname != "SQLITE_BUSY":
                    driver.close()
                    raise
                time.sleep(0.05)
        driver.executescript("PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON")
        return driver

    async def read(self, unit: Callable[[Tx], Result]) -> Result:
        # A WAL reader never waits for a writer.
        return self._transact(self._reader, "BEGIN", unit)

    async def write_alone(self, unit: Callable[[Tx], Result]) -> Result:
        # IMMEDIATE, or a function that reads first could act on rows that then change.
        return await asyncio.get_running_loop().run_in_executor(
            self._thread, self._transact, self._writer, "BEGIN IMMEDIATE", unit
        )

    async def write_copy(self, unit: Callable[[Tx], Result], tables: Sequence[Table]) -> Result:
        def on_copy(tx: Tx) -> Result:
            run = tx.connection.exec_driver_sql
            for table in tables:
                for (definition,) in run(_DEFINITIONS, (table.name,)).all():
                    run(definition)
                run(f'INSERT INTO main."{table.name}" SELECT * FROM original."{table.name}"')
            return unit(tx)

        # A database with no name is a temporary file, which goes even if the process is killed.
        with closing(_DriverTx(_connect(""))) as copy:
            copy.driver.execute("ATTACH ? AS original", (self._read_only,))
            return self._transact(copy, "BEGIN", on_copy)

    async def write_group(self, units: Callable[[Tx], Result]) -> Result:
        driver = self._grouper.driver
        try:
            await _begin_without_blocking(driver)
            result = units(self._grouper)
            if self._commit_seconds < _BRIEF_SECONDS:
                self._commit_group()
            else:
                loop = asyncio.get_running_loop()
                await loop.run_in_executor(self._committer, self._commit_group)
            return result
        except (sqlite3.Error, DBAPIError) as error:
            self._explain(error)
        finally:
            driver.rollback()

    def _commit_group(self) -> None:
        started = time.perf_counter()
        self._grouper.driver.execute("COMMIT")
        self._commit_seconds = time.perf_counter() - started

    def _transact(self, tx: _DriverTx, begin: str, unit: Callable[[Tx], Result]) -> Result:
        try:
            tx.driver.execute(begin)
            result = unit(tx)
            tx.driver.execute("COMMIT")
            return result
        except (sqlite3.Error, DBAPIError) as error:
            self._explain(error)
        finally:
            tx.driver.rollback()

    async def scan(self, unit: Callable[[Tx], Result], *, seconds: float | None = None) -> Result:
        if self._scans is None:
            # This import takes a tenth of a second, for which the loop would answer nobody.
            await asyncio.to_thread(import_module, "sqlalchemy.ext.asyncio")
        deadline = time.monotonic() + (seconds or float("inf"))

        def in_snapshot(connection: Connection) -> Result:
            connection.exec_driver_sql("BEGIN")
            return unit(Tx(connection))

        try:
            async with self._scan_engine().connect() as connection:
                driver: Any = (await connection.get_raw_connection()).driver_connection
                await driver.set_progress_handler(lambda: time.monotonic() > deadline, 200_000)
                return await connection.run_sync(in_snapshot)
        except (sqlite3.Error, DBAPIError) as error:
            self._explain(error)

    def _scan_engine(self) -> "AsyncEngine":
        if self._scans is None:
            import aiosqlite
            from sqlalchemy import AsyncAdaptedQueuePool
            from sqlalchemy.ext.asyncio import create_async_engine

            async def connect() -> aiosqlite.Connection:
                driver = await aiosqlite.connect(self._read_only, uri=True, timeout=_BUSY_SECONDS)
                await driver.create_function("casefold", 1, _casefold, deterministic=True)
                return driver

            self._scans = create_async_engine(
                "sqlite+aiosqlite://",
                async_creator=connect,
                poolclass=AsyncAdaptedQueuePool,
                pool_size=2,
                max_overflow=2,
                pool_timeout=None,
            )
        return self._scans

    def _explain(self, error: sqlite3.Error | DBAPIError) -> NoReturn:
        """Raise the error from `database.errors` that a driver's error amounts to."""
        cause = error.orig if isinstance(error, DBAPIError) else error
        name = getattr(cause, "sqlite_errorname", "")
        if name == "SQLITE_INTERRUPT":
            raise ReadTooSlow("The read took too long.") from None
        if name.removeprefix("SQLITE_").startswith(_OUTAGES):
            cure = " Check the free space on its disk." if "FULL" in name or "IOERR" in name else ""
            raise DatabaseUnavailable(f"Can't use {self.path}: {cause}.{cure}") from cause
        raise DatabaseRefused(str(cause), code=name) from cause

    async def close(self) -> None:
        await super().close()
        if self._scans:
            await self._scans.dispose()
        self._committer.shutdown()
        self._thread.shutdown()
        for tx in (self._reader, self._grouper, self._writer):
            tx.close()


async def _begin_without_blocking(driver: sqlite3.Connection) -> None:
    """Take the write lock, letting the event loop run while another connection holds it."""
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            driver.execute("BEGIN IMMEDIATE")
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
        await asyncio.sleep(_BUSY_PAUSE)


def _casefold(value: Any) -> Any:
    return value.casefold() if isinstance(value, str) else value


def _connect(uri: str) -> sqlite3.Connection:
    driver = sqlite3.connect(
        uri, uri=True, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )
    driver.create_function("casefold", 1, _casefold, deterministic=True)
    return driver

"""Copying whole databases: a backup of SQLite files, and a move from SQLite to PostgreSQL."""

import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

import sqlalchemy as sa

from okayed.bot.database.files import open_file
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.errors import OkayedError


def snapshot(copies: Mapping[Path, Path], *, holding: Path | None = None) -> None:
    """Copy each file as it was at one moment, during which nothing could write to `holding`."""
    try:
        with ExitStack() as stack:
            readers = {path: stack.enter_context(open_file(path)) for path in copies}
            with ExitStack() as moment:
                if holding:
                    moment.enter_context(open_file(holding)).execute("BEGIN IMMEDIATE")
                for reader in readers.values():
                    reader.execute("BEGIN").execute("SELECT count(*) FROM sqlite_master")
            for path, copy in copies.items():
                # Renamed only when whole, so that a cut-off copy is never taken for a backup.
                partial = copy.with_name(f"{copy.name}.partial")
                partial.unlink(missing_ok=True)
                partial.touch(mode=0o600)
                with open_file(partial) as writer:
                    readers[path].backup(writer)
                partial.rename(copy)
    except (OSError, sqlite3.Error) as error:
        raise OkayedError(f"The copy failed: {error}. The originals are untouched.") from None


@contextmanager
def sole_use(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a file and keep other processes out. Raise if one of them has it open already."""
    with open_file(path, seconds=0) as connection:
        try:
            connection.execute("PRAGMA locking_mode=EXCLUSIVE").execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise OkayedError(f"{path} is in use. Stop okayed first.") from None
        yield connection


def is_unused(tx: Tx, metadata: sa.MetaData, *, seeded: Collection[str]) -> bool:
    """Whether every table is empty, apart from the `seeded` ones that start with rows."""
    tables = (table for table in metadata.sorted_tables if table.name not in seeded)
    return not any(
        tx.connection.execute(sa.select(sa.exists().select_from(t))).scalar() for t in tables
    )


def copy_rows(
    source: sqlite3.Connection, tx: Tx, metadata: sa.MetaData, *, seeded: Collection[str]
) -> int:
    """Copy every table from SQLite into PostgreSQL, and return the number of rows copied.

    The `seeded` tables are emptied first, and each sequence goes on from its highest key.
    """
    copied = 0
    for table in metadata.sorted_tables:
        if table.name in seeded:
            tx.connection.execute(table.delete())
        names = table.columns.keys()
        rows = source.execute(str(sa.select(table)))
        while batch := rows.fetchmany(2_000):
            tx.connection.execute(table.insert(), [dict(zip(names, r, strict=True)) for r in batch])
            copied += len(batch)
        if (serial := table.autoincrement_column) is not None:
            sequence = sa.func.pg_get_serial_sequence(table.name, serial.name)
            tx.connection.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))
    return copied
